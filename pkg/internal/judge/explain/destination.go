package explain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

// Redirection is an edit that makes a resource's provider look somewhere else. The zero value says that there is none.
type Redirection struct {
	// From and To name the provider's configuration. If they are the same, Setting is its argument that changes.
	From, To, Setting string
	Place             report.Place
}

// LeftBehind gives the edit because of which the refresh did not find an object.
func (e *Explanation) LeftBehind(r *plan.Resource) (Redirection, bool) {
	if !r.Vanished {
		return Redirection{}, false
	}
	return e.Redirection(r)
}

// Redirection compares a resource's provider with the one that it has in the base commit.
func (e *Explanation) Redirection(r *plan.Resource) (Redirection, bool) {
	if e.base == nil || e.in.Module == nil {
		return Redirection{}, false
	}
	found, done := e.reasons.redirections[r.Block]
	if !done {
		found = e.findRedirection(r)
		e.reasons.redirections[r.Block] = found
	}
	return found, found != Redirection{}
}

func (e *Explanation) findRedirection(r *plan.Resource) Redirection {
	base := e.base.Load(e.in.Module.Dir)
	before, existed := base.DestinationOf(address.Parse(cmp.Or(r.MovedFrom, r.Address)), e.in.VarFiles)
	after, exists := e.in.Module.DestinationOf(address.Parse(r.Address), e.in.VarFiles)
	// A file that could not be read may have the provider's block.
	if !existed || !exists || len(base.Broken) > 0 {
		return Redirection{}
	}
	if before.Provider != after.Provider {
		return Redirection{From: before.Provider, To: after.Provider, Place: e.editedAmong(after.Choices)}
	}
	names := slices.Concat(slices.Sorted(maps.Keys(after.Settings)), slices.Sorted(maps.Keys(before.Settings)))
	for _, name := range names {
		if slices.EqualFunc(before.Settings[name], after.Settings[name], func(a, b source.Written) bool { return a.Text == b.Text }) {
			continue
		}
		var lines []hcl.Range
		for _, part := range after.Settings[name] {
			lines = append(lines, part.Range)
		}
		return Redirection{From: before.Provider, To: after.Provider, Setting: name, Place: e.editedAmong(append(lines, after.Choices...))}
	}
	return Redirection{}
}

// editedAmong gives the first edited line of some ranges, or else the start of the first.
func (e *Explanation) editedAmong(ranges []hcl.Range) report.Place {
	for _, where := range ranges {
		if line := e.changed(where); line > 0 {
			return report.Place{File: e.relative(where.Filename), Line: line}
		}
	}
	return e.place(ranges[0])
}
