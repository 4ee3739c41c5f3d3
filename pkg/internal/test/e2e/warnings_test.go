package e2e

import (
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

const warnedRoot = `variable "replicas" { default = 1 }
resource "terraform_data" "a" { input = sensitive(upper("canary-of-the-state")) }
resource "terraform_data" "b" { depends_on = ["terraform_data.a"] }
check "quorum" {
  assert {
    condition     = var.replicas >= 3
    error_message = "Too few for ${nonsensitive(terraform_data.a.input)}."
  }
}
`

func summaries(root report.Root) (all []string) {
	for _, warning := range root.Warnings {
		all = append(all, strings.TrimSpace(warning.Summary+" "+warning.Variable+" "+warning.Suggestion))
	}
	return all
}

func TestWarningsAndChecksWhenNothingChanges(t *testing.T) {
	t.Parallel()
	for name, engine := range map[string]string{"terraform": testbed.Terraform(t), "tofu": testbed.Tofu(t)} {
		m := testbed.NewMachine(t, engine)
		m.Write("main.tf", warnedRoot, "terraform.tfvars", "replcas = \"canary-value\"\nx = 1\ny = 2\n")
		m.Apply(name)
		got, printed := review(m, 0, "--tool", name)
		root := got.Roots[0]
		testbed.Equal(t, "changes", len(root.Changes), 0)
		failed := finding(t, root, "check-failed")
		testbed.Equal(t, "the finding", failed.Summary, "`check.quorum` fails: `Too few for (sensitive)`.")
		testbed.Equal(t, "its line", failed.Line, 6)
		testbed.Equal(t, name+"'s warnings", summaries(root), []string{
			"Value for undeclared variable replcas replicas", "Value for undeclared variable x", "Value for undeclared variable y",
			"Quoted references are deprecated",
		})
		testbed.Equal(t, "how often", root.Warnings[3].Count, 1)
		testbed.Equal(t, "where", root.Warnings[3].Places, []report.Place{{File: "main.tf", Line: 3}})
		testbed.Lacks(t, printed.Output(), "canary-value", "CANARY")
	}
}

func TestAFailedPlanStillTellsOfAMisspeltVariable(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.Write("main.tf", `variable "replicas" {}`, "terraform.tfvars", "replcas = 3")
	testbed.Contains(t, m.Expect(1, plangate, "review", "--format=markdown").Stdout, "Did you mean `replicas`? (`terraform.tfvars:1`)")
}

func TestAUnitsWarningsPointIntoItsSource(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Tofu(t), testbed.Terragrunt(t))
	m.Write("modules/db/main.tf", warnedRoot, "live/terraform.tfvars", "replcas = 3\nzone = 1\n", "live/terragrunt.hcl", `
terraform { source = "../modules/db" }
generate "zone" {
  path      = "zone.tf"
  if_exists = "overwrite"
  contents  = "variable \"zone\" {}"
}`)
	m.Commit()
	got, printed := review(m, 0, "live")
	root := got.Roots[0]
	testbed.Equal(t, "warnings", summaries(root), []string{"Value for undeclared variable replcas replicas", "Quoted references are deprecated"})
	testbed.Equal(t, "where", root.Warnings[1].Places, []report.Place{{File: "modules/db/main.tf", Line: 3}})
	testbed.Equal(t, "the check's file", finding(t, root, "check-failed").File, "modules/db/main.tf")
	testbed.Lacks(t, printed.Stdout, ".terragrunt-cache")
}

func TestARemoteRunsWarningsHaveOnlyTheirHeadings(t *testing.T) {
	t.Parallel()
	m, _ := remoteApp(t, testbed.HCPSettings{}, warnedRoot)
	got, printed := review(m, 0)
	root := got.Roots[0]
	testbed.Equal(t, "checks", named(root, "check-failed"), []string{"check.quorum"})
	testbed.Equal(t, "warnings", root.Warnings, []report.Warning{
		{Summary: "Quoted references are deprecated", Count: 1, Places: []report.Place{{File: "main.tf", Line: 12}}},
	})
	testbed.Lacks(t, printed.Output(), "CANARY")
}

func TestTheActionShowsWarningsAndCost(t *testing.T) {
	t.Parallel()
	j := newJob(t)
	j.Write("plan.log", testbed.ReadFile(t, testbed.ProjectPath("testdata", "warnings", "tofu-events.log")),
		"app/main.tf", `variable "replicas" {}`, "app/terraform.tfvars", "\nreplcas = 3",
		"app/cost.json", `{"currency":"USD","projects":[{"metadata":{"path":"app"},"diff":{"totalMonthlyCost":"12.5"}}]}`)
	step := j.With(j.environment("plan-file=plan.log", "cost-file=cost.json", "working-directory=app")...)
	testbed.Contains(t, step.Expect(0, plangate, "action").Output(), "file=app/terraform.tfvars", "Did you mean replicas?", "::notice ")
	testbed.Contains(t, testbed.ReadFile(t, j.Home+"/summary"), "The monthly cost changes by +12.50 USD.", "3 warnings from the engine")
}
