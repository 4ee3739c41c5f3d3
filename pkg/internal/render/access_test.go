package render

import (
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func TestAccessIsFoldedAndGivesWay(t *testing.T) {
	r := reviewed(t, testbed.PlanJSON(testbed.ChangeJSON("a.b", "create", `"after":{"name":"value"}`)))
	unfolded, _, _ := strings.Cut(Markdown(r, page), "<details>")
	change := report.AccessChange{Address: "a.b", Change: report.AccessLost, Deny: true, Who: "`ana`", What: "`s3:*`", On: "`shop`"}
	r.Roots[0].Access = &report.Access{Changes: slices.Repeat([]report.AccessChange{change}, 50), Omitted: 3}
	testbed.Contains(t, Markdown(r, page), unfolded+"<details><summary>Who gains or loses access",
		"| `ana` | is no longer denied | `s3:*` on `shop` | `a.b` |", "leaves out 3 more changes of access")

	r.Roots[0].Access.Changes[0].Like = 29
	testbed.Contains(t, Markdown(r, page), "| `a.b` and 29 like it |")

	tight := page
	tight.Limit = 2000
	testbed.Contains(t, Markdown(r, tight), "leaves out 28 more changes of access")
	tight.Limit = 450
	testbed.Lacks(t, Markdown(r, tight), "Who gains")
}
