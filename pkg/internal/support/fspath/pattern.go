package fspath

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Fits reports whether a valid pattern matches a slash-separated path, or is that path.
func Fits(pattern, name string) bool {
	if pattern == name {
		return true
	}
	return strings.ContainsAny(pattern, "*?[{") && doublestar.MatchUnvalidated(pattern, name)
}

// Covers reports whether a pattern fits a path or a directory around it.
func Covers(pattern, name string) bool {
	for ; !Fits(pattern, name); name = path.Dir(name) {
		if parent := path.Dir(name); parent == "." || parent == name {
			return false
		}
	}
	return true
}
