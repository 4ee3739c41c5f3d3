package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Check runs the rules about one root, and returns their findings with the gravest first.
func Check(in *Input) []report.Finding {
	j := judging{policy: in.Policy, now: in.Now, resources: in.Plan.Resources}
	own := *in
	findings := j.run([]report.Finding{}, func(rule Rule, excepted addressSet) []report.Finding {
		if rule.check == nil {
			return nil
		}
		own.excepted = excepted
		return rule.check(&own)
	})
	findings = in.withCures(in.withProofs(in.withReasons(findings)))
	for i, finding := range findings {
		if len(finding.Addresses) > 1 && !finding.Custom {
			findings[i].Fix = ForSeveral(finding.Fix)
		}
	}
	return findings
}

// Weight orders severities. One that we do not know counts as the gravest.
func Weight(severity report.Severity) int {
	switch severity {
	case report.SeverityNote:
		return 0
	case report.SeverityWarn:
		return 1
	}
	return 2
}

type addressSet map[string]bool

// A checker runs one rule without some addresses.
type checker func(rule Rule, excepted addressSet) []report.Finding

// judging is what both kinds of rule share: the policy's severities and exceptions, and the order of findings.
type judging struct {
	policy Policy
	now    time.Time
	// resources tell an exception which addresses are moves.
	resources []*plan.Resource
}

// run adds the findings of each rule that is not off.
func (j judging) run(findings []report.Finding, check checker) []report.Finding {
	all := j.policy.Rules()
	for _, rule := range all {
		severity := cmp.Or(j.policy.Severities[rule.ID], rule.Default)
		if severity == Off {
			continue
		}
		for _, finding := range j.withExceptions(rule, check) {
			finding.Rule = rule.ID
			finding.Custom = rule.Custom
			if finding.Severity == "" || Weight(finding.Severity) > Weight(severity) {
				finding.Severity = severity
			}
			if finding.Addresses == nil {
				finding.Addresses = []string{}
			}
			findings = append(findings, finding)
		}
	}
	order := IDsOf(all)
	slices.SortStableFunc(findings, func(a, b report.Finding) int {
		return cmp.Or(Weight(b.Severity)-Weight(a.Severity), slices.Index(order, a.Rule)-slices.Index(order, b.Rule))
	})
	return findings
}
