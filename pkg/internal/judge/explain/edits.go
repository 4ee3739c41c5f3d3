package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/report"
)

// editedOn gives the edited line on a value's way, of which the origin is preferred, and whether no other edit
// can be the cause. An edit that is only near the way is never given, but it takes the certainty away.
func (e *Explanation) editedOn(traced trace.Result, block hcl.Range, origin *report.Place) (edited report.Place, sure bool) {
	way, near := e.editsIn(nil, traced.Range), []report.Place(nil)
	if traced.Narrowed {
		way, near = e.editsIn(nil, trace.FirstLine(traced.Range)), way
	}
	// What the provider decides can follow from any other argument.
	sure = traced.Set
	if !traced.Set {
		near = e.editsIn(near, block)
	}
	var pins []report.Place
	for _, s := range traced.Sources {
		switch s.Kind {
		case trace.Pin:
			pins = e.editsIn(pins, s.Range)
		case trace.Around:
			near = e.editsIn(near, s.Range)
		default:
			way = e.editsIn(way, s.Range)
		}
		sure = sure && s.Kind != trace.Blind && s.Kind != trace.Data && !e.touchesUnseen(s)
	}
	switch {
	case len(way) == 0 && len(pins) == 0:
		return report.Place{}, false
	case len(way) == 0:
		return pins[0], false
	}
	sure = sure && len(way) == 1 && len(pins) == 0 && !e.in.Changes.Partial && !e.providersChanged() &&
		!slices.ContainsFunc(near, func(place report.Place) bool { return place != way[0] })
	if origin != nil && slices.Contains(way, *origin) {
		return *origin, sure
	}
	return way[0], sure && origin == nil
}

// editsIn adds a range's edited lines to a list. Two are enough to know that there are several.
func (e *Explanation) editsIn(places []report.Place, where hcl.Range) []report.Place {
	for range 2 {
		number := e.changed(where)
		if number == 0 {
			break
		}
		if place := (report.Place{File: e.relative(where.Filename), Line: number}); !slices.Contains(places, place) {
			places = append(places, place)
		}
		if where.Start.Line = number + 1; where.Start.Line > where.End.Line {
			break
		}
	}
	return places
}
