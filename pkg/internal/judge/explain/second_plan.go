package explain

import (
	"maps"
	"slices"

	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Judge takes the addresses that a plan with the moved blocks still creates or
// destroys. It drops the pairs that this refutes; if there are none, the rest are confirmed.
func (e *Explanation) Judge(created, destroyed map[string]bool) {
	r := e.Renames
	suggested := len(r.Pairs)
	r.Pairs = slices.DeleteFunc(r.Pairs, func(pair Pair) bool {
		refuted := created[pair.To.Address] || destroyed[pair.From.Address]
		e.misplaced[pair.From], e.misplaced[pair.To] = !refuted, !refuted
		return refuted
	})
	r.Confirmed = len(r.Pairs) == suggested
	r.Remaining = len(destroyed)
	r.spared = map[*plan.Resource]bool{}
	carried := e.typesCarriedOff(destroyed)
	for _, resource := range e.in.Plan.Resources {
		stillGoes := slices.ContainsFunc(resource.EngineAddresses(), func(name string) bool { return destroyed[name] })
		switch {
		case !resource.Destroyed() || resource.Deferred || stillGoes:
		case len(resource.Reverts) > 0:
			r.Remaining++ // that plan does not refresh, so it misses what drift destroys
		case resource.Action == report.Delete && !e.misplaced[resource] && carried[resource.Type]:
		case r.Confirmed:
			e.misplaced[resource], r.spared[resource] = true, true
		}
	}
}

// typesCarriedOff has the types that a second plan destroys under a new address. A block for a whole module or
// resource also moves the objects that really go.
func (e *Explanation) typesCarriedOff(destroyed map[string]bool) map[string]bool {
	unknown := maps.Clone(destroyed)
	for _, resource := range e.in.Plan.Resources {
		if resource.Destroyed() {
			for _, name := range resource.EngineAddresses() {
				delete(unknown, name)
			}
		}
	}
	types := map[string]bool{}
	for name := range unknown {
		types[address.Parse(name).Type()] = true
	}
	return types
}

// Discard drops every pair, when the engine refuses the blocks: a wrong suggestion is worse than none.
func (e *Explanation) Discard() {
	for _, pair := range e.Renames.Pairs {
		e.misplaced[pair.From], e.misplaced[pair.To] = false, false
	}
	e.Renames.Pairs = nil
}

// Spare reports whether a second plan has shown that the moved blocks keep a resource from being destroyed.
func (r *Renames) Spare(resource *plan.Resource) bool {
	return r.spared[resource]
}
