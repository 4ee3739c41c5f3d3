package roots

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
)

// MayHave reports whether a pattern from the repository's top fits a file or a directory, or may do so
// where the checkout shows nothing: among a tool's downloads, or in a submodule that is not checked out.
func (f *Finder) MayHave(pattern string) bool {
	if !filepath.IsLocal(pattern) {
		return false
	}
	if pattern == "." || Downloaded(pattern+"/") {
		return true
	}
	start, _ := doublestar.SplitPattern(pattern)
	depth := strings.Count(pattern, "/")
	seen := map[string]bool{}
	var search func(dir string) bool
	search = func(dir string) bool {
		entries := f.list(f.absolute(dir))
		// Git keeps no empty directory but a submodule's.
		if len(entries) == 0 {
			entry, _ := filetree.Stat(f.tree, f.absolute(dir))
			return entry.Dir && dir != "." && fspath.Within(dir, start)
		}
		return slices.ContainsFunc(entries, func(entry filetree.Entry) bool {
			name := path.Join(dir, entry.Name)
			if fspath.Fits(pattern, name) {
				return true
			}
			tooDeep := strings.Count(name, "/") >= depth && !strings.Contains(pattern, "**")
			if !entry.Dir && !entry.Link || tooDeep || skipped(entry.Name) || !fspath.Within(start, name) && !fspath.Within(name, start) {
				return false
			}
			if entry.Link {
				target, _ := filetree.Resolve(f.tree, f.absolute(name))
				if seen[target] || !fspath.Within(f.top, target) {
					return false
				}
				seen[target] = true
			}
			return search(name)
		})
	}
	return search(".")
}
