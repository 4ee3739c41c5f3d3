package render

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Drift is a review of merged code, sorted by why a root is not as its code says.
// A root may be both drifted and unapplied, with a part of its changes in each.
type Drift struct {
	report                        *report.Report
	unchecked, drifted, unapplied []report.Root
	clean                         int
	// unreadLocks names the roots that were judged by their plan alone.
	unreadLocks []string
}

// SortDrift sorts a report's roots.
func SortDrift(r *report.Report) Drift {
	d := Drift{report: r}
	for _, root := range r.Roots {
		if doubts := doubtsAbout(root); len(doubts) > 0 {
			d.unchecked = append(d.unchecked, report.Root{
				Dir: root.Dir, Workspace: root.Workspace, Environment: root.Environment, Part: root.Part,
				Verdict: report.Error, Errors: doubts,
			})
			continue
		}
		if slices.ContainsFunc(root.Findings, hasRole(rules.LockUnread)) {
			d.unreadLocks = append(d.unreadLocks, summary.RootName(root))
		}
		drifted, unapplied := splitRoot(root)
		if len(drifted.Changes) > 0 {
			d.drifted = append(d.drifted, drifted)
		}
		if len(unapplied.Changes) > 0 {
			d.unapplied = append(d.unapplied, unapplied)
		}
		if len(drifted.Changes)+len(unapplied.Changes) == 0 {
			d.clean++
		}
	}
	return d
}

func hasRole(role rules.DriftRole) func(report.Finding) bool {
	return func(f report.Finding) bool { return rules.TraitsOf(f).InDrift == role }
}

// Clean reports whether every root was checked, and is as its code says.
func (d Drift) Clean() bool {
	return len(d.report.Errors) == 0 && d.clean > 0 && d.clean == len(d.report.Roots)
}

// doubtsAbout says why a root's plan proves nothing. It gives no ages, which would differ in every run.
func doubtsAbout(root report.Root) []report.Problem {
	doubts := slices.Clone(root.Errors)
	if lock := root.Lock; lock != nil && lock.State == report.LockHeld {
		held := "The state is locked"
		if lock.Who != "" {
			held += " by " + prose.Code(lock.Who)
		}
		if !lock.Created.IsZero() {
			held += lock.Created.UTC().Format(" since 2006-01-02 15:04 UTC")
		}
		doubts = append(doubts, report.Problem{
			Summary: held + ", so a plan may show an apply that is half done.",
			Fix:     "If it stays locked, `plangate lock status` says whether the holder is alive.",
		})
	}
	for _, f := range root.Findings {
		role := rules.TraitsOf(f).InDrift
		if role == rules.Inconclusive || role == rules.LockUnread && f.Severity == report.SeverityBlock {
			doubts = append(doubts, report.Problem{Summary: f.Summary, Fix: f.Fix})
		}
	}
	if len(doubts) == 0 && gate.Rank(root.Verdict) == gate.Rank(report.Error) {
		doubts = append(doubts, report.Problem{Summary: "The root could not be planned."})
	}
	return doubts
}

func splitRoot(root report.Root) (drifted, unapplied report.Root) {
	drifted = report.Root{
		Dir: root.Dir, Workspace: root.Workspace, Environment: root.Environment, Part: root.Part, Notices: root.Notices,
	}
	unapplied = drifted
	byRule := addressesOf(root.Findings, hasRole(rules.ChangedByHand))
	for _, change := range root.Changes {
		byHand, inCode := change, change
		byHand.Attributes = slices.DeleteFunc(slices.Clone(change.Attributes), func(a report.Attribute) bool { return !a.Drift })
		inCode.Attributes = slices.DeleteFunc(slices.Clone(change.Attributes), func(a report.Attribute) bool { return a.Drift })
		switch {
		case change.Action == report.Read, change.Action == report.Create && plan.MachineLocal(address.Parse(change.Address).Type()):
		case change.Drift:
			drifted.Changes = append(drifted.Changes, change)
		case len(byHand.Attributes) > 0 || byRule[change.Address]:
			drifted.Changes = append(drifted.Changes, byHand)
			unapplied.Changes = append(unapplied.Changes, inCode)
		default:
			unapplied.Changes = append(unapplied.Changes, change)
		}
	}
	// What only refers to an object that drift makes anew is nobody's merge.
	if slices.ContainsFunc(drifted.Changes, makesAnew) && !slices.ContainsFunc(unapplied.Changes, hasOwnCause) {
		drifted.Changes = append(drifted.Changes, unapplied.Changes...)
		unapplied.Changes = nil
	}
	merged := map[string]bool{}
	for _, change := range unapplied.Changes {
		merged[change.Address] = true
	}
	for _, f := range root.Findings {
		switch role := rules.TraitsOf(f).InDrift; {
		case role == rules.NotApplied, role != rules.ChangedByHand && namesAny(f, merged):
			unapplied.Findings = append(unapplied.Findings, f)
		case len(f.Addresses) > 0:
			drifted.Findings = append(drifted.Findings, f)
		}
	}
	return recounted(drifted), recounted(unapplied)
}

func makesAnew(change report.Change) bool {
	return change.Action == report.Create || change.Action == report.Replace
}

// hasOwnCause is false for a change that only takes up values which another change has yet to give.
func hasOwnCause(change report.Change) bool {
	return change.Action != report.Update && change.Action != report.Replace || change.Reason == "replace_because_tainted" ||
		change.MovedFrom != "" || change.Imported || len(change.Attributes) == 0 ||
		slices.ContainsFunc(change.Attributes, func(a report.Attribute) bool { return a.After != plan.Unknown })
}

func recounted(root report.Root) report.Root {
	for _, change := range root.Changes {
		if !isOutput(&change) {
			plan.Tally(&root.Counts, &change)
		}
	}
	root.Verdict = gate.VerdictOf(root)
	return root
}
