package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

var checkFailed = Rule{
	ID: "check-failed", Default: report.SeverityWarn, check: checkChecks, byAddress: true,
	Fires: "A `check` block of the configuration fails.",
	Detail: "The engine only warns of that, and would apply the plan. It fires even when nothing changes. " +
		"A check whose result is not known until the apply does not fire.",
	Scenario: "failed-checks",
	Traits: Traits{
		Headline: func(e Extent) string {
			return e.Locate(prose.Count(e.Named, "check") + prose.Pick(e.Named, " fails", " fail"))
		},
		Particulars: func(f report.Finding) string { return f.Summary },
		Quotes:      true,
	},
}

// checkChecks gives one finding for all instances of a block.
func checkChecks(in *Input) (findings []report.Finding) {
	var blocks []string
	instances := map[string][]plan.FailedCheck{}
	for _, check := range in.Plan.FailedChecks {
		if in.excepted[check.Address] {
			continue
		}
		block := address.Parse(check.Address).Block()
		if instances[block] == nil {
			blocks = append(blocks, block)
		}
		instances[block] = append(instances[block], check)
	}
	for _, block := range blocks {
		finding := report.Finding{Fix: "A failed check does not stop the apply. Correct what it tests, or the check if that is out of date."}
		var messages []string
		for _, check := range instances[block] {
			finding.Addresses = append(finding.Addresses, check.Address)
			for _, message := range check.Messages {
				messages = append(messages, strings.TrimSuffix(strings.Join(strings.Fields(message), " "), "."))
			}
		}
		finding.Summary = prose.Code(finding.Addresses[0]) + " fails"
		if count := len(finding.Addresses); count > 1 {
			finding.Summary = fmt.Sprintf("%d instances of %s fail", count, prose.Code(block))
		}
		finding.Summary += quotedMessages(messages) + "."
		findings = append(findings, placed(finding, in.Why.LocateCheck(instances[block][0])))
	}
	return findings
}

func quotedMessages(messages []string) string {
	if len(messages) == 0 {
		return ""
	}
	messages = slices.Compact(slices.Sorted(slices.Values(messages)))
	for i, message := range messages {
		messages[i] = prose.Quote(prose.Shorten(prose.OneLine(message), 300))
	}
	return ": " + prose.List(messages, 3)
}
