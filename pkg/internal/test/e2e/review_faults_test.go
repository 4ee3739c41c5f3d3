package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func TestFaultAtEachStepOfFindingWorkspaces(t *testing.T) {
	t.Parallel()
	state := stateOf(t, replaceable("1"))
	engineFlow{
		code: 2, settings: holdsData, shows: `"prod"`,
		swept: func(steps []string, at int) bool { return at < firstStep(steps, " plan ") },
		// Silence could be taken for "there is nothing".
		always: func(step, fault string) bool {
			return fault == "no output" && (strings.Contains(step, " workspace list ") || strings.Contains(step, " state pull "))
		},
		prepare: func(m *testbed.Machine) ([]string, func(testbed.Result)) {
			// Only a workspace that nothing names has something to lose.
			m.Write("main.tf", replaceable("2"), "terraform.tfstate.d/prod/terraform.tfstate", state)
			return []string{"review", "--lock-timeout=0", "--parallel=1"}, func(result testbed.Result) { checkNotGreen(m.T, result) }
		},
	}.sweep(t)
}

// Further plans only add to a finding. A fault may cost their proof, but must not give a false one.
func TestFaultAtEachFurtherPlan(t *testing.T) {
	t.Parallel()
	const configuration = `locals { settings = yamldecode(templatefile("settings.yml", {})) }
resource "terraform_data" "bucket" { triggers_replace = local.settings.name }
resource "terraform_data" "rest" { input = local.settings }
`
	applied := testbed.NewMachine(t, testbed.Terraform(t))
	applied.Write("main.tf", configuration, "settings.yml", "note: a\nname: a\n")
	applied.Apply("terraform")
	state, risk := testbed.ReadFile(t, applied.Path("terraform.tfstate")), ""
	engineFlow{
		code: 2, settings: holdsData, shows: "Without the edit at `settings.yml:2`",
		swept: func(steps []string, at int) bool { return at >= firstStep(steps, "-refresh=false") },
		// A plan that broke off could be taken for a sign that two edits only work together.
		always: func(step, fault string) bool { return fault == "kill" && strings.Contains(step, " plan ") },
		prepare: func(m *testbed.Machine) ([]string, func(testbed.Result)) {
			// The base has an update pending, so that its plan has to be shown too.
			m.Write(".gitignore", leftovers, "main.tf", configuration, "settings.yml", "note: b\nname: a\n", "terraform.tfstate", state)
			m.Commit()
			m.Write("settings.yml", "note: c\nname: c\n")
			return []string{"review", "--lock-timeout=0", "--base=HEAD"}, func(result testbed.Result) {
				got := checkNotGreen(m.T, result)
				if got.Verdict == report.Error {
					return
				}
				if risk == "" { // the run without a fault comes first
					risk = got.RiskID
				}
				testbed.Equal(m.T, "the risk", got.RiskID, risk)
				testbed.Equal(m.T, "pending", pendingIn(got.Roots[0]), nil)
				for _, found := range got.Roots[0].Findings {
					if found.Pending || found.Confirmed != nil && !slices.Equal(found.Confirmed, []report.Place{{File: "settings.yml", Line: 2}}) {
						m.T.Errorf("a false proof: %+v", found)
					}
				}
			}
		},
	}.sweep(t)
}

// deniedRoot has a harmless plan, to which only a policy objects. That is in the older syntax, which takes a second run.
func deniedRoot(m *testbed.Machine) {
	m.Write("main.tf", replaceable("1"), "policy/all.rego", "package main\ndeny[msg] { msg := \"not today\" }")
}

func TestFaultAtEachRunOfConftest(t *testing.T) {
	t.Parallel()
	engineFlow{
		programs: []string{testbed.Terraform(t), conftestPath(t)}, code: 2, settings: regoSettings, shows: "not today",
		swept: func(steps []string, at int) bool { return strings.HasPrefix(steps[at], "conftest ") },
		prepare: func(m *testbed.Machine) ([]string, func(testbed.Result)) {
			deniedRoot(m)
			return []string{"review", "--lock-timeout=0", "--workspace=default"}, func(result testbed.Result) { checkNotGreen(m.T, result) }
		},
	}.sweep(t)
}

func TestConftestEndsWithAPlangateThatIsKilled(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t)
	deniedRoot(m)
	m.Write(".plangate.yml", regoSettings, "plan.json", created("x_y.a", "{}"))
	testbed.WriteFiles(t, m.Bin, "conftest", "#!/bin/sh\nsleep 300 &\necho $$ $! >\"$HOME/pids\"\nkill -KILL $PPID\nwait")
	m.Expect(-1, plangate, "review", "--plan=plan.json")
	checkAllHaveEnded(m)
}

// Both Terragrunt's own runs and those of the engine below it are steps.
func TestFaultAtEachStepOfAUnit(t *testing.T) {
	t.Parallel()
	state := appliedState(t, testbed.Tofu(t), replaceable("1"))
	engineFlow{
		programs: []string{testbed.Tofu(t), testbed.Terragrunt(t)}, code: 2, settings: holdsData,
		prepare: func(m *testbed.Machine) ([]string, func(testbed.Result)) {
			// Without the backend that Terragrunt generates there is no state, and the plan would pass.
			m.Write("module/main.tf", replaceable("2"), "unit/kept.tfstate", state, "unit/terragrunt.hcl", `terraform { source = "../module" }
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_terragrunt_dir()}/kept.tfstate" }
}`)
			return []string{"review", "--lock-timeout=0", "unit"}, func(result testbed.Result) { checkNotGreen(m.T, result) }
		},
	}.sweep(t)
}
