package summary

import (
	"strconv"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// AllCured reports whether the roots have dangers, and confirmed moved blocks remove them all.
// A warning about the set-up is no danger of the change.
func AllCured(roots []report.Root) bool {
	some := false
	for _, root := range roots {
		for _, finding := range root.Findings {
			switch {
			case finding.Severity == report.SeverityNote:
			case finding.Cured:
				some = true
			case !isSetUpWarning(finding):
				return false
			}
		}
	}
	return some
}

// cure words what the renames destroy, and what prevents it.
func cure(roots []report.Root) string {
	roots = keepFindings(roots, func(f report.Finding) bool { return f.Cured })
	destroyed, blocks := 0, 0
	for _, root := range roots {
		addresses := map[string]bool{}
		for _, finding := range root.Findings {
			blocks += finding.MovedBlocks
			for _, address := range finding.Addresses {
				addresses[address] = true
			}
		}
		destroyed += len(addresses)
	}
	harm := "a rename would destroy " + prose.Count(destroyed, "resource") + where(" in ", roots) + ". "
	// Roots may share a block, in a module that they all call.
	if len(roots) > 1 {
		return harm + "Adding `moved` blocks prevents it"
	}
	return harm + spelled(blocks) + prose.Pick(blocks, " `moved` block prevents it", " `moved` blocks prevent it")
}

// spelled gives a number as it starts a sentence.
func spelled(number int) string {
	words := []string{"One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"}
	if number < 1 || number > len(words) {
		return strconv.Itoa(number)
	}
	return words[number-1]
}
