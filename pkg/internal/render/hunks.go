package render

import (
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/plangate/plangate/pkg/internal/support/prose"
)

const (
	contextLines = 2
	// A value of more than longValue bytes keeps contextBytes on either side of what differs.
	longValue    = 200
	contextBytes = 40
)

// hunks gives the lines in which two texts differ with a few around them, and an ellipsis for the rest.
// Those around have a sign too, since a log would take a line that starts with blanks and "::" for a command.
func hunks(before, after []string, indent string) []string {
	if before[len(before)-1] == "" && after[len(after)-1] == "" {
		before, after = before[:len(before)-1], after[:len(after)-1] // both end in a line break
	}
	old := strings.Join(before, "\n") + "\n"
	var lines []string
	add := func(sign string, texts []string) {
		for _, text := range texts {
			if sign == "#" {
				text = prose.Shorten(text, longValue)
			}
			lines = append(lines, sign+indent+text)
		}
	}
	shared := func(text string, head, tail int) {
		same := splitLines(text)
		if len(same) > head+tail+1 {
			add("#", same[:head])
			add("#", []string{"…"})
			same = same[len(same)-tail:]
		}
		add("#", same)
	}
	end, head := 0, 0
	for _, edit := range udiff.Lines(old, strings.Join(after, "\n")+"\n") {
		shared(old[end:edit.Start], head, contextLines)
		went, came := splitLines(old[edit.Start:edit.End]), splitLines(edit.New)
		if len(went) == 1 && len(came) == 1 {
			went[0], came[0] = aroundDifference(went[0], came[0])
		}
		add("-", went)
		add("+", came)
		end, head = edit.End, contextLines
	}
	shared(old[end:], head, 0)
	return lines
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// aroundDifference cuts what two long values share at their start and end, so that what differs is in sight.
func aroundDifference(before, after string) (string, string) {
	if shorter := min(len(before), len(after)); shorter > longValue && before != after {
		start, end := 0, 0
		for start < shorter && before[start] == after[start] {
			start++
		}
		for end < shorter-start && before[len(before)-1-end] == after[len(after)-1-end] {
			end++
		}
		before, after = excerpt(before, start, len(before)-end), excerpt(after, start, len(after)-end)
	}
	return prose.Shorten(before, maxDiffValue), prose.Shorten(after, maxDiffValue)
}

func excerpt(text string, from, to int) string {
	from, to = max(from-contextBytes, 0), min(to+contextBytes, len(text))
	for from > 0 && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	part := text[from:to]
	if from > 0 {
		part = "…" + part
	}
	if to < len(text) {
		part += "…"
	}
	return part
}
