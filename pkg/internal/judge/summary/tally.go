package summary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// Total adds up the roots' counts.
func Total(roots []report.Root) report.Counts {
	var total report.Counts
	for _, root := range roots {
		total.Create += root.Counts.Create
		total.Update += root.Counts.Update
		total.Replace += root.Counts.Replace
		total.Delete += root.Counts.Delete
		total.Import += root.Counts.Import
		total.Move += root.Counts.Move
		total.Forget += root.Counts.Forget
	}
	return total
}

// Kind is one kind of change in a tally or a table.
type Kind struct {
	Name  string
	Count func(report.Counts) int
	// Common kinds have a column even when there are none.
	Common      bool
	Destructive bool
}

// Kinds are in the order in which they are shown.
var Kinds = []Kind{
	{Name: "Create", Count: func(c report.Counts) int { return c.Create }, Common: true},
	{Name: "Update", Count: func(c report.Counts) int { return c.Update }, Common: true},
	{Name: "Replace", Count: func(c report.Counts) int { return c.Replace }, Common: true, Destructive: true},
	{Name: "Destroy", Count: func(c report.Counts) int { return c.Delete }, Common: true, Destructive: true},
	{Name: "Import", Count: func(c report.Counts) int { return c.Import }},
	{Name: "Move", Count: func(c report.Counts) int { return c.Move }},
	{Name: "Forget", Count: func(c report.Counts) int { return c.Forget }},
}

// CountsInWords has a phrase such as "2 to update" for each kind of which there are some.
func CountsInWords(counts report.Counts) (parts []string) {
	for _, kind := range Kinds {
		if count := kind.Count(counts); count > 0 {
			parts = append(parts, fmt.Sprintf("%d to %s", count, strings.ToLower(kind.Name)))
		}
	}
	return parts
}

// Tally puts the roots' changes in words.
func Tally(roots ...report.Root) string {
	parts := CountsInWords(Total(roots))
	others := 0
	for _, root := range roots {
		others += len(root.Changes)
	}
	switch {
	case len(parts) > 0:
		return strings.Join(parts, ", ")
	case others > 0:
		return prose.Count(others, "change") + " to outputs, reads, actions or later plans"
	case len(roots) > 0 && !slices.ContainsFunc(roots, func(root report.Root) bool { return !root.Unplanned }):
		return "not planned"
	}
	return "no changes"
}
