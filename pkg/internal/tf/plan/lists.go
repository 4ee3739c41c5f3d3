package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/secret"
)

// maxWholeElement is the length up to which an element that comes or goes is one attribute.
const maxWholeElement = 240

// blocks compares two lists of objects.
func (d *differ) blocks(at position, before, after Value, force forcing) {
	aligned := alignByMeaning(before.items(), after.items())
	several := max(len(before.items()), len(after.items())) > 1
	for _, pair := range aligned.pairs {
		index := strconv.Itoa(pair.index)
		element := at.into("[" + index + "]")
		inner := force.into(index, strconv.Itoa(pair.oldIndex))
		alone := pair.before.kind == null || pair.after.kind == null
		// A block that occurs once needs no more than its own name.
		oneOfMany := several || pair.element().naming() != nil && !strings.HasSuffix(at.path, "metadata")
		switch {
		case before.Empty(), !oneOfMany:
			// If all is new, each element's name is among its lines.
		case alone && (len(inner) == 0 || inner.here()) && d.fitsOneLine(pair):
			*d.departed = true
			d.add(element, pair.before, pair.after, len(inner) > 0)
			continue
		default:
			if name := d.identify(pair); name != "" {
				element.label = at.label + "[" + name + "]"
			}
		}
		d.walk(element, pair.before, pair.after, inner)
	}
	if aligned.reordered || aligned.moved() && hasOrder(at, before, after) {
		d.add(at, before, after, len(force) > 0 && len(aligned.pairs) == 0)
		d.found[len(d.found)-1].Reordered = true
	}
}

// hasOrder reports whether a list is surely no set, by its name, as in ordered_cache_behavior, or by its elements.
func hasOrder(at position, before, after Value) bool {
	return strings.HasPrefix(at.path, "ordered_") || !mayBeSet(before.items()) || !mayBeSet(after.items())
}

func (d *differ) fitsOneLine(pair listPair) bool {
	return !pair.element().Blank() && len(d.show(pair.element())) <= maxWholeElement
}

// identify says which element a pair is, as in name="api". It is empty if that is hidden, or is what changes.
func (d *differ) identify(pair listPair) string {
	element := pair.element()
	if d.HideValues || d.conceals(pair.before) || d.conceals(pair.after) {
		return ""
	}
	var parts []string
	for _, name := range element.identity() {
		value, old := element.field(name), pair.before.field(name)
		shown := d.show(value)
		if pair.before.kind != null && (!old.Equal(value) || d.conceals(old)) || strings.Contains(shown, secret.Placeholder) {
			return ""
		}
		if name != "to_port" || !value.Equal(element.field("from_port")) {
			parts = append(parts, name+"="+shown)
		}
	}
	return strings.Join(parts, ",")
}

// elements says what came and went in a list of plain values.
func (d *differ) elements(at position, before, after Value, forces bool) {
	d.add(at, before, after, forces)
	old, now := arguments(before), arguments(after)
	aligned := setAsideEqual(old, now)
	attribute := &d.found[len(d.found)-1]
	attribute.Reordered = aligned.reordered
	if d.HideValues || len(aligned.went) == len(old) && len(old) == 1 && len(now) == 1 {
		return
	}
	lines := func(all []Value, indexes []int) string {
		shown := make([]string, len(indexes))
		for i, index := range indexes {
			for j, item := range all[index].items() {
				shown[i] += strings.Repeat(", ", j) + d.show(item)
			}
		}
		return strings.Join(shown, "\n")
	}
	attribute.Went, attribute.Came = lines(old, aligned.went), lines(now, aligned.came)
}

// arguments gives each element as a list of its own, but keeps a flag with its value, which says little alone.
// A single text counts as a list of one, as it does in a policy.
func arguments(v Value) []Value {
	items := v.items()
	if v.kind != list {
		items = []Value{v}
	}
	var groups []Value
	for len(items) > 0 {
		size := 1
		if len(items) > 1 && items[0].kind == text && isBareFlag(items[0].text) && !strings.HasPrefix(items[1].text, "-") {
			size = 2
		}
		groups, items = append(groups, collection(list, nil, items[:size])), items[size:]
	}
	return groups
}

// arePlainLists reports whether both sides have plain values, and one at least is a list of them.
func arePlainLists(before, after Value) bool {
	plain := func(v Value) bool { return !v.Empty() && (v.kind == text || v.kind == list && !hasBlocks(v)) }
	return plain(before) && plain(after) && (before.kind == list || after.kind == list)
}

func hasBlocks(v Value) bool {
	return slices.ContainsFunc(v.items(), func(item Value) bool { return item.kind == object })
}
