package rules

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/judge/ownership"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// hazards runs every finder, once for all rules.
func (in *Input) hazards() []hazard.Hazard {
	if !in.searched {
		in.searched = true
		in.found = slices.Concat(
			hazard.Find(in.Plan, in.Why),
			in.Access().Hazards,
			ownership.Find(in.Plan, in.Why),
		)
	}
	return in.found
}

// hazardsOf is the check that reports one rule's hazards. What is alike in the instances of a block is one finding.
func hazardsOf(rule hazard.Rule) func(*Input) []report.Finding {
	return func(in *Input) (findings []report.Finding) {
		resources, byResource := in.hazardsByResource(rule)
		for _, g := range fold(resources, func(r *plan.Resource) (string, bool) { return likeness(byResource[r]), true }) {
			findings = append(findings, in.hazardFinding(g, byResource))
		}
		return findings
	}
}

// hazardsByResource leaves out a resource's notes where it has something graver under the same rule.
func (in *Input) hazardsByResource(rule hazard.Rule) (group, map[*plan.Resource][]*hazard.Hazard) {
	var resources group
	byResource := map[*plan.Resource][]*hazard.Hazard{}
	for i := range in.hazards() {
		h := &in.found[i]
		if h.Rule != rule || in.excepted[h.Resource.Address] {
			continue
		}
		switch earlier := byResource[h.Resource]; {
		case len(earlier) == 0:
			resources = append(resources, h.Resource)
			byResource[h.Resource] = []*hazard.Hazard{h}
		case earlier[0].Note == h.Note:
			byResource[h.Resource] = append(earlier, h)
		case earlier[0].Note:
			byResource[h.Resource] = []*hazard.Hazard{h}
		}
	}
	return resources, byResource
}

// likeness is equal for the resources of which one sentence is true.
func likeness(hazards []*hazard.Hazard) string {
	var parts []string
	for _, h := range hazards {
		parts = append(parts, h.Kind, h.Says, h.Safer)
		if h.Note {
			parts = append(parts, "note")
		}
		for _, path := range h.Paths {
			parts = append(parts, hazard.WithoutIndexes(path))
		}
	}
	return strings.Join(parts, "\x00")
}

func (in *Input) hazardFinding(g group, byResource map[*plan.Resource][]*hazard.Hazard) report.Finding {
	r, hazards := g[0], byResource[g[0]]
	var sentences, reverts, fixes, paths []string
	for i, h := range hazards {
		subject := g.pick("", "each of ") + g.subject()
		if i > 0 || r.Action == report.Delete {
			subject = g.pick("it", "each")
		}
		text := strings.ReplaceAll(h.Says, hazard.It, subject) + evidence(g, byResource, i) + "."
		sentences = appendNew(sentences, prose.Capital(text))
		reverts = appendNew(reverts, h.Revert.Sentence())
		fixes = appendNew(fixes, h.Safer)
		paths = append(paths, h.Paths...)
	}
	switch r.Action {
	case report.Delete:
		sentences = slices.Insert(sentences, 0, in.fate(g))
	case report.Replace:
		sentences = append(sentences, in.fateOf(g.pick("It", "They"), g))
	}
	finding := report.Finding{
		Addresses: in.unexceptedNames(withOthers(g, byResource)),
		Summary:   strings.Join(append(sentences, hardest(reverts)...), " "),
		Fix:       strings.Join(fixes, " "),
		Danger:    hazards[0].Danger,
	}
	for _, path := range paths {
		finding.Attributes = appendNew(finding.Attributes, hazard.WithoutIndexes(path))
	}
	if hazards[0].Note {
		finding.Severity = report.SeverityNote
	}
	return placed(finding, in.Why.LocateAttributes(r, paths))
}

// hardest leaves out that a revert undoes one part, where it does not undo another.
func hardest(reverts []string) []string {
	if len(reverts) > 1 {
		return slices.DeleteFunc(reverts, func(text string) bool { return text == hazard.RevertUndoes.Sentence() })
	}
	return reverts
}

// evidence shows the change behind the hazard at an index, as an example unless it is the same in the whole group.
func evidence(g group, byResource map[*plan.Resource][]*hazard.Hazard, index int) string {
	const mostCompared = 20
	of := func(r *plan.Resource) string {
		if show := byResource[r][index].Evidence; show != nil {
			return show()
		}
		return ""
	}
	shown := of(g[0])
	switch {
	case shown == "":
		return ""
	case len(g) > mostCompared, slices.ContainsFunc(g[1:], func(r *plan.Resource) bool { return of(r) != shown }):
		return ". In " + prose.Code(g[0].Address) + ", " + shown
	}
	return ": " + shown
}

func withOthers(g group, byResource map[*plan.Resource][]*hazard.Hazard) []string {
	addresses := g.addresses()
	listed := addressSet{}
	for _, address := range addresses {
		listed[address] = true
	}
	for _, r := range g {
		for _, h := range byResource[r] {
			for _, other := range h.Others {
				if !listed[other.Address] {
					listed[other.Address] = true
					addresses = append(addresses, other.Address)
				}
			}
		}
	}
	return addresses
}

func appendNew(list []string, text string) []string {
	if text == "" || slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}
