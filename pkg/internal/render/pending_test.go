package render

import (
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func decided(roots ...report.Root) *report.Report {
	r := &report.Report{Commit: "head", Base: "base", Roots: roots}
	gate.Decide(r, gate.OnBlock)
	return r
}

func TestPendingWorkIsShownApart(t *testing.T) {
	root := report.Root{
		Dir: "a", Workspace: "default", Counts: report.Counts{Delete: 2},
		Changes: []report.Change{{Address: "x.theirs", Action: report.Delete, Pending: true}, {Address: "x.mine", Action: report.Delete}},
		Findings: []report.Finding{
			{Rule: "destroy", Severity: report.SeverityWarn, Addresses: []string{"x.theirs"}, Summary: "Theirs goes.", Pending: true},
			{Rule: "destroy", Severity: report.SeverityWarn, Addresses: []string{"x.mine"}, Summary: "Mine goes."},
		},
	}
	const count = "1 change is pending: the base branch plans it without this pull request.\n"
	inOrder(t, Markdown(decided(root), page), "⚠️ Mine goes.", "⚠️ **Pending:** Theirs goes.", count,
		"Changes: 1 to destroy</summary>\n\n```diff\n- destroy x.mine\n```", "Pending on the base branch: 1 to destroy</summary>\n\n```diff\n- destroy x.theirs\n```")
	inOrder(t, Terminal{}.Report(decided(root), gate.OnBlock),
		"- destroy x.mine\n\n"+count+"- destroy x.theirs\n", "warn  Mine goes.", "warn  Pending: Theirs goes.")

	twin := root
	twin.Dir, twin.Changes = "b", []report.Change{{Address: "x.theirs", Action: report.Delete}, root.Changes[1]}
	testbed.Equal(t, "roots that differ in what is pending", len(clusters([]report.Root{root, twin})), 2)
}

func TestAConfirmedEditIsNamedOnce(t *testing.T) {
	edits := []report.Place{{File: "gone.tfvars"}, {File: "main.tf", Line: 4}}
	r := decided(report.Root{Dir: ".", Workspace: "default", Findings: []report.Finding{{
		Rule: "destroy", Severity: report.SeverityWarn, Summary: "Without the edits at `gone.tfvars` and `main.tf:4`, it stays.",
		File: "main.tf", Line: 4, Origin: &edits[0], Confirmed: edits,
	}}})
	testbed.Contains(t, Markdown(r, page), "at [`gone.tfvars`](https://github.example/a/b/blob/base/gone.tfvars) and "+
		"[`main.tf:4`](https://github.example/a/b/blob/head/main.tf#L4), it stays. <sub>")
	testbed.Contains(t, Terminal{}.Report(r, gate.OnBlock), "it stays. [destroy]")
}

func TestCuredFindingsGoUnderTheirBlocks(t *testing.T) {
	root := report.Root{Dir: ".", Workspace: "default", Findings: []report.Finding{
		{Rule: "data-loss", Severity: report.SeverityBlock, Addresses: []string{"x.a"}, Summary: "Data goes.", Fix: "Back it up.", Cured: true},
		{Rule: "missing-moved", Severity: report.SeverityWarn, Addresses: []string{"x.a"}, Summary: "Renamed.", Snippet: "moved {}", Cured: true, MovedBlocks: 1},
	}}
	comment, text := Markdown(decided(root), page), Terminal{}.Report(decided(root), gate.OnBlock)
	inOrder(t, comment, "One `moved` block prevents it", "🛑 Renamed.", "moved {}", "<summary>This block also cures 1 finding", "🛑 Data goes.")
	inOrder(t, text, "block Renamed.", "This block also cures 1 finding:\n      block Data goes.")
	testbed.Lacks(t, comment+text, "Back it up.")

	root.Findings[0].Cured = false
	testbed.Lacks(t, Markdown(decided(root), page), "also cures", "prevents it")
}
