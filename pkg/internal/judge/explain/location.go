package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Location is the lines behind a change. Any part may be missing.
type Location struct {
	report.Place
	// AtBase is set when the place is in the base commit.
	AtBase bool
	Origin *report.Place
	// Untouched is set when the pull request changes nothing that leads to it.
	Untouched bool
	// Edited is the likeliest of the edited lines that lead to it. Sure is set if no other edit can.
	Edited report.Place
	Sure   bool
	// DataSources are those that feed the value.
	DataSources []string
}

// Locate finds the lines behind what happens to a resource.
func (e *Explanation) Locate(r *plan.Resource) Location {
	if cause := e.causeOf[r]; cause != nil && cause.Resource == r {
		return cause.Where
	}
	return e.proofs[Subject{Resource: r}].correct(e.traceLocation(r))
}

func (e *Explanation) traceLocation(r *plan.Resource) Location {
	switch {
	case r.Action == report.Delete && r.Deposed == "", r.Action == report.Forget:
		return e.locateRemoval(address.Parse(r.Address))
	case r.Action == report.Replace:
		return e.locateChange(r, r.Forcing())
	}
	return e.locateChange(r, r.Reverts)
}

func (e *Explanation) relative(file string) string {
	return fspath.Relative(e.in.Top, file)
}

func (e *Explanation) place(where hcl.Range) report.Place {
	if where.Filename == "" {
		return report.Place{}
	}
	return report.Place{File: e.relative(where.Filename), Line: where.Start.Line}
}

// changed is the first line of a range that the pull request changes, or 0.
func (e *Explanation) changed(where hcl.Range) int {
	if e.in.Changes == nil || where.Filename == "" {
		return 0
	}
	return e.in.Changes.FirstChange(e.relative(where.Filename), where.Start.Line, where.End.Line)
}

// block is a resource's block, or the nearest module call whose HCL is at hand.
func (e *Explanation) block(of address.Address) hcl.Range {
	for ; len(of) >= 2; of = of[:len(of)-2] {
		if where := e.tracer.Declaration(of).Range; where.Filename != "" {
			return where
		}
	}
	return hcl.Range{}
}

func (e *Explanation) locateChange(r *plan.Resource, attributes []report.Attribute) Location {
	if e.in.Module == nil {
		return Location{}
	}
	block := e.block(address.Parse(r.Address))
	best := Location{Place: e.place(block)}
	if r.Reason == "replace_by_triggers" && len(attributes) == 0 {
		attributes = []report.Attribute{{Path: "lifecycle.replace_triggered_by"}}
	}
	var dataSources []string
	for i, attribute := range attributes {
		name := plan.TopAttribute(attribute.Path)
		where := e.locateValue(e.tracer.Attribute(r.Address, attribute.Path), block, r.Before().Field(name), r.After().Field(name))
		dataSources = append(dataSources, where.DataSources...)
		if i == 0 || best.Untouched && !where.Untouched {
			best = where
		}
	}
	slices.Sort(dataSources)
	best.DataSources = slices.Compact(dataSources)
	return best
}

// locateValue prefers an origin that the pull request changed, then one that is in the new value but not the old.
func (e *Explanation) locateValue(traced trace.Result, block hcl.Range, before, after plan.Value) Location {
	line := traced.Range
	if line.Filename == "" {
		line = block
	}
	where := Location{Place: e.place(line)}
	touched, bestScore := e.changed(line) > 0, 0
	if touched {
		bestScore = 8
	}
	for _, s := range traced.Sources {
		if s.Kind == trace.Data {
			where.DataSources = append(where.DataSources, s.Name)
		}
		touched = touched || e.touchesUnseen(s) || s.Kind == trace.Around && e.changed(s.Range) > 0
		if s.Range.Filename == "" || s.Kind == trace.File || s.Kind == trace.Around {
			continue
		}
		score, place := 0, e.place(s.Range)
		own := traced.Range.Filename == s.Range.Filename && traced.Range.ContainsOffset(s.Range.Start.Byte)
		if changed := e.changed(s.Range); changed > 0 {
			score, place.Line, touched = 8, changed, true
		}
		switch {
		case s.Kind == trace.Literal && after.Contains(s.Name) && !before.Contains(s.Name):
			score += 4
		case own:
			continue
		case s.Kind == trace.Literal && !before.Contains(s.Name):
			score += 3
		case s.Kind == trace.Literal:
			score += 2
		default:
			score++
		}
		// Of hops, the innermost is nearest to where the value comes from.
		if score > bestScore || score == bestScore && s.Kind == trace.Hop {
			bestScore = score
			where.Origin = &place
			if place == where.Place {
				where.Origin = nil
			}
		}
	}
	where.Untouched = e.in.Changes != nil && !e.in.Changes.Partial && !touched && !traced.Has(trace.Blind) && line.Filename != ""
	where.Edited, where.Sure = e.editedOn(traced, line, where.Origin)
	return where
}

// editedOn gives the edited line on a value's way, of which the origin is preferred, and whether there is no other.
func (e *Explanation) editedOn(traced trace.Result, line hcl.Range, origin *report.Place) (edited report.Place, sure bool) {
	var places []report.Place
	note := func(where hcl.Range) {
		// Two lines of one range are enough to know that there are several.
		for range 2 {
			number := e.changed(where)
			if number == 0 {
				return
			}
			if place := (report.Place{File: e.relative(where.Filename), Line: number}); !slices.Contains(places, place) {
				places = append(places, place)
			}
			if where.Start.Line = number + 1; where.Start.Line > where.End.Line {
				return
			}
		}
	}
	note(line)
	sure = true
	for _, s := range traced.Sources {
		note(s.Range)
		sure = sure && s.Kind != trace.Blind && !e.touchesUnseen(s)
	}
	switch {
	case len(places) == 0:
		return report.Place{}, false
	case origin != nil && slices.Contains(places, *origin):
		return *origin, sure && len(places) == 1
	}
	return places[0], sure && len(places) == 1 && origin == nil
}

// locateRemoval finds the outermost block that is gone, or the count or for_each that no longer has the instance.
func (e *Explanation) locateRemoval(removed address.Address) Location {
	if e.in.Module == nil {
		return Location{}
	}
	for end := 2; end <= len(removed); end += 2 {
		part := removed[:end]
		declaration := e.tracer.Declaration(part)
		if !declaration.Declared && declaration.Dir != "" {
			return e.locateDeleted(declaration.Dir, part[end-2:])
		}
		if declaration.Declared && (end == len(removed) || !e.tracer.Planned(part)) {
			return e.locateValue(e.tracer.Repetition(part), e.block(part), plan.Value{}, plan.Value{})
		}
	}
	return Location{Place: e.place(e.block(removed))}
}
