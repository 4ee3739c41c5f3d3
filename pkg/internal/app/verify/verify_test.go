package verify

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/record"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

var (
	destroyFirst = report.Change{Address: "vm.web", Action: report.Replace}
	createFirst  = report.Change{Address: "vm.web", Action: report.Replace, CreateFirst: true}
	dropDisk     = report.Change{Address: "disk.data", Action: report.Delete}
	dropQueue    = report.Change{Address: "queue.old", Action: report.Delete}

	diskLoss = report.Finding{Rule: "data-loss", Severity: report.SeverityBlock, Addresses: []string{"disk.data"}}
	byKim    = &report.Acceptance{By: "kim", Reason: "It is empty."}
)

func prod(changes ...report.Change) report.Root {
	return report.Root{Dir: "prod", Workspace: "default", Managed: 5, Changes: changes}
}

func dropMasked(number, fingerprint string) report.Change {
	return report.Change{Address: `db.a["(sensitive)` + number + `"]`, Action: report.Delete, Fingerprint: fingerprint}
}

func drifting(attribute string) report.Root {
	update := report.Change{
		Address: "vm.web", Action: report.Update, Attributes: []report.Attribute{{Path: attribute, Drift: true}},
	}
	return raising(prod(update), report.Finding{Rule: "drift", Severity: report.SeverityBlock, Addresses: []string{"vm.web"}})
}

func raising(root report.Root, findings ...report.Finding) report.Root {
	root.Findings = findings
	return root
}

func decided(root report.Root) *report.Report {
	r := &report.Report{Roots: []report.Root{root}}
	gate.Decide(r, gate.OnBlock)
	return r
}

func reviewOf(root report.Root, acceptance *report.Acceptance) Review {
	return Review{Record: record.Of(decided(root), gate.OnBlock), Acceptance: acceptance}
}

// outcome is the verdict, then the rule and addresses of each finding that is not accepted.
func outcome(r *report.Report) string {
	parts := []string{string(r.Verdict)}
	for _, f := range r.Roots[0].Findings {
		if !f.Accepted {
			parts = append(parts, f.Rule+fmt.Sprint(f.Addresses))
		}
	}
	return strings.Join(parts, " ")
}

func TestComparePlans(t *testing.T) {
	mass := report.Finding{Rule: "mass-destroy", Severity: report.SeverityBlock, Addresses: []string{"disk.data", "queue.old"}}
	for name, c := range map[string]struct {
		reviewed   report.Root
		acceptance *report.Acceptance
		now        report.Root
		want       string
	}{
		"the same":        {reviewed: prod(destroyFirst, dropQueue), now: prod(destroyFirst, dropQueue), want: "pass"},
		"less":            {reviewed: prod(destroyFirst, dropQueue), now: prod(dropQueue), want: "pass"},
		"one more":        {reviewed: prod(dropQueue), now: prod(dropQueue, dropDisk), want: "block unreviewed[disk.data]"},
		"a milder order":  {reviewed: prod(destroyFirst), now: prod(createFirst), want: "pass"},
		"a harsher order": {reviewed: prod(createFirst), now: prod(destroyFirst), want: "block unreviewed[vm.web]"},
		"gone for good": {
			reviewed: prod(destroyFirst), now: prod(report.Change{Address: "vm.web", Action: report.Delete}),
			want: "block unreviewed[vm.web]",
		},
		"another object at the address": {
			reviewed: prod(destroyFirst), now: prod(report.Change{Address: "vm.web", Action: report.Replace, MovedFrom: "vm.live"}),
			want: "block unreviewed[vm.web]",
		},
		"another root": {
			reviewed: prod(dropQueue), now: report.Root{Dir: "dev", Workspace: "default", Changes: []report.Change{dropQueue}},
			want: "block unreviewed[queue.old]",
		},
		"from an empty state": {
			reviewed: prod(dropQueue), now: report.Root{Dir: "prod", Workspace: "default", Counts: report.Counts{Create: 4}},
			want: "block unreviewed[]",
		},
		"an accepted risk": {
			reviewed: raising(prod(dropDisk), diskLoss), acceptance: byKim, now: raising(prod(dropDisk), diskLoss),
			want: "pass",
		},
		"a risk that nobody accepted, though its rule is now off": {
			reviewed: raising(prod(dropDisk, dropQueue), diskLoss), now: prod(dropDisk, dropQueue),
			want: "block unreviewed[disk.data]",
		},
		"only the harmless part of a blocked review": {
			reviewed: raising(prod(dropDisk, dropQueue), diskLoss), now: prod(dropQueue), want: "pass",
		},
		"all that was too much together": {
			reviewed: raising(prod(dropDisk, dropQueue), mass), now: prod(dropDisk, dropQueue),
			want: "block unreviewed[disk.data queue.old]",
		},
		"a part of what was too much together": {
			reviewed: raising(prod(dropDisk, dropQueue), mass), now: prod(dropQueue), want: "pass",
		},
		"a masked key under another number": {
			reviewed: prod(dropMasked("#1", "aa")), now: prod(dropMasked("#2", "aa")), want: "pass",
		},
		"another masked key under the same number": {
			reviewed: prod(dropMasked("#1", "aa")), now: prod(dropMasked("#1", "bb"), dropMasked("#2", "aa")),
			want: `block unreviewed[db.a["(sensitive)#1"]]`,
		},
		"a masked key in a review from before fingerprints": {
			reviewed: prod(dropMasked("", "")), acceptance: byKim, now: prod(dropMasked("", "aa")),
			want: `block unreviewed[db.a["(sensitive)"]]`,
		},
		"an accepted drift, and now another": {
			reviewed: drifting("size"), acceptance: byKim, now: drifting("port"), want: "block drift[vm.web]",
		},
		"an accepted drift": {reviewed: drifting("size"), acceptance: byKim, now: drifting("size"), want: "pass"},
		"a committed state file": {
			reviewed: prod(), now: raising(prod(), report.Finding{Rule: "state-in-git", Severity: report.SeverityBlock}),
			want: "pass",
		},
		"a review that failed": {
			reviewed: report.Root{Dir: "prod", Errors: []report.Problem{{Summary: "No plan."}}}, now: prod(), want: "error",
		},
	} {
		got := compare(decided(c.now), []Review{reviewOf(c.reviewed, c.acceptance)}, false, gate.OnBlock)
		testbed.Equal(t, name, outcome(got), c.want)
	}
}

func TestCompareBlocksOnceOnAHeldLock(t *testing.T) {
	for name, findings := range map[string][]report.Finding{
		"the rule is off": nil,
		"the rule warns":  {{Rule: "state-locked", Severity: report.SeverityWarn}},
		"the rule blocks": {{Rule: "state-locked", Severity: report.SeverityBlock}},
	} {
		now := raising(prod(), findings...)
		now.Lock = &report.Lock{State: report.LockHeld, Who: "kim"}
		testbed.Equal(t, name, outcome(compare(decided(now), nil, false, gate.OnBlock)), "block state-locked[]")
	}
}

func TestCompareIdentifiesAPlanWithoutADirectory(t *testing.T) {
	for name, c := range map[string]struct {
		state  string
		single bool
		want   string
	}{
		"by its state":                   {state: "abc", want: "pass"},
		"as the only root of a report":   {single: true, want: "pass"},
		"not by a guess":                 {want: "block unreviewed[queue.old]"},
		"not where it has another state": {state: "xyz", single: true, want: "block unreviewed[queue.old]"},
	} {
		reviewed := prod(dropQueue)
		reviewed.State = "abc"
		review := reviewOf(reviewed, nil)
		review.Single = c.single
		now := report.Root{Dir: ".", Workspace: "default", State: c.state, Changes: []report.Change{dropQueue}}
		testbed.Equal(t, name, outcome(compare(decided(now), []Review{review}, true, gate.OnBlock)), c.want)
	}
}

func TestCarryAcceptsOnlyTheSameRiskOrAMilderOne(t *testing.T) {
	replacing := func(engine string, createFirst bool) report.Root {
		return raising(prod(report.Change{
			Address: "disk.data", Action: report.Replace, CreateFirst: createFirst,
			Attributes: []report.Attribute{{Path: "engine", After: engine, ForcesReplacement: true}},
		}), diskLoss)
	}
	for name, c := range map[string]struct {
		reviewed, now report.Root
		want          *report.Acceptance
	}{
		"the same":        {replacing("2", false), replacing("2", false), byKim},
		"a milder order":  {replacing("2", false), replacing("2", true), byKim},
		"a harsher order": {replacing("2", true), replacing("2", false), nil},
		"another value":   {replacing("2", false), replacing("3", false), nil},
	} {
		got := Carry(decided(c.now), []Review{reviewOf(c.reviewed, byKim)}, gate.OnBlock)
		testbed.Equal(t, name, got.Accepted, c.want)
		testbed.Equal(t, name+" passes", got.Verdict == report.Pass, c.want != nil)
	}
}

func TestAHazardMustHaveBeenShown(t *testing.T) {
	retention := func(days, tag string, severity report.Severity) report.Root {
		root := prod(report.Change{Address: "log.audit", Action: report.Update, Attributes: []report.Attribute{
			{Path: "rule[0].days", Before: "365", After: days}, {Path: "tags.team", After: tag},
		}})
		if severity == "" {
			return root
		}
		return raising(root, report.Finding{
			Rule: "data-expiry", Severity: severity, Addresses: []string{"log.audit"},
			Danger: "shortens a log", Attributes: []string{"rule.days"},
		})
	}
	const passes, stops = "warn data-expiry[log.audit]", "block unreviewed[log.audit] data-expiry[log.audit]"
	week := retention("7", "a", report.SeverityWarn)
	for name, c := range map[string]struct {
		reviewed, now report.Root
		want          string
	}{
		"as reviewed":         {week, week, passes},
		"another tag":         {week, retention("7", "b", report.SeverityWarn), passes},
		"another value":       {week, retention("1", "a", report.SeverityWarn), stops},
		"harmless then":       {retention("400", "a", ""), week, stops},
		"not known then":      {retention("(known after apply)", "a", report.SeverityNote), week, stops},
		"excepted then":       {retention("7", "a", report.SeverityNote), week, passes},
		"no more than a note": {retention("400", "a", ""), retention("7", "a", report.SeverityNote), "pass data-expiry[log.audit]"},
	} {
		got := compare(decided(c.now), []Review{reviewOf(c.reviewed, nil)}, false, gate.OnBlock)
		testbed.Equal(t, name, outcome(got), c.want)
	}
}
