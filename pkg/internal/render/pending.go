package render

import (
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// pendingCount is a sentence about the roots' pending changes, or empty.
func pendingCount(roots ...report.Root) string {
	count := 0
	for _, root := range roots {
		for _, change := range root.Changes {
			if sectionOf(&change) == pendingWork {
				count++
			}
		}
	}
	if count == 0 {
		return ""
	}
	return prose.Count(count, "change") + prose.Pick(count, " is", " are") + " pending: the base branch plans " +
		prose.Pick(count, "it", "them") + " without this pull request."
}
