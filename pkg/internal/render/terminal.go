package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// Terminal is how text for a terminal or a log is styled.
type Terminal struct {
	Colour bool
}

// ANSI styles.
const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
)

func (t Terminal) paint(style, text string) string {
	if !t.Colour || style == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// Sentence shows code in bold, or keeps its backticks where there is no colour.
func (t Terminal) Sentence(sentence string) string {
	if !t.Colour {
		return prose.OneLine(sentence)
	}
	var out strings.Builder
	for _, span := range prose.Split(prose.OneLine(sentence)) {
		if span.Code {
			span.Text = t.paint(bold, span.Text)
		}
		out.WriteString(span.Text)
	}
	return out.String()
}

var (
	signStyles    = map[byte]string{'+': green, '-': red, '!': yellow, '#': faint}
	weightLabels  = []string{"note ", "warn ", "block", "error"}
	weightStyles  = []string{faint, yellow, red, red}
	verdictStyles = []string{green, yellow, red, red}
)

// Report puts the diff first and the verdict last, where a terminal leaves it in view.
// A problem gets one line here, as the method Problems gives it in full.
func (t Terminal) Report(r *report.Report, failOn gate.FailOn) string {
	var out strings.Builder
	roots := summary.ByRisk(r.Roots)
	batches := foldChanges(roots)
	// The last place is for the batches of several roots.
	byRoot := make([][]*batch, len(roots)+1)
	for _, b := range batches {
		at := b.members[0].root.rank
		if b.roots > 1 {
			at = len(roots)
		}
		byRoot[at] = append(byRoot[at], b)
	}
	for at, root := range roots {
		if root.Verdict == report.Error {
			continue
		}
		title := "Root " + prose.OneLine(summary.RootName(root)) + ": " + summary.Tally(root)
		if root.Lock != nil {
			words, _ := lockWords(root.Lock)
			title += "; state lock: " + words
		}
		out.WriteString(t.paint(bold, title) + "\n")
		t.changes(&out, byRoot[at], pendingCount(root))
	}
	if shared := byRoot[len(roots)]; len(shared) > 0 {
		out.WriteString(t.paint(bold, "In several roots: "+tally(shared)) + "\n")
		pending := ""
		if slices.ContainsFunc(shared, isPending) {
			pending = sectionTitles[pendingWork] + ":"
		}
		t.changes(&out, shared, pending)
	}
	if sentences := bulkSentences(batches); sentences != "" {
		out.WriteString(t.Sentence(sentences) + "\n\n")
	}
	t.cost(&out, r)
	t.warnings(&out, r)
	list := entries(r, clusters(roots))
	seenFixes := map[string]bool{}
	for _, e := range list {
		e.detail, e.cause, e.Fix = "", "", e.advice()
		if e.weight == problemWeight || seenFixes[e.Fix] && e.Snippet == "" {
			e.Fix = ""
		}
		seenFixes[e.Fix] = true
		t.entry(&out, e)
	}
	if len(list) > 0 {
		out.WriteString("\n")
	}
	for _, sentence := range acceptances(r.Accepted) {
		out.WriteString(t.Sentence(sentence) + "\n")
	}
	verdict := Plain(summary.Headline(r, failOn))
	if r.RiskID != "" {
		verdict += " (risk " + prose.OneLine(r.RiskID) + ")"
	}
	return out.String() + t.paint(bold+";"+verdictStyles[gate.Rank(r.Verdict)], verdict) + "\n"
}

func isPending(b *batch) bool { return sectionOf(b.first()) == pendingWork }

// changes writes the pending batches last, under a heading.
func (t Terminal) changes(out *strings.Builder, batches []*batch, pendingHeading string) {
	for _, pending := range []bool{false, true} {
		if pending && pendingHeading != "" {
			out.WriteString("\n" + t.paint(bold, pendingHeading) + "\n")
		}
		for _, b := range batches {
			if isPending(b) != pending {
				continue
			}
			i := item{batch: b, brief: true}
			for _, line := range i.lines(i.whole()) {
				out.WriteString(t.paint(signStyles[line[0]], line) + "\n")
			}
		}
	}
	out.WriteString("\n")
}

// Problems gives everything that kept the review from being whole, for stderr.
func (t Terminal) Problems(r *report.Report) string {
	if len(r.Errors) == 0 && !slices.ContainsFunc(r.Roots, func(root report.Root) bool { return len(root.Errors) > 0 }) {
		return ""
	}
	var out strings.Builder
	for _, e := range entries(r, clusters(r.Roots)) {
		if e.weight == problemWeight {
			t.entry(&out, e)
		}
	}
	return out.String()
}

func (t Terminal) entry(out *strings.Builder, e entry) {
	text := t.Sentence(e.Summary)
	if e.Pending {
		text = t.paint(bold, "Pending:") + " " + text
	}
	if e.root != "" {
		text = t.Sentence(e.root) + ": " + text
	}
	text += places(e.Finding, func(place report.Place, _ bool) string { return fileAndLine(place) })
	if sentence := e.likesSentence(); sentence != "" {
		text += " " + t.Sentence(sentence)
	}
	if e.Rule != "" {
		text += t.paint(faint, " ["+prose.OneLine(e.ruleNames())+"]")
	}
	if e.Accepted {
		text += " (accepted)"
	}
	out.WriteString(t.paint(weightStyles[e.weight], weightLabels[e.weight]) + " " + text + "\n")
	for _, line := range detailLines(e.detail, math.MaxInt) {
		out.WriteString(strings.TrimRight("      │ "+line, " ") + "\n")
	}
	for _, reference := range e.See {
		out.WriteString("      See " + prose.OneLine(reference.URL) + "\n")
	}
	if e.cause != "" {
		out.WriteString("      Likely cause: " + t.Sentence(e.cause) + "\n")
	}
	if e.Fix != "" {
		out.WriteString("      ↳ " + t.Sentence(e.Fix) + "\n")
	}
	for _, line := range snippetLines(e.Snippet) {
		out.WriteString(strings.TrimRight("        "+line, " ") + "\n")
	}
	listed := e.listedLikes(unlimited, true)
	for _, like := range listed {
		out.WriteString("      ")
		t.entry(out, like)
	}
	if left := len(e.likes) - len(listed); left > 0 {
		fmt.Fprintf(out, "      … and %d more.\n", left)
	}
	if len(e.cures) > 0 {
		out.WriteString("      " + e.curesTitle() + ":\n")
	}
	for _, cured := range e.cures {
		out.WriteString("      ")
		t.entry(out, cured)
	}
}

func fileAndLine(place report.Place) string {
	if place.Line == 0 {
		return prose.OneLine(place.File)
	}
	return fmt.Sprintf("%s:%d", prose.OneLine(place.File), place.Line)
}
