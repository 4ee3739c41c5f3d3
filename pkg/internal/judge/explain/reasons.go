package explain

import (
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

// reasons remembers the kinds of cause that have a name. All but the wrong moves are worked out when first asked for.
type reasons struct {
	wrongMoves map[*plan.Resource]*WrongMove
	// deferrals and redirections are by block.
	deferrals    map[string]*Deferral
	redirections map[string]Redirection
	upgrades     func() []Upgrade
	inputs       func() []editedInput
	// proved has the resources of which another plan has shown something.
	proved map[*plan.Resource]bool
}

func (e *Explanation) prepareReasons() {
	e.reasons = reasons{
		wrongMoves: map[*plan.Resource]*WrongMove{}, deferrals: map[string]*Deferral{}, redirections: map[string]Redirection{},
		upgrades: sync.OnceValue(e.findUpgrades), inputs: sync.OnceValue(e.findEditedInputs), proved: map[*plan.Resource]bool{},
	}
	e.findWrongMoves()
	// An object that the refresh looked for in another place was not deleted by hand.
	for _, r := range e.in.Plan.Resources {
		if _, left := e.LeftBehind(r); left {
			r.Drift = false
		}
	}
}

// IsProved reports whether another plan has shown where anything that happens to a resource comes from.
func (e *Explanation) IsProved(r *plan.Resource) bool {
	return e.reasons.proved[r]
}

// Blame is the edits that a change is put down to.
type Blame struct {
	Edits []report.Place
	// Sure is set if an experiment or the trace rules the others out.
	Sure bool
}

// BlameFor prefers what other plans have shown of a subject to what is traced.
func (e *Explanation) BlameFor(subject Subject, traced Location) Blame {
	switch proof := e.proofs[subject]; {
	case proof.OnBase, len(proof.Edits) > 0:
		return Blame{proof.Edits, true}
	case traced.Edited != report.Place{}:
		return Blame{[]report.Place{traced.Edited}, traced.Sure}
	}
	return Blame{Sure: traced.Sure}
}

func (e *Explanation) blames(blame Blame, where hcl.Range) bool {
	return where.Filename != "" && slices.ContainsFunc(blame.Edits, func(edit report.Place) bool {
		return edit.File == e.relative(where.Filename) && where.Start.Line <= edit.Line && edit.Line <= where.End.Line
	})
}

// eachModule visits the root and the repository's modules below it, as they were and as they are.
// The prefix is that of the addresses in them.
func (e *Explanation) eachModule(visit func(prefix string, before, after *source.Module)) {
	if e.base == nil || e.in.Module == nil {
		return
	}
	var walk func(prefix string, before, after *source.Module, above []*source.Module)
	walk = func(prefix string, before, after *source.Module, above []*source.Module) {
		if before == nil || after == nil || slices.Contains(above, after) {
			return
		}
		visit(prefix, before, after)
		for _, name := range slices.Sorted(maps.Keys(after.CallPaths)) {
			walk(prefix+"module."+name+".", before.Call(name), after.Call(name), append(above, after))
		}
	}
	walk("", e.base.Load(e.in.Module.Dir), e.in.Module, nil)
}
