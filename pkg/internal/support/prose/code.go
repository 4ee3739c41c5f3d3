// Package prose builds the sentences of a report: plain text in which
// backticks mark code. Text from outside goes through Code, and renderers take
// sentences apart again with Split, so no string can become markup.
package prose

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxCode bounds one quoted name or value, so that a sentence stays readable.
const maxCode = 240

// Span is a run of plain text or of code.
type Span struct {
	Text string
	Code bool
}

// Code quotes outside text for use in a sentence.
func Code(text string) string {
	return Quote(Shorten(OneLine(text), maxCode))
}

// Quote puts one line in a code span that its own backticks cannot close.
func Quote(line string) string {
	if line == "" {
		line = `""`
	}
	ticks := strings.Repeat("`", LongestTicks(line)+1)
	if strings.Trim(line, "` ") != line {
		line = " " + line + " "
	}
	return ticks + line + ticks
}

// LongestTicks is the length of the longest run of backticks in text.
func LongestTicks(text string) int {
	longest := 0
	for at := 0; at < len(text); at++ {
		run := ticksAt(text, at)
		longest = max(longest, run)
		at += run
	}
	return longest
}

func ticksAt(text string, at int) int {
	return len(text[at:]) - len(strings.TrimLeft(text[at:], "`"))
}

// Split takes a sentence apart. Backticks without a partner are plain text.
func Split(sentence string) []Span {
	var spans []Span
	start := 0
	for at := 0; at < len(sentence); {
		run := ticksAt(sentence, at)
		end := closingTicks(sentence, at+run, run)
		if end < 0 {
			at += max(run, 1)
			continue
		}
		if at > start {
			spans = append(spans, Span{Text: sentence[start:at]})
		}
		code := sentence[at+run : end]
		if len(code) > 2 && code[0] == ' ' && code[len(code)-1] == ' ' {
			code = code[1 : len(code)-1]
		}
		spans = append(spans, Span{Text: code, Code: true})
		at = end + run
		start = at
	}
	if start < len(sentence) {
		spans = append(spans, Span{Text: sentence[start:]})
	}
	return spans
}

func closingTicks(text string, from, length int) int {
	for at := from; length > 0 && at < len(text); at++ {
		run := ticksAt(text, at)
		if run == length {
			return at
		}
		at += run
	}
	return -1
}

// OneLine spells out line breaks, terminal escapes, spaces without width and direction overrides, and
// breaks "##[", which a GitHub runner obeys anywhere in a line of its log.
func OneLine(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "##[", `##\[`)
	if !strings.ContainsFunc(text, invisible) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\t':
			out.WriteString(`\t`)
		case invisible(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func invisible(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r)
	}
	// Of the characters without width, the joiners are left alone: emoji and some scripts need them.
	return unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == '\u200b' || r == '\u2060' || r == '\ufeff'
}

// Shorten keeps both ends of a text that has more than limit characters.
func Shorten(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	runes := []rune(text)
	tail := limit / 3
	return string(runes[:limit-tail-1]) + "…" + string(runes[len(runes)-tail:])
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Shell quotes one argument of a command that is shown to be pasted.
func Shell(argument string) string {
	if shellSafe.MatchString(argument) {
		return argument
	}
	return "'" + strings.ReplaceAll(OneLine(argument), "'", `'\''`) + "'"
}

// WithoutCode is a sentence's own words.
func WithoutCode(sentence string) string {
	var words strings.Builder
	for _, span := range Split(sentence) {
		if !span.Code {
			words.WriteString(span.Text)
		}
	}
	return words.String()
}

// Sentences cuts a text after each full stop that is outside code. It gives at least one part.
func Sentences(text string) (sentences []string) {
	start := 0
	for at := 0; at < len(text); at++ {
		if run := ticksAt(text, at); run > 0 {
			at = max(at, closingTicks(text, at+run, run)) + run - 1
		} else if strings.HasPrefix(text[at:], ". ") {
			sentences, start = append(sentences, text[start:at+1]), at+2
		}
	}
	return append(sentences, text[start:])
}
