package rules

import (
	"fmt"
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
		"each element, or keeping the list's order. It names the elements that are removed or inserted.",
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
		what, though, cure := describeShift(shift)
		finding := report.Finding{
			Addresses: affected.addresses(),
			Summary: fmt.Sprintf("%s, so %s%s, though %s.", what,
				prose.Count(len(affected), "instance")+prose.Pick(len(affected), " changes", " change"),
				besides(len(shift.Affected)-len(affected)), though),
			Fix: cure + ", or change `count` to `for_each` and move each element to its key.",
		}
		if in.Why.ForeignList(shift) {
			finding.Fix = "The module counts by position, so keep the order of the list that it is given, and add or remove only at its end."
		} else if moves := keyedMoves(shift); moves != "" && in.Plan.EngineSince("1.1") {
			finding.Fix = cure + ", or change `count` to `for_each` over these keys and add:"
			if shift.Numbered {
				finding.Fix = cure + ", or change `count` to `for_each` over these keys, give each the values that its index gave it, and add:"
			}
			finding.Snippet = moves
		}
		findings = append(findings, placed(finding, shift.Where))
	}
	return findings
}

// describeShift says what happened to a list, how little that needed to change, and how to edit it instead.
func describeShift(shift explain.Shift) (what, though, cure string) {
	list := "list behind " + prose.Code(shift.List.String())
	switch {
	case len(shift.Go) > 0:
		return "The " + list + " has shifted",
			"only " + elementsInWords(shift.Go) + prose.Pick(len(shift.Go), " really goes", " really go"), "Keep the list's order"
	case len(shift.Come) > 0:
		return "The " + list + " gains " + elementsInWords(shift.Come) + " before its end", "every old element stays",
			"Add new elements at the end of the list"
	}
	return "The " + list + " is in another order", "its elements are the same", "Keep the list's order"
}

func elementsInWords(elements []explain.Element) string {
	names := make([]string, len(elements))
	for i, element := range elements {
		names[i] = prose.Code(element.Address)
		if element.Label != "" {
			names[i] += " (" + hazard.ShortValue(element.Label) + ")"
		}
	}
	return prose.List(names, 3)
}

// keyedMoves is empty unless every element has a plain string of its own to serve as its key.
func keyedMoves(shift explain.Shift) string {
	var blocks []string
	taken := map[string]bool{}
	for _, element := range shift.Stay {
		key := element.Label
		if !strings.HasPrefix(key, `"`) || strings.Contains(key+element.Address, secret.Placeholder) || taken[key] {
			return ""
		}
		taken[key] = true
		to := shift.List.String() + "[" + hclString(key) + "]"
		blocks = append(blocks, explain.MovedBlock{From: element.Address, To: to}.String())
	}
	return strings.Join(blocks, "\n")
}

// hclString makes a JSON string safe from being read as a template.
var hclString = strings.NewReplacer("${", "$${", "%{", "%%{").Replace
