package scenarios

import (
	"regexp"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func markdownOf(t *testing.T, name string) string {
	args := scenario{name}.checkOut(t)
	return review(t, "markdown", append(args, "--fail-on=never")).exits(t, 0).stdout
}

func TestCommentsTakeTenSeconds(t *testing.T) {
	cascade := markdownOf(t, "cascade")
	testbed.Contains(t, strings.Join(strings.Split(cascade, "\n")[:10], "\n"), "one change replaces all 55", "env/prod/terraform.tfvars:1", "54 more")
	testbed.Contains(t, cascade, "```mermaid", `["module.service.aws_security_group.this"]`)
	testbed.Lacks(t, markdownOf(t, "through-data"), "mermaid")

	unfolded := regexp.MustCompile(`(?s)</summary>.*?</details>`).ReplaceAllString(markdownOf(t, "routine"), "")
	if lines := strings.Count(strings.ReplaceAll(unfolded, "\n\n", "\n"), "\n"); lines > 10 {
		t.Errorf("%d lines are unfolded:\n%s", lines, unfolded)
	}
}

func TestAdvice(t *testing.T) {
	for name, says := range map[string][]string{
		"rename":      {"moved {\n  from = module.logs\n  to   = module.audit_logs\n}"},
		"lookalikes":  {"# in app\nmoved {\n  from = terraform_data.main\n  to   = terraform_data.service\n}\n```", "equally good"},
		"into-module": {"from = aws_subnet.private\n"},
		"index-shift": {"only `aws_s3_bucket.data[0]` (`shop-archive`) really goes", `to   = aws_s3_bucket.data["shop-images"]`},
		"drift":       {"`retention_in_days` (`365` → `7`)", "`ignore_changes = [retention_in_days]`", "Changes from drift: 1 to create, 1 to update"},
		"quiet-drift": {"`tags.Owner` (`on-call` → unset)", "192.0.2.0/24"},
		"name-clash":  {"import {\n  to = aws_iam_user.ci\n  id = \"deploy\"\n}", "drop `create_before_destroy`"},
	} {
		testbed.Contains(t, markdownOf(t, name), says...)
	}
}

func TestAdviceFitsTheEngine(t *testing.T) {
	enterEmptyDir(t)
	for _, c := range []struct{ name, version, says string }{
		{"rename", "1.0.11", "terraform state mv 'aws_ecr_repository.app' 'aws_ecr_repository.storefront'"},
		{"rename", "1.2.9", "from = module.logs\n"},
		{"rename", "1.6.0", "`terraform state rm`"},
		{"name-clash", "1.4.0", "terraform import 'aws_iam_user.ci' 'deploy'"},
	} {
		write(t, "plan.json", strings.ReplaceAll(testbed.ReadFile(t, scenario{c.name}.path("plan.json")), "1.15.5", c.version))
		testbed.Contains(t, plangate(t, "review", "--plan=plan.json", "--fail-on=never").exits(t, 0).stdout, c.says)
	}
}

func TestAnOldEngineGetsNoBlockThatReachesIntoAnotherPackage(t *testing.T) {
	enterEmptyDir(t)
	planned := testbed.PlanJSON(
		testbed.ChangeJSON("aws_sqs_queue.jobs", "delete", `"before":{"name":"jobs"}`),
		testbed.ChangeJSON("module.queue.aws_sqs_queue.this", "create", `"after":{"name":"jobs"}`))
	for version, says := range map[string]string{
		"1.2.9": "terraform state mv 'aws_sqs_queue.jobs' 'module.queue.aws_sqs_queue.this'",
		"1.3.0": "to   = module.queue.aws_sqs_queue.this",
	} {
		write(t, "plan.json", `{"terraform_version":"`+version+`",`+planned[1:])
		testbed.Contains(t, plangate(t, "review", "--plan=plan.json").exits(t, 2).stdout, says)
	}
}

func TestCausesFromThePlanAlone(t *testing.T) {
	enterEmptyDir(t)
	for name, want := range map[string][]int{"cascade": {54}, "no-guessing": {0, 0, 0, 0}, "through-data": {1, 0}} {
		got := reportOf(t, 0, "--fail-on=never", "--plan", scenario{name}.path("plan.json"))
		var follows []int
		for _, cause := range got.Roots[0].Causes {
			follows = append(follows, len(cause.Follows))
			testbed.Equal(t, "file", cause.File, "")
		}
		testbed.Equal(t, name, follows, want)
	}
}
