package explain

import (
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// LocateBlock finds the block that declares a resource, or what takes it away.
func (e *Explanation) LocateBlock(r *plan.Resource) Location {
	if r.Action == report.Delete || r.Action == report.Forget {
		return e.Locate(r)
	}
	return Location{Place: e.place(e.block(address.Parse(r.Address)))}
}

// LeavesUnset reports whether a resource's block is at hand and does not set an attribute.
// The plan's own outline cannot tell, as it omits dynamic blocks.
func (e *Explanation) LeavesUnset(r *plan.Resource, attribute string) bool {
	return e.tracer.Declaration(address.Parse(r.Address)).InView && !e.Sets(r, attribute)
}

// Enforces reports whether a resource's block is seen to set an attribute, and does not ignore its changes.
func (e *Explanation) Enforces(r *plan.Resource, attribute string) bool {
	return e.Trace(r.Address, attribute).Set && !e.tracer.Ignores(address.Parse(r.Address), attribute)
}

// LocateAttributes finds the lines behind some attributes of a change. Without any, they are those of the change.
func (e *Explanation) LocateAttributes(r *plan.Resource, paths []string) Location {
	if len(paths) == 0 || r.Action == report.Delete {
		return e.Locate(r)
	}
	attributes := make([]report.Attribute, len(paths))
	for i, path := range paths {
		attributes[i].Path = path
	}
	return e.locateChange(r, attributes)
}
