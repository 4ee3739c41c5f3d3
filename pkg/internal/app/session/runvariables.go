package session

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangate/plangate/pkg/internal/run/backend/hcp"
	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/cliargs"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// runVariables are the values that the engine would send with a remote run, as HCL. The files that the engine
// loads by itself are uploaded instead, so that the workspace's variables win over them.
func (s *Session) runVariables(workspace *hcp.Workspace) (map[string]string, error) {
	added := cliargs.For("plan", environ.Getter(s.Env))
	if flag := cmp.Or(cliargs.Find(added, "var", "var-file"), cliargs.Find(added, cliargs.Reshaping...)); flag != "" {
		return nil, fail.New("`TF_CLI_ARGS` or `TF_CLI_ARGS_plan` has "+prose.Code("-"+flag)+
			", which a remote plan does not get.",
			"Take it out for the review. Variables can go under `var-files` and `vars` in the settings.")
	}
	// Under the remote backend, the engine sends no variables, and neither does an apply from a repository.
	sendsVariables := s.Backend.Type == "cloud"
	values := map[string]string{}
	for _, entry := range s.Env {
		if assignment, ok := strings.CutPrefix(entry, "TF_VAR_"); ok && sendsVariables {
			s.assign(values, assignment)
		}
	}
	files := s.VarFiles
	// A file that was only found beside the root must not override what the applies really get.
	if !sendsVariables || workspace.FromRepository {
		files = s.namedVarFiles()
	}
	for _, file := range files {
		if !s.assignFile(values, file) {
			return nil, fail.New("The var file "+prose.Code(s.checkout.Relative(file))+" is not valid.",
				"Check its syntax, and that it has only constant values.")
		}
	}
	for _, assignment := range s.Run.Vars {
		s.assign(values, assignment)
	}
	maps.DeleteFunc(values, func(name, _ string) bool { return len(s.Module.Blocks("var."+name)) == 0 })
	return values, nil
}

// namedVarFiles are those that the settings or a flag ask for.
func (s *Session) namedVarFiles() (files []string) {
	target := s.Target
	listed := len(s.checkout.Settings.For(target.Dir, target.Environment).VarFiles) > 0
	for i, name := range target.Settings.VarFiles {
		if listed && name != target.WorkspaceVarFile {
			files = append(files, s.VarFiles[i])
		}
	}
	return append(files, s.VarFiles[len(target.Settings.VarFiles):]...)
}

// assign reads NAME=VALUE. The value is plain text unless the variable is declared with a type that is not primitive.
func (s *Session) assign(values map[string]string, assignment string) {
	name, text, _ := strings.Cut(assignment, "=")
	declared := s.Module.Attribute("var."+name, "type")
	if declared == nil || slices.Contains([]string{"string", "number", "bool"}, hcl.ExprAsKeyword(declared.Expr)) {
		text = asHCL(cty.StringVal(text))
	}
	values[name] = text
}

func (s *Session) assignFile(values map[string]string, path string) (valid bool) {
	file, whole := source.ParseFile(filetree.Disk, path)
	if !whole {
		return false
	}
	attributes, problems := file.Body.JustAttributes()
	for name, attribute := range attributes {
		value, problems := attribute.Expr.Value(nil)
		if problems.HasErrors() {
			return false
		}
		values[name] = asHCL(value)
	}
	return !problems.HasErrors()
}

func asHCL(value cty.Value) string { return string(hclwrite.TokensForValue(value).Bytes()) }
