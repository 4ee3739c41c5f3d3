package rules

import (
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// These rules report what the finders in hazards.go know.
var (
	dataExpiry = hazardRule(hazard.DataExpiry, "dangerous-updates",
		"Data that exists will be deleted by age: a retention gets shorter, or an expiry is new.",
		"It is silent about the retention of a new store, and about one that gets longer.")
	downtime = hazardRule(hazard.Downtime, "dangerous-updates",
		"A change restarts, stops, disables or cuts off something that serves.",
		"It says whether that happens at the apply or in the next maintenance window. It is silent about a scale-up "+
			"and a rolling deploy. A new Deny counts only if it forbids everything without a condition, or if it blocks "+
			"all traffic ahead of a firewall rule that the plan shows.")
	irreversible = hazardRule(hazard.Irreversible, "dangerous-updates",
		"A revert will not undo the change, as with a major upgrade or a retention lock.",
		"It is only a note where the step is routine, as when a disk grows.")
	safeguardOff = hazardRule(hazard.SafeguardOff, "dangerous-updates",
		"Deletion protection, versioning, backups, redundancy or an audit log is switched off.",
		"It judges the change, so a resource that never had the safeguard raises nothing.")
	exposure = hazardRule(hazard.Exposure, "dangerous-updates",
		"The public, another account or a wildcard gains access, or someone becomes an administrator.",
		"Policies, role bindings and firewall rules are compared by what they grant, so a grant that is reworded or moves "+
			"to another resource raises nothing. A condition or a Deny that is lost counts as a gain. It is silent about a "+
			"narrowing, specific actions, service principals, egress, ICMP, ports 80 and 443, and address ranges smaller "+
			"than a /8. The own AWS account is learnt from `aws_caller_identity` and from the ARNs in the state. "+
			"A policy document that is read at the apply is judged by its known statements, and a changed policy that "+
			"is wholly unknown gets a note. It does not open a custom role or policy that is only attached, and it "+
			"judges a grant without the denials of other resources, such as an organisation's policies. "+
			"The comment has a folded table of who gains or loses what, unless values are hidden. Instances that "+
			"change alike share a row, and the access to a thing that is itself deleted is left out.")
	willFail = hazardRule(hazard.WillFail, "will-fail",
		"The provider or the cloud is known to refuse the change at the apply.",
		"It reports only the refusals that the plan alone proves.")
)

func hazardRule(id hazard.Rule, scenario, fires, detail string) Rule {
	return Rule{
		ID: string(id), Default: report.SeverityWarn, Fires: fires, Detail: detail, Scenario: scenario,
		check: hazardsOf(id), byAddress: true,
		Traits: Traits{Supersedes: []string{destroy.ID, forcedReplacement.ID}, Particulars: wordsOf},
	}
}

// wordsOf keeps findings apart that say different things. Names and values may differ.
func wordsOf(finding report.Finding) string {
	return prose.WithoutCode(finding.Summary)
}

// both runs two checks for one rule.
func both(first, second func(*Input) []report.Finding) func(*Input) []report.Finding {
	return func(in *Input) []report.Finding { return append(first(in), second(in)...) }
}
