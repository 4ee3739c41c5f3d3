package plan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/report"
)

// A differ lists the attributes that one change alters.
type differ struct {
	masker
	action report.Action
	found  []report.Attribute
}

// A position is where a value lies. The label is the path with what identifies each element in place of its index.
type position struct{ path, label string }

func (p position) into(step string) position {
	if p.label == p.path {
		path := p.path + step
		return position{path, path}
	}
	return position{p.path + step, p.label + step}
}

// forcing tracks the plan's replace_paths during a walk: what is left of each below the current value.
type forcing [][]string

func (f forcing) here() bool {
	return slices.ContainsFunc(f, func(rest []string) bool { return len(rest) == 0 })
}

func (f forcing) into(steps ...string) forcing {
	var next forcing
	for _, rest := range f {
		if len(rest) == 0 {
			next = append(next, rest)
		} else if slices.Contains(steps, rest[0]) {
			next = append(next, rest[1:])
		}
	}
	return next
}

func newForcing(replacePaths Value) forcing {
	var f forcing
	for _, steps := range replacePaths.Items() {
		var path []string
		for _, step := range steps.Items() {
			if step.kind != text && step.kind != literal {
				break // a set's element is named by its whole value
			}
			path = append(path, step.text)
		}
		if len(path) > 0 {
			f = append(f, path)
		}
	}
	return f
}

func (m masker) diff(action report.Action, values sides, paths forcing) []report.Attribute {
	if action == report.Keep || action == report.Delete || action == report.Forget {
		return nil
	}
	d := &differ{masker: m, action: action}
	keys := keysOfBoth(values.before, values.after)
	for _, path := range paths {
		if at, found := slices.BinarySearch(keys, path[0]); !found {
			keys = slices.Insert(slices.Clip(keys), at, path[0])
		}
	}
	for _, key := range keys {
		before, after := values.before.Field(key), values.after.Field(key)
		force := paths.into(key)
		start := len(d.found)
		d.walk(position{key, key}, before, after, force)
		// A write-only attribute forces replacement with null on both sides.
		if len(force) > 0 && !slices.ContainsFunc(d.found[start:], func(a report.Attribute) bool { return a.ForcesReplacement }) {
			d.found = d.found[:start]
			d.add(position{key, key}, before, after, true)
		}
	}
	return withoutTagEchoes(d.found)
}

func (d *differ) walk(at position, before, after Value, force forcing) {
	if before.Equal(after) || d.noise(before, after, force) {
		return
	}
	if beforeDoc, ok := d.document(before); ok {
		if afterDoc, ok := d.document(after); ok && !beforeDoc.Equal(afterDoc) {
			before, after = beforeDoc, afterDoc
		}
	}
	if bothAre(list, before, after) && max(len(before.items()), len(after.items())) > 1 {
		*d.departed = true
	}
	switch {
	case d.conceals(before) || d.conceals(after):
		before.secrecy, after.secrecy = marked, marked
		d.add(at, before, after, len(force) > 0)
	case bothAre(object, before, after):
		for _, key := range keysOfBoth(before, after) {
			d.walk(at.into(d.step(key)), before.field(key), after.field(key), force.into(key))
		}
	case d.pinned && bothAre(list, before, after):
		d.pinnedList(at, before, after, force)
	case bothAre(list, before, after) && (hasBlocks(before) || hasBlocks(after)):
		d.blocks(at, before, after, force)
	case !d.pinned && arePlainLists(before, after):
		d.elements(at, before, after, len(force) > 0)
	default:
		d.add(at, before, after, len(force) > 0)
	}
}

// noise is true for differences that say nothing: one kind of empty for another,
// and, on a new object, the attributes that the provider fills in.
func (d *differ) noise(before, after Value, force forcing) bool {
	if after.kind == unknown {
		return d.action != report.Update && len(force) == 0
	}
	unset := func(v Value) bool {
		return v.Empty() || d.action != report.Update && v.kind == literal && v.Blank()
	}
	return before.Empty() && after.Empty() || unset(before) && after.kind == null && !force.here()
}

func (d *differ) add(at position, before, after Value, forces bool) {
	attribute := report.Attribute{Path: at.path, ForcesReplacement: forces}
	if at.label != at.path {
		attribute.Label = at.label
	}
	if !d.HideValues {
		if before.kind != null {
			attribute.Before = d.show(before)
		}
		if after.kind != null {
			attribute.After = d.show(after)
		}
	}
	d.found = append(d.found, attribute)
}

var identifier = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

func (d *differ) step(key string) string {
	if d.text(key) == key && identifier.MatchString(key) {
		return "." + key
	}
	return "[" + d.quoted(key) + "]"
}

func bothAre(k kind, a, b Value) bool {
	return (a.kind == k || a.kind == null) && (b.kind == k || b.kind == null)
}

// withoutTagEchoes drops what tags_all only repeats from tags.
func withoutTagEchoes(attributes []report.Attribute) []report.Attribute {
	tags := map[report.Attribute]bool{}
	for _, attribute := range attributes {
		if TopAttribute(attribute.Path) == "tags" {
			tags[attribute] = true
		}
	}
	return slices.DeleteFunc(attributes, func(echo report.Attribute) bool {
		rest, isTotal := strings.CutPrefix(echo.Path, "tags_all")
		if !isTotal {
			return false
		}
		echo.Path = "tags" + rest
		return tags[echo]
	})
}
