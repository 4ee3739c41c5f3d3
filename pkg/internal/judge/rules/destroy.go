package rules

import (
	"strconv"

	"github.com/plangate/plangate/pkg/internal/judge/ownership"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

var destroy = Rule{
	ID: "destroy", Default: report.SeverityWarn, check: checkDeletes, byAddress: true,
	Fires: "A resource is deleted.",
	Detail: "It says why, and points to the `count` or `for_each` that dropped it, or to its deleted block. " +
		"It names the edited variable or module argument behind that, a module's upgrade with both versions, " +
		"or a `moved` block with a wrong address.",
	Scenario: "mass-destroy",
	Traits:   Traits{AboutDestroys: true},
}

func checkDeletes(in *Input) []report.Finding {
	var findings []report.Finding
	deleted := func(r *plan.Resource) (string, bool) {
		return strconv.FormatBool(ownership.LeftInPlace(r)), r.Action == report.Delete
	}
	for _, g := range fold(in.unexcepted(in.Plan.Resources), deleted) {
		summary, fix := in.fate(g), in.deleteFix(g[0])
		if ownership.LeftInPlace(g[0]) {
			summary, fix = summary+" The provider only drops "+g.pick("it", "them")+" from the state, and deletes nothing.", ""
		}
		findings = append(findings, in.finding(g, summary, fix))
	}
	return findings
}

func (in *Input) deleteFix(r *plan.Resource) string {
	switch {
	case r.Deposed != "", in.Why.Explains(r):
		return ""
	case in.Why.Locate(r).Untouched && r.Reason != "delete_because_no_resource_config":
		return "Find out what drops it before this is applied."
	case r.Reason == "delete_because_count_index", r.Reason == "delete_because_each_key", r.Reason == "delete_because_no_module":
		return "To keep it, " + in.undo(r) + "."
	case in.Why.CanBeRemoved(r) && in.Why.Foreign(r):
		return "To keep it running without managing it, add a `removed` block to the root, with " +
			prose.Code("from = "+r.Block) + " and `destroy = false`."
	case in.Why.CanBeRemoved(r):
		return "To keep it running without managing it, add a `removed` block with `destroy = false`."
	}
	return "To keep it running without managing it, run `" + in.Tool + " state rm` on it before the apply."
}
