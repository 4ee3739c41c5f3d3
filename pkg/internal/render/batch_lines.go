package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

const (
	// namesWidth is where a line of addresses wraps.
	namesWidth = 100
	namesLead  = "#     "
	// Where a reader is in a hurry, a harmless batch gets so many lines of addresses, or of addresses with their old values.
	briefNames, briefOldValues = 4, 20
)

// title is a batch's first line, with its count.
func (b *batch) title() string {
	first := b.first()
	subject := first.Address
	if len(b.members) > 1 {
		subject = b.subject()
	}
	if b.roots > 1 {
		subject += " in " + prose.Count(b.roots, "root")
	}
	return changeTitle(*first, subject)
}

func (b *batch) subject() string {
	blocks, types := map[string]bool{}, map[string]bool{}
	for _, m := range b.members {
		parsed := address.Parse(m.Address)
		blocks[parsed.Block()], types[parsed.Type()] = true, true
	}
	first, counted := address.Parse(b.first().Address), prose.Count(len(b.members), nounOf(b.first()))
	switch {
	case len(blocks) == 1:
		return prose.Count(len(b.members), "instance") + " of " + first.Block()
	case first.Type() == "", !isResource(b.first()):
		return counted
	case len(types) == 1:
		return counted + " of type " + first.Type()
	}
	return counted + " of " + prose.Count(len(types), "type")
}

// attributeLines gives the lines of the attributes that force a replacement, and after them the others.
func (b *batch) attributeLines() (lines []string, forcing int) {
	for _, forces := range []bool{true, false} {
		forcing = len(lines)
		for _, attribute := range b.attributes {
			if attribute.ForcesReplacement == forces {
				lines = append(lines, attributeLines(attribute, b.first().Action)...)
			}
		}
	}
	for i, line := range lines {
		lines[i] = diffLine(line)
	}
	return lines, forcing
}

// A nameLine names some members of a batch.
type nameLine struct {
	text    string
	members int
}

// nameLines names each member once, unless the title does. If brief, it stops early in a harmless batch.
func (b *batch) nameLines(brief bool) []nameLine {
	if len(b.members) == 1 {
		return nil
	}
	type located struct {
		nameLine
		root string
	}
	var all []located
	for _, members := range groupBy(b.members, func(m member) *origin { return m.root }) {
		for _, line := range b.addressLines(members) {
			all = append(all, located{line, members[0].root.name})
		}
	}
	var lines []nameLine
	for _, same := range groupBy(all, func(l located) nameLine { return l.nameLine }) {
		var roots []nameLine
		for _, line := range same {
			roots = append(roots, nameLine{line.root, line.members})
		}
		if b.roots == 1 {
			lines = append(lines, slices.Repeat([]nameLine{same[0].nameLine}, len(same))...)
		} else {
			lines = append(lines, wrap(same[0].text+" in ", roots)...)
		}
	}
	if brief && !b.destructive() {
		most := briefNames
		if len(b.oldValues(b.members[0])) > 0 {
			most = briefOldValues
		}
		lines = lines[:min(len(lines), most)]
	}
	for i, line := range lines {
		lines[i].text = diffLine(namesLead + line.text)
	}
	return lines
}

// oldValues has what a member had where the batch says various. One that gives way to an unknown value tells nothing.
func (b *batch) oldValues(m member) (values []string) {
	for i, attribute := range b.attributes {
		if attribute.Before == various && attribute.After != plan.Unknown {
			values = append(values, prose.Shorten(m.Attributes[i].Before, namesWidth))
		}
	}
	return values
}

// addressLines writes the instances of a block as its address and their keys.
func (b *batch) addressLines(members []member) (lines []nameLine) {
	type instance struct{ block, key, was string }
	instances := make([]instance, len(members))
	for i, m := range members {
		instances[i].block = m.Address
		if steps := address.Parse(m.Address); len(steps) > 0 {
			key := steps[len(steps)-1].Key
			if block, keyed := strings.CutSuffix(m.Address, "["+key+"]"); keyed {
				instances[i] = instance{block: block, key: key}
			}
		}
		if values := b.oldValues(m); len(values) > 0 {
			instances[i].was = " (was " + strings.Join(values, ", ") + ")"
		}
	}
	for _, same := range groupBy(instances, func(i instance) [2]string { return [2]string{i.block, i.was} }) {
		var keys []string
		for _, i := range same {
			if i.key == "" {
				lines = append(lines, nameLine{i.block + i.was, 1})
			} else {
				keys = append(keys, i.key)
			}
		}
		slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(indexOf(a), indexOf(b)) })
		for _, line := range wrap(same[0].block, keyRanges(keys)) {
			lines = append(lines, nameLine{line.text + same[0].was, line.members})
		}
	}
	return lines
}

// indexOf is 0 for a key that is no index.
func indexOf(key string) int {
	index, _ := strconv.Atoi(key)
	return index
}

// keyRanges puts keys in brackets, and a run of indexes in one pair.
func keyRanges(keys []string) (ranges []nameLine) {
	for len(keys) > 0 {
		run := 1
		if start, err := strconv.Atoi(keys[0]); err == nil {
			for run < len(keys) && keys[run] == strconv.Itoa(start+run) {
				run++
			}
		}
		if run < few {
			ranges, keys = append(ranges, nameLine{"[" + keys[0] + "]", 1}), keys[1:]
		} else {
			ranges, keys = append(ranges, nameLine{"[" + keys[0] + "…" + keys[run-1] + "]", run}), keys[run:]
		}
	}
	return ranges
}

// wrap lists items on lines that each start with lead. A long lead leaves them half a line all the same.
func wrap(lead string, items []nameLine) (lines []nameLine) {
	width := max(namesWidth, len(lead)+namesWidth/2)
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && len(lines[last].text)+len(item.text) < width {
			lines[last] = nameLine{lines[last].text + ", " + item.text, lines[last].members + item.members}
		} else {
			lines = append(lines, nameLine{lead + item.text, item.members})
		}
	}
	return lines
}
