package summary

import (
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/report"
)

// ownDanger words the pull request's own findings, unless pending work is graver than all of them.
// A tally then counts only the changes of the side that it speaks of.
func ownDanger(roots []report.Root) string {
	if len(roots) == 0 || len(roots[0].Findings) == 0 {
		return danger(roots)
	}
	gravest := roots[0].Findings[0].Severity
	pending := keepFindings(roots, func(f report.Finding) bool { return f.Severity == gravest && f.Pending })
	if len(pending) == 0 {
		return danger(roots)
	}
	own := keepFindings(roots, func(f report.Finding) bool {
		return f.Severity == gravest && !f.Pending && !isSetUpWarning(f)
	})
	if len(own) > 0 {
		for i, root := range own {
			if counts, _ := splitCounts(root); counts != (report.Counts{}) {
				own[i].Counts = counts
			}
		}
		return danger(own)
	}
	for i, root := range pending {
		if _, counts := splitCounts(root); counts != (report.Counts{}) {
			pending[i].Counts = counts
		}
	}
	return danger(pending) + " (pending work, not from this pull request)"
}

// isSetUpWarning is true of what a root warns of whatever changes in it.
func isSetUpWarning(finding report.Finding) bool {
	return finding.Severity == report.SeverityWarn && rules.TraitsOf(finding).AboutSetUp
}

func splitCounts(root report.Root) (own, pending report.Counts) {
	for _, change := range root.Changes {
		if !change.Pending || change.Deferred {
			continue
		}
		switch change.Action {
		case report.Create:
			pending.Create++
		case report.Update:
			pending.Update++
		case report.Replace:
			pending.Replace++
		case report.Delete:
			pending.Delete++
		}
	}
	own = root.Counts
	own.Create -= pending.Create
	own.Update -= pending.Update
	own.Replace -= pending.Replace
	own.Delete -= pending.Delete
	return own, pending
}
