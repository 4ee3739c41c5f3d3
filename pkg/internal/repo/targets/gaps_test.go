package targets_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestChangesThatNoPlanShows(t *testing.T) {
	base := files{"app/main.tf": keyed("a") + input, "app/one.tfvars": "", "db/main.tf": keyed("db") + input, "modules/m/main.tf": input + app}
	atmos := files{"cli/atmos.yaml": "stacks: {base_path: ./orgs}"}
	for name, c := range map[string]struct {
		more, change files
		raised       bool
	}{
		"a var file in a root":          {nil, files{"app/prod.tfvars": ""}, true},
		"a var file that lies apart":    {nil, files{"vars/prod/app.tfvars.json": "{}"}, true},
		"an auto file below a root":     {nil, files{"app/prod/terraform.tfvars": ""}, true},
		"a test beside prod":            {files{"vars/prod/a.txt": ""}, files{"vars/test/a.tfvars": ""}, true},
		"a backend file":                {nil, files{"config/a.tfbackend": ""}, true},
		"one without an extension":      {nil, files{"backends/prod": `bucket = "b"`}, true},
		"one under another name":        {nil, files{"envs/prod/state.config": `key = "prod.tfstate"`}, true},
		"a var file under another name": {nil, files{"vars/prod.json": `{"v": 1}`}, true},
		"a template that is no example": {nil, files{"vars/prod/launch-template.tfvars": ""}, true},
		"one that is only hashed": {
			files{"app/hash.tf": `locals { h = [for f in fileset(".", "**") : sha1(file(f))] }`}, files{"app/prod.tfvars": ""}, true,
		},
		"data that only an unloaded var file names": {
			files{"app/read.tf": `locals { x = file("${var.v}.yaml") }`, "app/terraform.tfvars": `v = "a"`, "app/prod.tfvars": `v = "b"`},
			files{"app/b.yaml": ""}, true,
		},
		"a unit under another name":    {nil, files{"live/prod.hcl": included + unit}, true},
		"an Atmos stack":               {atmos, files{"orgs/prod.yaml": ""}, true},
		"a deleted Atmos stack":        {atmos.With(files{"orgs/prod.yaml": ""}), files{"orgs/prod.yaml": gone}, true},
		"a Terramate file":             {nil, files{"app/stack.tm.hcl": ""}, true},
		"a CDKTF program":              {files{"cdk/cdktf.json": ""}, files{"cdk/src/main.ts": ""}, true},
		"a var file that is loaded":    {nil, files{"app/a.auto.tfvars": ""}, false},
		"one that is linked":           {files{"app/a.auto.tfvars": "->../all.tfvars"}, files{"all.tfvars": ""}, false},
		"one that the settings name":   {files{".plangate.yml": "roots: [{dir: app, var-files: [../v/a.tfvars]}]"}, files{"v/a.tfvars": ""}, false},
		"one that TF_CLI_ARGS names":   {files{".plangate.yml": "roots: [{dir: app, env: {TF_CLI_ARGS_plan: -var-file=p.tfvars}}]"}, files{"app/p.tfvars": ""}, false},
		"one that is ignored":          {files{".plangate.yml": "ignore: ['**/old.tfvars']"}, files{"app/old.tfvars": ""}, false},
		"one that is deleted":          {files{"v/a.tfvars": ""}, files{"v/a.tfvars": gone}, false},
		"examples":                     {nil, files{"examples/a.tfvars": "", "app/example.tfvars": "", "app/tests/a.tfvars": ""}, false},
		"a library":                    {nil, files{"modules/m/a.tfvars": "", "modules/m/main.tf": input + other}, false},
		"an application's backend":     {nil, files{"backend/nginx.conf": "server { listen 80; }", "backend/Dockerfile": "FROM a", "backend/a.conf": `path = "/a"`}, false},
		"other YAML beside Atmos":      {atmos, files{"docs/a.yaml": ""}, false},
		"a stack file that is watched": {files{".plangate.yml": "roots: [{dir: app, watch: ['*.tm.hcl']}]"}, files{"a.tm.hcl": ""}, false},
	} {
		t.Run(name, func(t *testing.T) {
			want := []string{}
			if c.raised {
				want = slices.Collect(maps.Keys(c.change))
			}
			testbed.Equal(t, "unplanned", choose(t, base.With(c.more), c.change).Unplanned(), want)
		})
	}
}

func gapsOf(selection targets.Selection) (gaps []rules.Gap) {
	for _, target := range selection.Targets {
		for _, gap := range target.Gaps {
			gap.Fingerprint = ""
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

func TestFlagsLeaveFilesToOtherJobs(t *testing.T) {
	repository := twoEnvironments.With(files{"db/main.tf": keyed("db") + input, "db/w.tfvars": "", "web/main.tf": keyed("web") + input})
	gaps := func(choice targets.Choice, changed string) []rules.Gap {
		return gapsOf(chooseWith(t, choice, nil, repository, files{changed: "v = 9"}))
	}
	testbed.Equal(t, "another environment's", gaps(targets.Choice{Environment: "dev"}, "app/envs/prod.tfvars"), nil)
	testbed.Equal(t, "another root's", gaps(targets.Choice{Dirs: []string{"app"}}, "db/x.tfvars"), nil)
	testbed.Equal(t, "nobody's", gaps(targets.Choice{Dirs: []string{"app"}}, "vars/prod.tfvars"),
		[]rules.Gap{{Files: []string{"vars/prod.tfvars"}, Candidates: []string{"db", "web"}, Detail: "prod"}})
	testbed.Equal(t, "maybe another job's", gaps(targets.Choice{Dirs: []string{"db"}, VarFiles: []string{"y.tfvars"}}, "db/x.tfvars"),
		[]rules.Gap{{Files: []string{"db/x.tfvars"}, Dirs: []string{"db"}, Detail: "x", Narrowed: true}})
}

type gitFacts struct{ remotes, leftOut, ignored []string }

func (g gitFacts) Remotes() []string { return g.remotes }
func (g gitFacts) LeftOut() []string { return g.leftOut }
func (g gitFacts) Ignores(path string) bool {
	return slices.ContainsFunc(g.ignored, func(pattern string) bool { return fspath.Covers(pattern, path) })
}

func TestModuleTakenFromThisRepositoryByARef(t *testing.T) {
	git := gitFacts{remotes: []string{"https://token@github.com/Acme/infra.git"}}
	for address, own := range map[string]bool{
		"git::https://github.com/acme/infra.git//modules/m?ref=main":  true,
		"git@github.com:acme/infra.git//modules/m?ref=v1":             true,
		"git::ssh://git@github.com:22/acme/infra//modules/m":          true,
		"github.com/acme/infra/modules/m":                             true,
		"git::https://github.com/acme/infra.git//modules/n?ref=main":  false,
		"git::https://github.com/acme/others.git//modules/m?ref=main": false,
	} {
		before := files{"p/main.tf": bare + `module "m" { source = "` + address + `" }`, "modules/m/main.tf": `module "i" { source = "../inner" }`}
		var want []rules.Gap
		if own {
			want = []rules.Gap{{Kind: rules.GitRef, Files: []string{"modules/inner/main.tf"}, Dirs: []string{"p"}, Detail: "modules/m"}}
		}
		change := files{"modules/inner/main.tf": app, "modules/m/README.md": ""}
		testbed.Equal(t, address, gapsOf(chooseWith(t, targets.Choice{}, git, before, change)), want)
	}
}

func TestRootThatASparseCheckoutLacks(t *testing.T) {
	git := gitFacts{leftOut: []string{"prod/main.tf", "docs/a.txt"}}
	before := files{"dev/main.tf": bare, "modules/m/main.tf": input}
	unplanned := func(choice targets.Choice, changed string) []string {
		return chooseWith(t, choice, git, before, files{"dev/main.tf": bare + "#", changed: app}).Unplanned()
	}
	testbed.Equal(t, "a shared module", unplanned(targets.Choice{}, "modules/m/more.tf"), []string{"modules/m/more.tf"})
	testbed.Equal(t, "data in a root that is there", unplanned(targets.Choice{}, "dev/a.yaml"), []string{"dev/a.yaml"})
	testbed.Equal(t, "a root that is there", unplanned(targets.Choice{}, "dev/more.tf"), []string{})
	testbed.Equal(t, "a named root", unplanned(targets.Choice{Dirs: []string{"dev"}}, "modules/m/more.tf"), []string{})
}

func TestRootThatReadsWhatASparseCheckoutLacks(t *testing.T) {
	git := gitFacts{leftOut: []string{"data/a.yaml", "docs/a.txt"}}
	chosen := chooseWith(t, targets.Choice{}, git, files{"p/main.tf": using(`fileset("../data", "*")`)}, files{"p/more.tf": app})
	testbed.Equal(t, "gaps", gapsOf(chosen), []rules.Gap{{Kind: rules.MissingInput, Files: []string{"data/a.yaml"}}})
}

func TestAnotherEditOfAnUnplannedFileIsAnotherRisk(t *testing.T) {
	fingerprint := func(text string) string {
		return choose(t, files{"a/main.tf": bare}, files{"v/a.tfvars": text}).Targets[0].Gaps[0].Fingerprint
	}
	first := fingerprint("v = 1")
	testbed.Equal(t, "the same for the same text", fingerprint("v = 1"), first)
	testbed.Equal(t, "the same for another", first == fingerprint("v = 0"), false)
}
