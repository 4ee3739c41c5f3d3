package explain

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Deferral is a depends_on that puts the read of a data source off until the apply.
type Deferral struct {
	DataSource string
	// Holder is the data source or the module call that has the depends_on, and Awaited the entry that changes.
	Holder, Awaited string
	// Place is empty if the depends_on is not in the repository.
	Place report.Place
}

// Deferral gives the depends_on that makes unknown all that forces a replacement, or nil.
func (e *Explanation) Deferral(r *plan.Resource) (found *Deferral) {
	if r.Action != report.Replace || len(e.in.Plan.Reads) == 0 {
		return nil
	}
	for _, attribute := range r.Forcing() {
		if r.After().Field(plan.TopAttribute(attribute.Path)).Known() {
			return nil
		}
		if found = e.deferralIn(e.tracer.Attribute(r.Address, attribute.Path)); found == nil {
			return nil
		}
	}
	return found
}

func (e *Explanation) deferralIn(traced trace.Result) (found *Deferral) {
	for _, s := range traced.Sources {
		if s.Kind == trace.Data && found == nil {
			found = e.deferralOf(s.Name)
		}
	}
	// The trace of a depends_on leads to all of a module's outputs. Anything else that is unknown is a reason of its own.
	if found != nil && slices.ContainsFunc(traced.Sources, func(s trace.Source) bool {
		upstream := e.resources[s.Name]
		return s.Kind == trace.Resource && s.Attribute != "" && upstream != nil && !upstream.After().Field(s.Attribute).Known() &&
			!strings.HasPrefix(upstream.Block, found.Awaited+".")
	}) {
		return nil
	}
	return found
}

func (e *Explanation) deferralOf(dataSource string) *Deferral {
	steps := address.Parse(dataSource)
	block := steps.Block()
	if _, done := e.reasons.deferrals[block]; !done {
		e.reasons.deferrals[block] = nil
		if slices.ContainsFunc(e.in.Plan.Reads, func(read *plan.Resource) bool {
			return read.Reason != "read_because_config_unknown" && address.Parse(read.Address).Block() == block
		}) {
			e.reasons.deferrals[block] = e.findDeferral(steps)
		}
	}
	return e.reasons.deferrals[block]
}

// findDeferral looks at the module calls on the way to a data source, and then at its own block.
func (e *Explanation) findDeferral(dataSource address.Address) *Deferral {
	path, own := dataSource.Split()
	module, outline, prefix := e.in.Module, e.in.Plan.Outline, ""
	for depth := 0; outline != nil; depth += 2 {
		holder := own
		if depth < len(path) {
			holder = path[depth : depth+2]
		}
		for _, entry := range outline.Blocks[holder.Block()]["depends_on"] {
			steps := address.Parse(entry)
			if awaited := prefix + steps[:min(len(steps), 2)].Block(); e.hasChanges(awaited) {
				found := &Deferral{DataSource: dataSource.Block(), Holder: prefix + holder.Block(), Awaited: awaited}
				if attr := module.Attribute(holder.Block(), "depends_on"); attr != nil {
					found.Place = e.place(attr.Range)
				}
				return found
			}
		}
		if depth == len(path) {
			break
		}
		module, outline, prefix = localCall(module, holder), outline.Calls[holder[1].Name], prefix+holder.Block()+"."
	}
	return nil
}

// hasChanges reports whether the plan changes anything of a resource's block or of a module call.
func (e *Explanation) hasChanges(block string) bool {
	return slices.ContainsFunc(e.in.Plan.Resources, func(r *plan.Resource) bool {
		return r.Action != report.Keep && strings.HasPrefix(r.Block+".", block+".")
	})
}
