package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/report"
)

// This file makes one entry of findings that are about one thing. The report keeps them all, so no risk moves.

// A told finding has taken in those of other rules that open with the same sentence.
type told struct {
	report.Finding
	also []string
}

// joinOpenings adds to the gravest finding about a resource what the others say after the same first sentence.
func joinOpenings(findings []report.Finding) []told {
	type opening struct {
		sentence, address        string
		accepted, pending, cured bool
	}
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, func(a, b report.Finding) int { return rules.Weight(b.Severity) - rules.Weight(a.Severity) })
	var joined []told
	first := map[opening]int{}
	for _, f := range findings {
		if len(f.Addresses) == 0 || f.Exception != nil || f.Snippet != "" || len(f.See) > 0 {
			joined = append(joined, told{Finding: f})
			continue
		}
		key := opening{prose.Sentences(f.Summary)[0], f.Addresses[0], f.Accepted, f.Pending, f.Cured}
		if at, seen := first[key]; seen {
			joined[at].takeIn(f)
			continue
		}
		first[key] = len(joined)
		joined = append(joined, told{Finding: f})
	}
	return joined
}

func (t *told) takeIn(f report.Finding) {
	t.Summary, t.Fix = withNewSentences(t.Summary, f.Summary), withNewSentences(t.Fix, f.Fix)
	t.Addresses = distinct(slices.Concat(t.Addresses, f.Addresses))
	t.Confirmed = distinct(slices.Concat(t.Confirmed, f.Confirmed))
	if f.Rule != t.Rule && !slices.Contains(t.also, f.Rule) {
		t.also = append(t.also, f.Rule)
	}
}

func withNewSentences(text, more string) string {
	return strings.TrimSpace(strings.Join(distinct(slices.Concat(prose.Sentences(text), prose.Sentences(more))), " "))
}

func distinct[T comparable](items []T) []T {
	var kept []T
	for _, same := range groupBy(items, func(item T) T { return item }) {
		kept = append(kept, same[0])
	}
	return kept
}

// leastAlike is how many entries it takes for a count to read better than all of them.
const leastAlike = 3

// foldLikes joins the entries that say the same of different resources, in any root, and then those of one root that
// differ only in values.
func foldLikes(list []entry) []entry {
	type variant = []*entry
	var alike []*entry
	for i := range list {
		if e := &list[i]; len(e.Addresses) > 0 && e.Snippet == "" && len(e.cures)+len(e.See) == 0 && !isStep(*e) {
			alike = append(alike, e)
		}
	}
	taken := map[*entry]bool{}
	join := func(entries []*entry, sameValues bool) {
		if len(entries) < leastAlike {
			return
		}
		for _, e := range entries[1:] {
			entries[0].likes, taken[e] = append(entries[0].likes, *e), true
		}
		entries[0].sameValues = sameValues
	}
	var inOneRoot []variant
	for _, same := range groupBy(alike, func(e *entry) string { return e.standing() + e.withoutSubject() }) {
		byRoot := groupBy(same, func(e *entry) string { return e.root })
		if len(byRoot) > 1 && len(same) >= leastAlike {
			join(same, true)
			continue
		}
		inOneRoot = append(inOneRoot, byRoot...)
	}
	for _, variants := range groupBy(inOneRoot, func(v variant) string {
		return joinKey([]string{v[0].standing(), v[0].root, v[0].touches, v[0].withoutValues()})
	}) {
		apart, rest := peel(variants, func(v variant) int { return len(v) })
		for _, same := range apart {
			join(same, true)
		}
		join(slices.Concat(rest...), false)
	}
	var folded []entry
	for i := range list {
		if !taken[&list[i]] {
			folded = append(folded, list[i])
		}
	}
	// Among the entries of one rule, the one that is unlike the others comes first.
	for rest := folded; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].Rule == rest[0].Rule && rest[end].urgency == rest[0].urgency && rest[end].Pending == rest[0].Pending {
			end++
		}
		slices.SortStableFunc(rest[:end], func(a, b entry) int { return trueFirst(len(a.likes) == 0, len(b.likes) == 0) })
		rest = rest[end:]
	}
	return folded
}

// standing is all but the summary that two entries must agree in.
func (e *entry) standing() string {
	return fmt.Sprintf("%q %q %q %q %q %d %t %t %v", e.Rule, e.also, e.Severity, e.Danger, e.Fix,
		e.urgency, e.Accepted, e.Pending, e.Exception)
}

func (e *entry) withoutSubject() string {
	summary := strings.ReplaceAll(e.Summary, prose.Code(e.Addresses[0]), "\x00")
	return strings.ReplaceAll(summary, prose.Code(address.Parse(e.Addresses[0]).Block()), "\x01")
}

// withoutValues is what an entry says, whatever the resource and its values. A quoted message is no value.
func (e *entry) withoutValues() string {
	if rules.TraitsOf(e.Finding).Quotes {
		return strings.ReplaceAll(e.withoutSubject(), e.Addresses[0], "\x00")
	}
	return prose.WithoutCode(e.Summary)
}

// findings counts what an entry stands for.
func (e entry) findings() int { return 1 + len(e.likes) + len(e.cures) }

func (e entry) ruleNames() string { return strings.Join(append([]string{e.Rule}, e.also...), ", ") }

// advice is the fix, for all the resources that the entry stands for.
func (e entry) advice() string {
	if len(e.likes) > 0 {
		return rules.ForSeveral(e.Fix)
	}
	return e.Fix
}

// likesSentence names the first few resources of the like findings, and counts the others.
func (e entry) likesSentence() string {
	var names []string
	for _, like := range e.likes {
		for _, text := range like.Addresses {
			name := ""
			if len(names) < few {
				name = prose.Code(prose.Shorten(text, namesWidth))
				if like.root != e.root {
					name += " in " + prose.Codes(like.roots, 1)
				}
			}
			names = append(names, name)
		}
	}
	switch {
	case len(names) == 0:
		return ""
	case e.sameValues:
		return "The same goes for " + prose.List(names, few) + "."
	}
	return "With other values, the same goes for " + prose.List(names, few) + "."
}

// briefLikes is how many findings with the very same words are listed where a reader is in a hurry.
const briefLikes = 25

// listedLikes gives the like findings as they are listed under the first, without what that has said.
func (e entry) listedLikes(most int, brief bool) []entry {
	if brief && e.sameValues {
		most = min(most, briefLikes)
	}
	listed := slices.Clone(e.likes[:min(len(e.likes), most)])
	for i := range listed {
		like := &listed[i]
		like.Fix, like.Rule, like.also = "", "", nil
		if e.sameValues {
			like.Summary, like.Confirmed = prose.Codes(like.Addresses, few), nil
		}
	}
	return listed
}
