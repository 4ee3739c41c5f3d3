// Package explain says why a plan does what it does: the root causes of its
// replacements, the lines behind them, and the destroys that are really renames.
package explain

import (
	"sync"

	"github.com/plangate/plangate/pkg/internal/changeset"
	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// Input is all that is known about one plan.
type Input struct {
	Plan *plan.Plan
	// Module is nil when the configuration is not at hand.
	Module    *source.Module
	Downloads *source.Downloads
	// Dialect is that of the engine that made the plan.
	Dialect source.Dialect
	// Fetched is set when the root module itself comes from elsewhere, as a Terragrunt unit's may.
	Fetched  bool
	VarFiles []string
	// Top is the directory from which paths are given.
	Top string
	// Changes is nil when the pull request's changes are not known.
	Changes *changeset.Set
}

// Explanation is the why of one plan.
type Explanation struct {
	Causes  []*Cause
	Renames *Renames
	Shifts  []Shift

	in     Input
	tracer *trace.Tracer
	// base reads the base commit's modules. It is nil when the changes are not known.
	base      *source.Loader
	resources map[string]*plan.Resource
	causeOf   map[*plan.Resource]*Cause
	// misplaced are the resources of renames and shifts, and shifted those of the shifts alone.
	misplaced, shifted map[*plan.Resource]bool
	// unassigned remembers, for a variable, whether the pull request takes one of its values away.
	unassigned map[string]bool
	proofs     map[Subject]Proof
	// providersChanged remembers compareProviders, which parses files.
	providersChanged func() bool
	reasons          reasons
}

// New works the explanation out.
func New(in Input) *Explanation {
	e := &Explanation{
		in: in, tracer: trace.New(in.Plan, in.Module, in.Downloads, in.VarFiles),
		resources: make(map[string]*plan.Resource, len(in.Plan.Resources)), unassigned: map[string]bool{},
		misplaced: map[*plan.Resource]bool{}, shifted: map[*plan.Resource]bool{},
	}
	for _, r := range in.Plan.Resources {
		if r.Deposed == "" {
			e.resources[r.Address] = r
		}
	}
	if in.Changes != nil {
		e.base = source.NewLoader(in.Changes.BaseIn(in.Top), source.OpenTofu)
	}
	e.providersChanged = sync.OnceValue(e.compareProviders)
	e.prepareReasons()
	e.findCauses()
	e.findShifts()
	e.findRenames()
	return e
}

// Explains reports whether a resource changes only because of a rename or a shifted list.
func (e *Explanation) Explains(r *plan.Resource) bool {
	return e.misplaced[r]
}

// Sets reports whether the configuration sets an attribute, or may: the provider decides the others.
func (e *Explanation) Sets(r *plan.Resource, attribute string) bool {
	traced := e.tracer.Attribute(r.Address, attribute)
	return traced.Set || traced.Has(trace.Blind)
}

// Trace follows an attribute of a resource, or all that it sets, back through the configuration.
func (e *Explanation) Trace(resourceAddress, attribute string) trace.Result {
	return e.tracer.Attribute(resourceAddress, attribute)
}

// Resource finds a live object by its address, or returns nil.
func (e *Explanation) Resource(resourceAddress string) *plan.Resource {
	return e.resources[resourceAddress]
}

// Outputs names the root's outputs.
func (e *Explanation) Outputs() []string {
	return e.tracer.Outputs()
}
