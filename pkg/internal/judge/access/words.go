package access

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// mostTerms bounds each list in a sentence.
const mostTerms = 4

func (c change) valuesAreHidden() bool { return c.from.resource.Show(plan.Value{}) == "" }

// evidence is the change as part of a sentence, with only the rights that are the danger.
func (c change) evidence() string {
	if c.valuesAreHidden() || slices.Contains([]*danger{boundaryLost, boundaryChanged, sourceUnknown, administratorUnknown}, c.danger) {
		return ""
	}
	rights := c.rights
	if c.danger == administratorRights || c.danger == wildcardRights || c.danger == broadRights {
		rights = slices.DeleteFunc(slices.Clone(rights), func(r right) bool { return r.powerOf(r.action, r.target) == specific })
	}
	what, on := c.rightsInWords(rights)
	text := c.whom() + " gains " + what
	switch {
	case c.deny && c.gained:
		text = c.whom() + " is denied " + what
	case c.deny:
		text = c.whom() + " was denied " + what
	case c.traffic != nil && !c.traffic.lastAddress.Empty():
		return "it admits " + c.whom()
	case c.traffic != nil:
		text = "it admits " + c.whom() + " to " + what
	}
	if on != "" {
		text += " on " + on
	}
	if provisos := c.provisos(); provisos != "" {
		return text + " if " + provisos
	} else if c.danger == conditionLost {
		return text + " under no condition"
	}
	return text
}

func (g *grant) show(v plan.Value) string {
	if g.shownBy == nil {
		return prose.Code(secret.Placeholder)
	}
	return hazard.ShortValue(g.shownBy.Show(v))
}

func (g *grant) word(t term) string {
	if t.value.Empty() {
		return cmp.Or(t.label, "`*`")
	}
	return t.label + g.show(t.value)
}

// list masks only the terms that it names.
func (g *grant) list(terms []term) string {
	var words []string
	seen := map[string]bool{}
	for _, t := range terms {
		if key := cmp.Or(t.value.Plain(), t.text); !seen[key] {
			seen[key] = true
			if words = append(words, ""); len(words) <= mostTerms+1 {
				words[len(words)-1] = g.word(t)
			}
		}
	}
	return prose.List(words, mostTerms)
}

func (g *grant) listBut(terms, except []term) string {
	if len(except) == 0 {
		return g.list(terms)
	}
	return g.list(terms) + " except " + g.list(except)
}

func (g *grant) whom() string {
	switch h := g.from; {
	case g.traffic != nil && !g.traffic.lastAddress.Empty() && !g.traffic.lastAddress.Equal(g.who.value):
		return g.word(g.who.term) + " to " + g.show(g.traffic.lastAddress)
	case g.who.audience != holder:
		return g.listBut([]term{g.who.term}, g.who.except)
	case slices.Contains([]string{"role", "user", "group"}, h.kind):
		side := h.resource.After()
		if h.is == nil || slices.Contains(h.before, g) {
			side = h.resource.Before()
		}
		if name := side.Field(h.names[0]); name.Plain() != "" {
			return "the " + h.kind + " " + hazard.ShortValue(h.resource.Show(name))
		}
	}
	return "whoever has it"
}

func (g *grant) rightsInWords(rights []right) (what, on string) {
	var actions, targets []term
	for _, r := range rights {
		actions, targets = append(actions, r.action), append(targets, r.target)
	}
	if len(g.on.except) > 0 || slices.ContainsFunc(targets, func(t term) bool { return !t.value.Empty() }) {
		on = g.listBut(targets, g.on.except)
	}
	if g.isBoundary() {
		return "all that is outside the permissions boundary " + on, ""
	}
	if g.traffic != nil {
		return g.portsInWords(), on
	}
	return g.listBut(actions, g.can.except), on
}

func (g *grant) portsInWords() string {
	t := g.traffic
	switch {
	case !t.lastAddress.Empty():
		return "connections"
	case slices.Contains(t.ports, ports{0, lastPlace}):
		return "all ports"
	case len(t.numbers) == 0 && len(t.ports) > 0 && t.ports[0].first < icmpPlace:
		return "all ports of " + g.show(t.protocol)
	case len(t.numbers) == 0, len(t.ports) > 0 && t.ports[0].first >= icmpPlace:
		return "protocol " + g.show(t.protocol)
	case len(t.numbers) == 2 && !t.numbers[0].Equal(t.numbers[1]):
		return g.show(t.protocol) + " ports " + g.show(t.numbers[0]) + " to " + g.show(t.numbers[1])
	}
	return g.show(t.protocol) + " port " + strings.ReplaceAll(g.show(t.numbers[0]), `"`, "")
}

// passwordKeys have values that work as passwords, though nobody marks them.
var passwordKeys = []string{"sts:externalid", "aws:referer", "aws:useragent", "event_source_token"}

func (g *grant) provisos() string {
	var words []string
	for _, c := range g.conditions {
		verb := " is "
		switch {
		case c.negated():
			verb = " is not "
		case c.operator == "null":
			verb = " being absent is "
		case strings.Contains(c.operator, "lessthan"):
			verb = " is up to "
		case strings.Contains(c.operator, "greaterthan"):
			verb = " is from "
		}
		values := "a certain value"
		if !slices.Contains(passwordKeys, c.key.text) {
			values = prose.Pick(len(c.values), "", "one of ") + g.list(c.values)
		}
		if c.optional() {
			values += " (or absent)"
		}
		words = append(words, g.word(c.key)+verb+values)
	}
	return prose.List(words, mostTerms)
}
