package scenarios

import (
	"path/filepath"
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/record"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func reviewOfDiff(t *testing.T, kind string) *report.Report {
	plan := testbed.ReadFile(t, testbed.ProjectPath("testdata", "diffs", kind, "plan.json"))
	t.Chdir(t.TempDir())
	write(t, "plan.json", plan)
	return new(decode[report.Report](t, review(t, "json", []string{"--plan", "plan.json"}).stdout))
}

// Each released.json is what the first release made of the plan beside it, which it showed quite differently.
func TestDigestsDoNotMoveWithWhatIsShown(t *testing.T) {
	for _, kind := range []string{"sets", "documents", "lists", "text", "shown"} {
		t.Run(kind, func(t *testing.T) {
			file := filepath.Join(testbed.ProjectPath("testdata", "diffs"), kind, "released.json")
			released := new(decode[report.Report](t, testbed.ReadFile(t, file)))
			now := reviewOfDiff(t, kind)
			testbed.Equal(t, "the ID", now.RiskID, released.RiskID)
			testbed.Equal(t, "the ID of the report read back", gate.RiskID(now, gate.OnBlock), released.RiskID)
			was, is := record.Of(released, gate.OnBlock).Roots[0], record.Of(now, gate.OnBlock).Roots[0]
			testbed.Equal(t, "risks", is.Risks.Digests, was.Risks.Digests)
			testbed.Equal(t, "destroyed", is.Destroyed.Digests, was.Destroyed.Digests)
			testbed.Equal(t, "touched", is.Touched.Digests, was.Touched.Digests)
		})
	}
}

func TestAKeyThatIsShownKeepsTheIDThatItHadMasked(t *testing.T) {
	now := reviewOfDiff(t, "keys")
	testbed.Equal(t, "address", now.Roots[0].Changes[0].Address, `aws_db_instance.a["orders-db"]`)
	testbed.Equal(t, "the ID", gate.RiskID(now, gate.OnBlock), "a68faf7dbf520ec9")
}
