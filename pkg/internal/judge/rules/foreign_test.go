package rules

import (
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestAdviceAboutAModuleDependsOnWhoOwnsIt(t *testing.T) {
	replaced := testbed.ChangeJSON("module.app.aws_security_group.a", "delete,create",
		`"before":{"name":"a"}`, `"after":{"name":"b"}`, `"replace_paths":[["name"]]`)
	for source, owned := range map[string]bool{"./app": true, "../app": true, "acme/app/aws": false, "git::https://example.com/app": false} {
		calls := `"configuration":{"root_module":{"module_calls":{"app":{"source":"` + source + `"}}}}`
		findings := check(t, testbed.WithFields(testbed.PlanJSON(replaced), calls))
		testbed.Equal(t, source, strings.Contains(findings[len(findings)-1].Fix, "create_before_destroy"), owned)
	}
}

func TestARemovedBlockIsAdvisedOnlyForAWholeBlock(t *testing.T) {
	for reason, want := range map[string]string{
		"delete_because_no_resource_config": "`removed` block",
		"delete_because_no_module":          "undo that change",
		"delete_because_wrong_repetition":   "state rm",
	} {
		findings := check(t, testbed.PlanJSON(strings.Replace(
			testbed.ChangeJSON(`module.app["a"].terraform_data.a`, "delete", `"before":{}`), "{", `{"action_reason":"`+reason+`",`, 1)))
		testbed.Contains(t, findings[len(findings)-1].Fix, want)
	}
}
