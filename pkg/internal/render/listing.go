package render

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// A section tells the pull request's own changes from those that it only meets.
type section int

const (
	ownWork section = iota
	pendingWork
	driftWork
)

var sectionTitles = []string{"Changes", "Pending on the base branch", "Changes from drift"}

// sectionOf takes drift for what it is, though the base branch plans it too.
func sectionOf(change *report.Change) section {
	switch {
	case change.Drift:
		return driftWork
	case change.Pending:
		return pendingWork
	}
	return ownWork
}

// An extent is how much of a batch is written: its title, and so many lines of attributes and of names.
type extent struct {
	titled        bool
	values, names int
}

// An item is a batch with its lines. They are made when first needed, as most of a huge plan is never written.
type item struct {
	*batch
	extent
	brief bool
	// place is the heading that the item stands under. It is nil where there is only one root.
	place *place

	prepared bool
	heading  string
	body     []string
	forcing  int
	named    []nameLine
}

// A place is a heading for the batches of one root, or for those of several.
type place struct {
	line string
	used bool
}

func (i *item) prepare() {
	if !i.prepared {
		i.prepared, i.heading, i.named = true, i.title(), i.nameLines(i.brief)
		i.body, i.forcing = i.attributeLines()
	}
}

func (i *item) whole() extent {
	i.prepare()
	return extent{true, len(i.body), len(i.named)}
}

// lines writes an extent of the item, and says where it is cut.
func (i *item) lines(e extent) []string {
	if !e.titled {
		return nil
	}
	lines := append([]string{i.heading}, i.body[:e.values]...)
	switch left := len(i.body) - e.values; {
	case left > 0 && e.values == 0:
		lines[0] += " …"
	case left > 0:
		lines = append(lines, namesLead+"… "+prose.Count(left, "more line"))
	}
	unnamed := len(i.members)
	for _, line := range i.named[:e.names] {
		lines = append(lines, line.text)
		unnamed -= line.members
	}
	if e.names > 0 && unnamed > 0 {
		lines = append(lines, namesLead+"… and "+strconv.Itoa(unnamed)+" more")
	}
	return lines
}

func (i *item) size(e extent) (size int) {
	for _, line := range i.lines(e) {
		size += len(line) + 1
	}
	return size
}

// A listing is one fold of changes.
type listing struct {
	title string
	// items are in the order in which they get room, and written in that in which they are shown.
	items, written []*item
}

// newListing puts the batches under their roots' names, if located. The rare ones of all roots come first.
func newListing(title string, batches []*batch, located, brief bool) *listing {
	l := &listing{title: title + ": " + tally(batches)}
	for _, b := range batches {
		l.items = append(l.items, &item{batch: b, brief: brief})
	}
	l.written = slices.Clone(l.items)
	if !located {
		return l
	}
	rank := func(i *item) int {
		if i.roots > 1 {
			return math.MaxInt
		}
		return i.members[0].root.rank
	}
	slices.SortStableFunc(l.written, func(a, b *item) int {
		return cmp.Or(trueFirst(a.rare, b.rare), cmp.Compare(rank(a), rank(b)))
	})
	var current *place
	for at, i := range l.written {
		if at == 0 || rank(i) != rank(l.written[at-1]) {
			current = &place{line: "@@ several roots @@"}
			if i.roots == 1 {
				current.line = diffLine("@@ " + i.members[0].root.name + " @@")
			}
		}
		i.place = current
	}
	return l
}

// listings gives the sections that have changes.
func listings(batches []*batch, located, brief bool) (all []*listing) {
	for s, title := range sectionTitles {
		own := slices.DeleteFunc(slices.Clone(batches), func(b *batch) bool { return sectionOf(b.first()) != section(s) })
		if len(own) > 0 {
			all = append(all, newListing(title, own, located, brief))
		}
	}
	return all
}

// lines is what the listing has room for. It ends with the count of the changes that it has none for.
func (l *listing) lines() (lines []string) {
	var current *place
	left := 0
	for _, i := range l.written {
		if !i.titled {
			left += len(i.members)
			continue
		}
		if i.place != current {
			current = i.place
			lines = append(lines, current.line)
		}
		lines = append(lines, i.lines(i.extent)...)
	}
	if left > 0 {
		lines = append(lines, "# "+prose.Count(left, "change")+" not listed")
	}
	return lines
}

func (l *listing) isCut() bool {
	return slices.ContainsFunc(l.items, func(i *item) bool { return !i.titled || i.extent != i.whole() })
}

// A claim is one round in which room is handed out.
type claim struct {
	// share divides the room that is left, where later rounds must get some too.
	share int
	// by picks the items, and wants says how much of them.
	by    func(*item) bool
	wants func(*item) extent
	// inPart gives an item what there is, if it cannot have all.
	inPart bool
}

func anyItem(*item) bool         { return true }
func isRare(i *item) bool        { return i.rare || i.flagged && i.kin > len(i.members) }
func isFolded(i *item) bool      { return len(i.members) > 1 }
func isDestructive(i *item) bool { return i.destructive() }

func titleOnly(*item) extent       { return extent{titled: true} }
func withForcing(i *item) extent   { return extent{titled: true, values: i.forcing} }
func withValuesOf(i *item) extent  { return extent{titled: true, values: len(i.body)} }
func withAddresses(i *item) extent { return extent{titled: true, names: len(i.named)} }

// claims come in the order of their worth, so what is repeated and harmless is the first to go without.
var claims = []claim{
	{share: 4, by: isDestructive, wants: withForcing},
	{share: 2, by: isRare, wants: withValuesOf},
	{share: 2, by: isFolded, wants: withValuesOf},
	{share: 1, by: isDestructive, wants: withForcing},
	{share: 2, by: isDestructive, wants: withAddresses, inPart: true},
	{share: 2, by: isRare, wants: withValuesOf, inPart: true},
	{share: 1, by: isDestructive, wants: withAddresses, inPart: true},
	{share: 1, by: anyItem, wants: titleOnly},
	{share: 1, by: anyItem, wants: withValuesOf, inPart: true},
	{share: 1, by: anyItem, wants: withAddresses, inPart: true},
}

// mostRefusals ends a round in which the room has clearly run out.
const mostRefusals = 50

// allot shares out so many bytes among the items of some listings.
func allot(all []*listing, room int) {
	var items []*item
	for _, l := range all {
		items = append(items, l.items...)
	}
	for _, i := range items {
		i.extent = extent{}
		if i.place != nil {
			i.place.used = false
		}
	}
	for _, c := range claims {
		kept := room - room/c.share
		room -= kept
		refusals := 0
		for _, i := range items {
			if refusals == mostRefusals {
				break
			}
			if !c.by(i) {
				continue
			}
			i.prepare()
			if !i.grow(c.wants(i), c.inPart, &room) {
				refusals++
			}
		}
		room += kept
	}
}

// grow takes the room for an extent, or for a part of it, and reports whether it got all.
func (i *item) grow(want extent, inPart bool, room *int) bool {
	want = extent{true, max(want.values, i.values), max(want.names, i.names)}
	if want == i.extent {
		return true
	}
	paid := i.size(i.extent)
	if i.place != nil && !i.place.used {
		paid -= len(i.place.line) + 1
	}
	fits := func(e extent) bool { return i.size(e)-paid <= *room }
	got := want
	if inPart && !fits(want) {
		upTo := func(more int) extent {
			return extent{true, min(want.values, i.values+more), min(want.names, i.names+more)}
		}
		// No line is shorter than a byte.
		got = upTo(sort.Search(min(*room, want.values+want.names), func(more int) bool { return !fits(upTo(more + 1)) }))
	}
	if !fits(got) {
		return false
	}
	*room -= i.size(got) - paid
	i.extent = got
	if i.place != nil {
		i.place.used = true
	}
	return got == want
}
