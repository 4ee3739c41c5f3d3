package render

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// unlimited is a cap that nothing reaches.
const unlimited = math.MaxInt

// detail is one step on the way from everything to only the worst. The changes are no part of it: they get the room
// that it leaves.
type detail struct {
	// likes caps the findings that are listed under one that they are like, and access the rows of that table.
	likes, access int
	// bare drops the graph and the rollout checklist, and only counts cured findings.
	bare bool
	// snippet caps the lines of a snippet. A longer one is left out whole, as half of it would mislead.
	snippet int
	// entries, rows and names cap the findings, the table's rows, and the other roots that are named for not passing.
	entries, rows, names int
}

var fullDetail = detail{likes: unlimited, access: 100, snippet: unlimited, entries: unlimited, rows: unlimited, names: unlimited}

// ladder lowers one cap after another, a step at a time. Its first part leaves every warning and every row in place.
type ladder []detail

func (l *ladder) step(lower func(*detail)) {
	next := (*l)[len(*l)-1]
	lower(&next)
	*l = append(*l, next)
}

func (l *ladder) countDown(from, to int, set func(*detail, int)) {
	for n := max(from, to); n >= to; n-- {
		l.step(func(d *detail) { set(d, n) })
	}
}

// details has what is repeated and harmless go first, and the names of the roots that stop the merge last.
func details(all []entry, roots []cluster) ladder {
	likes, serious := 0, 0
	for _, e := range all {
		likes = max(likes, len(e.likes))
		if e.urgency > 0 {
			serious++
		}
	}
	steps := ladder{fullDetail}
	steps.countDown(likes-1, 0, func(d *detail, n int) { d.likes = n })
	steps.countDown(fullDetail.access-1, 0, func(d *detail, n int) { d.access = n })
	steps.countDown(len(all), serious, func(d *detail, n int) { d.entries = n })
	steps.step(func(d *detail) { d.bare, d.snippet = true, 60 })
	steps.countDown(max(serious, len(roots)), 1, func(d *detail, n int) {
		d.entries, d.rows, d.snippet = min(n, max(serious, 1)), n, min(n, 12)
	})
	steps.countDown(rootCount(roots), 1, func(d *detail, n int) { d.snippet, d.names = 0, n })
	steps.step(func(d *detail) { d.entries = 0 })
	return steps
}

// fit writes a page at the first step that fits its limit, and fills what is left with changes.
func fit(page Page, steps ladder, changes []*listing, write func(detail) *markdown) string {
	// A flood of findings leaves the changes some room, but the last finding and the roots' names go before them.
	reserve := page.Limit / 4
	allot(changes, reserve)
	at := 0
	m := write(steps[0])
	if !m.fits() {
		search := func() { at = sort.Search(len(steps)-1, func(i int) bool { return write(steps[i]).fits() }) }
		if search(); steps[at].names != unlimited || steps[at].entries == 0 {
			reserve = 0
			allot(changes, 0)
			search()
		}
		m = write(steps[at])
	}
	if !slices.ContainsFunc(changes, (*listing).isCut) {
		return m.out.String()
	}
	// A fence grows with the backticks inside it, so the first guess can be a little too large.
	for room := page.Limit - m.out.Len() + listedBytes(changes); room > reserve; {
		allot(changes, room)
		fuller := write(steps[at])
		if fuller.fits() {
			return fuller.out.String()
		}
		room = min(room, listedBytes(changes)) - (fuller.out.Len() - page.Limit)
	}
	return m.out.String()
}

func listedBytes(changes []*listing) (size int) {
	for _, l := range changes {
		for _, line := range l.lines() {
			size += len(line) + 1
		}
	}
	return size
}

// mostTelling keeps so many entries, in their order. Of equally urgent ones, each rule's first is kept before any
// rule's second.
func mostTelling(all []entry, count int) (kept, left []entry) {
	if count >= len(all) {
		return all, nil
	}
	type kind struct {
		urgency int
		rule    string
	}
	seen := map[kind]int{}
	order, turn := make([]int, len(all)), make([]int, len(all))
	for i, e := range all {
		order[i], turn[i] = i, seen[kind{e.urgency, e.Rule}]
		seen[kind{e.urgency, e.Rule}]++
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(all[b].urgency-all[a].urgency, turn[a]-turn[b]) })
	pick := func(indexes []int) []entry {
		slices.Sort(indexes)
		picked := make([]entry, len(indexes))
		for i, at := range indexes {
			picked[i] = all[at]
		}
		return picked
	}
	return pick(order[:count]), pick(order[count:])
}
