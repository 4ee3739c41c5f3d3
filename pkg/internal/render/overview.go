package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// This file sums changes up in words.

// pendingCount is a sentence about the roots' pending changes, or empty.
func pendingCount(roots ...report.Root) string {
	count := 0
	for _, root := range roots {
		for _, change := range root.Changes {
			if sectionOf(&change) == pendingWork {
				count++
			}
		}
	}
	if count == 0 {
		return ""
	}
	return prose.Count(count, "change") + prose.Pick(count, " is", " are") + " pending: the base branch plans " +
		prose.Pick(count, "it", "them") + " without this pull request."
}

// tally counts batches as the table does, and then what the table has no column for.
func tally(batches []*batch) string {
	var counts report.Counts
	others := map[string]int{}
	for _, b := range batches {
		for _, m := range b.members {
			switch before := counts; {
			case m.Deferred:
				others["deferred change"]++
			case !isResource(m.Change):
				others[nounOf(m.Change)]++
			default:
				if plan.Tally(&counts, m.Change); counts == before {
					others["other change"]++
				}
			}
		}
	}
	parts := summary.CountsInWords(counts)
	for _, noun := range slices.Sorted(maps.Keys(others)) {
		parts = append(parts, prose.Count(others[noun], noun))
	}
	return strings.Join(parts, ", ")
}

// bulkSentences says what most of the pull request's updates come down to, and before that what the odd ones touch.
func bulkSentences(batches []*batch) string {
	const mostKinds, mostOdd = 2, 2
	var usual []*batch
	var odd []member
	for _, kin := range groupBy(batches, func(b *batch) int { return b.kind }) {
		switch b, first := kin[0], kin[0].first(); {
		case first.Action != report.Update || !isResource(first) || len(first.Attributes) == 0 || sectionOf(first) != ownWork:
		case b.kin <= few || len(changeRemarks(*first)) > 0:
			for _, b := range kin {
				odd = append(odd, b.members...)
			}
		case slices.ContainsFunc(kin, func(b *batch) bool { return b.flagged }):
			// A finding speaks of these, and "only" would play it down.
		default:
			usual = append(usual, b)
		}
	}
	if len(usual) == 0 {
		return ""
	}
	var sentences []string
	if len(odd) <= mostOdd {
		for _, m := range odd {
			sentences = append(sentences, prose.Code(m.Address)+" changes "+changedPaths(m.Change, usual[0].first())+".")
		}
	}
	more := ""
	slices.SortStableFunc(usual, func(a, b *batch) int { return cmp.Compare(b.kin, a.kin) })
	for _, b := range usual[:min(len(usual), mostKinds)] {
		sentences = append(sentences, fmt.Sprintf("%d %sresources change only %s.", b.kin, more, changedPaths(b.first(), &report.Change{})))
		more = "more "
	}
	return strings.Join(sentences, " ")
}

// changedPaths names first what the usual change does not touch.
func changedPaths(change, usual *report.Change) string {
	common := map[string]bool{}
	for _, attribute := range usual.Attributes {
		common[attribute.Path] = true
	}
	var paths []string
	for _, same := range groupBy(change.Attributes, func(a report.Attribute) string { return a.Path }) {
		paths = append(paths, same[0].Path)
	}
	slices.SortStableFunc(paths, func(a, b string) int { return trueFirst(!common[a], !common[b]) })
	for i, path := range paths {
		paths[i] = prose.Shorten(path, 60)
	}
	return prose.Codes(paths, few)
}
