// Package summary sums a report up: its headline, its tally of changes, and the order of its roots.
// Both the renderers and the record use it.
package summary

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// AcceptedMark starts the headline of a report that passes because its risks are accepted.
// In a stored commit status it is the only sign of that, so it must never change.
const AcceptedMark = "Accepted: "

// Headline is the verdict and its main reason, as a sentence without a full stop.
func Headline(r *report.Report, failOn gate.FailOn) string {
	roots := ByRisk(r.Roots)
	worst := slices.DeleteFunc(slices.Clone(roots), func(root report.Root) bool { return root.Verdict != r.Verdict })
	reason := func(gravest []report.Root) string {
		if AllCured(roots) {
			return cure(roots)
		}
		return ownDanger(gravest)
	}
	switch code := gate.ExitCode(r.Verdict, failOn); {
	case code == gate.ExitError:
		return "Could not review" + where(" ", worst)
	case code == gate.ExitBlocked:
		return "Blocked: " + reason(keepFindings(worst, isOpen))
	case slices.ContainsFunc(roots, HasAccepted):
		return AcceptedMark + reason(keepFindings(roots, isAccepted))
	case r.Verdict == report.Block:
		return "Dangerous, but not enforced: " + reason(worst)
	case r.Verdict == report.Warn:
		return "Check: " + reason(worst)
	case len(roots) == 0:
		return "No root module is affected"
	}
	changed := slices.DeleteFunc(roots, func(root report.Root) bool { return len(root.Changes) == 0 })
	if len(changed) == 0 {
		return "No changes" + where(" in ", r.Roots)
	}
	return "Passed: " + Tally(changed...) + where(" in ", changed)
}

func isAccepted(finding report.Finding) bool { return finding.Accepted }
func isOpen(finding report.Finding) bool     { return !finding.Accepted }

// keepFindings narrows the roots to some of their findings, and drops the roots that have none of those.
func keepFindings(roots []report.Root, keep func(report.Finding) bool) []report.Root {
	var kept []report.Root
	for _, root := range roots {
		root.Findings = slices.DeleteFunc(slices.Clone(root.Findings), func(f report.Finding) bool { return !keep(f) })
		if len(root.Findings) > 0 {
			kept = append(kept, root)
		}
	}
	return kept
}

// danger words the gravest finding of the roots, which come gravest first.
func danger(roots []report.Root) string {
	if len(roots) == 0 || len(roots[0].Findings) == 0 {
		return "see the report"
	}
	gravest := roots[0].Findings[0]
	if gravest.Danger != "" {
		return hazards(keepFindings(roots, func(f report.Finding) bool { return f.Danger != "" && f.Severity == gravest.Severity }))
	}
	roots = keepFindings(roots, func(f report.Finding) bool { return f.Rule == gravest.Rule && f.Danger == "" })
	extent := rules.Extent{Roots: roots, Total: Total(roots), Tally: Tally(roots...), Where: where("", roots)}
	for _, root := range roots {
		for _, finding := range root.Findings {
			if finding.Severity == gravest.Severity {
				extent.Named += len(finding.Addresses)
			}
		}
	}
	if headline := rules.TraitsOf(gravest).Headline; headline != nil {
		return headline(extent)
	}
	return extent.Locate(extent.Tally)
}

// hazards names the first two dangers of the roots' findings, and counts the others.
func hazards(roots []report.Root) string {
	var dangers []string
	for _, root := range roots {
		for _, finding := range root.Findings {
			if !slices.Contains(dangers, finding.Danger) {
				dangers = append(dangers, finding.Danger)
			}
		}
	}
	switch len(dangers) {
	case 1:
		return dangers[0] + where(" in ", roots)
	case 2:
		return dangers[0] + ", and " + dangers[1] + where(", in ", roots)
	}
	return dangers[0] + ", " + dangers[1] + ", and has " + prose.Count(len(dangers)-2, "more danger") + where(", in ", roots)
}

func where(preposition string, roots []report.Root) string {
	switch {
	case len(roots) > 1:
		return preposition + prose.Count(len(roots), "root")
	case len(roots) == 0, RootName(roots[0]) == ".":
		return ""
	}
	return preposition + prose.Code(RootName(roots[0]))
}
