package hazard

import (
	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// Find holds each change of a plan to the rows of its type.
func Find(*plan.Plan, *explain.Explanation) []Hazard { return nil }
