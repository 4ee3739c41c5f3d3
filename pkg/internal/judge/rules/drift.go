package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

var drift = Rule{
	ID: "drift", Default: report.SeverityWarn, check: checkDrift, byAddress: true,
	Fires: "The plan would undo a change made outside the engine, or create again what was deleted there.",
	Detail: "It shows the value that would be lost. What a refresh merely rewrites, and drift that the plan " +
		"leaves alone, are not reported. Neither is a changed `default_tags` value. If the pull request gives a resource " +
		"another provider, account or region, it says that the old object is left behind.",
	Scenario: "drift",
	Traits: Traits{
		Headline:  driftHeadline,
		OfUpdates: DriftedAttributes,
		InDrift:   ChangedByHand,
	},
}

// driftHeadline knows what is left behind by its being created without drift.
func driftHeadline(e Extent) string {
	left := 0
	for _, root := range e.Roots {
		named := addressSet{}
		for _, finding := range root.Findings {
			for _, address := range finding.Addresses {
				named[address] = true
			}
		}
		for _, change := range root.Changes {
			if named[change.Address] && change.Action == report.Create && !change.Drift {
				left++
			}
		}
	}
	if left > 0 {
		return e.Locate("leaves " + prose.Count(left, "resource") + " behind, unmanaged")
	}
	return e.Locate("undoes manual changes to " + prose.Count(e.Named, "resource"))
}

const driftFix = "Before the next apply, put the real value in the code, or change it back where it was changed."

func checkDrift(in *Input) []report.Finding {
	var findings []report.Finding
	for _, g := range fold(in.unexcepted(in.Plan.Resources), func(r *plan.Resource) (string, bool) {
		return fmt.Sprint(paths(r.Reverts)), r.Vanished || len(r.Reverts) > 0
	}) {
		outside := " outside " + in.engineName()
		if redirection, found := in.Why.LeftBehind(g[0]); found {
			findings = append(findings, leftBehind(g, redirection))
			continue
		}
		if g[0].Vanished {
			findings = append(findings, in.finding(g,
				g.subject()+g.pick(" was", " were")+" deleted"+outside+", and would be created again.",
				"If that was intended, remove it from the code. Otherwise let it be created."))
			continue
		}
		var losses, names []string
		for _, lost := range g[0].Reverts {
			losses = append(losses, describeLoss(lost))
			if name := strings.TrimSuffix(plan.TopAttribute(lost.Path), "_all"); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		fix := "Put the value in the code, leave it alone with " +
			prose.Code("ignore_changes = ["+strings.Join(names, ", ")+"]") + ", or let it be reverted."
		if in.Why.Foreign(g[0]) {
			fix = "Give the value to the module, if it has an input for it, or let it be reverted."
		}
		findings = append(findings, in.finding(g,
			g.subject()+g.pick(" was", " were")+" changed"+outside+", and the plan overwrites that"+
				g.pick(": ", ", for example ")+prose.List(losses, 3)+".",
			fix))
	}
	return findings
}

// describeLoss leaves out values that are blocks, as those do not fit into a sentence. The diff has them.
func describeLoss(lost report.Attribute) string {
	name, values := prose.Code(cmp.Or(lost.Label, lost.Path)), transition(lost)
	if values == "" || isBlocks(lost.Before) || isBlocks(lost.After) {
		return name
	}
	return name + " (" + values + ")"
}

func isBlocks(literal string) bool { return strings.HasPrefix(literal, "[{") }

func leftBehind(g group, redirection explain.Redirection) report.Finding {
	return placed(report.Finding{
		Addresses: g.addresses(),
		Summary: g.subject() + " would be created anew, as " + describeRedirection(redirection) + ", where " +
			g.pick("it is", "they are") + " not found. " + g.pick("The old one is", "The old ones are") +
			" left behind, running and no longer managed.",
		Fix: "If it should stay where it is, undo that change. To move it, add a resource under a new name, " +
			"and remove this one, with its old provider, once its data is copied.",
	}, explain.Location{Place: redirection.Place})
}
