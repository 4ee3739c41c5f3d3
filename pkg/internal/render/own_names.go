package render

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/report"
)

// An ownName is one by which an instance or a root differs from its siblings. Its mark stands for it in a value.
type ownName struct{ mark, text string }

type ownNames []ownName

// markStart is in every mark. A text that has it already is never taken for a pattern.
const markStart = "‹"

func rootNames(root report.Root) ownNames {
	names := ownNames{
		{"‹environment›", root.Environment}, {"‹workspace›", root.Workspace},
		{"‹root›", path.Base(root.Dir)}, {"‹root's parent›", path.Base(path.Dir(root.Dir))}, {"‹root's path›", root.Dir},
	}
	return slices.DeleteFunc(names, func(name ownName) bool { return len(name.text) < 2 || name.text == "default" })
}

func instanceNames(text string) ownNames {
	module, resource := address.Parse(text).Split()
	var names ownNames
	add := func(steps address.Address, nameMark, keyMark string) {
		if len(steps) == 0 {
			return
		}
		last := steps[len(steps)-1]
		key, _ := last.StringKey()
		names = append(names, ownName{keyMark, cmp.Or(key, last.Key)}, ownName{nameMark, last.Name})
	}
	add(resource, "‹name›", "‹key›")
	add(module, "‹module›", "‹module's key›")
	return slices.DeleteFunc(names, func(name ownName) bool { return name.text == "" })
}

// hide puts a mark wherever a name stands as a whole word. Of two names at one place, the longer wins.
func (names ownNames) hide(text string) string {
	if !slices.ContainsFunc(names, func(name ownName) bool { return strings.Contains(text, name.text) }) {
		return text
	}
	var out strings.Builder
	inWord := false
	for text != "" {
		var found ownName
		for _, name := range names {
			if rest, ok := strings.CutPrefix(text, name.text); ok && !inWord && len(name.text) > len(found.text) && !startsWord(rest) {
				found = name
			}
		}
		_, size := utf8.DecodeRuneInString(text)
		inWord = startsWord(text)
		out.WriteString(cmp.Or(found.mark, text[:size]))
		text = text[max(size, len(found.text)):]
	}
	return out.String()
}

func startsWord(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) || unicode.IsDigit(first)
}

// fill undoes hide.
func (names ownNames) fill(pattern string) string {
	if !strings.Contains(pattern, markStart) {
		return pattern
	}
	for _, name := range names {
		pattern = strings.ReplaceAll(pattern, name.mark, name.text)
	}
	return pattern
}

// common keeps the names that the others have too.
func (names ownNames) common(others ownNames) ownNames {
	return slices.DeleteFunc(names, func(name ownName) bool { return !slices.Contains(others, name) })
}
