package config

import (
	"slices"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// Settings are filled once for each workspace, so work for each name in the list would grow with the square of their number.
func TestPlainNamesAreNotCopiedForEachWorkspace(t *testing.T) {
	allocations := func(workspaces int) float64 {
		settings := Resolved{Planning: Planning{Workspaces: slices.Repeat([]string{"tenant"}, workspaces)}}
		return testing.AllocsPerRun(5, func() { settings.In(Place{Workspace: "tenant"}).Unfilled() })
	}
	testbed.Equal(t, "allocations for 1,000 names", allocations(1000), allocations(0))
}
