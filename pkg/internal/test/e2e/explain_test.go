package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func TestWhatElseCouldHaveCausedIt(t *testing.T) {
	t.Parallel()
	for file, says := range map[string]string{"README.md": "merged but not applied", ".terraform.lock.hcl": "changes provider versions"} {
		m, args := scenarioMachine(t, "database")
		m.Commit()
		m.Write(file, "# changed\n")
		testbed.Contains(t, m.Expect(2, plangate, append(args, "--base=HEAD")...).Stdout, "changes nothing that leads to it", says)
	}

	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.Write("base/main.tf", `output "image" { value = "one" }`, "app/main.tf", replaceable("data.terraform_remote_state.base.outputs.image")+
		"data \"terraform_remote_state\" \"base\" {\n backend = \"local\"\n config = { path = \"../base/terraform.tfstate\" }\n}")
	m.In("base").Apply("terraform")
	m.In("app").Apply("terraform")
	m.Write("base/main.tf", `output "image" { value = "two" }`)
	m.In("base").Apply("terraform")
	m.Commit()
	m.Write("app/notes.tf", "# nothing\n")
	testbed.Contains(t, m.Expect(0, plangate, "review", "--base=HEAD", "app").Stdout,
		"the base branch plans it too", "The value comes from `data.terraform_remote_state.base`, which may have given a new answer")
	testbed.WriteFiles(t, m.Home, "never.yml", "compare: never")
	testbed.Contains(t, m.Expect(0, plangate, "review", "--base=HEAD", "--config="+m.Home+"/never.yml", "app").Stdout,
		"`data.terraform_remote_state.base` has likely given a new answer")
}

func TestOriginPrefersTheChangedLine(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.Write("main.tf", replaceable("md5(\"${local.a}${var.b}\")")+"locals {\n a = \"x\"\n}\nvariable \"b\" { default = \"unused\" }\n", "prod.tfvars", "\nb = \"y\"\n")
	m.Apply("terraform", "-var-file=prod.tfvars")
	m.Write(".gitignore", "*.tfstate")
	m.Commit()
	m.Write("prod.tfvars", "\nb = \"z\"\n")
	got, _ := review(m, 0, "--base=HEAD", "--var-file=prod.tfvars")
	testbed.Equal(t, "origin", got.Roots[0].Causes[0].Origin, &report.Place{File: "prod.tfvars", Line: 2})

	// A value from the environment has no line, and the default is not to blame.
	m.Write("main.tf", replaceable("var.b")+"variable \"b\" { default = \"unused\" }\n")
	got, _ = review(m.With("TF_VAR_b=elsewhere"), 0)
	testbed.Equal(t, "origin", got.Roots[0].Causes[0].Origin, nil)
}

func TestLinesAreLinkedAndAnnotated(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ dir, link, annotation string }{
		"cascade": {"env/prod", "/blob/HEAD/env/prod/terraform.tfvars#L1)", "::warning file=env/prod/terraform.tfvars,line=1,"},
		"rename":  {".", "was at [`main.tf:6`](https://github.example/acme/infra/blob/BASE/main.tf#L6)", "::error title=data-loss"},
	} {
		m, _ := scenarioChange(t, name)
		j := &job{Machine: m, github: testbed.StartGitHub(t), event: "pull_request"}
		j.github.Open(m, m.Run("git", "rev-parse", "HEAD~"), m.Run("git", "rev-parse", "HEAD"))
		testbed.Contains(t, j.step(2, planOf(name), "working-directory="+c.dir), c.annotation)
		testbed.Contains(t, j.comment().Body, strings.NewReplacer("HEAD", j.github.Head, "BASE", j.github.Base).Replace(c.link))
	}
}

func TestSARIFFitsItsSchema(t *testing.T) {
	t.Parallel()
	// go-sarif carries the standard's schema, but would only check its own copy of the log.
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	testbed.Must(t, err)
	schema := gojsonschema.NewStringLoader(strings.Split(testbed.ReadFile(t, strings.TrimSpace(string(dir))+"/schema.go"), "`")[1])
	for name, says := range map[string]string{"cascade": `"uri": "env/prod/terraform.tfvars"`, "rename": "moved {{ from", "markup": `"level": "warning"`, "": `"executionSuccessful": false`} {
		m, args := testbed.NewMachine(t), []string{"review"}
		if name != "" {
			m, args = scenarioMachine(t, name)
		}
		log := m.Start(plangate, append(args, "--format=sarif")...).Finish().Stdout
		testbed.Contains(t, log, says)
		result, err := gojsonschema.Validate(schema, gojsonschema.NewStringLoader(log))
		testbed.Must(t, err)
		testbed.Equal(t, "violations", fmt.Sprint(result.Errors()), "[]")
		_, err = sarif.FromString(log)
		testbed.Must(t, err)
	}
}

// applied has a scenario's earlier configuration applied for real, and its later one checked out.
func applied(t *testing.T, name, engine string) *testbed.Machine {
	m := testbed.NewMachine(t, engine)
	m.StartMoto()
	testbed.Must(t, os.CopyFS(m.Dir, os.DirFS(scenario(name, "before"))))
	m.Write(".gitignore", ".terraform*\n*.tfstate*\n")
	m.Apply(engine)
	m.Commit()
	m.Run("git", "rm", "-r", "--quiet", ".")
	testbed.Must(t, os.CopyFS(m.Dir, os.DirFS(scenario(name, "after"))))
	return m
}

func TestFixLeavesOnlyTheRealDestroy(t *testing.T) {
	t.Parallel()
	engine := testbed.Terraform(t)
	m := applied(t, "rename", engine)
	testbed.Contains(t, m.Expect(0, plangate, "fix").Stdout, "with these blocks, 4 destroys become 1", "Wrote 3 moves to `moved.tf`")
	testbed.Equal(t, "blocks", strings.Count(testbed.ReadFile(t, m.Path("moved.tf")), "moved {"), 2)
	m.Run(engine, "init")
	testbed.Contains(t, m.Run(engine, "plan", "-no-color"), "aws_sns_topic.old_alerts will be destroyed", "1 to add, 0 to change, 1 to destroy")
}

func TestFixInsideASharedModule(t *testing.T) {
	bothEngines(t, func(t *testing.T, engine string) {
		m := applied(t, "lookalikes", engine)
		m.Write("app/moved.tf", "# kept\r\n# as it is")
		before := testbed.Snapshot(t, m.Dir)
		got, _ := review(m, 0)
		testbed.Equal(t, "verified", fmt.Sprint(got.Roots[0].Moves[0].Verified, len(got.Roots[0].Moves)), "true 2")
		testbed.Equal(t, "checkout after a review", testbed.Snapshot(t, m.Dir), before)

		m.Run(plangate, "fix")
		testbed.Contains(t, m.Run(plangate, "fix"), "Nothing was written")
		testbed.Equal(t, "file", testbed.ReadFile(t, m.Path("app/moved.tf")),
			"# kept\r\n# as it is\r\n\r\nmoved {\r\n  from = terraform_data.main\r\n  to   = terraform_data.service\r\n}\r\n")
		got, _ = review(m, 0)
		testbed.Equal(t, "counts", got.Roots[0].Counts, report.Counts{Create: 4, Delete: 4, Move: 2})
	})
}

func TestSecondPlanRefutesAWrongRename(t *testing.T) {
	t.Parallel()
	testbed.Tofu(t) // the providers come with it
	m := testbed.NewMachine(t, testbed.Terraform(t))
	// Dropping the prefix forces a new ID, which only the provider knows.
	m.Write("versions.tf", randomProvider, "main.tf", "resource \"random_id\" \"old\" {\n byte_length = 4\n keepers = { k = \"v\" }\n prefix = \"a\"\n}\nresource \"terraform_data\" \"old\" { input = \"seven\" }")
	m.Apply("terraform")
	m.Write("main.tf", "resource \"random_id\" \"new\" {\n byte_length = 4\n keepers = { k = \"v\" }\n}\nresource \"terraform_data\" \"new\" { input = \"seven\" }")
	got, _ := review(m, 0)
	testbed.Equal(t, "moves", got.Roots[0].Moves, []report.Move{{From: "terraform_data.old", To: "terraform_data.new", Verified: true}})
	testbed.Contains(t, finding(t, got.Roots[0], "missing-moved").Summary, "2 destroys become 1")
}

func TestTheCureForAShiftedModuleListWorks(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	call := func(names, repetition, name string) string {
		return "locals { names = " + names + " }\nmodule \"site\" {\n source = \"./site\"\n " + repetition + "\n name = " + name + "\n}\n"
	}
	m.Write("site/main.tf", "variable \"name\" {}\n"+replaceable(`"site-${var.name}"`)+"resource \"terraform_data\" \"dns\" { triggers_replace = terraform_data.app.id }",
		"main.tf", call(`["b", "c"]`, "count = length(local.names)", "local.names[count.index]"))
	m.Apply("terraform")
	m.Write("main.tf", call(`["a", "b", "c"]`, "count = length(local.names)", "local.names[count.index]"))
	got, _ := review(m, 2)
	shift := finding(t, got.Roots[0], "index-shift")
	testbed.Contains(t, shift.Summary, "`module.site` gains `module.site[0]`", "every old element stays")

	m.Write("main.tf", call(`["a", "b", "c"]`, "for_each = toset(local.names)", "each.key")+shift.Snippet)
	got, _ = review(m, 0)
	testbed.Equal(t, "counts", got.Roots[0].Counts, report.Counts{Create: 2, Move: 4})
}

func TestLinesAreOfTheHeadWhenTheBaseHasMovedOn(t *testing.T) {
	t.Parallel()
	j := newJob(t, testbed.Terraform(t))
	configuration := func(version string) string {
		return "# One.\n# Two.\nlocals {\n  version = " + version + "\n}\n" + replaceable("local.version")
	}
	j.Write("main.tf", configuration("1"), ".gitignore", ".terraform*\n*.tfstate*\n")
	j.Apply("terraform")
	start := j.Commit()
	moved := strings.Repeat("# From main.\n", 20) + configuration("1")
	j.Write("main.tf", moved)
	base := j.Commit()
	j.Run("git", "checkout", "--quiet", "--detach", start)
	j.Write("main.tf", configuration("2"))
	head := j.Commit()
	j.Run("git", "checkout", "--quiet", "--detach", base)
	j.Run("git", "merge", "--quiet", "--no-edit", head)
	merged := j.Run("git", "rev-parse", "HEAD")

	j.github.Open(j.Machine, start, head)
	j.github.Base, j.github.BaseFiles["main.tf"] = base, moved
	j.github.Comparisons = map[string]testbed.Object{head + "..." + merged: {"files": testbed.Diff(j.Machine, head, merged)}}
	testbed.Contains(t, j.step(0), "::warning file=main.tf,line=7,", "::warning file=main.tf,line=4,")
	testbed.Contains(t, j.comment().Body, "/blob/"+head+"/main.tf#L7)", "/blob/"+head+"/main.tf#L4)")
	testbed.Lacks(t, j.comment().Body, "changes nothing")
}
