package rules

import (
	"cmp"
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

var rootRemoved = Rule{
	ID: "root-removed", Default: report.SeverityBlock, check: checkRemoved,
	Fires: "A state that the base branch manages is left with no configuration, so its resources would keep running.",
	Detail: "That is so when a root or one of its environments is deleted, renamed away or commented out, when it loses " +
		"its backend, and when it is given another state. A root that only moves, and keeps its state, is not removed. " +
		"plangate cannot plan what has no configuration, so it does not know whether the state is already empty.",
	Traits: Traits{Headline: removalHeadline, Supersedes: []string{emptyState.ID}},
}

// StateChange names a root's state on the base branch and in the pull request.
type StateChange struct{ From, To string }

func removalHeadline(e Extent) string {
	// Only a root that is still there has a lock to look at.
	if slices.ContainsFunc(e.Roots, func(root report.Root) bool { return root.Lock != nil }) {
		return e.Locate("a state is left behind")
	}
	return "removes " + cmp.Or(e.Where, "the root")
}

func checkRemoved(in *Input) []report.Finding {
	switch {
	case in.Removed:
		return []report.Finding{{
			Summary: "This root is removed. Whatever its state holds would keep running, with nothing to manage it.",
			Fix: "Destroy or hand over its resources first. " +
				"If that is done, set `root-removed: warn` for it on the base branch.",
		}}
	case in.Left != nil:
		var empty string
		if in.Past != Unseen {
			empty = " The new one is empty, so the plan creates everything: " +
				prose.Count(in.Plan.Counts().Create, "resource") + "."
		}
		return []report.Finding{in.atBackend(report.Finding{
			Addresses: []string{in.Left.To},
			Summary: "This root's state changes from " + prose.Code(in.Left.From) + " to " + prose.Code(in.Left.To) +
				". Whatever the old one holds would keep running, with nothing to manage it." + empty,
			Fix: "Undo that if it is a mistake. If the state is to move, copy it first with `" + in.Tool +
				" init -migrate-state`, check that the plan then shows no surprise, and accept this.",
		})}
	}
	return nil
}
