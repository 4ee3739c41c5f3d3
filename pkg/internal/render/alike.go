package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// This file folds changes into batches. It knows nothing of how they are written, or of the room that there is.

// few is the most things of one kind that still count as rare.
const few = 3

// various stands for an old value that is not the same in a whole batch.
const various = "(various)"

// A member is one change of a batch.
type member struct {
	*report.Change
	root *origin
}

// An origin is a root, as far as its changes need to know it.
type origin struct {
	// rank is the root's place in the list that was folded.
	rank  int
	name  string
	names ownNames
	// flagged has the addresses that a warning or a block names.
	flagged map[string]bool
}

// A batch is changes that do the same. Each change of a report is in exactly one.
type batch struct {
	members []member
	// attributes are true of every member, once the marks are filled with its own names. An old value may be various.
	attributes []report.Attribute
	// kin counts the changes that touch the same attributes in the same way, whatever the values. kind is equal for those.
	kin, kind int
	// roots counts the members' roots.
	roots   int
	flagged bool
	// rare is set where the kind is, or where the batch is one of a few exceptions to what its kin do.
	rare bool
}

func (b *batch) first() *report.Change { return b.members[0].Change }
func (b *batch) destructive() bool     { return destructive(*b.first()) }

// foldChanges gives the batches of some roots: the rare ones first, and among equals those that destroy or are flagged.
func foldChanges(roots []report.Root) []*batch {
	var all []member
	for rank, root := range roots {
		from := &origin{rank: rank, name: summary.RootName(root), names: rootNames(root)}
		from.flagged = addressesOf(root.Findings, func(f report.Finding) bool { return rules.Weight(f.Severity) > 0 })
		for i := range root.Changes {
			all = append(all, member{&root.Changes[i], from})
		}
	}
	var batches []*batch
	for kind, kin := range groupBy(all, kindOf) {
		folded := foldKin(kin)
		for _, b := range folded {
			slices.SortStableFunc(b.members, func(x, y member) int { return x.root.rank - y.root.rank })
			b.kin, b.kind = len(kin), kind
			b.rare = len(kin) <= few || len(folded) <= few+1 && len(b.members) <= few && few*len(b.members) < len(kin)
			for i, m := range b.members {
				b.flagged = b.flagged || m.root.flagged[m.Address]
				if i == 0 || m.root != b.members[i-1].root {
					b.roots++
				}
			}
			batches = append(batches, b)
		}
	}
	slices.SortStableFunc(batches, byOddness)
	return batches
}

func byOddness(a, b *batch) int {
	return cmp.Or(
		trueFirst(a.rare, b.rare),
		trueFirst(a.destructive(), b.destructive()),
		trueFirst(a.flagged, b.flagged),
		trueFirst(isResource(a.first()), isResource(b.first())),
		max(a.kin, few)-max(b.kin, few),
		len(a.members)-len(b.members),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// groupBy keeps the order of the items, and that in which the keys first occur.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	if len(items) == 1 {
		return [][]T{items}
	}
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		at, seen := index[k]
		if !seen {
			at, index[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

// kindOf is equal for changes that differ only in their addresses and values. Only updates fold across types,
// as a database must not be lost among a hundred roles that are destroyed too.
func kindOf(m member) string {
	key := []string{string(m.Action), strings.Join(changeRemarks(*m.Change), ","), strconv.FormatBool(m.Pending), nounOf(m.Change)}
	if m.Action != report.Update || len(m.Attributes) == 0 {
		key = append(key, address.Parse(m.Address).Type())
	}
	for _, attribute := range m.Attributes {
		sides := strconv.FormatBool(attribute.Before == "") + strconv.FormatBool(attribute.After == "")
		attribute.Before, attribute.After, attribute.Label, attribute.Went, attribute.Came = "", "", "", "", ""
		key = append(key, sides, fmt.Sprint(attribute))
	}
	return joinKey(key)
}

// joinKey gives different keys for different lists, whatever their texts hold.
func joinKey(parts []string) string {
	key := make([]byte, 0, 512) // on the stack, for most
	for _, part := range parts {
		key = append(append(strconv.AppendInt(key, int64(len(part)), 10), ':'), part...)
	}
	return string(key)
}

func valuesOf(attributes []report.Attribute) string {
	values := make([]string, 0, 5*len(attributes))
	for _, attribute := range attributes {
		values = append(values, attribute.Before, attribute.After, attribute.Label, attribute.Went, attribute.Came)
	}
	return joinKey(values)
}

// foldKin joins what is identical, then what is alike but for its own names, then what is alike but for its old values.
func foldKin(kin []member) []*batch {
	var batches []*batch
	if len(kin[0].Attributes) == 0 && len(kin) <= few {
		// A few bare addresses read better than their count.
		for _, members := range groupBy(kin, func(m member) string { return m.Address }) {
			batches = append(batches, &batch{members: members})
		}
		return batches
	}
	for _, members := range groupBy(kin, func(m member) string { return valuesOf(m.Attributes) }) {
		batches = append(batches, &batch{members: members, attributes: members[0].Attributes})
	}
	if len(batches) == 1 {
		return batches
	}
	return joinByNewValues(joinByNames(batches))
}

func (b *batch) sharedNames() ownNames {
	of := func(m member) ownNames { return append(instanceNames(m.Address), m.root.names...) }
	names := of(b.members[0])
	for _, m := range b.members[1:] {
		names = names.common(of(m))
	}
	return names
}

func withValues(attributes []report.Attribute, rewrite func(string) string) []report.Attribute {
	attributes = slices.Clone(attributes)
	for i, attribute := range attributes {
		attributes[i].Before, attributes[i].After = rewrite(attribute.Before), rewrite(attribute.After)
		attributes[i].Label = rewrite(attribute.Label)
		attributes[i].Went, attributes[i].Came = rewrite(attribute.Went), rewrite(attribute.Came)
	}
	return attributes
}

func hasMark(attribute report.Attribute) bool {
	return strings.Contains(attribute.Before, markStart) || strings.Contains(attribute.After, markStart) ||
		strings.Contains(attribute.Label, markStart)
}

// A pattern is a batch's values with its own names hidden.
type pattern struct {
	*batch
	names  ownNames
	hidden []report.Attribute
}

func patternOf(b *batch) *pattern {
	p := &pattern{batch: b, names: b.sharedNames()}
	p.hidden = withValues(b.attributes, func(value string) string {
		if !strings.Contains(value, `"`) {
			return value // a number is no name, even where it equals the index
		}
		return p.names.hide(value)
	})
	return p
}

func joinByNames(batches []*batch) (joined []*batch) {
	var patterns []*pattern
	for _, b := range batches {
		if slices.ContainsFunc(b.attributes, hasMark) {
			joined = append(joined, b)
		} else {
			patterns = append(patterns, patternOf(b))
		}
	}
	if len(patterns) == 0 {
		return joined
	}
	byHidden := func(p *pattern) string { return valuesOf(p.hidden) }
	// Index 0 is in "10.0.0.0/24" three times, but that value fits the usual pattern all the same.
	usual := slices.MaxFunc(groupBy(patterns, byHidden), func(a, b []*pattern) int { return len(a) - len(b) })[0].hidden
	for _, p := range patterns {
		if valuesOf(withValues(usual, p.names.fill)) == valuesOf(p.attributes) {
			p.hidden = usual
		}
	}
	for _, alike := range groupBy(patterns, byHidden) {
		b := alike[0].batch
		for _, p := range alike[1:] {
			b.members = append(b.members, p.members...)
			alike[0].names = alike[0].names.common(p.names)
		}
		if len(alike) > 1 {
			b.attributes = withValues(alike[0].hidden, alike[0].names.fill)
		}
		joined = append(joined, b)
	}
	return joined
}

// oldValueMayVary is false for a list or a long text, whose diff is what went from it.
func oldValueMayVary(attribute report.Attribute) bool {
	plain := !strings.ContainsAny(attribute.Before, "[{") && !strings.Contains(attribute.Before, `\n`)
	return attribute.After == plan.Unknown || plain
}

func joinByNewValues(batches []*batch) (joined []*batch) {
	// Batches may agree in their new values as they are, or only once their names are hidden.
	for _, hidden := range []bool{false, true} {
		shown := map[*batch][]report.Attribute{}
		for _, b := range batches {
			shown[b] = b.attributes
			if hidden && !slices.ContainsFunc(b.attributes, hasMark) {
				shown[b] = patternOf(b).hidden
			}
		}
		joined = nil
		for _, alike := range groupBy(batches, func(b *batch) string { return newValuesOf(b, shown[b]) }) {
			apart, rest := peel(alike, func(b *batch) int { return len(b.members) })
			joined = append(joined, apart...)
			if len(rest) > 0 {
				joined = append(joined, withVariousOldValues(rest, shown))
			}
		}
		batches = joined
	}
	return joined
}

func newValuesOf(b *batch, shown []report.Attribute) string {
	// A value that has a mark of its own must not meet one whose mark stands for a name.
	values := []string{strconv.FormatBool(slices.ContainsFunc(b.first().Attributes, hasMark))}
	for i, attribute := range shown {
		values = append(values, attribute.After, attribute.Label, attribute.Went, attribute.Came)
		if !oldValueMayVary(b.first().Attributes[i]) {
			values = append(values, attribute.Before)
		} else {
			values = append(values, "")
		}
	}
	return joinKey(values)
}

func withVariousOldValues(alike []*batch, shown map[*batch][]report.Attribute) *batch {
	joined := &batch{attributes: slices.Clone(shown[alike[0]])}
	for _, b := range alike {
		joined.members = append(joined.members, b.members...)
		for i, attribute := range shown[b] {
			if attribute.Before != joined.attributes[i].Before {
				joined.attributes[i].Before = various
			}
		}
	}
	if !slices.ContainsFunc(joined.first().Attributes, hasMark) {
		joined.attributes = withValues(joined.attributes, joined.sharedNames().fill)
	}
	return joined
}

// peel sets apart each variant that is as large as all smaller ones together, so that the one which is unlike
// six hundred others stays in view. The rest have no usual form, and may be joined.
func peel[T any](variants []T, size func(T) int) (apart, rest []T) {
	slices.SortStableFunc(variants, func(a, b T) int { return size(b) - size(a) })
	left := 0
	for _, variant := range variants {
		left += size(variant)
	}
	at := 0
	for ; at < len(variants) && 2*size(variants[at]) >= left; at++ {
		left -= size(variants[at])
	}
	return variants[:at], variants[at:]
}
