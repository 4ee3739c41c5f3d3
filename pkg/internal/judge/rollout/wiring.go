package rollout

import (
	"maps"
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Wiring is what refers to what in one plan. It works things out when they are first asked for.
type Wiring struct {
	before, after *side
	plan          *plan.Plan
	why           *explain.Explanation
	byType        map[string][]*plan.Resource
	mentions      *mentions
}

// New prepares to look at a plan.
func New(p *plan.Plan, why *explain.Explanation) *Wiring {
	w := &Wiring{plan: p, why: why, byType: map[string][]*plan.Resource{}}
	for _, r := range p.Resources {
		if r.Deposed == "" && !r.Deferred {
			w.byType[r.Type] = append(w.byType[r.Type], r)
		}
	}
	w.before, w.after = newSide(w, false), newSide(w, true)
	return w
}

func (w *Wiring) all(listed types) (found []*plan.Resource) {
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		found = append(found, w.byType[name]...)
	}
	return found
}

// isNew leaves out what is only renamed.
func (w *Wiring) isNew(r *plan.Resource) bool {
	return r.Action == report.Create && !r.Vanished && !w.why.Explains(r)
}

// A side is the resources as they are before the apply, or after it.
type side struct {
	*Wiring
	planned bool
	named   map[string]map[uint64][]*plan.Resource
	used    map[[2]string]*usage
}

func newSide(w *Wiring, planned bool) *side {
	return &side{Wiring: w, planned: planned, named: map[string]map[uint64][]*plan.Resource{}, used: map[[2]string]*usage{}}
}

func (s *side) exists(r *plan.Resource) bool {
	if s.planned {
		return r.Action != report.Delete
	}
	return r.Exists()
}

// value takes what is forgotten to stay as it is.
func (s *side) value(r *plan.Resource) plan.Value {
	if s.planned && r.Action != report.Forget {
		return r.After()
	}
	return r.Before()
}

// A link is where an attribute leads.
type link struct {
	to []*plan.Resource
	// open is set when it could also lead to anything else.
	open bool
}

// link finds the things of a kind that an attribute names: by value, and where that is not known yet, through the configuration.
func (s *side) link(r *plan.Resource, attribute, kind string) (found link) {
	value := s.value(r).Field(attribute)
	for _, text := range value.Scalars() {
		found.to = append(found.to, s.byName(kind)[text.Digest()]...)
	}
	if value.Known() {
		return found
	}
	traced := s.why.Trace(r.Address, attribute)
	linked := map[*plan.Resource]bool{}
	for _, other := range found.to {
		linked[other] = true
	}
	for _, source := range traced.Sources {
		other := s.why.Resource(source.Name)
		if source.Kind != trace.Resource || other == nil || linked[other] {
			continue
		}
		if names[kind].has(other) && names[kind].isName(other, source.Attribute) {
			found.to, linked[other] = append(found.to, other), true
		}
	}
	// A plan's own outline leaves dynamic blocks out.
	found.open = traced.Has(trace.Blind) || traced.Has(trace.Data) && len(found.to) == 0 || !traced.Set && len(value.Items()) > 0
	return found
}

func (t types) isName(r *plan.Resource, attribute string) bool {
	return attribute == "" || slices.Contains(t[r.Type], attribute)
}

func (s *side) byName(kind string) map[uint64][]*plan.Resource {
	if s.named[kind] == nil {
		index := map[uint64][]*plan.Resource{}
		for _, r := range s.all(names[kind]) {
			for _, attribute := range names[kind][r.Type] {
				name := s.value(r).Field(attribute)
				if !s.exists(r) || !name.Known() || name.Empty() {
					continue
				}
				// Thousands may share a name, and r can only be the last of them.
				digest := name.Digest()
				if bearers := index[digest]; len(bearers) == 0 || bearers[len(bearers)-1] != r {
					index[digest] = append(bearers, r)
				}
			}
		}
		s.named[kind] = index
	}
	return s.named[kind]
}

// A usage is who holds on to each thing of one kind, in one way.
type usage struct {
	users map[*plan.Resource][]*plan.Resource
	// open are those who may hold on to any.
	open []*plan.Resource
}

func (s *side) usage(way, kind string) *usage {
	key := [2]string{way, kind}
	if s.used[key] == nil {
		u := &usage{users: map[*plan.Resource][]*plan.Resource{}}
		for _, user := range slices.DeleteFunc(s.all(uses[way]), func(r *plan.Resource) bool { return !s.exists(r) }) {
			for _, attribute := range uses[way][user.Type] {
				found := s.link(user, attribute, kind)
				if way == "permission" || way == "security group" {
					// These also take a name inside an ARN, or with a qualifier or an account.
					for _, piece := range s.value(user).Field(attribute).Pieces(":/") {
						found.to = append(found.to, s.byName(kind)[piece.Digest()]...)
					}
				}
				for _, thing := range found.to {
					u.users[thing] = append(u.users[thing], user)
				}
				if found.open {
					u.open = append(u.open, user)
				}
			}
		}
		s.used[key] = u
	}
	return s.used[key]
}

func (u *usage) possible(thing *plan.Resource) []*plan.Resource {
	return slices.Concat(u.users[thing], u.open)
}

func (u *usage) none(thing *plan.Resource) bool {
	return len(u.users[thing])+len(u.open) == 0
}
