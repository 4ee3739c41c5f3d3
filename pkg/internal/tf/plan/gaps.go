package plan

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/report"
)

// gaps are the parts of a value that its digest leaves out. Nil leaves out nothing.
type gaps struct {
	// why is set where the whole value is left out. Otherwise below has the gaps by key or index.
	why   gap
	below map[string]*gaps
}

type gap uint8

const (
	noGap gap = iota
	unknownValue
	changingSecret
	keptSecret
)

func (g *gaps) at(step string) *gaps {
	if g == nil {
		return nil
	}
	return g.below[step]
}

func (g *gaps) with(step string, inner *gaps) *gaps {
	if inner == nil {
		return g
	}
	if g == nil {
		g = &gaps{below: map[string]*gaps{}}
	}
	g.below[step] = inner
	return g
}

func secretGap(before, after Value) *gaps {
	if before.Equal(after) {
		return &gaps{why: keptSecret}
	}
	return &gaps{why: changingSecret}
}

// gapsIn finds what is unknown in a new value, and all that a reader of the diff would be kept from seeing.
func (m masker) gapsIn(before, after Value) (found *gaps) {
	switch {
	case after.kind == null:
		return nil
	case after.kind == unknown:
		return &gaps{why: unknownValue}
	case m.HideValues || m.conceals(before) || m.conceals(after):
		return secretGap(before, after)
	case after.kind == text || after.kind == literal:
		if doc, ok := m.document(after); ok {
			old, _ := m.document(before)
			found = m.gapsIn(old, doc)
		}
		if found == nil && m.text(after.text) != after.text || found != nil && found.why != noGap {
			return secretGap(before, after)
		}
		return found
	}
	for i, item := range after.items() {
		step := after.stepTo(i)
		if after.kind == object && m.text(step) != step {
			return secretGap(before, after) // a pointer would give the key away
		}
		found = found.with(step, m.gapsIn(before.part(step), item))
	}
	return found
}

// stepTo names a collection's item.
func (v Value) stepTo(i int) string {
	if v.kind == object {
		return v.keys()[i]
	}
	return strconv.Itoa(i)
}

var (
	toPointer   = strings.NewReplacer("~", "~0", "/", "~1")
	fromPointer = strings.NewReplacer("~1", "/", "~0", "~")
)

// pointersOf gives a group's lists, by the kind of gap.
func pointersOf(group *report.Planned) []*[]string {
	return []*[]string{noGap: new([]string), unknownValue: &group.Unknown, changingSecret: &group.Secret, keptSecret: &group.Kept}
}

// list adds the gaps to lists of JSON pointers.
func (g *gaps) list(pointer string, into []*[]string) {
	switch {
	case g == nil:
	case g.why != noGap:
		*into[g.why] = append(*into[g.why], pointer)
	default:
		for _, step := range slices.Sorted(maps.Keys(g.below)) {
			g.below[step].list(pointer+"/"+toPointer.Replace(step), into)
		}
	}
}

// gapsOf undoes list.
func gapsOf(group report.Planned) *gaps {
	top := &gaps{below: map[string]*gaps{}}
	for why, pointers := range pointersOf(&group) {
		for _, pointer := range *pointers {
			g := top
			for _, step := range strings.Split(pointer, "/")[1:] {
				step = fromPointer.Replace(step)
				if g.below[step] == nil {
					g.below[step] = &gaps{below: map[string]*gaps{}}
				}
				g = g.below[step]
			}
			g.why = gap(why)
		}
	}
	return top
}
