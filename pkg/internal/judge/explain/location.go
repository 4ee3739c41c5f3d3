package explain

import (
	"cmp"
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
	switch wrong := e.WrongMove(r); {
	case wrong != nil:
		return Location{Place: wrong.Place, Sure: true}
	case r.Action == report.Delete && r.Deposed == "", r.Action == report.Forget:
		return e.locateRemoval(r)
	case r.Action == report.Replace:
		return e.locateChange(r, r.Forcing())
	}
	return e.locateChange(r, r.Reverts)
}

func (e *Explanation) relative(file string) string {
	return fspath.Relative(e.in.Top, file)
}

func (e *Explanation) place(where hcl.Range) report.Place {
	if !e.shows(where.Filename) {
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

// block is a resource's block, or the nearest module call in the repository.
func (e *Explanation) block(of address.Address) hcl.Range {
	for ; len(of) >= 2; of = of[:len(of)-2] {
		if where := e.tracer.Declaration(of).Range; e.shows(where.Filename) {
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
		// Each attribute is a reason of its own, so one edit must be behind them all.
		sure := where.Sure && (i == 0 || best.Sure && best.Edited == where.Edited)
		if i == 0 || best.Untouched && !where.Untouched {
			best = where
		}
		best.Sure = sure
	}
	slices.Sort(dataSources)
	best.DataSources = slices.Compact(dataSources)
	return best
}

// locateValue finds the line that sets a value and the one that it comes from. For a block outside the repository,
// the first is the argument of the module call that the value goes in by.
func (e *Explanation) locateValue(traced trace.Result, block hcl.Range, before, after plan.Value) Location {
	line := traced.Range
	at, origin := e.originOf(traced, before, after)
	if !e.shows(line.Filename) {
		line = cmp.Or(argumentOf(block, traced, at), block)
	}
	where := Location{Place: e.place(line)}
	if at >= 0 && origin != where.Place {
		where.Origin = &origin
	}
	// An argument that is gone, or one that the provider derives the value from, is somewhere in the block.
	touched := e.changed(line) > 0 || traced.Range.Filename == "" && e.changed(block) > 0
	for _, s := range traced.Sources {
		if s.Kind == trace.Data {
			where.DataSources = append(where.DataSources, s.Name)
		}
		touched = touched || e.touchesUnseen(s) || s.Kind != trace.File && e.changed(s.Range) > 0
	}
	where.Untouched = e.in.Changes != nil && !e.in.Changes.Partial && !touched && !traced.Has(trace.Blind) && line.Filename != ""
	where.Edited, where.Sure = e.editedOn(traced, block, where.Origin)
	return where
}

// These rank the sources of a value. An edit outweighs all else.
const (
	anyLine = 1 + iota
	oldLiteral
	otherLiteral
	newLiteral
	editedPin
	editedAlternative
	editedLine = 2 * editedAlternative
)

// originOf prefers a source that the pull request changed, then one that is in the new value but not the old.
// It gives the source's index, or -1.
func (e *Explanation) originOf(traced trace.Result, before, after plan.Value) (at int, origin report.Place) {
	own := traced.Range
	if traced.Narrowed {
		own = trace.FirstLine(own)
	}
	at, best := -1, 0
	if e.changed(own) > 0 {
		best = editedLine
	}
	for i, s := range traced.Sources {
		if !e.shows(s.Range.Filename) || s.Kind == trace.File || s.Kind == trace.Around {
			continue
		}
		score, place, changed := 0, e.place(s.Range), e.changed(s.Range)
		switch inOwn := traced.Range.Filename == s.Range.Filename && traced.Range.ContainsOffset(s.Range.Start.Byte); {
		case s.Kind == trace.Pin || s.Kind == trace.Member:
			if changed == 0 {
				continue
			}
		case s.Kind != trace.Literal && inOwn:
			continue
		case s.Kind != trace.Literal:
			score = anyLine
		case after.Contains(s.Name) && !before.Contains(s.Name):
			score = newLiteral
		case inOwn && (changed == 0 || !traced.Narrowed):
			continue
		case !before.Contains(s.Name):
			score = otherLiteral
		default:
			score = oldLiteral
		}
		switch {
		case changed == 0:
		case s.Kind == trace.Pin:
			score = editedPin
		case s.Maybe && score != newLiteral:
			score, place.Line = score+editedAlternative, changed
		default:
			score, place.Line = score+editedLine, changed
		}
		// Of hops, the innermost is nearest to where the value comes from.
		if score > best || score == best && s.Kind == trace.Hop {
			at, best, origin = i, score, place
		}
	}
	return at, origin
}

// locateRemoval finds the outermost block that is gone, or the count or for_each that no longer has the instance.
func (e *Explanation) locateRemoval(r *plan.Resource) Location {
	if e.in.Module == nil {
		return Location{}
	}
	removed := address.Parse(r.Address)
	for end := 2; end <= len(removed); end += 2 {
		part := removed[:end]
		declaration := e.tracer.Declaration(part)
		if !declaration.Declared && e.shows(declaration.Dir) {
			return e.locateDeleted(declaration.Dir, part[end-2:])
		}
		if !declaration.Declared && declaration.Downloaded {
			// Only another version of the module can lack the block.
			where := e.locateValue(e.tracer.Repetition(part), e.block(part), plan.Value{}, plan.Value{})
			where.Untouched = false
			return where
		}
		if declaration.Declared && (end == len(removed) || e.isGone(part, r)) {
			return e.locateValue(e.tracer.Repetition(part), e.block(part), plan.Value{}, plan.Value{})
		}
	}
	return Location{Place: e.place(e.block(removed))}
}
