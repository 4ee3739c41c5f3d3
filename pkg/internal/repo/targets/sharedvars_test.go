package targets_test

import (
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestVarsOfAPatternReachOnlyRootsThatDeclareThem(t *testing.T) {
	const shared = "roots: [{dir: '*', vars: {v: 1}}]"
	const local = `terraform { source = "../modules/m" }`
	for name, c := range map[string]struct {
		settings string
		b        files
		want     string
	}{
		"a plain root":       {shared, files{"b/main.tf": keyed("b")}, "a v:1; b"},
		"named by its path":  {"roots: [{dir: b, vars: {v: 2}}, {dir: '*', vars: {v: 1}}]", files{"b/main.tf": keyed("b")}, "a v:1; b v:1"},
		"in an environment":  {"roots: [{dir: '*', environments: {x: {vars: {v: 1}}}}]", files{"b/main.tf": keyed("b")}, "a [x] v:1; b [x]"},
		"from the job":       {"roots: [{dir: '*', vars: {v: '{env:V}'}}]", files{"b/main.tf": keyed("b")}, "a V v:; b"},
		"a syntax error":     {shared, files{"b/main.tf": keyed("b"), "b/v.tf": "variable {{"}, "a v:1; b v:1"},
		"only for Terraform": {shared, files{"b/main.tf": keyed("b"), "b/v.tf": input, "b/v.tofu": ""}, "a v:1; b v:1"},
		"a local source":     {shared, files{"b/terragrunt.hcl": local, "modules/m/main.tf": app}, "a v:1; b"},
		"a remote source":    {shared, files{"b/terragrunt.hcl": unit}, "a v:1; b v:1"},
		"a hook": {shared, files{
			"b/main.tf": app, "b/terragrunt.hcl": "terraform {\n before_hook \"h\" {\n commands = [\"plan\"]\n execute = [\"./make\"]\n}\n}",
		}, "a v:1; b v:1"},
	} {
		got, notices := plans(t, targets.Choice{}, c.b.With(files{"a/main.tf": keyed("a") + input, ".plangate.yml": c.settings}))
		testbed.Equal(t, name, strings.Join(got, "; ")+notices, c.want)
	}
}

func TestVarThatNoRootDeclaresGetsANotice(t *testing.T) {
	repository := files{"a/main.tf": keyed("a") + input, "b/main.tf": keyed("b"), ".plangate.yml": "roots: [{dir: '*', vars: {v: 1, w: 1}}]"}
	for _, dirs := range [][]string{nil, {"b"}} {
		_, notices := plans(t, targets.Choice{Dirs: dirs}, repository)
		testbed.Contains(t, notices, "no root gets `w` under `vars`")
	}
}

func TestChangedVarIsOnlyToldOfRootsThatGetIt(t *testing.T) {
	before := files{"a/main.tf": keyed("a") + input, "b/main.tf": keyed("b"), ".plangate.yml": "roots: [{dir: '*', vars: {v: 1}}]"}
	var told []string
	for _, target := range choose(t, before, files{".plangate.yml": "roots: [{dir: '*', vars: {v: 2}}]"}).Targets {
		for _, key := range target.Settings.Replanned {
			told = append(told, target.Dir+" "+key)
		}
	}
	testbed.Equal(t, "changed settings", told, []string{"a vars"})
}
