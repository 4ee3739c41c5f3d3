package experiment

import (
	"regexp"
	"slices"
	"strings"
)

// A part is some lines before and after an edit.
type part struct{ old, new []string }

// parts splits a hunk of a diff, which joins whatever edits are on neighbouring lines. Each part leaves a file that
// can still be read.
func parts(old, now []string, hcl bool) []part {
	oldItems, oldClean := items(old)
	newItems, newClean := items(now)
	if !oldClean || !newClean || !hcl && len(oldItems) != len(newItems) {
		return []part{{old, now}}
	}
	var all []part
	for len(oldItems)+len(newItems) > 0 {
		var next part
		takeOld, takeNew := pairing(oldItems, newItems)
		if takeOld {
			next.old, oldItems = oldItems[0], oldItems[1:]
		}
		if takeNew {
			next.new, newItems = newItems[0], newItems[1:]
		}
		all = append(all, next)
	}
	return all
}

// pairing says whether the next old item goes, the next new one comes, or the one becomes the other.
func pairing(old, now [][]string) (takeOld, takeNew bool) {
	if len(old) == 0 || len(now) == 0 {
		return len(old) > 0, len(now) > 0
	}
	namedLike := func(item []string) func([]string) bool {
		name := nameOf(item)
		return func(other []string) bool { return name != "" && nameOf(other) == name }
	}
	switch {
	case nameOf(old[0]) == nameOf(now[0]):
		return true, true
	case slices.ContainsFunc(now, namedLike(old[0])):
		return false, true
	case slices.ContainsFunc(old, namedLike(now[0])):
		return true, false
	}
	return true, true
}

var itemName = regexp.MustCompile(`^\s*([\w" .-]+?)\s*[=:{]`)

func nameOf(item []string) string {
	if match := itemName.FindStringSubmatch(item[firstTelling(item)]); match != nil {
		return match[1]
	}
	return ""
}

// items groups lines into arguments, elements and blocks. It reports false if they are no whole ones.
func items(lines []string) (all [][]string, clean bool) {
	start, open := 0, 0
	for i, line := range lines {
		if open += depth(line); open < 0 || strings.Contains(line, "<<") {
			return nil, false
		}
		// Blank lines and comments go with what follows them.
		if open == 0 && (i == len(lines)-1 || slices.ContainsFunc(lines[start:i+1], telling.MatchString)) {
			all = append(all, lines[start:i+1])
			start = i + 1
		}
	}
	return all, open == 0
}

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|#.*`)

// depth is how many more brackets some lines open than they close.
func depth(lines ...string) (open int) {
	for _, line := range lines {
		for _, c := range quoted.ReplaceAllString(line, "") {
			if strings.ContainsRune("{[(", c) {
				open++
			} else if strings.ContainsRune("}])", c) {
				open--
			}
		}
	}
	return open
}
