// Package access says who gains or loses what in a plan. It turns policies, role bindings and firewall rules into
// grants, and compares those by meaning. carriers.txt lists the resource types that have any.
package access

import (
	"slices"
	"sync"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// Comparison is how a plan changes access.
type Comparison struct {
	Hazards []hazard.Hazard
	changes []change
}

// A change is the rights of one grant that come or go.
type change struct {
	*grant
	gained bool
	// kept is set for what is left of something wider.
	kept   bool
	rights []right
	danger *danger
}

// Compare holds the access after a plan against that before it.
func Compare(p *plan.Plan, why *explain.Explanation) *Comparison {
	if !slices.ContainsFunc(p.Resources, func(r *plan.Resource) bool { return carriersOf(r.Type) != nil }) {
		return &Comparison{}
	}
	holdings := readHoldings(p, why)
	j := judge{accounts: sync.OnceValue(func() *accounts { return accountsOf(p) })}
	parts := make([]Comparison, len(holdings))
	crash.Each(len(holdings), func(i int) {
		if h := holdings[i]; !h.standing {
			parts[i].changes = j.changesOf(h)
			parts[i].Hazards = hazardsOf(h, parts[i].changes)
		}
	})
	whole := &Comparison{}
	for _, part := range parts {
		whole.Hazards = append(whole.Hazards, part.Hazards...)
		whole.changes = append(whole.changes, part.changes...)
	}
	return whole
}

// readHoldings reads the grants of every object that the plan touches.
func readHoldings(p *plan.Plan, why *explain.Explanation) (holdings []*holding) {
	o := newObjects(p, why)
	for _, r := range p.Resources {
		for _, c := range carriersOf(r.Type) {
			if r.Deposed == "" {
				holdings = append(holdings, o.place(c, r))
			}
		}
	}
	holdings = slices.DeleteFunc(holdings, func(h *holding) bool { return h.standing && (h.was == nil || !h.was.touched) })
	crash.Each(len(holdings), func(i int) { holdings[i].readSides(o) })
	for _, h := range holdings {
		if h.partial {
			h.readLateSources(o) // one at a time, as tracing remembers what it finds
		}
		if h.was != nil {
			h.was.before.add(h.before)
		}
		if h.is != nil {
			h.is.after.add(h.after)
			h.is.awaited = h.is.awaited || h.partial && h.was == nil
		}
		h.beforeIndex, h.afterIndex = indexIfLong(h.before), indexIfLong(h.after)
	}
	return holdings
}

func (j judge) changesOf(h *holding) (changes []change) {
	var kept []change
	for _, g := range h.after {
		earlier := g.earlier()
		c := change{grant: g, gained: true, rights: g.beyond(earlier)}
		if len(c.rights) > 0 {
			c.danger = j.ofGain(c, earlier)
			changes = append(changes, c)
		} else if doubt := ofSameRights(g); doubt != nil {
			changes = append(changes, change{grant: g, gained: true, rights: g.beyond(nil), danger: doubt})
		} else if !g.deny {
			kept = append(kept, change{grant: g, kept: true})
		}
	}
	var lost []*grant
	for _, g := range h.before {
		if h.partial || h.is == nil && h.was.awaited && !g.deny {
			continue // it may well be among what is not known yet
		}
		later := g.later()
		if c := (change{grant: g, rights: g.beyond(later)}); len(c.rights) > 0 {
			c.danger = ofLoss(c, later)
			changes, lost = append(changes, c), append(lost, g)
		}
	}
	for _, c := range kept {
		if len(lost) > 0 && len(lost) <= mostRows && len(c.beyond(lost)) == 0 {
			c.rights = c.beyond(nil)
			changes = append(changes, c)
		}
	}
	return append(changes, uncovered(h)...)
}
