package rules

import (
	"github.com/plangate/plangate/pkg/internal/judge/condition"
	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// valuesRead is a sentence, with a space before it, on what a condition has read of a group's first resource.
func valuesRead(g group, readings []condition.Reading) string {
	var values []string
	for _, reading := range readings {
		if reading.Shown != "" {
			values = append(values, reading.Reference+" is "+prose.Code(reading.Shown))
		}
	}
	switch {
	case len(values) == 0:
		return ""
	case len(g) > 1:
		return " For " + prose.Code(g[0].Address) + ", " + prose.List(values, 4) + "."
	}
	return " Here " + prose.List(values, 4) + "."
}

// locateReadings prefers the lines of what a condition reads and the plan changes, then of whatever it reads.
// A rule that reads no attribute is about all that changes.
func (in *Input) locateReadings(r *plan.Resource, readings []condition.Reading) explain.Location {
	var read, named, changed []string
	for _, reading := range readings {
		read, named = append(read, reading.Path), append(named, hazard.WithoutIndexes(reading.Path))
	}
	for _, attribute := range r.Attributes {
		// The provider's own values have no line.
		if r.Exists() && (hazard.Concerns(named, attribute.Path) || len(read) == 0 && attribute.After != plan.Unknown) {
			changed = append(changed, attribute.Path)
		}
	}
	switch {
	case r.Action == report.Delete, r.Action == report.Forget:
	case len(changed) > 0:
		return in.Why.LocateAttributes(r, changed)
	case len(read) > 0:
		return in.Why.LocateAttributes(r, read)
	}
	return in.Why.LocateBlock(r)
}
