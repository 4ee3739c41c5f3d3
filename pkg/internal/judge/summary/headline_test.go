package summary

import (
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func headlineOf(failOn gate.FailOn, roots ...report.Root) string {
	r := &report.Report{Roots: roots}
	gate.Decide(r, failOn)
	return Headline(r, failOn)
}

func rootWith(dir string, findings ...report.Finding) report.Root {
	return report.Root{
		Dir: dir, Workspace: "default", Managed: 4, Counts: report.Counts{Delete: 2},
		Changes: make([]report.Change, 2), Findings: findings,
	}
}

func blocking(rule string) report.Finding {
	return report.Finding{Rule: rule, Severity: report.SeverityBlock, Addresses: []string{"a.b", "a.c"}}
}

func TestEachRulesHeadline(t *testing.T) {
	for rule, want := range map[string]string{
		"state-locked":         "the state is locked in `prod`",
		"shared-state":         "a state is shared with another root in `prod`",
		"state-in-git":         "a state file is committed in `prod`",
		"empty-state":          "the state is empty in `prod`",
		"root-removed":         "removes `prod`",
		"data-loss":            "destroys 2 resources that hold data in `prod`",
		"mass-destroy":         "destroys 2 of 4 resources in `prod`",
		"still-attached":       "2 to destroy, in the wrong order in `prod`",
		"not-attached":         "2 to destroy, but 2 resources will not work in `prod`",
		"overwrite":            "2 to destroy, which may overwrite something live in `prod`",
		"drift":                "undoes manual changes to 2 resources in `prod`",
		"plan-incomplete":      "the plan is incomplete in `prod`",
		"competing-pr":         "2 to destroy, and another pull request changes the same state in `prod`",
		"lock-unknown":         "2 to destroy, and the state's lock could not be read in `prod`",
		"no-locking":           "2 to destroy, with a state that is never locked in `prod`",
		"local-state":          "2 to destroy, with a local state in `prod`",
		"unreviewed":           "the plan is riskier than the reviewed one in `prod`",
		"destroy":              "2 to destroy in `prod`",
		"from-a-later-release": "2 to destroy in `prod`",
	} {
		testbed.Equal(t, rule, headlineOf(gate.OnBlock, rootWith("prod", blocking(rule))), "Blocked: "+want)
	}
}

func TestHeadlineOfEachVerdict(t *testing.T) {
	accepted, warning, custom := blocking("destroy"), blocking("destroy"), blocking("no-ssh")
	accepted.Accepted = true
	warning.Severity = report.SeverityWarn
	custom.Custom = true
	failed := report.Root{Dir: "dns", Workspace: "default", Errors: make([]report.Problem, 1)}
	for want, got := range map[string]string{
		"No root module is affected":                headlineOf(gate.OnBlock),
		"No changes in `dns`":                       headlineOf(gate.OnBlock, report.Root{Dir: "dns", Workspace: "default"}),
		"Passed: 4 to destroy in 2 roots":           headlineOf(gate.OnBlock, rootWith("a"), rootWith("b")),
		"Check: 2 to destroy in `b`":                headlineOf(gate.OnBlock, rootWith("a"), rootWith("b", warning)),
		"Blocked: 2 to destroy":                     headlineOf(gate.OnWarn, rootWith(".", warning)),
		"Blocked: `no-ssh` flags 2 resources":       headlineOf(gate.OnBlock, rootWith(".", custom)),
		"Blocked: removes the root":                 headlineOf(gate.OnBlock, rootWith(".", accepted, blocking("root-removed"))),
		"Accepted: 2 to destroy":                    headlineOf(gate.OnBlock, rootWith(".", accepted)),
		"Dangerous, but not enforced: 2 to destroy": headlineOf(gate.Never, rootWith(".", blocking("destroy"))),
		"Could not review `dns`":                    headlineOf(gate.Never, rootWith("a", blocking("destroy")), failed),
	} {
		testbed.Equal(t, "headline", got, want)
	}
}

func TestTheHeadlineNamesTheDangers(t *testing.T) {
	warning := func(danger string) report.Finding {
		return report.Finding{Rule: "exposure", Severity: report.SeverityWarn, Addresses: []string{"a.b"}, Danger: danger}
	}
	opens, shortens, stops := warning("opens a bucket"), warning("shortens a log"), warning("stops a service")
	drops := report.Finding{Rule: "data-loss", Severity: report.SeverityBlock, Addresses: []string{"a.d"}, Danger: "drops a column"}
	for want, findings := range map[string][]report.Finding{
		"Check: opens a bucket in `prod`":                                         {opens, opens},
		"Check: opens a bucket, and shortens a log, in `prod`":                    {opens, shortens},
		"Check: opens a bucket, shortens a log, and has 1 more danger, in `prod`": {opens, shortens, stops},
		"Blocked: drops a column in `prod`":                                       {drops, opens},
		"Blocked: destroys 2 resources that hold data in `prod`":                  {blocking("data-loss"), drops},
	} {
		testbed.Equal(t, "headline", headlineOf(gate.OnBlock, rootWith("prod", findings...)), want)
	}
}

func TestHeadlineOfPendingWork(t *testing.T) {
	pending, mild := blocking("data-loss"), blocking("drift")
	pending.Pending, mild.Severity = true, report.SeverityWarn
	testbed.Equal(t, "beside a milder one", headlineOf(gate.OnBlock, rootWith("prod", pending, mild)),
		"Blocked: destroys 2 resources that hold data in `prod` (pending work, not from this pull request)")
	testbed.Equal(t, "beside one as grave", headlineOf(gate.OnBlock, rootWith("a", pending, mild), rootWith("b", blocking("mass-destroy"))),
		"Blocked: destroys 2 of 4 resources in `b`")

	theirs, mine := blocking("destroy"), blocking("destroy")
	theirs.Pending = true
	root := rootWith(".", theirs, mine)
	root.Counts.Create, root.Changes[0] = 1, report.Change{Action: report.Delete, Pending: true}
	testbed.Equal(t, "its own tally", headlineOf(gate.OnBlock, root), "Blocked: 1 to create, 1 to destroy")
}

func TestHeadlineOfCuredFindings(t *testing.T) {
	loss, moves, local, other := blocking("data-loss"), blocking("missing-moved"), blocking("local-state"), blocking("drift")
	loss.Cured, loss.Addresses = true, []string{"a.b", "a.d"}
	moves.Cured, moves.MovedBlocks = true, 2
	moves.Severity, local.Severity, other.Severity = report.SeverityWarn, report.SeverityWarn, report.SeverityWarn
	accepted := loss
	accepted.Accepted = true
	for want, roots := range map[string][]report.Root{
		"Blocked: a rename would destroy 3 resources. Two `moved` blocks prevent it":                {rootWith(".", loss, moves, local)},
		AcceptedMark + "a rename would destroy 3 resources in `a`. Two `moved` blocks prevent it":   {rootWith("a", accepted, moves)},
		"Blocked: a rename would destroy 5 resources in 2 roots. Adding `moved` blocks prevents it": {rootWith("a", loss, moves), rootWith("b", moves)},
		"Blocked: destroys 2 resources that hold data in `a`":                                       {rootWith("a", loss, moves), rootWith("b", other)},
	} {
		testbed.Equal(t, "headline", headlineOf(gate.OnBlock, roots...), want)
	}
}
