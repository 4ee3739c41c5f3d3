package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// stepsInPhase caps what one rule adds to the rollout checklist.
const stepsInPhase = 4

// rolloutRules have steps in the rollout checklist, in this order.
var rolloutRules = func() []rules.Rule {
	list := slices.DeleteFunc(slices.Clone(rules.All), func(r rules.Rule) bool { return r.Traits.Step.Phase == rules.NoStep })
	slices.SortStableFunc(list, func(a, b rules.Rule) int { return cmp.Compare(a.Traits.Step.Phase, b.Traits.Step.Phase) })
	return list
}()

// isStep reports whether an entry is told in the rollout checklist alone.
func isStep(e entry) bool {
	step := rules.TraitsOf(e.Finding).Step
	return e.weight == 0 && e.Exception == nil && step.Phase != rules.NoStep && step.Lead == ""
}

func (m *markdown) writeRollout(all []entry) {
	var lines []string
	for _, rule := range rolloutRules {
		for _, step := range stepsOf(rule, all) {
			lines = append(lines, "- [ ] "+step+" <sub>"+rule.ID+"</sub>")
		}
	}
	if len(lines) > 0 {
		m.fold("Rollout checklist", func() { m.block(strings.Join(lines, "\n")) })
	}
}

func stepsOf(rule rules.Rule, all []entry) []string {
	var steps, addresses []string
	for _, e := range all {
		switch {
		case e.Rule != rule.ID, e.Exception != nil && !e.Exception.Expired:
		case isStep(e) && e.root != "":
			steps = append(steps, inline(e.root+": "+e.Summary+" "+e.Fix))
		case isStep(e):
			steps = append(steps, inline(e.Summary+" "+e.Fix))
		default:
			addresses = append(addresses, e.Addresses...)
			for _, like := range e.likes {
				addresses = append(addresses, like.Addresses...)
			}
		}
	}
	if left := len(steps) - stepsInPhase; left > 0 {
		steps = append(steps[:stepsInPhase], "The report has "+prose.Count(left, "more step")+" of this kind.")
	}
	if lead := rule.Traits.Step.Lead; len(addresses) > 0 && lead != "" {
		steps = append(steps, inline(lead+prose.Codes(addresses, stepsInPhase)+"."))
	}
	return steps
}
