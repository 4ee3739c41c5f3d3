package explain

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

// Foreign reports whether a resource's block is in code that the repository does not hold. Advice must then do
// with the module's inputs.
func (e *Explanation) Foreign(r *plan.Resource) bool {
	return e.foreign(address.Parse(r.Address))
}

// ForeignList is Foreign for the block that has a shifted list's count.
func (e *Explanation) ForeignList(shift Shift) bool {
	return e.foreign(shift.List)
}

func (e *Explanation) foreign(of address.Address) bool {
	declaration := e.tracer.Declaration(of)
	return e.in.Fetched || declaration.Downloaded || declaration.Dir != "" && !e.shows(declaration.Dir)
}

// CanBeRemoved reports whether a `removed` block can name a deleted resource. It takes no instance key, and nothing
// that is still declared.
func (e *Explanation) CanBeRemoved(r *plan.Resource) bool {
	since := "1.7"
	if e.in.Dialect == source.OpenTofu {
		since = "1.10" // before that, it refuses `destroy = false`
	}
	whole := r.Reason == "" || r.Reason == "delete_because_no_resource_config"
	return whole && r.Action == report.Delete && e.in.Plan.EngineSince(since) &&
		!e.tracer.Declaration(address.Parse(r.Address)).Declared
}

// shows reports whether a path is one to point at: in the repository, or anywhere if the root itself is not.
func (e *Explanation) shows(path string) bool {
	return path != "" && (fspath.Within(e.in.Top, path) || e.in.Module != nil && !fspath.Within(e.in.Top, e.in.Module.Dir))
}

// argumentOf finds the argument of a module call through which a value goes in. One that leads to the origin is
// preferred: the sources of an argument follow it, up to the next argument.
func argumentOf(call hcl.Range, traced trace.Result, origin int) (argument hcl.Range) {
	for i, s := range traced.Sources {
		inCall := s.Range.Filename == call.Filename && call.ContainsOffset(s.Range.Start.Byte)
		if s.Kind == trace.Hop && s.Argument && inCall && (argument.Filename == "" || i <= origin) {
			argument = s.Range
		}
	}
	return argument
}
