package render

import (
	"cmp"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
)

const (
	// These bound one sentence and one quoted message, whatever a report holds.
	maxSentence    = 1500
	maxDetailLines = 30
	maxDetailLine  = 600

	zeroWidthSpace = "\u200b"
)

// A backslash does not stop a mention, a reference or an autolink; a zero-width space does.
var markdownText = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "~", `\~`, "|", `\|`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@"+zeroWidthSpace, "#", `\#`+zeroWidthSpace,
	"://", ":"+zeroWidthSpace+"//", "www.", "www"+zeroWidthSpace+".", "GH-", "GH"+zeroWidthSpace+"-",
)

// inline turns a sentence into Markdown that holds nothing but text and code spans.
// It must not start a line, where a dash or a digit would make a list.
func inline(sentence string) string {
	return linked(sentence, nil)
}

// linked is inline, with some code spans given as links.
func linked(sentence string, links map[string]string) string {
	var out strings.Builder
	for _, span := range prose.Split(prose.Shorten(prose.OneLine(sentence), maxSentence)) {
		if !span.Code {
			out.WriteString(markdownText.Replace(span.Text))
			continue
		}
		// Backticks that touch would count as one run, and a word that touches could start an e-mail address.
		if before := out.String(); before != "" && !strings.HasSuffix(before, " ") && !strings.HasSuffix(before, " (") {
			out.WriteString(zeroWidthSpace)
		}
		code := prose.Quote(span.Text)
		out.WriteString(cmp.Or(links[code], code))
	}
	return out.String()
}

// fence wraps single lines in a code block that none of them can close.
func fence(language string, lines []string) string {
	body := strings.Join(lines, "\n")
	ticks := strings.Repeat("`", max(3, prose.LongestTicks(body)+1))
	return ticks + language + "\n" + body + "\n" + ticks
}

// Plain gives a sentence as one line without code marks.
func Plain(sentence string) string {
	var out strings.Builder
	for _, span := range prose.Split(prose.OneLine(sentence)) {
		out.WriteString(span.Text)
	}
	return prose.OneLine(out.String())
}

// snippetLines never shortens a line: a snippet is pasted as it is.
func snippetLines(snippet string) []string {
	var lines []string
	for line := range strings.Lines(snippet) {
		lines = append(lines, noCommand(prose.OneLine(strings.TrimSuffix(line, "\n"))))
	}
	return lines
}

func noCommand(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", `\::`, 1)
	}
	return line
}

// detailLines makes another program's message safe to print: no line can be a workflow command.
func detailLines(detail string, limit int) []string {
	var lines []string
	for line := range strings.Lines(detail) {
		line = prose.Shorten(prose.OneLine(strings.ReplaceAll(strings.TrimRight(line, " \r\n"), "\t", "  ")), maxDetailLine)
		lines = append(lines, noCommand(line))
	}
	if len(lines) > limit {
		lines = append(lines[:limit], "… and "+prose.Count(len(lines)-limit, "more line"))
	}
	return lines
}

// Banner is a warning to put above a page.
func Banner(sentence string) string {
	return "> [!WARNING]\n> ⚠️ " + inline(sentence) + "\n\n"
}

// cell swaps each pipe for a look-alike. One would end the cell even in a code span, where a backslash before it is ambiguous.
func cell(sentence string) string {
	return inline(strings.ReplaceAll(sentence, "|", "¦"))
}
