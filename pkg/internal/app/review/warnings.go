package review

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// addWarnedChecks is for a plan that lists no checks, as a redacted one may not. The warnings do not say in which
// module a check is.
func addWarnedChecks(planned *plan.Plan, warnings engine.Warnings) {
	if len(planned.FailedChecks) > 0 {
		return
	}
	var names []string
	for _, warning := range warnings {
		if name := warning.FailedCheck(); name != "" {
			names = append(names, name)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		planned.FailedChecks = append(planned.FailedChecks, plan.FailedCheck{Address: "check." + name})
	}
}
