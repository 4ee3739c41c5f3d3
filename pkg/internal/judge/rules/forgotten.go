package rules

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

var forgotten = Rule{
	ID: "forgotten", Default: report.SeverityNote, check: checkForgotten, across: checkMoves, byAddress: true,
	Fires: "A resource leaves the state but keeps running.",
	Detail: "That is what a `removed` block with `destroy = false` does. Where a root of the same review imports " +
		"the object, the note says that it moves there.",
	Scenario: "every-action",
}

func checkForgotten(in *Input) []report.Finding {
	var findings []report.Finding
	for _, g := range fold(in.unexcepted(in.Plan.Resources), func(r *plan.Resource) (string, bool) { return "", r.Forgotten() }) {
		summary := g.subject() + g.pick(" leaves the state but keeps running.", " leave the state but keep running.")
		if g[0].Action == report.ForgetAndCreate {
			summary += g.pick(" A new one is created beside it.", " New ones are created beside them.")
		}
		findings = append(findings, in.finding(g, summary, "Import it where it will be managed, or delete it by hand."))
	}
	return findings
}

// checkMoves tells of the forgotten objects that a root imports.
func checkMoves(around Surroundings) (findings []report.Finding) {
	for _, h := range around.handovers((*plan.Resource).Forgotten) {
		summary := h.group.subject() + h.group.pick(" moves to ", " move to ") + h.target()
		if h.Root != "" {
			summary += " in " + prose.Code(h.Root)
		}
		if h.Doubtful {
			summary += ", if both roots work in one account or cluster"
		}
		summary += h.group.pick(". It is forgotten here and imported there, and keeps running.",
			". They are forgotten here and imported there, and keep running.")
		findings = append(findings, placed(report.Finding{Addresses: h.group.addresses(), Summary: summary}, around.Why.Locate(h.From)))
	}
	return findings
}

// withoutMoved drops the advice to import what is imported already.
func withoutMoved(findings []report.Finding, around Surroundings) []report.Finding {
	moved := addressSet{}
	for _, h := range around.Handovers {
		moved[h.From.Address] = h.From.Action == report.Forget
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f report.Finding) bool {
		return f.Rule == forgotten.ID && !slices.ContainsFunc(f.Addresses, func(address string) bool { return !moved[address] })
	})
}
