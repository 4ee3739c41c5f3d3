package review

import (
	"strings"
	"sync"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/judge/ownership"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// A comparison judges what takes more than one root to see: the repository's other roots, and other pull requests.
type comparison struct {
	checkout *checkout.Checkout
	selector *targets.Selector
	all      []reviewed
	around   Neighbours
	// ofFile is set when a plan file is reviewed.
	ofFile bool
}

func (x comparison) judge() (results []report.Root) {
	// All roots of the repository. If the search fails, those under review are still compared with each other.
	everyRoot := sync.OnceValue(func() []*roots.Root {
		found, _ := x.selector.Discover(x.checkout.Top)
		return found
	})
	writers := x.stateWriters(everyRoot)
	handovers := x.handovers()
	for i, r := range x.all {
		result := r.result
		in := rules.Surroundings{
			Policy: r.seen.Target.Settings.Policy, Now: r.seen.Now, Backend: r.seen.Facts.Backend,
			Location:  r.seen.Secrets.Scrub(strings.TrimPrefix(r.seen.State.Location, x.checkout.Top+"/")),
			Sharers:   x.sharers(r, writers, everyRoot),
			Handovers: handovers[i], Why: r.seen.Why,
		}
		if r.hasChanges() {
			in.Rivals = x.rivals(r)
		}
		result.Findings = rules.CheckAcross(in, result.Findings)
		if files := x.reachedBy(r, x.around.BaseChanges); len(files) > 0 {
			result.Notices = append(result.Notices,
				"The base branch has since changed "+prose.Codes(files, 3)+", so this plan may undo newer work. Update the branch.")
		}
		if outputs := changedOutputs(result); len(outputs) > 0 && !x.ofFile {
			result.Readers = x.selector.Finder().Readers(everyRoot(), r.seen.State.Place, outputs)
		}
		results = append(results, result)
	}
	return results
}

// handovers has, for each root, the objects that it gives up and that some root has afterwards.
func (x comparison) handovers() [][]ownership.Handover {
	planned := make([]ownership.Planned, len(x.all))
	for i, r := range x.all {
		planned[i] = ownership.Planned{Name: r.seen.Target.Name(), State: r.result.State, Plan: r.seen.Plan, Why: r.seen.Why}
		if r.seen.Target.Removed {
			planned[i].Plan = &plan.Plan{} // nobody applies a root that is gone
		}
	}
	return ownership.Handovers(planned)
}

func changedOutputs(result report.Root) (names []string) {
	for _, change := range result.Changes {
		if name, isOutput := strings.CutPrefix(change.Address, "output."); isOutput {
			names = append(names, name)
		}
	}
	return names
}
