package bot

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/app/review"
	"github.com/plangate/plangate/pkg/internal/app/unlock"
	"github.com/plangate/plangate/pkg/internal/github/actions"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/run/moduleauth"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// inputs are those of action.yml, parsed.
type inputs struct {
	review.Options
	targets.Choice
	token                    string
	command, config, header  string
	commentPR, commentMethod string
	number, shards           int
	reports                  []string
	release                  unlock.Options
	strict                   bool
	// gitToken, sshKey, knownHosts and registries are the credentials for private modules, as the engine's variables.
	gitToken, sshKey, knownHosts, registries []string
	// matrix has the values of the job's matrix, which the runner tells in no other way.
	matrix string
	// timeout stays text, as only the command `ready` may fail on it.
	timeout string
	// cache is only checked here. The native action acts on it before the program starts.
	cache string
	// commandGiven tells an invalid command from none, as both leave command empty.
	commandGiven bool
}

// table has a row for each input: its name, its field and how it is read. A test holds both action.yml files to it.
func (in *inputs) table() []input {
	return []input{
		bind("token", &in.token, asText),
		bind("command", &in.command,
			oneOf("review", "roots", "merge", "recheck", "lock-release", "verify", "drift", "ready", "install")),
		bind("working-directory", &in.Dirs, asLines),
		bind("recursive", &in.Recursive, asBool),
		bind("plan-file", &in.PlanFile, asText),
		bind("cost-file", &in.CostFile, asText),
		bind("tool", &in.Tool, asText),
		bind("tool-version", &in.ToolVersion, asText),
		bind("workspace", &in.Workspace, asText),
		bind("environment", &in.Environment, asText),
		bind("var-file", &in.VarFiles, asLines),
		bind("backend-config", &in.BackendConfig, asLines),
		bind("git-token", &in.gitToken, asVariable(moduleauth.GitTokenVariable)),
		bind("ssh-key", &in.sshKey, asVariable(moduleauth.SSHKeyVariable)),
		bind("ssh-known-hosts", &in.knownHosts, asVariable(moduleauth.KnownHostsVariable)),
		bind("registry-tokens", &in.registries, parsedBy(moduleauth.RegistryVariables)),
		bind("config", &in.config, asText),
		bind("header", &in.header, asHeader),
		bind("comment-pr", &in.commentPR, oneOf("always", "on-diff", "never")),
		bind("comment-method", &in.commentMethod, oneOf("update", "recreate")),
		bind("lock-id", &in.release.ID, asText),
		bind("force", &in.release.Force, asBool),
		bind("fail-on", &in.FailOn, parsedBy(gate.ParseFailOn)),
		bind("lock-timeout", &in.LockTimeout, parsedBy(review.ParseLockTimeout)),
		bind("shard", &in.Shard, parsedBy(targets.ParseShard)),
		bind("pr-number", &in.number, asCount),
		bind("parallel", &in.Parallel, asCount),
		bind("shards", &in.shards, asCount),
		bind("reports", &in.reports, asLines),
		bind("strict", &in.strict, asBool),
		bind("timeout", &in.timeout, asText),
		bind("cache", &in.cache, oneOf("true", "false")),
		bind("job-matrix", &in.matrix, asText),
	}
}

// inputNames are those of action.yml.
func inputNames() (names []string) {
	for _, row := range new(inputs).table() {
		names = append(names, row.name)
	}
	return names
}

// readInputs returns usable values even with an error, so that the error can be published.
func readInputs(runner actions.Runner, workDir string) (inputs, error) {
	var problems fail.Error
	check := func(err error) {
		if err != nil {
			problems = append(problems, fail.Problems(err)...)
		}
	}
	var in inputs
	for _, row := range in.table() {
		check(row.read(runner))
	}
	in.commandGiven = runner.Input("command") != ""
	// Starting the workflow is the answer to "are you sure?".
	in.release.Confirm = func() bool { return true }

	if !isGate(statusName(in.header)) && in.command != "ready" {
		check(fail.New("`header` cannot be "+prose.Code(in.header)+", as the command `ready` has that status.",
			"Choose another."))
	}
	if in.command == "lock-release" && (in.release.ID == "" || len(in.Dirs) > 1) {
		check(fail.New("`lock-release` needs a `lock-id`, and one `working-directory`.",
			"The review's comment names both."))
	}
	if in.PlanFile != "" && len(in.Dirs) == 1 {
		var err error
		in.PlanFile, err = locateFile("plan-file", in.PlanFile, in.Dirs[0], workDir)
		check(err)
	}
	if in.CostFile != "" && len(in.Dirs) == 1 {
		var err error
		in.CostFile, err = locateFile("cost-file", in.CostFile, in.Dirs[0], workDir)
		check(err)
	}
	if len(problems) > 0 {
		return in, problems
	}
	return in, nil
}

// locateFile takes an input's file from the repository's top or from working-directory, but does not guess between two files.
func locateFile(input, file, dir, workDir string) (string, error) {
	beside := fspath.Absolute(dir, file)
	atTop, topErr := os.Stat(fspath.Absolute(workDir, file))
	inDir, dirErr := os.Stat(fspath.Absolute(workDir, beside))
	switch {
	case dirErr != nil:
		return file, nil //nolint:nilerr // the review reports a file that is in neither place
	case topErr == nil && !os.SameFile(atTop, inDir):
		return file, fail.New(prose.Code(input)+" could be "+prose.Code(file)+" or "+prose.Code(filepath.ToSlash(beside))+".",
			"Give the longer path, or an absolute one.")
	}
	return beside, nil
}

// runnerFiles would let the engine, or a wrapper around it, write our outputs or change later steps.
var runnerFiles = []string{"GITHUB_OUTPUT", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_STATE", "GITHUB_STEP_SUMMARY"}

// runnersToken opens the runner's cache and artifacts. A container action is given it unasked.
const runnersToken = "ACTIONS_RUNTIME_TOKEN"

// engineEnvironment drops our inputs, the token among them. What the user set stays.
func engineEnvironment(environ []string) []string {
	hidden := append(slices.Clone(runnerFiles), runnersToken)
	for _, name := range inputNames() {
		hidden = append(hidden, actions.InputVariable(name))
	}
	return slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(hidden, name)
	})
}
