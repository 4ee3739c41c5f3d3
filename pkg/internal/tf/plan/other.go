package plan

import (
	"slices"

	"github.com/plangate/plangate/pkg/report"
)

// EngineAddresses are the resource's address and the one that it moves from, for finding it in another plan.
// They are not masked, and must never be shown.
func (r *Resource) EngineAddresses() []string {
	if r.rawMovedFrom == "" {
		return []string{r.rawAddress}
	}
	return []string{r.rawAddress, r.rawMovedFrom}
}

// AlsoIn finds the changes that another plan of the same state makes too. That plan may be empty if all that it shares
// are deletes, which the addresses that it destroys and creates then show.
func (p *Plan) AlsoIn(other *Plan, destroyed, created map[string]bool) map[*Resource]bool {
	theirs := map[string]*Resource{}
	for _, r := range other.Resources {
		theirs[r.rawAddress+r.Deposed] = r
	}
	shared := map[*Resource]bool{}
	for _, r := range p.Resources {
		for _, name := range r.EngineAddresses() {
			twin := theirs[name+r.Deposed]
			// The other plan may start from a state in which a move to another type is made, and then destroys the object.
			deleted := r.Action == report.Delete && r.rawMovedFrom == "" && destroyed[name] && !created[name]
			if deleted || r.Action != report.Keep && twin != nil && r.sameChange(twin) {
				shared[r] = true
			}
		}
	}
	return shared
}

// sameChange takes a replacement for the same if it is forced by the same values, whatever else comes with it.
func (r *Resource) sameChange(other *Resource) bool {
	if r.Action != other.Action || r.Action != report.Replace {
		return r.Action == other.Action && samePlanned(r.after, other.after)
	}
	return r.Reason == other.Reason && every(r.Forcing(), func(forcing report.Attribute) bool {
		name := TopAttribute(forcing.Path)
		return samePlanned(r.after.field(name), other.after.field(name))
	})
}

// samePlanned is Equal, but that what neither plan knows yet counts as the same.
func samePlanned(a, b Value) bool {
	return a.kind == b.kind && a.text == b.text && slices.Equal(a.keys(), b.keys()) &&
		slices.EqualFunc(a.items(), b.items(), samePlanned)
}
