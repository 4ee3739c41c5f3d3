package render

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// visibleEntries is about what a reviewer takes in at a glance. The rest is folded.
const visibleEntries = 5

// headlineEntries is how many dangers the headline names. Their entries stay in view.
const headlineEntries = 2

// inView splits the entries into those that are seen at once and those in the fold. The first entry that
// explains a block is always seen, as it holds the way out.
func inView(list []entry) (shown, folded []entry) {
	visible := varied(list)
	explained := false
	for i, e := range list {
		if e.urgency > 0 && slices.Contains(visible, i) || e.explains && !explained {
			shown, explained = append(shown, e), explained || e.explains
		} else {
			folded = append(folded, e)
		}
	}
	return shown, folded
}

// varied picks the indexes of the most urgent entries. Among equally urgent ones it prefers a rule that is not
// in view yet, so that five open ports do not hide the one outage.
func varied(list []entry) (picked []int) {
	if len(list) == 0 {
		return nil
	}
	last := list[min(len(list), visibleEntries)-1]
	seen := map[string]bool{}
	for i, e := range list {
		rival := e.urgency == last.urgency && e.Pending == last.Pending
		if len(picked) < visibleEntries && (i < headlineEntries || e.urgency > last.urgency || rival && !seen[e.Rule]) {
			picked, seen[e.Rule] = append(picked, i), true
		}
	}
	for i := 0; i < len(list) && len(picked) < visibleEntries; i++ {
		if !slices.Contains(picked, i) {
			picked = append(picked, i)
		}
	}
	return picked
}

// foldedTitle says how grave the folded entries are, so that nobody takes a block for a note.
func foldedTitle(folded []entry) string {
	var counts [problemWeight + 1]int
	for _, e := range folded {
		counts[e.weight] += e.findings()
	}
	all := countFindings(folded)
	if counts[0] == all {
		return prose.Count(all, "note")
	}
	var kinds []string
	for weight, noun := range slices.Backward([]string{"note", "warning", "block", "error"}) {
		if counts[weight] == all {
			return prose.Count(all, "more "+noun)
		}
		if counts[weight] > 0 {
			kinds = append(kinds, prose.Count(counts[weight], noun))
		}
	}
	return prose.Count(all, "more finding") + ": " + prose.List(kinds, len(kinds))
}
