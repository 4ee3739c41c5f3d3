package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

// named16 has a name that comes from one of 16 lines of YAML, which no trace can tell apart.
const named16 = `locals { settings = yamldecode(templatefile("${path.module}/settings.yml", {})) }
resource "terraform_data" "bucket" { triggers_replace = "${local.settings.k11}-assets" }
resource "terraform_data" "table" { triggers_replace = "${local.settings.k11}-orders" }
resource "terraform_data" "rest" { input = local.settings }
`

func sixteen(value string) string {
	var text strings.Builder
	for i := 1; i <= 16; i++ {
		fmt.Fprintf(&text, "k%d: %s\n", i, value)
	}
	return text.String()
}

func trialsIn(result testbed.Result) int {
	return strings.Count(result.Stderr, "planning the base commit") + strings.Count(result.Stderr, "looking for the cause")
}

func pendingIn(root report.Root) (addresses []string) {
	for _, change := range root.Changes {
		if change.Pending {
			addresses = append(addresses, change.Address)
		}
	}
	return addresses
}

func TestOneEditAmongSixteenIsFound(t *testing.T) {
	bothEngines(t, func(t *testing.T, engine string) {
		m := testbed.NewMachine(t, engine)
		m.StartMoto()
		m.Write(".gitignore", leftovers, "main.tf", named16, "settings.yml", sixteen("old"), ".plangate.yml", "roots: [{dir: ., workspaces: [prod]}]",
			"backend.tf", testbed.S3Backend("app", "use_lockfile = true")+data("space", "triggers_replace = terraform.workspace"))
		m.Run(engine, "init", "-input=false")
		m.Run(engine, "workspace", "new", "prod")
		m.Apply(engine)
		m.Commit()
		m.Write("settings.yml", sixteen("new"))
		files, state := testbed.Snapshot(t, m.Dir), m.Run(engine, "state", "pull")

		got, result := review(m, 0, "--base=HEAD")
		root := got.Roots[0]
		testbed.Equal(t, "one finding", named(root, "forced-replacement"), []string{"terraform_data.bucket", "terraform_data.table"})
		testbed.Contains(t, finding(t, root, "forced-replacement").Summary, "Without the edit at `settings.yml:11`, neither is replaced.")
		for _, cause := range root.Causes {
			testbed.Equal(t, "the origin of "+cause.Address, cause.Origin, &report.Place{File: "settings.yml", Line: 11})
		}
		testbed.Equal(t, "further plans", trialsIn(result), 6)
		testbed.Equal(t, "pending", pendingIn(root), nil)
		testbed.Equal(t, "the checkout", testbed.Snapshot(t, m.Dir), files)
		testbed.Equal(t, "the state", m.Run(engine, "state", "pull"), state)
	})
}

func TestWorkThatIsMergedAndNotApplied(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	config := func(count int, shared, own string) string {
		return data("n", fmt.Sprint("count = ", count)) + data("shared", "input = "+shared) + data("own", "input = "+own)
	}
	m.Write(".gitignore", leftovers, "main.tf", config(12, "1", "1"))
	m.Apply("terraform")
	m.Write("main.tf", config(0, "2", "2"), "later.tf", data("later", ""))
	m.Commit()
	m.Write("main.tf", config(0, "2", "3"), "later.tf", "")

	got, _ := review(m, 2, "--base=HEAD")
	root := got.Roots[0]
	testbed.Equal(t, "pending", len(pendingIn(root)), 13)
	testbed.Lacks(t, strings.Join(pendingIn(root), " "), "terraform_data.own")
	blocking := finding(t, root, "mass-destroy")
	testbed.Equal(t, "it blocks as pending", []any{blocking.Severity, blocking.Pending}, []any{report.SeverityBlock, true})
	testbed.Equal(t, "notices", root.Notices,
		[]string{"This pull request cancels work that is pending: the base branch would create `terraform_data.later`."})

	m.Write(".plangate.yml", "compare: never")
	m.Run("git", "add", ".plangate.yml")
	m.Run("git", "commit", "--quiet", "--message=settings")
	unproven, result := review(m, 2, "--base=HEAD")
	testbed.Equal(t, "further plans", trialsIn(result), 0)
	testbed.Equal(t, "the risk", unproven.RiskID, got.RiskID)
}

func TestABranchThatIsBehind(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.Write(".gitignore", leftovers, "main.tf", data("a", ""))
	start := m.Commit()
	m.Write("more.tf", data("theirs", ""))
	tip := m.Commit()
	m.Apply("terraform")
	m.Run("git", "checkout", "--quiet", start)
	m.Write("main.tf", data("a", "input = 1"))

	got, _ := review(m, 0, "--base="+tip)
	destroy := finding(t, got.Roots[0], "destroy")
	testbed.Contains(t, destroy.Summary+destroy.Fix, "behind its base, which has since changed `more.tf`", "Merge the base branch")
	testbed.Equal(t, "pending", pendingIn(got.Roots[0]), nil)
}

func TestAModuleUpgradeIsFoundAmongOtherEdits(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	library := m.In("../library")
	for version, separator := range []string{"-", "_"} {
		testbed.WriteFiles(t, library.Dir, "main.tf", "variable \"name\" {}\nvariable \"note\" {}\n"+
			strings.Repeat("variable \"extra\" { default = 0 }\n", version)+
			data("named", `triggers_replace = "app`+separator+`${var.name}"`)+data("noted", "input = var.note"))
		library.Commit()
		library.Run("git", "tag", fmt.Sprint("v", version))
	}
	const call = "module \"app\" {\n  note   = %q\n  source = \"git::file://%s?ref=v%d\"\n  name   = \"shop\"\n%s}\n"
	m.Write(".gitignore", leftovers, "main.tf", fmt.Sprintf(call, "a", library.Dir, 0, ""))
	m.Apply("terraform")
	m.Commit()
	m.Write("main.tf", fmt.Sprintf(call, "b", library.Dir, 1, "  extra  = 1\n"))

	got, _ := review(m, 0, "--base=HEAD")
	testbed.Equal(t, "edits", finding(t, got.Roots[0], "forced-replacement").Confirmed, []report.Place{{File: "main.tf", Line: 3}})
}

func TestAnEditInAUnitsInputsIsFound(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Tofu(t), testbed.Terragrunt(t))
	const unit = "terraform { source = \"../module\" }\nremote_state {\n  backend = \"local\"\n" +
		"  config = { path = \"${get_terragrunt_dir()}/unit.tfstate\" }\n}\ninputs = {\n  note = %[1]q\n  name = %[1]q\n}\n"
	m.Write(".gitignore", leftovers, "unit/terragrunt.hcl", fmt.Sprintf(unit, "a"),
		"module/main.tf", "terraform {\n  backend \"local\" {}\n}\nvariable \"name\" {}\nvariable \"note\" {}\n"+
			data("named", "triggers_replace = var.name")+data("noted", "input = var.note"))
	m.In("unit").Run("terragrunt", "run", "--non-interactive", "--", "apply", "-auto-approve")
	m.Commit()
	m.Write("unit/terragrunt.hcl", fmt.Sprintf(unit, "b"))

	got, _ := review(m, 0, "--base=HEAD")
	testbed.Equal(t, "edits", finding(t, got.Roots[0], "forced-replacement").Confirmed,
		[]report.Place{{File: "unit/terragrunt.hcl", Line: 8}})
}

func TestWithoutAnExperimentTheCauseIsNotConfirmed(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.Write(".gitignore", leftovers, "main.tf", named16, "settings.yml", sixteen("old"))
	m.Apply("terraform")
	for name, c := range map[string]struct{ base, says string }{
		"a base that does not plan":  {"locals { broken = var.missing }\n", "the engine could not plan it"},
		"a base that runs a program": {"data \"external\" \"x\" { program = [\"./run\"] }\n", "could run other programs"},
	} {
		m.Write("old.tf", c.base, "settings.yml", sixteen("old"))
		m.Commit()
		m.Write("settings.yml", sixteen("new"))
		testbed.Must(t, os.Remove(m.Path("old.tf")))
		got, result := review(m, 0, "--base=HEAD")
		testbed.Contains(t, result.Stderr, c.says)
		testbed.Contains(t, got.Roots[0].Findings[0].Summary, "No second plan has confirmed the cause.")
		testbed.Equal(t, name, got.Verdict, report.Warn)
	}
}

func TestAHarmlessChangeIsPlannedOnce(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.Write(".gitignore", leftovers, "main.tf", data("a", "input = 1"))
	m.Apply("terraform")
	m.Write("main.tf", data("a", "input = 2"))
	m.Commit()
	m.Write("mine.tf", data("mine", ""))
	_, result := review(m, 0, "--base=HEAD")
	testbed.Equal(t, "further plans", trialsIn(result), 0)

	m.Write(".plangate.yml", "compare: always")
	m.Run("git", "add", ".plangate.yml")
	m.Run("git", "commit", "--quiet", "--message=settings")
	got, _ := review(m, 0, "--base=HEAD")
	testbed.Equal(t, "pending", pendingIn(got.Roots[0]), []string{"terraform_data.a"})
}
