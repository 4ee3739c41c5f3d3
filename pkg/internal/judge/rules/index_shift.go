package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/report"
)

var indexShift = Rule{
	ID: "index-shift", Default: report.SeverityWarn, check: checkShifts, byAddress: true,
	Fires: "The elements of a list under `count` changed places, so that instances are rebuilt as their neighbours.",
	Detail: "`moved` blocks between indexes cannot repair this. The cures are `for_each` with one keyed move for " +
		"each element, or keeping the list's order.",
	Scenario: "index-shift",
	Traits: Traits{
		Supersedes: []string{destroy.ID, forcedReplacement.ID},
		Explains:   func(report.Root, report.Finding) bool { return true },
		AboutMoves: true,
	},
}

func checkShifts(in *Input) []report.Finding {
	var findings []report.Finding
	for _, shift := range in.Why.Shifts {
		affected := in.unexcepted(shift.Affected)
		if len(affected) == 0 {
			continue
		}
		var going []string
		for _, element := range shift.Go {
			if name := prose.Code(element.Address); element.Label == "" {
				going = append(going, name)
			} else {
				going = append(going, name+" ("+hazard.ShortValue(element.Label)+")")
			}
		}
		really := "no element really goes"
		if len(going) > 0 {
			really = "only " + prose.List(going, 3) + prose.Pick(len(going), " really goes", " really go")
		}
		finding := report.Finding{
			Addresses: affected.addresses(),
			Summary: fmt.Sprintf("The list behind %s has shifted, so %s%s, though %s.",
				prose.Code(shift.List.String()),
				prose.Count(len(affected), "instance")+prose.Pick(len(affected), " changes", " change"),
				besides(len(shift.Affected)-len(affected)), really),
			Fix: "Keep the list's order, or change `count` to `for_each` and move each element to its key.",
		}
		if in.Why.ForeignList(shift) {
			finding.Fix = "The module counts by position, so keep the order of the list that it is given, and add or remove only at its end."
		} else if moves := keyedMoves(shift); moves != "" && in.engineSince("1.1") {
			finding.Fix = "Keep the list's order, or change `count` to `for_each` over these keys and add:"
			finding.Snippet = moves
		}
		findings = append(findings, placed(finding, shift.Where))
	}
	return findings
}

// keyedMoves is empty unless every element has a plain string of its own to serve as its key.
func keyedMoves(shift explain.Shift) string {
	var blocks, keys []string
	for _, element := range shift.Stay {
		key := element.Label
		if !strings.HasPrefix(key, `"`) || strings.Contains(key+element.Address, secret.Placeholder) || slices.Contains(keys, key) {
			return ""
		}
		keys = append(keys, key)
		to := shift.List.String() + "[" + hclString(key) + "]"
		blocks = append(blocks, explain.MovedBlock{From: element.Address, To: to}.String())
	}
	return strings.Join(blocks, "\n")
}

// hclString makes a JSON string safe from being read as a template.
var hclString = strings.NewReplacer("${", "$${", "%{", "%%{").Replace
