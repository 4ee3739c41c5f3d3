package prose

import (
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestCodeStaysOneSpan(t *testing.T) {
	for _, c := range []struct{ text, quoted, shown string }{
		{"a.b", "`a.b`", "a.b"},
		{"", "`\"\"`", `""`},
		{"a`b", "``a`b``", "a`b"},
		{"``a", "``` ``a ```", "``a"},
		{" a ", "`  a  `", " a "},
		{"a\nb", "`a\\nb`", `a\nb`},
	} {
		testbed.Equal(t, "Code of "+c.text, Code(c.text), c.quoted)
		testbed.Equal(t, "Split of "+c.quoted, Split("is "+c.quoted+"."), []Span{{"is ", false}, {c.shown, true}, {".", false}})
	}
	testbed.Equal(t, "the length of a long one", len([]rune(Code(strings.Repeat("주", 1000)))), maxCode+2)
}

func TestSplitLeavesLoneBackticksAsText(t *testing.T) {
	for sentence, want := range map[string][]Span{
		"":          nil,
		"a ` b":     {{"a ` b", false}},
		"``a`":      {{"``a`", false}},
		"`a` `` b":  {{"a", true}, {" `` b", false}},
		"`a` + `b`": {{"a", true}, {" + ", false}, {"b", true}},
	} {
		testbed.Equal(t, sentence, Split(sentence), want)
	}
}

func TestOneLine(t *testing.T) {
	for text, want := range map[string]string{
		"주문 é":           "주문 é",
		"a\r\n\tb":       `a\r\n\tb`,
		"\x1b[31m":       `\u001b[31m`,
		"\u0085\u2028":   `\u0085\u2028`,
		"a\u202eb":       `a\u202eb`,
		"a\u200bb":       `a\u200bb`,
		"\xff":           "\ufffd",
		"x ##[error]bad": `x ##\[error]bad`,
	} {
		testbed.Equal(t, want, OneLine(text), want)
	}
}

func TestWording(t *testing.T) {
	three := []string{"a", "b", "c"}
	for _, c := range []struct{ got, want string }{
		{Shorten("주문주문주문", 6), "주문주문주문"},
		{Shorten("abcdefghij", 6), "abc…ij"},
		{Shell("env/prod"), "env/prod"},
		{Shell(""), "''"},
		{Shell(`a["it's $x"]`), `'a["it'\''s $x"]'`},
		{Count(0, "root"), "0 roots"},
		{Count(1, "root"), "1 root"},
		{List(nil, 3), ""},
		{List(three[:1], 3), "a"},
		{List(three, 2), "a, b and 1 more"},
		{List(three, 3), "a, b and c"},
		{Codes(three, 1), "`a` and 2 more"},
		{Age(-time.Minute), "0 seconds"},
		{Age(119 * time.Second), "119 seconds"},
		{Age(2 * time.Minute), "2 minutes"},
		{Age(47 * time.Hour), "47 hours"},
		{Age(48 * time.Hour), "2 days"},
		{RootName("app", "", "default"), "app"},
		{RootName("app", "prod", "blue"), "app [prod] (blue)"},
	} {
		testbed.Equal(t, c.want, c.got, c.want)
	}
}
