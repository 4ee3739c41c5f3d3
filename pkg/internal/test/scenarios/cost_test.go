package scenarios

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

var costDirs = []string{"env/dev", "env/prod", "env/stage"}

// reviewEach writes a report for each of costDirs into reports/.
func reviewEach(t *testing.T, args ...string) {
	enterEmptyDir(t)
	write(t, "plan.json", testbed.PlanJSON(testbed.ChangeJSON(`aws_instance.web["a"]`, "create")))
	for _, dir := range costDirs {
		write(t, dir+"/main.tf", "")
		printed := review(t, "json", slices.Concat([]string{"--plan", "plan.json", dir}, args)).exits(t, 0).stdout
		write(t, "reports/"+filepath.Base(dir)+".json", printed)
	}
}

// The files have the shapes that Infracost writes, with made-up prices.
func TestCostGolden(t *testing.T) {
	for _, name := range []string{"diff", "breakdown", "scan", "scan-diff"} {
		file := testbed.ProjectPath("testdata", "cost", name)
		reviewEach(t)
		merged := func(format string, args ...string) string {
			return plangate(t, append([]string{"merge", "reports", "--format", format}, args...)...).exits(t, 0).stdout
		}
		comment := merged("markdown", "--cost", file+".json")
		matchesFile(t, file+".md", comment)
		matchesFile(t, file+".txt", merged("terminal", "--cost", file+".json"))
		printed := merged("json", "--cost", file+".json")
		fitsReportSchema(t, printed)
		testbed.Lacks(t, printed, "canary")

		reviewEach(t, "--cost", file+".json")
		testbed.Equal(t, name+", when each job has the whole file", merged("markdown"), comment)
	}
}

func TestAPlanWithoutItsDirectoryTakesTheOnlyProject(t *testing.T) {
	reviewEach(t)
	write(t, "cost.json", "\ufeff"+`{"currency":"EUR","projects":[{"name":"shop","metadata":{"path":"env/prod"},`+
		`"breakdown":{"totalMonthlyCost":null},"diff":{"totalMonthlyCost":"-0.105"}}]}`)
	got := reportOf(t, 0, "--plan", "plan.json", "--cost", "cost.json")
	testbed.Equal(t, "the cost", got.Roots[0].Cost, &report.Cost{Project: "shop in env/prod", Currency: "EUR", Difference: "-0.11"})
	got = reportOf(t, 0, "--plan", "plan.json", "--cost", "cost.json", "env/dev")
	testbed.Equal(t, "another root's cost", got.Roots[0].Cost, nil)
}

func TestABadCostFileIsAnError(t *testing.T) {
	reviewEach(t)
	for text, want := range map[string]string{
		"":                  "is empty",
		`{"projects":[`:     "is not JSON, or is cut off",
		`{"a":"canary"}`:    "is not Infracost's JSON",
		`{"projects":[{}]}`: "is not Infracost's JSON",
		`{"projects":[{"diff":{"totalMonthlyCost":"1.234,50"}}]}`:    "not a decimal number",
		`{"projects":[{"diff":{"totalMonthlyCost":"1e999999999"}}]}`: "not a decimal number",
	} {
		write(t, "cost.json", text)
		got := reportOf(t, 1, "--plan", "plan.json", "--cost", "cost.json")
		testbed.Contains(t, got.Errors[0].Summary, "`cost.json`", want)
		testbed.Equal(t, "the review's own result", got.Roots[0].Counts.Create, 1)
	}
	testbed.Contains(t, reportOf(t, 1, "--plan", "plan.json", "--cost", "none.json").Errors[0].Summary, "could not be read")
}
