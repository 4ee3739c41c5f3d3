// Package verify compares the plan that is about to be applied with what was reviewed.
package verify

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/record"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Review is an earlier review.
type Review struct {
	record.Record
	// Acceptance is nil unless its risks were accepted.
	Acceptance *report.Acceptance
	// Single is set for a report of one root that the user chose, which a plan without a directory is then taken to be of.
	Single bool
}

// compare blocks a fresh review of the plan to apply on all that the earlier ones did not show or accept.
// Nameless says that the plan came without a directory, so that it may be of any root. Given the plan of each root,
// it is strict.
func compare(result *report.Report, reviews []Review, nameless bool, failOn gate.FailOn, plans ...*plan.Plan) *report.Report {
	var earlier []record.Root
	for _, review := range reviews {
		for _, root := range review.Roots {
			if review.Acceptance != nil || review.FailOn == gate.Never {
				root.Blocked = record.Set{}
				root.Mass = false
			}
			earlier = append(earlier, root)
		}
		if gate.Rank(review.Unaccepted.Verdict) == gate.Rank(report.Error) {
			result.Errors = append(result.Errors, report.Problem{
				Summary: "The review ended in an error, so there is nothing whole to compare with.",
				Fix:     "Review the change again.",
			})
		}
		if review.Cut {
			result.Notices = append(result.Notices,
				"The review had too many roots for its record. Pass its report to `verify` instead.")
		}
	}
	for i := range result.Roots {
		root := &result.Roots[i]
		identify(root, earlier, nameless && len(reviews) == 1 && reviews[0].Single)
		same := slices.DeleteFunc(slices.Clone(earlier), func(other record.Root) bool { return !other.Is(*root) })
		root.Findings = slices.DeleteFunc(root.Findings, setAside)
		fix := advice(same, earlier, nameless)
		root.Findings = slices.Concat(
			held(*root), unreviewed(*root, same, fix), unseenHazards(*root, same, fix), emptied(*root, same), root.Findings)
		if plans != nil {
			strictly(root, plans[i], same, slices.ContainsFunc(reviews, func(r Review) bool { return r.Cut }), fix)
		}
	}
	return Carry(result, reviews, failOn)
}

// setAside reports whether a finding has no bearing on an apply, or is a lock that held will block on in its place.
func setAside(finding report.Finding) bool {
	role := rules.TraitsOf(finding).AtApply
	return role == rules.Irrelevant || role == rules.LockHeld && finding.Severity != report.SeverityBlock
}

// identify gives a root the name that it had in the review, where its state says which that is, or only one can be meant.
func identify(root *report.Root, earlier []record.Root, guess bool) {
	at := slices.IndexFunc(earlier, func(other record.Root) bool { return root.State != "" && other.State == root.State })
	if guess && root.State == "" && len(earlier) == 1 {
		at = 0
	}
	if at >= 0 && !slices.ContainsFunc(earlier, func(other record.Root) bool { return other.Is(*root) }) {
		root.Dir, root.Environment, root.Workspace = earlier[at].Dir, earlier[at].Environment, earlier[at].Workspace
	}
}

// held blocks on any holder, even a plan, whatever the settings say.
func held(root report.Root) []report.Finding {
	told := slices.ContainsFunc(root.Findings, func(f report.Finding) bool { return rules.TraitsOf(f).AtApply == rules.LockHeld })
	if told || root.Lock == nil || root.Lock.State != report.LockHeld {
		return nil
	}
	return []report.Finding{rules.LockedBeforeApply(*root.Lock)}
}

// advice is the next step for what was not reviewed. Same are those of the earlier roots that are this one.
func advice(same, earlier []record.Root, nameless bool) string {
	switch {
	case len(same) > 0 || len(earlier) == 0:
	case nameless:
		return "Say which root this plan is of: give its directory, or in a workflow `working-directory`."
	case slices.ContainsFunc(earlier, func(root record.Root) bool { return root.Dir == "." && root.State == "" }):
		return "The review was of a plan file without a directory. Give the review and `verify` the same one, or in a workflow the same `working-directory`."
	}
	return "Do not apply. Open a pull request that reaches this root: its review will show this plan."
}

// unreviewed holds to what the review blocked on, whatever the settings have become since.
func unreviewed(root report.Root, same []record.Root, fix string) []report.Finding {
	all := record.Destructions(root)
	var shown, allowed []func(record.Destruction) bool
	for _, earlier := range same {
		has := record.Among(earlier.Destroyed, all)
		shown = append(shown, orMilder(has))
		allowed = append(allowed, orMilder(func(d record.Destruction) bool { return has(d) && !earlier.Blocks(d, len(all)) }))
	}
	var addresses, blocked []string
	for _, destruction := range all {
		switch {
		case anyOf(allowed)(destruction):
		case anyOf(shown)(destruction):
			blocked = append(blocked, destruction.Address)
		default:
			addresses = append(addresses, destruction.Address)
		}
	}
	if len(addresses) == 0 && len(blocked) > 0 {
		return []report.Finding{rules.Unreviewed(
			"The review blocked on destroying or replacing "+prose.Codes(blocked, 5)+", and nobody accepted that.",
			"Accept the risk on its pull request, or do not apply.", blocked...)}
	}
	if len(addresses) == 0 {
		return nil
	}
	summary := "The review did not show that " + prose.Codes(addresses, 5) + prose.Pick(len(addresses), " is", " are") + " destroyed or replaced in this way."
	switch {
	case len(same) == 0:
		summary += " It showed no change to this root and state."
	case slices.ContainsFunc(same, func(earlier record.Root) bool { return earlier.Destroyed.Exact }):
		summary = "This plan does not destroy exactly what the review showed, which was too much to record one by one."
	}
	return []report.Finding{rules.Unreviewed(summary, fix, addresses...)}
}

// unseenHazards blocks on a warning about a value that no review showed.
func unseenHazards(root report.Root, same []record.Root, fix string) []report.Finding {
	all := record.Hazards(root)
	var tests []func(record.Hazard) bool
	for _, earlier := range same {
		tests = append(tests, record.Among(earlier.Hazards, all))
	}
	var addresses []string
	for _, hazard := range all {
		if hazard.Loud && !anyOf(tests)(hazard) {
			addresses = append(addresses, hazard.Address)
		}
	}
	if len(addresses) == 0 {
		return nil
	}
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)
	return []report.Finding{rules.Unreviewed(
		"The review did not show the danger in this change to "+prose.Codes(addresses, 5)+".", fix, addresses...)}
}

// emptied blocks a plan that starts from nothing, where the review saw a state.
func emptied(root report.Root, same []record.Root) []report.Finding {
	wasFilled := slices.ContainsFunc(same, func(earlier record.Root) bool { return earlier.Filled })
	if !wasFilled || root.Managed > 0 || root.Counts.Create == 0 {
		return nil
	}
	return []report.Finding{rules.Unreviewed(
		"The state is empty, but it was not at the review, so this plan creates everything.",
		"Check the backend's key, the workspace and the account.")}
}
