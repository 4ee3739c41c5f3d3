package review

import (
	"cmp"
	"slices"

	"github.com/plangate/plangate/pkg/internal/changeset"
	"github.com/plangate/plangate/pkg/internal/github"
	"github.com/plangate/plangate/pkg/internal/judge/record"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// Neighbours is what else goes on in the repository.
type Neighbours struct {
	Pulls []Pull
	// BaseChanges are those that the base branch has gained since the reviewed code, or nil.
	BaseChanges *changeset.Set
	// BaseRuns may be applying the base branch now.
	BaseRuns []github.Run
	// Doubt is a sentence that says what could not be found out.
	Doubt string
}

// Pull is another open pull request.
type Pull struct {
	Number int
	URL    string
	Roots  []record.Root
	// Changes stand in for the roots of one that has not been reviewed.
	Changes *changeset.Set
}

func (n Neighbours) notices() (notices []string) {
	if len(n.BaseRuns) > 0 {
		notices = append(notices, "A run of "+prose.Code(n.BaseRuns[0].Name)+" on the base branch is still going. "+
			"If it applies, this plan is about to be out of date.")
	}
	if n.Doubt != "" {
		notices = append(notices, n.Doubt)
	}
	return notices
}

// rivals lists the other pull requests that change a root's state.
func (x comparison) rivals(r reviewed) (rivals []rules.Rival) {
	touched := record.Touched(r.result)
	for _, pull := range x.around.Pulls {
		at := slices.IndexFunc(pull.Roots, func(other record.Root) bool { return sameState(other, r.result) })
		switch {
		case at >= 0:
			both := slices.DeleteFunc(slices.Clone(touched), func(address string) bool { return !pull.Roots[at].Touched.Has(address) })
			rivals = append(rivals, rules.Rival{Number: pull.Number, URL: pull.URL, Both: asShown(both, r.result)})
		case len(x.reachedBy(r, pull.Changes)) > 0:
			rivals = append(rivals, rules.Rival{Number: pull.Number, URL: pull.URL})
		}
	}
	return rivals
}

func sameState(other record.Root, own report.Root) bool {
	if other.State != "" && own.State != "" {
		return other.State == own.State
	}
	return other.Dir == own.Dir && other.Environment == own.Environment && other.Workspace == own.Workspace
}

// reachedBy lists the files of another change that surely reach a root.
func (x comparison) reachedBy(r reviewed, changes *changeset.Set) []string {
	if r.seen.Module == nil {
		return nil
	}
	return x.selector.ReachedBy(r.seen.Target, changes)
}

// asShown turns addresses as a record has them into those of the report.
func asShown(addresses []string, root report.Root) []string {
	shown := map[string]string{}
	for _, change := range root.Changes {
		if change.Pinned != nil {
			shown[change.Pinned.Address] = change.Address
		}
	}
	for i, address := range addresses {
		addresses[i] = cmp.Or(shown[address], address)
	}
	return addresses
}
