package scenarios

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

// matchesFile compares with a golden file that lies beside its input.
func matchesFile(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		testbed.Must(t, os.WriteFile(path, []byte(got), 0o644))
	}
	testbed.Equal(t, filepath.Base(path), got, testbed.ReadFile(t, path))
}

// Each log is the output of a real plan of testdata/warnings/root, followed by that plan as JSON.
func TestWarningsBesideAPlan(t *testing.T) {
	dir := testbed.ProjectPath("testdata", "warnings")
	for _, name := range []string{"terraform-text", "tofu-events"} {
		enterEmptyDir(t)
		testbed.Must(t, os.CopyFS(".", os.DirFS(filepath.Join(dir, "root"))))
		args := []string{"--plan", filepath.Join(dir, name+".log"), "."}
		matchesFile(t, filepath.Join(dir, name+".md"), review(t, "markdown", args).exits(t, 0).stdout)
		matchesFile(t, filepath.Join(dir, name+".txt"), review(t, "terminal", args).stdout)
		fitsReportSchema(t, review(t, "json", args).stdout)
		testbed.Contains(t, review(t, "sarif", args).stdout, "Did you mean replicas?", "Redundant ignore_changes element")
	}
}

func TestWarningsAreMasked(t *testing.T) {
	args := scenario{"failed-checks"}.checkOut(t)
	write(t, "log", `{"@level":"warn","type":"diagnostic","diagnostic":{"severity":"warning","summary":"Odd token",`+
		`"detail":"The token canary-check-token is <b>old</b>, @team."}}`+"\n"+testbed.ReadFile(t, args[1]))
	comment := review(t, "markdown", []string{"--plan", "log"}).exits(t, 0).stdout
	testbed.Contains(t, comment, "The token (sensitive) is &lt;b&gt;old")
	testbed.Lacks(t, comment, "canary-check-token", "@team")
}

func TestAFailedCheckCanBeExcepted(t *testing.T) {
	args := scenario{"failed-checks"}.checkOut(t)
	write(t, ".plangate.yml", "exceptions: [{rule: check-failed, address: module.pool, reason: They grow later}]\n")
	var open report.Root
	for _, f := range reportOf(t, 2, append(args, "--fail-on=warn")...).Roots[0].Findings {
		if f.Exception == nil {
			open.Findings = append(open.Findings, f)
		}
	}
	testbed.Equal(t, "what still warns", named(open, "check-failed"), []string{"check.quorum", "check.token"})
}

func TestTheEngineIsNamedOnlyOnASign(t *testing.T) {
	enterEmptyDir(t)
	provider := func(host string) string {
		return `,"configuration":{"provider_config":{"aws":{"full_name":"` + host + `/hashicorp/aws"}}}`
	}
	for fields, want := range map[string]string{
		`"1.5.7"`:                  "Terraform 1.5.7",
		`"1.15.5","complete":true`: "Terraform 1.15.5",
		`"1.11.5","timestamp":"x"`: "OpenTofu 1.11.5",
		`"1.11.5"`:                 "engine 1.11.5",
		`"1.7.2","timestamp":"x"`:  "engine 1.7.2",
		`"1.7.2"` + provider("registry.opentofu.org"): "OpenTofu 1.7.2",
		`"1.7.2"` + provider("registry.terraform.io"): "Terraform 1.7.2",
	} {
		write(t, "plan.json", `{"format_version":"1.2","resource_changes":[],"terraform_version":`+fields+"}")
		testbed.Equal(t, fields, reportOf(t, 0, "--plan", "plan.json").Roots[0].Engine, want)
	}
}

func TestCustomRulesShowWhatTheyRead(t *testing.T) {
	args := scenario{"failed-checks"}.propose(t)
	write(t, "rules.yml", "rules: {check-failed: off}\n"+
		"custom-rules: [{id: no-shrinking, condition: after.input < before.input, message: Keep the replicas}]\n")
	got := finding(t, reportOf(t, 2, append(args[:3:3], "--config", "rules.yml")...).Roots[0], "no-shrinking")
	testbed.Equal(t, "the summary", got.Summary,
		"Keep the replicas. The plan updates `terraform_data.cluster`. Here `after.input` is `1` and `before.input` is `3`.")
	testbed.Equal(t, "the line", report.Place{File: got.File, Line: got.Line}, report.Place{File: "main.tf", Line: 11})

	args = scenario{"database"}.checkOut(t)
	write(t, ".plangate.yml", "custom-rules: [{id: short, match: {type: aws_db_instance}, condition: length(after.password) < 16, message: Too short}]\n")
	summary := finding(t, reportOf(t, 2, args...).Roots[0], "short").Summary
	testbed.Equal(t, summary, strings.HasSuffix(summary, "Here `after.password` is `(sensitive)`."), true)
}
