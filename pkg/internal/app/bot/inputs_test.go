package bot

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/pkg/internal/github/actions"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

// given reads inputs that are written as name=value.
func given(t *testing.T, pairs ...string) (inputs, error) {
	var env []string
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		env = append(env, actions.InputVariable(name)+"="+value)
	}
	return readInputs(actions.Runner{Getenv: environ.Getter(env)}, t.TempDir())
}

func TestEachInputFillsItsField(t *testing.T) {
	cases := map[string]struct {
		text  string
		field func(inputs) any
		want  any
	}{
		"token":             {" t ", func(in inputs) any { return in.token }, "t"},
		"command":           {"Merge", func(in inputs) any { return in.command }, "merge"},
		"working-directory": {"a\n\n b", func(in inputs) any { return in.Dirs }, []string{"a", "b"}},
		"plan-file":         {"p.json", func(in inputs) any { return in.PlanFile }, "p.json"},
		"cost-file":         {"c.json", func(in inputs) any { return in.CostFile }, "c.json"},
		"tool":              {"tofu", func(in inputs) any { return in.Tool }, "tofu"},
		"tool-version":      {"1.9", func(in inputs) any { return in.ToolVersion }, "1.9"},
		"workspace":         {"blue", func(in inputs) any { return in.Workspace }, "blue"},
		"environment":       {"prod", func(in inputs) any { return in.Environment }, "prod"},
		"var-file":          {"a b", func(in inputs) any { return in.VarFiles }, []string{"a b"}},
		"backend-config":    {"a=1\r\nb=2", func(in inputs) any { return in.BackendConfig }, []string{"a=1", "b=2"}},
		"recursive":         {"true", func(in inputs) any { return in.Recursive }, true},
		"git-token":         {"t", func(in inputs) any { return in.gitToken }, []string{"PLANGATE_GIT_TOKEN=t"}},
		"ssh-key":           {"a\nb", func(in inputs) any { return in.sshKey }, []string{"PLANGATE_SSH_KEY=a\nb"}},
		"ssh-known-hosts": {
			"h", func(in inputs) any { return in.knownHosts }, []string{"PLANGATE_SSH_KNOWN_HOSTS=h"},
		},
		"registry-tokens": {"a.io=t", func(in inputs) any { return in.registries }, []string{"TF_TOKEN_a_io=t"}},
		"config":          {"g.yml", func(in inputs) any { return in.config }, "g.yml"},
		"header":          {"a\nb", func(in inputs) any { return in.header }, `a\nb`},
		"comment-pr":      {"on diff", func(in inputs) any { return in.commentPR }, "on-diff"},
		"comment-method":  {"recreate", func(in inputs) any { return in.commentMethod }, "recreate"},
		"lock-id":         {"id", func(in inputs) any { return in.release.ID }, "id"},
		"force":           {"True", func(in inputs) any { return in.release.Force }, true},
		"fail-on":         {"warn", func(in inputs) any { return in.FailOn }, gate.OnWarn},
		"lock-timeout":    {"90s", func(in inputs) any { return in.LockTimeout }, 90 * time.Second},
		"shard":           {"2/3", func(in inputs) any { return in.Shard }, &report.Shard{Index: 2, Count: 3}},
		"pr-number":       {"#7", func(in inputs) any { return in.number }, 7},
		"parallel":        {"4", func(in inputs) any { return in.Parallel }, 4},
		"shards":          {"5", func(in inputs) any { return in.shards }, 5},
		"reports":         {"r.json", func(in inputs) any { return in.reports }, []string{"r.json"}},
		"strict":          {"true", func(in inputs) any { return in.strict }, true},
		"timeout":         {"5m", func(in inputs) any { return in.timeout }, "5m"},
		"cache":           {"False", func(in inputs) any { return in.cache }, "false"},
		"job-matrix":      {"null", func(in inputs) any { return in.matrix }, "null"},
	}
	for _, name := range inputNames() {
		c, listed := cases[name]
		if !listed {
			t.Fatalf("the input %s has no case", name)
		}
		in, err := given(t, name+"="+c.text)
		testbed.Must(t, err)
		testbed.Equal(t, name, c.field(in), c.want)
	}
}

func TestEveryBadInputIsNamed(t *testing.T) {
	for pairs, says := range map[string][]string{
		"command=apply":          {"`command` cannot be `apply`", "`review`"},
		"force=yes parallel=0":   {"`force` cannot be `yes`", "`parallel` cannot be `0`"},
		"header=ready":           {"`header` cannot be `ready`"},
		"command=lock-release":   {"needs a `lock-id`"},
		"pr-number=x shards=1.5": {"`pr-number` cannot be `x`", "`shards` cannot be `1.5`"},
	} {
		_, err := given(t, strings.Fields(pairs)...)
		testbed.Contains(t, fmt.Sprint(err), says...)
	}
}

func TestTheEngineSeesNoInput(t *testing.T) {
	env := []string{"INPUT_TOKEN=t", "INPUT_VAR-FILE=a", "GITHUB_OUTPUT=/o", "INPUT_OF_THE_USER=1", "GITHUB_TOKEN=theirs"}
	env = append(env, "ACTIONS_RUNTIME_TOKEN=t")
	testbed.Equal(t, "environment", engineEnvironment(env), []string{"INPUT_OF_THE_USER=1", "GITHUB_TOKEN=theirs"})
}
