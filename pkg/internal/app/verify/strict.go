package verify

import (
	"bytes"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/record"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// strictly holds a root's creates and updates to those of the reviews. Same are the earlier roots that are this one,
// and cut says that a record lacks its roots.
func strictly(root *report.Root, planned *plan.Plan, same []record.Root, cut bool, fix string) {
	var groups []report.Planned
	unrecorded, onlyWhole := cut, false
	for _, earlier := range same {
		switch values := earlier.Values; {
		case values == nil:
			unrecorded = true
		case values.Whole == nil:
			groups = append(groups, values.Groups...)
		case bytes.Equal(values.Whole, record.WholeOf(root.Planned)):
			groups = append(groups, root.Planned...)
		default:
			onlyWhole = true
		}
	}
	var stopped, uncompared []plan.Comparison
	for _, c := range planned.Against(plan.NewReviewed(groups)) {
		if c.Outcome != plan.Same {
			stopped = append(stopped, c)
		} else if len(c.Attributes) > 0 || c.MaskedKey {
			uncompared = append(uncompared, c)
		}
	}
	var findings []report.Finding
	switch {
	case len(stopped) == 0:
	case unrecorded:
		root.Errors = append(root.Errors, report.Problem{
			Summary: "The review did not record the values that it showed, so a strict check has nothing to compare with. " +
				"It was made by an earlier release, or had too many roots for its record.",
			Fix: "Review the change again, and give `verify` that review's report.",
		})
	case onlyWhole:
		findings = append(findings, rules.Unreviewed(
			"This plan does not create and update exactly what the review showed, which was too much to record one by one.",
			"Give `verify` the review's report, in a workflow as `reports`. It then says what differs, and allows for values that were unknown."))
	default:
		findings = differences(withoutTold(stopped, root.Findings), fix)
	}
	if len(uncompared) > 0 {
		findings = append(findings, notCompared(uncompared, planned.ValuesHidden))
	}
	root.Findings = slices.Insert(root.Findings, 0, findings...)
	slices.SortStableFunc(root.Findings, func(a, b report.Finding) int { return rules.Weight(b.Severity) - rules.Weight(a.Severity) })
}

// withoutTold leaves out the changes of which a finding already says that they were not reviewed.
func withoutTold(all []plan.Comparison, findings []report.Finding) []plan.Comparison {
	told := map[string]bool{}
	for _, finding := range findings {
		for _, address := range finding.Addresses {
			told[address] = told[address] || rules.IsUnreviewed(finding)
		}
	}
	return slices.DeleteFunc(all, func(c plan.Comparison) bool { return c.Outcome == plan.NotReviewed && told[c.Address] })
}

// differences gives one finding for all the objects that differ in the same attributes.
func differences(all []plan.Comparison, fix string) (findings []report.Finding) {
	var order []string
	alike := map[string][]plan.Comparison{}
	for _, c := range all {
		key := strings.Join(c.Attributes, "\n")
		if c.Outcome == plan.NotReviewed {
			key = "\n"
		}
		if alike[key] == nil {
			order = append(order, key)
		}
		alike[key] = append(alike[key], c)
	}
	for _, key := range order {
		first, addresses := alike[key][0], addressesOf(alike[key])
		summary := "The change to " + prose.Codes(addresses, 5) + " differs from the reviewed one"
		switch {
		case first.Outcome == plan.NotReviewed:
			summary = "The review did not show that " + prose.Codes(addresses, 5) + prose.Pick(len(addresses), " is", " are") + " created or updated"
		case len(first.Attributes) > 0:
			summary += " in " + prose.Codes(first.Attributes, 5)
		}
		findings = append(findings, rules.Unreviewed(summary+".", fix, addresses...))
	}
	return findings
}

func notCompared(all []plan.Comparison, valuesHidden bool) report.Finding {
	var names []string
	for _, c := range all {
		if c.MaskedKey {
			names = append(names, "the key of "+prose.Code(c.Address))
		}
		for _, attribute := range c.Attributes {
			names = append(names, prose.Code(c.Address+"."+attribute))
		}
	}
	why := "A review records nothing of a secret"
	if valuesHidden {
		why = "A review records no value that the settings hide"
	}
	return rules.Uncompared(why+", so "+prose.List(names, 5)+" could not be compared in full.", addressesOf(all))
}

func addressesOf(all []plan.Comparison) []string {
	addresses := make([]string, len(all))
	for i, c := range all {
		addresses[i] = c.Address
	}
	return addresses
}
