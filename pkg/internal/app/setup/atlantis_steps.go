package setup

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/plangate/plangate/pkg/internal/tf/cliargs"
	"github.com/plangate/plangate/pkg/internal/tf/reads"
)

// atlantisSteps reads the plan stage of one project's workflow into its entry. It runs nothing.
type atlantisSteps struct {
	project     atlantisProject
	entry       *entry
	builtInPlan bool
}

// take reports whether all that the step may do to the plan is now in the entry.
func (s *atlantisSteps) take(step yaml.Node) bool {
	var name string
	if step.Decode(&name) == nil {
		s.builtInPlan = s.builtInPlan || name == "plan"
		return true
	}
	var byKind map[string]yaml.Node
	if step.Decode(&byKind) != nil {
		return false
	}
	whole := true
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		whole = s.takeKind(kind, byKind[kind]) && whole
	}
	return whole
}

func (s *atlantisSteps) takeKind(kind string, node yaml.Node) bool {
	var step struct {
		ExtraArgs            []string `yaml:"extra_args"`
		Name, Value, Command string
	}
	if node.Decode(&step.Command) != nil && node.Decode(&step) != nil {
		return false
	}
	switch kind {
	case "init", "plan":
		s.builtInPlan = s.builtInPlan || kind == "plan"
		// Atlantis joins the arguments, and gives them to a shell.
		return s.takeScript("terraform " + kind + " " + strings.Join(step.ExtraArgs, " "))
	case "run":
		return s.takeScript(step.Command)
	case "env":
		if step.Command != "" || step.Name == "" {
			return false
		}
		s.entry.Env[step.Name] = step.Value
		return true
	}
	return kind == "show" || kind == "policy_check"
}

var engineCommand = regexp.MustCompile(`^(terraform|tofu|terragrunt)[\d.]*$`)

// takeScript reads the engine's commands where a script runs them one after another.
func (s *atlantisSteps) takeScript(script string) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return false
	}
	whole := true
	for _, statement := range file.Stmts {
		whole = s.takeCommand(statement.Cmd) && whole
	}
	return whole
}

func (s *atlantisSteps) takeCommand(command syntax.Command) bool {
	if pair, isPair := command.(*syntax.BinaryCmd); isPair && pair.Op != syntax.OrStmt {
		first := s.takeCommand(pair.X.Cmd)
		// What follows a pipe only shows the output.
		return (pair.Op != syntax.AndStmt || s.takeCommand(pair.Y.Cmd)) && first
	}
	call, isCall := command.(*syntax.CallExpr)
	if !isCall {
		return false
	}
	words, err := expand.Fields(&expand.Config{Env: expand.FuncEnviron(s.variable)}, call.Args...)
	if err != nil || len(words) < 2 {
		return false
	}
	if !engineCommand.MatchString(path.Base(words[0])) {
		// Each review starts without a .terraform.
		return words[0] == "echo" || words[0] == "rm" && path.Base(words[len(words)-1]) == ".terraform"
	}
	whole := len(call.Assigns) == 0
	switch words[1] {
	case "init", "plan":
		return s.takeArguments(words[2:]) && whole
	case "workspace":
		if name := words[len(words)-1]; len(words) > 3 && !strings.HasPrefix(name, "-") {
			s.entry.Workspaces = []string{name}
			return whole
		}
	}
	return slices.Contains([]string{"show", "validate", "fmt", "version", "get"}, words[1])
}

func (s *atlantisSteps) takeArguments(words []string) bool {
	var arguments reads.Arguments
	arguments.Add(words, false, hcl.Range{})
	for _, item := range arguments.BackendConfig {
		if !isSetting(item) {
			item = path.Clean(item)
		}
		s.entry.BackendConfig = append(s.entry.BackendConfig, item)
	}
	for _, variable := range arguments.Variables {
		if name, value, isPair := strings.Cut(variable.Pair, "="); isPair {
			s.entry.Vars[name] = value
		} else if file, known := variable.File.ExactText(); known {
			s.entry.VarFiles = append(s.entry.VarFiles, path.Clean(file))
		}
	}
	// The settings have no key for these.
	return cliargs.Find(words, cliargs.Reshaping...) == ""
}

// variable gives what Atlantis sets for a step. Any other is left to the job.
func (s *atlantisSteps) variable(name string) string {
	if value, set := s.entry.Env[name]; set {
		return value
	}
	switch name {
	case "WORKSPACE":
		return s.project.Workspace
	case "PROJECT_NAME":
		return s.project.Name
	case "REPO_REL_DIR":
		return s.project.Dir
	case "DIR", "PWD":
		return "."
	case "IFS", "COMMENT_ARGS", "ATLANTIS_TERRAFORM_VERSION":
		return ""
	}
	return "{env:" + name + "}"
}
