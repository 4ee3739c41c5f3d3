package render

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/report"
)

// Telling gives one finding for one thing, the gravest first.
func Telling(findings []report.Finding) (telling []report.Finding) {
	for _, joined := range joinOpenings(unsuperseded(findings)) {
		telling = append(telling, joined.Finding)
	}
	return telling
}

// unsuperseded drops the findings that others of at least their severity supersede, for every address.
func unsuperseded(findings []report.Finding) []report.Finding {
	type subject struct{ rule, address string }
	// covered has the weight of the gravest finding that supersedes a rule at an address.
	covered := map[subject]int{}
	// open is set where one of those still blocks, as a finding that is accepted must not hide one that does.
	open := map[subject]bool{}
	for _, finding := range findings {
		for _, rule := range rules.TraitsOf(finding).Supersedes {
			for _, address := range finding.Addresses {
				key := subject{rule, address}
				covered[key] = max(covered[key], rules.Weight(finding.Severity))
				open[key] = open[key] || blocks(finding)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(findings), func(finding report.Finding) bool {
		if len(finding.Addresses) == 0 {
			return finding.Exception == nil && slices.ContainsFunc(findings, func(other report.Finding) bool {
				return supersedesForRoot(other, finding)
			})
		}
		untold := func(address string) bool {
			key := subject{finding.Rule, address}
			weight, superseded := covered[key]
			return !superseded || weight < rules.Weight(finding.Severity) || blocks(finding) && !open[key]
		}
		return finding.Exception == nil && !slices.ContainsFunc(finding.Addresses, untold)
	})
}

// supersedesForRoot never lets a finding that is accepted hide one that still blocks.
func supersedesForRoot(leading, finding report.Finding) bool {
	return slices.Contains(rules.TraitsOf(leading).Supersedes, finding.Rule) &&
		rules.Weight(leading.Severity) >= rules.Weight(finding.Severity) && (finding.Accepted || !leading.Accepted)
}

func blocks(f report.Finding) bool { return f.Severity == report.SeverityBlock && !f.Accepted }
