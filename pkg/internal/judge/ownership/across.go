package ownership

import (
	"slices"
	"strings"
	"sync"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Planned is one root of a pull request.
type Planned struct {
	Name string
	// State is equal for roots that have one state, and may be empty.
	State string
	Plan  *plan.Plan
	Why   *explain.Explanation
}

// Handover is an object that one resource destroys or forgets, and that another has after the apply.
type Handover struct {
	From, To *plan.Resource
	// Root names the root of To. It is empty if that is the root of From.
	Root string
	// Doubtful is set where the plans do not show that both roots work in one account.
	Doubtful bool
	// Safer says how From can go without its object being deleted.
	Safer string
}

// A member is a root among others, with its existing objects by their mark.
type member struct {
	Planned
	*root
	kept       map[mark][]*plan.Resource
	awsAccount func() string
}

// Handovers lists, for each root, what it destroys that another root imports, keeps or creates, and what it forgets
// that any root imports.
func Handovers(roots []Planned) [][]Handover {
	found := make([][]Handover, len(roots))
	members := sync.OnceValue(func() (all []member) {
		for _, planned := range roots {
			x := newRoot(planned.Plan, planned.Why)
			all = append(all, member{planned, x, byMark(planned.Plan.Resources, vouched), sync.OnceValue(x.account)})
		}
		return all
	})
	for i, planned := range roots {
		for _, r := range planned.Plan.Resources {
			if !r.Forgotten() && (len(roots) == 1 || !deletes(r)) {
				continue
			}
			if handover, ok := handoverOf(r, i, members()); ok {
				found[i] = append(found[i], handover)
			}
		}
	}
	return found
}

func handoverOf(r *plan.Resource, at int, members []member) (best Handover, found bool) {
	giver, old := members[at], past(r)
	if old != nil && r.Action == report.Replace && MayKeepIdentity(r) {
		return best, false
	}
	for i, taker := range members {
		if i == at && !r.Forgotten() || i != at && taker.State != "" && taker.State == giver.State {
			continue
		}
		to, pinned := taker.counterpart(r, old)
		if to == nil || r.Forgotten() && !to.Imported {
			continue
		}
		handover := Handover{From: r, To: to, Root: taker.Name, Safer: howToForget(giver.Why, r)}
		if i == at {
			handover.Root = ""
		}
		switch sure := sameCloud(r, giver, taker); {
		case pinned || i == at || sure == yes:
			return handover, true
		case sure == perhaps && to.Imported && !found:
			// Environments are full of equal names, so without an import these mean nothing.
			handover.Doubtful = true
			best, found = handover, true
		}
	}
	return best, found
}

// counterpart finds the resource of this root that has another's object, if both are in one account.
func (m member) counterpart(r *plan.Resource, old *claim) (to *plan.Resource, pinned bool) {
	if old == nil {
		key, pinned := markOf(r)
		if at := slices.IndexFunc(m.kept[key], func(other *plan.Resource) bool { return oneObject(r, other) }); at >= 0 {
			return m.kept[key][at], pinned
		}
		return nil, false
	}
	for _, other := range m.holding(old) {
		elsewhere := slices.ContainsFunc(scopes, func(scope string) bool {
			one, another := old.object.Field(scope), other.object.Field(scope)
			return !one.Empty() && (another.Unknown() || lastStep(one.Plain()) != lastStep(another.Plain()))
		})
		if !elsewhere && old.sameParts(other) && (other.nature != adopted || stays(other.Resource)) {
			return other.Resource, old.pinned()
		}
	}
	return nil, false
}

func sameCloud(r *plan.Resource, a, b member) answer {
	switch {
	case !strings.HasPrefix(r.Type, "aws_") || a.awsAccount() == "" || b.awsAccount() == "":
		return perhaps
	case a.awsAccount() == b.awsAccount():
		return yes
	}
	return no
}
