package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

const (
	regoSettings = "rego: {policies: [policy]}\n"
	daysPolicy   = `package audit
deny_days contains sprintf("%s keeps %v days", [r.address, r.change.after.input]) if {
	some r in input.resource_changes
	r.change.after.input < data.least
}
`
)

func conftestPath(t *testing.T) string { return testbed.Tool(t, "bench", "conftest") }

// created is a plan that creates a resource with some attributes, for each pair of an address and an object.
func created(addressesAndObjects ...string) string {
	var changes []string
	for i := 0; i < len(addressesAndObjects); i += 2 {
		changes = append(changes, fmt.Sprintf(`{"address":%q,"mode":"managed","change":{"actions":["create"],"after":%s,"after_sensitive":{"pin":true}}}`,
			addressesAndObjects[i], addressesAndObjects[i+1]))
	}
	return testbed.PlanJSON(changes...)
}

func regoFindings(r report.Report) (lines []string) {
	for _, root := range r.Roots {
		for _, f := range root.Findings {
			if f.Rule == "rego" {
				lines = append(lines, fmt.Sprint(f.Severity, " ", f.Summary))
			}
		}
	}
	return lines
}

func TestRegoOfTheBaseJudgesARealPlan(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t), conftestPath(t))
	config := func(days string) string { return "\nresource \"terraform_data\" \"log\" { input = " + days + " }\n" }
	m.Write(".plangate.yml", regoSettings+"compare: never", "policy/days.rego", daysPolicy, "policy/limits.yaml", "least: 30", "app/main.tf", config("7"))
	m.In("app").Apply("terraform")
	m.Write(".gitignore", "*.tfstate*\n.terraform*")
	base := m.Commit()
	unchanged, _ := review(m, 2, "app")
	testbed.Equal(t, "without a change", regoFindings(unchanged), []string{"block The policy `audit.deny_days` denies `terraform_data.log`: `terraform_data.log keeps 7 days`."})

	m.Write("app/main.tf", config("1"), ".plangate.yml", "", "policy/days.rego", "", "policy/limits.yaml", "least: 0", "conftest.toml", `policy = "none"`,
		"policy/new.rego", "package audit\nexception contains [\"days\"] if true")
	m.Commit()
	r, _ := review(m.With("CONFTEST_POLICY=none"), 2, "--base", base)
	finding := r.Roots[0].Findings[0]
	testbed.Equal(t, "the finding", fmt.Sprintf("%s %s:%d", finding.Rule, finding.File, finding.Line), "rego app/main.tf:2")
}

func TestRegoInTheAction(t *testing.T) {
	t.Parallel()
	j := newJob(t)
	j.Env = append(j.Env, "PLANGATE_CONFTEST="+conftestPath(t), "GITHUB_TOKEN=the-jobs-own")
	j.github.Permissions = map[string]string{"owner": "write"}
	j.github.BaseFiles = map[string]string{
		".plangate.yml": regoSettings, "policy/aws/days.rego": daysPolicy, "policy/limits.json": `{"least": 30}`,
		"policy/env.rego": "package env\nwarn contains sprintf(\"sees %s\", [name]) if { some name, _ in opa.runtime().env; contains(name, \"TOKEN\") }",
	}
	j.Write("policy/aws/days.rego", "", "policy/limits.json", `{"least": 30}`,
		"7.json", created("terraform_data.log", `{"input":7}`), "1.json", created("terraform_data.log", `{"input":1}`))
	testbed.Lacks(t, j.step(2, "plan-file=7.json"), "sees")
	j.say("owner", "/plangate accept "+j.outputs()["risk-id"]+" a week is enough")
	j.step(0, "plan-file=7.json")
	j.step(2, "plan-file=1.json")
}

func TestRegoResults(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, conftestPath(t))
	const values = `{"pin":"a!7z","password":"correct-horse-battery","user_data":"echo unmarked words","size":"large"}`
	m.Write("plan.json", "a line of a log\n"+created(`x_y.a["correct-horse-battery"]`, values, "x_y.b[0]", "{}", "x_y.b[1]", "{}"),
		"policy/v1.rego", `package main
deny contains sprintf("%s.size is %s with %s, %s and %s", [r.address, v.size, v.pin, v.password, v.user_data]) if {
	some r in input.resource_changes
	v := r.change.after
}
violation contains {"msg": "needs an owner", "details": {"resource": r.address}} if { some r in input.resource_changes; r.change.after == {} }
`, "old/v0.rego", "package old\nwarn[msg] { msg := \"it is Friday\" }")
	const both = "rego: {policies: [policy, old]}\n"
	for name, c := range map[string]struct {
		settings string
		code     int
		want     []string
	}{
		"masked": {both, 2, []string{
			"block The policy `main.deny` denies `x_y.a[\"(sensitive)\"]`: `x_y.a[\"(sensitive)\"].size is large with (sensitive), (sensitive) and (sensitive)`.",
			"block The policy `main.violation` denies `x_y.b[0]` and `x_y.b[1]`: `needs an owner`.",
			"warn The policy `old.warn` warns of this plan: `it is Friday`.",
		}},
		"values hidden, and an exception": {regoSettings + "show-values: false\nexceptions: [{rule: rego, address: 'x_y.b[0]', reason: Old}]", 2, []string{
			"block The policy `main.deny` denies `x_y.a[\"(sensitive)\"]`. Its message is not shown, as the settings hide values.",
			"block The policy `main.violation` denies `x_y.b[1]`: `needs an owner`.",
			"note `x_y.b[0]` does not count for this rule. Excepted: Old.",
		}},
		"off": {both + "rules: {rego: off}", 0, nil},
	} {
		m.Write(".plangate.yml", c.settings)
		r, _ := review(m, c.code, "--plan=plan.json")
		testbed.Equal(t, name, regoFindings(r), c.want)
	}
}

func TestRegoRiskIsItsMessage(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, conftestPath(t))
	m.Write(".plangate.yml", regoSettings, "policy/a.rego", `package main
deny contains sprintf("%d are too many", [count(input.resource_changes)]) if true`,
		"1.json", created("x_y.a", "{}"), "2.json", created("x_y.a", "{}", "x_y.b", "{}"))
	one, _ := review(m, 2, "--plan=1.json")
	two, _ := review(m, 2, "--plan=2.json")
	testbed.Equal(t, "the IDs are the same", one.RiskID == two.RiskID, false)
}

func TestRegoNeverPassesUnjudged(t *testing.T) {
	t.Parallel()
	for want, files := range map[string][]string{
		"does not exist":            {},
		"has no `.rego` file":       {"policy/README.md", ""},
		"no rule that conftest":     {"policy/a.rego", "package main\nallow := true"},
		"policy/a.rego:2: rego_":    {"policy/a.rego", "package main\ndeny[msg] { msg := nothing(1) }"},
		"policy/b.rego:2: rego_":    {"policy/b.rego", "package main\ndeny contains msg if { msg := nothing(1) }"},
		"failed on this plan":       {"policy/a.rego", "package main\ndeny contains {\"text\": 1} if true"},
		"other than its JSON":       {"policy/a.rego", daysPolicy, "bin/conftest", "#!/bin/sh\necho '[{}]'"},
		"did not finish in time":    {"policy/a.rego", "package main\ndeny contains \"x\" if { some a in numbers.range(1, 99999); some b in numbers.range(1, 99999); a * b < 0 }", ".plangate.yml", regoSettings + "timeout: 300ms"},
		"`conftest` is not on PATH": {"policy/a.rego", daysPolicy},
	} {
		m := testbed.NewMachine(t)
		m.Write(append([]string{".plangate.yml", regoSettings, "plan.json", created("x_y.a", "{}")}, files...)...)
		if _, err := os.Stat(m.Path("bin")); err == nil {
			m = m.With("PLANGATE_CONFTEST=bin/conftest")
		} else if !strings.Contains(want, "PATH") {
			m = m.With("PLANGATE_CONFTEST=" + conftestPath(t))
		}
		_, result := review(m, 1, "--plan=plan.json", "--fail-on=never")
		testbed.Contains(t, result.Stdout, want)
	}
}
