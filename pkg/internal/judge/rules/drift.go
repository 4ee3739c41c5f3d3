package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

var drift = Rule{
	ID: "drift", Default: report.SeverityWarn, check: checkDrift, byAddress: true,
	Fires: "The plan would undo a change made outside the engine, or create again what was deleted there.",
	Detail: "It shows the value that would be lost. What a refresh merely rewrites, and drift that the plan " +
		"leaves alone, are not reported.",
	Scenario: "drift",
	Traits: Traits{
		Headline: func(e Extent) string {
			return e.Locate("undoes manual changes to " + prose.Count(e.Named, "resource"))
		},
		OfUpdates: DriftedAttributes,
		InDrift:   ChangedByHand,
	},
}

func checkDrift(in *Input) []report.Finding {
	var findings []report.Finding
	for _, g := range fold(in.unexcepted(in.Plan.Resources), func(r *plan.Resource) (string, bool) {
		return fmt.Sprint(paths(r.Reverts)), r.Vanished || len(r.Reverts) > 0
	}) {
		outside := " outside " + in.engineName()
		if g[0].Vanished {
			findings = append(findings, in.finding(g,
				g.subject()+g.pick(" was", " were")+" deleted"+outside+", and would be created again.",
				"If that was intended, remove it from the code. Otherwise let it be created."))
			continue
		}
		var losses, names []string
		for _, lost := range g[0].Reverts {
			losses = append(losses, strings.TrimSpace(prose.Code(lost.Path)+" "+transition(lost)))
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
