package rules

import "github.com/plangate/plangate/pkg/report"

// unreviewed is raised by `plangate verify` alone. It is not in All, so that no setting can soften it.
var unreviewed = Rule{
	ID: "unreviewed", Default: report.SeverityBlock,
	Traits: Traits{Headline: says("the plan is riskier than the reviewed one")},
}

// Unreviewed is the finding that a plan does more than its review showed or accepted.
func Unreviewed(summary, fix string, addresses ...string) report.Finding {
	return report.Finding{
		Rule: unreviewed.ID, Severity: unreviewed.Default,
		Summary: summary, Fix: fix, Addresses: append([]string{}, addresses...),
	}
}

// IsUnreviewed reports whether Unreviewed made a finding.
func IsUnreviewed(finding report.Finding) bool {
	return finding.Rule == unreviewed.ID && !finding.Custom
}

// uncompared is raised by `plangate verify --strict` alone.
var uncompared = Rule{
	ID: "uncompared", Default: report.SeverityWarn,
	Traits: Traits{Headline: says("some values could not be compared with the review")},
}

// Uncompared is the finding that a strict check had to leave values out.
func Uncompared(summary string, addresses []string) report.Finding {
	return report.Finding{
		Rule: uncompared.ID, Severity: uncompared.Default, Summary: summary, Addresses: addresses,
		Fix: "Check where these values come from. To stop the apply in such a case, set `fail-on` to `warn`.",
	}
}
