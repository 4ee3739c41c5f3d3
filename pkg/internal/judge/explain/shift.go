package explain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Shift is a list under count whose elements changed places.
type Shift struct {
	// List is the counted resource or module call.
	List address.Address
	// Affected are all the instances that change because of it.
	Affected []*plan.Resource
	// Stay are the elements that only got another index, and Go those that really leave.
	Stay, Go []Element
	// Come are the elements that are new, at their new index.
	Come []Element
	// Numbered is set if the instances also have values that go with their index, such as an address range.
	Numbered bool
	Where    Location
}

// Element is one entry of a shifted list, at its old index.
type Element struct {
	Address string
	// Label is the masked value that tells it from the others, as a JSON literal. It is empty when values are not shown.
	Label string
}

// A family is the existing and planned instances of one resource along one count.
type family struct {
	list address.Address
	// members are those that change, and all includes the others.
	members, all []*plan.Resource
}

func (e *Explanation) findShifts() {
	var order []string
	families := map[string]*family{}
	byList := map[string][]*family{}
	for _, r := range e.in.Plan.Resources {
		steps := address.Parse(r.Address)
		for i, step := range steps {
			if !step.HasIndex() || r.Deposed != "" {
				continue
			}
			list := steps[:i+1].Keyless()
			key := list.String() + " " + steps[i+1:].String()
			f := families[key]
			if f == nil {
				f = &family{list: list}
				if byList[list.String()] == nil {
					order = append(order, list.String())
				}
				families[key] = f
				byList[list.String()] = append(byList[list.String()], f)
			}
			f.all = append(f.all, r)
			if r.Action != report.Keep {
				f.members = append(f.members, r)
			}
		}
	}
	for _, list := range order {
		var affected []*plan.Resource
		for _, f := range byList[list] {
			affected = append(affected, f.members...)
		}
		if !slices.ContainsFunc(affected, (*plan.Resource).Destroyed) {
			continue
		}
		for _, f := range byList[list] {
			if shift, found := e.shiftIn(f); found {
				shift.Affected = affected
				e.Shifts = append(e.Shifts, shift)
				e.blameShift(shift)
				break
			}
		}
	}
}

// IsShifted reports whether a resource is one of a shifted list's instances.
func (e *Explanation) IsShifted(r *plan.Resource) bool {
	return e.shifted[r]
}

// blameShift puts the instances' changes down to the list's edit. The trace of each ends on the element that it
// takes over, which nobody has touched.
func (e *Explanation) blameShift(shift Shift) {
	edit := shift.Where.Edited
	for _, r := range shift.Affected {
		e.shifted[r] = true
		cause := e.causeOf[r]
		if cause == nil || cause.Resource != r || edit == (report.Place{}) || e.isEdited(cause.Where.Origin) {
			continue
		}
		cause.Where = Proof{Edits: []report.Place{edit}}.correct(cause.Where)
	}
}

func (e *Explanation) isEdited(place *report.Place) bool {
	return place != nil && e.in.Changes.FirstChange(place.File, place.Line, place.Line) > 0
}

// shiftIn looks for instances that are planned to become what a neighbour is now.
func (e *Explanation) shiftIn(f *family) (Shift, bool) {
	mark, sample := distinguishing(f.members)
	if mark == "" || len(f.members) < 2 || !e.fromList(sample, mark) {
		return Shift{}, false
	}
	holders := map[uint64][]*plan.Resource{}
	for _, r := range f.members {
		if r.Exists() {
			holders[r.Before().Field(mark).Digest()] = append(holders[r.Before().Field(mark).Digest()], r)
		}
	}
	heirs := map[*plan.Resource]*plan.Resource{}
	moved, numbered := 0, false
	for _, r := range f.members {
		old := holders[r.After().Field(mark).Digest()]
		if r.Action == report.Delete || len(old) != 1 {
			continue
		}
		// Such an heir is no sign of a shift, but where there is one, its element stays.
		heirs[old[0]] = r
		if keepsItsIdentity(r, old[0]) {
			numbered = true
		} else if old[0] != r {
			moved++
		}
	}
	if moved == 0 {
		return Shift{}, false
	}
	shift := Shift{List: f.list, Numbered: numbered, Where: e.locateValue(e.tracer.Repetition(f.list), e.block(f.list), plan.Value{}, plan.Value{})}
	if where := e.Locate(sample); shift.Where.Origin == nil {
		shift.Where.Origin = where.Origin
	}
	for _, r := range f.members {
		if label := r.After().Field(mark); r.Action != report.Delete && len(holders[label.Digest()]) == 0 {
			shift.Come = append(shift.Come, Element{address.Parse(r.Address)[:len(f.list)].String(), e.keyLabel(r, mark, f.list, r.Show(label))})
		}
	}
	for _, r := range f.all {
		if !r.Exists() {
			continue
		}
		element := Element{Address: address.Parse(r.Address)[:len(f.list)].String(), Label: r.Show(r.Before().Field(mark))}
		switch heir := heirs[r]; {
		case heir != nil:
			element.Label = e.keyLabel(heir, mark, f.list, element.Label)
			shift.Stay = append(shift.Stay, element)
		case r.Action == report.Keep:
			element.Label = e.keyLabel(r, mark, f.list, element.Label)
			shift.Stay = append(shift.Stay, element)
		default:
			shift.Go = append(shift.Go, element)
		}
	}
	return shift, true
}

// fromList is false for a value that is seen to be computed from the index itself.
func (e *Explanation) fromList(r *plan.Resource, attribute string) bool {
	traced := e.tracer.Attribute(r.Address, attribute)
	if traced.Range.Filename == "" || !traced.Has(trace.Literal) {
		return true
	}
	return traced.Has(trace.Around) || traced.Has(trace.Data) || traced.Has(trace.Blind) ||
		slices.ContainsFunc(traced.Sources, func(s trace.Source) bool {
			return s.Maybe || s.Kind == trace.Hop && s.Range.Overlaps(traced.Range)
		})
}

// keepsItsIdentity is true when an instance takes one value from a neighbour, but stays apart from it in another.
func keepsItsIdentity(r, neighbour *plan.Resource) bool {
	return slices.ContainsFunc(r.After().Fields(), func(name string) bool {
		own := r.After().Field(name)
		return r.Action == report.Replace && !strings.HasPrefix(name, "tags") && len(own.Scalars()) > 0 &&
			own.Equal(r.Before().Field(name)) && !own.Fits(neighbour.Before().Field(name))
	})
}

// distinguishing picks the attribute by which the instances are told apart: their name, or else what forces or changes first.
func distinguishing(members []*plan.Resource) (string, *plan.Resource) {
	for _, r := range members {
		if !changes(r) {
			continue
		}
		names := []string{plan.TopAttribute(nameAttribute(r.After()))}
		for _, attribute := range slices.Concat(r.Forcing(), r.Attributes) {
			names = append(names, plan.TopAttribute(attribute.Path))
		}
		for _, name := range names {
			if after := r.After().Field(name); after.Known() && !after.Empty() && !after.Equal(r.Before().Field(name)) {
				return name, r
			}
		}
	}
	return "", nil
}

// keyLabel prefers the list's own entry, such as "cart", to the value built from it, such as "/shop/cart".
func (e *Explanation) keyLabel(r *plan.Resource, mark string, list address.Address, fallback string) string {
	within := e.tracer.Repetition(list).Sources
	for _, s := range e.tracer.Attribute(r.Address, mark).Sources {
		inList := slices.ContainsFunc(within, func(whole trace.Source) bool {
			return whole.Range.Filename == s.Range.Filename && whole.Range.ContainsOffset(s.Range.Start.Byte)
		})
		// The entry is shown only if the masked value shows it anyway.
		quoted := strconv.Quote(s.Name)
		if s.Kind == trace.Literal && inList && s.Name != "" && strings.Contains(fallback, quoted[1:len(quoted)-1]) {
			return quoted
		}
	}
	return fallback
}
