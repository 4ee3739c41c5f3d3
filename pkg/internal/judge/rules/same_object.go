package rules

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

var sameObject = Rule{
	ID: string(hazard.SameObject), Default: report.SeverityBlock, byAddress: true,
	check: checkSameObjects, across: checkTakenObjects,
	Fires: "The plan deletes a real object that it also keeps, imports or has just created.",
	Detail: "Two addresses can stand for one object in the cloud, and deleting either one deletes it for both. The " +
		"rule finds an object that is destroyed at one address and imported or kept at another. For attachments, " +
		"grants and settings, it also finds one that is created and deleted in the same apply. Roots that are " +
		"planned in the same job and have changes are compared with each other. Equal names in different accounts, " +
		"projects or regions are different objects, and where the plans do not show the account, the rule does not block.",
	Scenario: "same-object",
	Traits: Traits{
		Supersedes:  []string{destroy.ID, forcedReplacement.ID, missingMoved.ID, alreadyExists.ID},
		Particulars: wordsOf,
	},
}

// checkSameObjects gives the `moved` blocks itself where it takes the place of the finding that has them.
func checkSameObjects(in *Input) []report.Finding {
	findings := hazardsOf(hazard.SameObject)(in)
	pairs := in.Why.Renames.Pairs
	blocking := map[string]*report.Finding{}
	for i, finding := range findings {
		for _, address := range finding.Addresses {
			if finding.Severity != report.SeverityNote {
				blocking[address] = &findings[i]
			}
		}
	}
	if len(pairs) > 0 && !slices.ContainsFunc(pairs, func(pair explain.Pair) bool { return blocking[pair.From.Address] == nil }) {
		first := blocking[pairs[0].From.Address]
		first.Fix, first.Snippet = in.howToMove(in.Why.MovedBlocks())
	}
	return findings
}

// checkTakenObjects reports what this root deletes from under another.
func checkTakenObjects(around Surroundings) (findings []report.Finding) {
	for _, h := range around.handovers((*plan.Resource).Destroyed) {
		verb, when := "keeps", "whichever root is applied first"
		switch {
		case h.To.Imported:
			verb = "imports"
		case h.To.Action != report.Keep && h.To.Action != report.Update:
			verb, when = "creates", "if that root is applied first"
		}
		finding := report.Finding{
			Addresses: h.group.addresses(), Fix: h.Safer,
			Danger: "deletes an object that another root " + verb,
			Summary: h.group.subject() + h.group.pick(" is", " are") + " destroyed here, but " + prose.Code(h.Root) + " " + verb +
				h.group.pick(" the same object", " the same objects") + " as " + h.target() + ". That root loses " +
				h.group.pick("it, ", "them, ") + when + ".",
		}
		if h.Doubtful {
			finding.Severity = report.SeverityWarn
			finding.Summary += " That holds only if both roots work in one account or cluster, which the plans do not show."
		}
		findings = append(findings, placed(finding, around.Why.Locate(h.From)))
	}
	return findings
}
