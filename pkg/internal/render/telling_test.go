package render

import (
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

func TestChangedStateKeyIsToldOnce(t *testing.T) {
	in := &rules.Input{Plan: &plan.Plan{}, Policy: rules.DefaultPolicy(), Left: &rules.StateChange{From: "a", To: "b"}}
	in.Why, in.Past = explain.New(explain.Input{Plan: in.Plan}), rules.Established
	findings := rules.Check(in)
	ids := func(findings []report.Finding) (ids []string) {
		for _, finding := range findings {
			ids = append(ids, finding.Rule)
		}
		return ids
	}
	both := []string{"root-removed", "empty-state"}
	testbed.Equal(t, "the report, from which the risk ID is made", ids(findings), both)
	testbed.Equal(t, "told", ids(Telling(findings)), both[:1])
	testbed.Contains(t, findings[0].Summary, "The new one is empty")
	findings[0].Accepted = true
	testbed.Equal(t, "told when only the first is accepted", ids(Telling(findings)), both)
	findings[0].Accepted, findings[0].Severity = false, report.SeverityWarn
	testbed.Equal(t, "told when the first only warns", ids(Telling(findings)), []string{"empty-state", "root-removed"})
}

func TestAcceptedFindingDoesNotHideABlockAtItsAddress(t *testing.T) {
	findings := []report.Finding{
		{Rule: "data-loss", Severity: report.SeverityBlock, Addresses: []string{"a.b"}, Summary: "One."},
		{Rule: "destroy", Severity: report.SeverityBlock, Addresses: []string{"a.b"}, Summary: "Two."},
	}
	testbed.Equal(t, "told when both block", Telling(findings), findings[:1])
	findings[0].Accepted = true
	testbed.Equal(t, "told when only the first is accepted", Telling(findings), findings)
	findings[1].Accepted = true
	testbed.Equal(t, "told when both are accepted", Telling(findings), findings[:1])
	findings[1].Accepted, findings[1].Severity = false, report.SeverityWarn
	testbed.Equal(t, "told when the second only warns", Telling(findings), findings[:1])
}
