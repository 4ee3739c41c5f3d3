package hazard

import (
	"cmp"
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// evidenceOf says what changes at some spots, with masked values.
func evidenceOf(answers []answer) string {
	var parts []string
	for _, a := range answers {
		if part := a.subject() + " " + a.happening(); !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return prose.List(parts, 3)
}

// subject also names the setting where the path does not, as in a list of names and values.
func (a answer) subject() string {
	path := prose.Code(WithoutIndexes(a.path()))
	if name := a.parent.after.Field("name"); a.name == "value" && !name.Empty() && a.shown(name) != "" {
		return path + " of " + a.shown(name)
	}
	return path
}

func (a answer) happening() string {
	switch a.verb {
	case "gains":
		return "gains " + a.listed(a.gained(a.spot))
	case "loses":
		return "loses " + a.listed(a.lost(a.spot))
	case "lowers":
		return a.lowering()
	case "leaves":
		// Of a map, only the entries that the row is about matter.
		if gone := a.missing(a.before, nil); len(gone) > 0 && !gone[0].name.Empty() {
			return "loses " + a.listed(gone)
		}
	}
	before, after := a.shown(a.before), a.shown(a.after)
	stands := a.resource.Action == report.Create || a.before.Equal(a.after)
	switch {
	case a.resource.Action == report.Delete:
		return "was " + cmp.Or(before, "set")
	case stands:
		return "is " + cmp.Or(after, "set")
	case before != "" && after != "" && before != after:
		return "goes from " + before + " to " + after
	case a.before.Empty():
		return "is added"
	case a.after.Empty():
		return "is removed"
	}
	return "changes"
}

// shown is empty for a value that is not to be shown, or does not fit into a sentence.
func (a answer) shown(v plan.Value) string {
	isBlock := func(v plan.Value) bool { return v.Plain() == "" && !v.Unknown() }
	text := a.resource.Show(v)
	switch {
	case text == "", len(text) > maxValue, v.Hidden() && !v.Empty(), slices.ContainsFunc(v.Elements(), isBlock):
		return ""
	case v.Empty():
		text = "unset"
	default:
		text = ShortValue(text)
	}
	switch {
	case a.unlimited(v):
		return text + " (no limit)"
	case v.Empty() && a.fallback != "":
		return text + " (which means " + prose.Code(a.fallback) + ")"
	}
	return text
}

func (a answer) listed(all []member) string {
	var shown []string
	for _, m := range all {
		text := a.shown(m.value)
		if !m.name.Empty() {
			text = a.entry(m)
		}
		if text == "" {
			return prose.Pick(len(all), "an entry", "entries")
		}
		shown = append(shown, text)
	}
	return prose.List(shown, 3)
}

func (a answer) entry(m member) string {
	name, value := a.shown(m.name), a.shown(m.value)
	if name == "" || value == "" {
		return name
	}
	return name + " = " + value
}

func (a answer) lowering() string {
	var parts []string
	for _, one := range a.lowered(a.spot) {
		name, before, after := a.shown(one.name), a.shown(one.before), a.shown(one.after)
		if name == "" || before == "" || after == "" {
			return "changes"
		}
		parts = append(parts, name+" from "+before+" to "+after)
	}
	return "lowers " + prose.List(parts, 3)
}
