package render

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

// fleet reviews one plan for each root, in which NAME stands for the root's own.
func fleet(t *testing.T, plans map[string]string) string {
	all := &report.Report{}
	for _, dir := range slices.Sorted(maps.Keys(plans)) {
		root := reviewed(t, strings.ReplaceAll(plans[dir], "NAME", path.Base(dir))).Roots[0]
		root.Dir = dir
		all.Roots = append(all.Roots, root)
	}
	gate.Decide(all, gate.OnBlock)
	markdown := Markdown(all, page)
	testbed.Equal(t, "fits", len(markdown) <= CommentLimit, true)
	return markdown
}

func replacing(address, to string) string {
	return testbed.PlanJSON(testbed.ChangeJSON(address, "delete,create", `"before":{"name":"NAME-a"},"after":{"name":"`+to+`"},"replace_paths":[["name"]]`))
}

func TestLikeRootsFoldAndTheOddOneStandsOut(t *testing.T) {
	usual := replacing("a.b", "NAME-b")
	markdown := fleet(t, map[string]string{"env/dev": usual, "env/qa": usual, "env/stg": usual, "env/prod": replacing("a.b", "other"), "dns": testbed.PlanJSON()})
	testbed.Contains(t, markdown, "In `env/dev`, and likewise `env/qa` and `env/stg`: ", "Only in `env/prod`: ", "**`env/prod`** (unlike the others)", "No changes in 1 other root.")
	testbed.Equal(t, "findings", strings.Count(markdown, "<sub>forced-replacement"), 2)
	testbed.Lacks(t, markdown, "dns")
}

func TestEveryBlockingRootIsNamedAmong500(t *testing.T) {
	for _, alike := range []bool{true, false} {
		plans := map[string]string{}
		for i := range 500 {
			plans[fmt.Sprintf("accounts/team-%03d/eu-west-1/production/database", i)] = replacing(fmt.Sprint("aws_s3_bucket.b", map[bool]int{false: i}[alike]), "b")
			plans[fmt.Sprintf("accounts/team-%03d/app", i)] = replacing(fmt.Sprint("a.b", i), "b")
		}
		markdown := fleet(t, plans)
		for i := range 500 {
			testbed.Contains(t, markdown, fmt.Sprintf("`accounts/team-%03d/eu-west-1/production/database`", i))
		}
		testbed.Contains(t, markdown, "Blocked: destroys 500 resources that hold data in 500 roots", "the data goes with it")
	}
}

func TestRootsThatLoseDataFoldOnlyWithTheSameSafeguards(t *testing.T) {
	database := func(subnet string, skipSnapshot bool) string {
		return testbed.PlanJSON(testbed.ChangeJSON("aws_db_instance.main", "delete,create",
			fmt.Sprintf(`"before":{"subnet":%q,"final_snapshot_identifier":"last","skip_final_snapshot":%t}`, subnet, skipSnapshot),
			fmt.Sprintf(`"after":{"final_snapshot_identifier":"last","skip_final_snapshot":%t}`, skipSnapshot),
			`"after_unknown":{"subnet":true},"replace_paths":[["subnet"]]`))
	}
	markdown := fleet(t, map[string]string{"dev": database("a", false), "stg": database("a", false), "prod": database("a", true)})
	testbed.Contains(t, markdown, "In `dev`, and likewise `stg`: ", "Only in `prod`: ")
	testbed.Equal(t, "mentions of the snapshot", strings.Count(markdown, "No final snapshot"), 1)
}

func TestFindingsThatQuoteDifferentMessagesDoNotFold(t *testing.T) {
	for _, rule := range []string{"rego", "check-failed"} {
		for messages, want := range map[[3]string]int{{"is public", "has no owner", "is too large"}: 3, {"is public", "is public", "is public"}: 1} {
			var list []entry
			for i, message := range messages {
				var e entry
				name := fmt.Sprint("a.b", i)
				e.Rule, e.Addresses, e.Summary = rule, []string{name}, fmt.Sprintf("`%s` fails: `%[1]s %s`.", name, message)
				list = append(list, e)
			}
			testbed.Equal(t, fmt.Sprint(rule, messages), len(foldLikes(list)), want)
		}
	}
}

func TestIndexesAreListedInOrder(t *testing.T) {
	var members []member
	for _, index := range []int{0, 1, 3, 4, 2} {
		members = append(members, member{Change: &report.Change{Address: fmt.Sprintf("a.b[%d]", index)}})
	}
	testbed.Equal(t, "line", (&batch{}).addressLines(members)[0].text, "a.b[0…4]")
}
