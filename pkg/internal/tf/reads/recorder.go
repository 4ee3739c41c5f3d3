package reads

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/estimate"
)

// Recorder collects the footprint of one plan.
type Recorder struct {
	*Files
	Budget estimate.Budget

	found Footprint
	seen  map[Read]bool
	// written has the texts of generated files.
	written map[string]estimate.Value
}

// NewRecorder starts with nothing read.
func (f *Files) NewRecorder() *Recorder {
	return &Recorder{Files: f, seen: map[Read]bool{}, written: map[string]estimate.Value{}}
}

// Footprint is all that has been recorded. The directory is the root's.
func (r *Recorder) Footprint(dir string) Footprint {
	if r.Budget.Exhausted() {
		r.Add(Read{Path: r.Top, Doubt: Doubt{File: dir, Why: "is too large to follow"}})
	}
	return r.found
}

// Add notes a read.
func (r *Recorder) Add(read Read) {
	if !r.seen[read] {
		r.seen[read] = true
		r.found.Reads = append(r.found.Reads, read)
	}
}

// Include takes over what another recorder found.
func (r *Recorder) Include(other Footprint) {
	for _, read := range other.Reads {
		r.Add(read)
	}
	r.found.Downloads = append(r.found.Downloads, other.Downloads...)
}

// Doubt notes something that may read any file but documentation.
func (r *Recorder) Doubt(where hcl.Range, why string) {
	r.Add(Read{Path: r.Top, Kind: Mentioned, Doubt: doubtAt(where, why)})
}

// Download notes a module from elsewhere. Its relative paths start at the root, so it may read any of that one's files.
func (r *Recorder) Download(address string, dirs []string, where hcl.Range) {
	r.found.Downloads = append(r.found.Downloads, address)
	for _, dir := range dirs {
		r.Add(Read{Path: dir, Kind: Own, Doubt: doubtAt(where, "uses a module from elsewhere")})
	}
}

const unknownPath = "reads a path that is not known"

// Open notes that a path is read, and lists the files that it may name, unless they are not known.
// A relative path may start in any of the directories.
func (r *Recorder) Open(dirs []string, name estimate.Value, where hcl.Range) (files []string, known bool) {
	known = true
	for _, pattern := range name.Patterns() {
		for _, read := range r.readsOf(dirs, pattern, All, where) {
			r.Add(read)
			switch {
			case read.Doubt != Doubt{}:
				known = false
			case read.Pattern == "":
				files = append(files, read.Path)
			default:
				matching, whole := r.matching(read)
				files = append(files, matching...)
				known = known && whole
			}
		}
	}
	return files, known
}

// Text is Open for the contents.
func (r *Recorder) Text(dirs []string, name estimate.Value, where hcl.Range) estimate.Value {
	files, known := r.Open(dirs, name, where)
	if !known {
		return estimate.Unknown
	}
	texts := make([]estimate.Value, len(files))
	for i, file := range files {
		texts[i] = r.text(file)
		if generated := r.written[file]; generated != nil {
			texts[i] = estimate.Either(texts[i], generated)
		}
	}
	return estimate.Either(texts...)
}

// readsOf turns a path as it is written into reads.
func (r *Recorder) readsOf(dirs []string, pattern string, kind Kind, where hcl.Range) (found []Read) {
	pattern = filepath.ToSlash(pattern)
	fixed, computed := splitAtWildcard(pattern)
	if strings.HasPrefix(pattern, "~") {
		fixed = "/" + fixed // the home directory is no part of the repository
	}
	if strings.Contains(computed, estimate.Anything) || strings.Contains(computed, "..") {
		// It may lead anywhere, and only its ending says anything.
		ending := computed[strings.LastIndexFunc(computed, isWildcard)+len(estimate.Anything):]
		if at := strings.LastIndex(ending, ".."); at >= 0 {
			ending = ending[at+len(".."):]
		}
		read := Read{Path: r.Top, Kind: kind, Pattern: estimate.Anything + cleanEnding(ending), Doubt: doubtAt(where, unknownPath)}
		return []Read{read}
	}
	if computed != "" {
		computed = path.Clean(computed)
	}
	for _, dir := range dirs {
		for _, start := range r.places(dir, fixed) {
			found = append(found, Read{Path: start, Kind: kind, Pattern: computed})
		}
	}
	return found
}

// splitAtWildcard cuts a path before its first name that has a wildcard.
func splitAtWildcard(pattern string) (fixed, computed string) {
	at := strings.IndexAny(pattern, estimate.Wildcards)
	if at < 0 {
		return pattern, ""
	}
	at = strings.LastIndexByte(pattern[:at], '/') + 1
	return pattern[:at], pattern[at:]
}

// cleanEnding drops the doubled slashes and single dots that no file's path has.
func cleanEnding(ending string) string {
	return strings.TrimPrefix(path.Clean("x"+ending), "x")
}

// places gives where a path leads. After a symlink, ".." leads elsewhere for the system than for
// the engine's functions.
func (r *Recorder) places(dir, name string) []string {
	plain := fspath.Absolute(dir, name)
	leading := strings.TrimLeft(name, "./")
	before, after, leadsUp := strings.Cut(leading, "/../")
	if !leadsUp {
		return []string{plain}
	}
	through, _ := filetree.Resolve(r.Tree, fspath.Absolute(dir, strings.TrimSuffix(name, leading)+before))
	return slices.Compact(append([]string{plain}, r.places(filepath.Dir(through), after)...))
}

// The limits of a search, past which it is unknown which files there are.
const (
	maxVisited = 20_000
	maxMatches = 256
)

// matching lists the files that a read with a pattern covers, and reports whether that is all of them.
func (r *Recorder) matching(read Read) (files []string, whole bool) {
	for generated := range r.written {
		if fspath.Within(read.Path, generated) && read.Covers(fspath.Relative(read.Path, generated), false) {
			return nil, false // the tree does not show it
		}
	}
	levels := maxVisited
	if read.Kind == Glob && !strings.Contains(read.Pattern, "**") {
		levels = strings.Count(read.Pattern, "/")
	}
	visited := 0
	for dirs := []string{""}; len(dirs) > 0; dirs = dirs[1:] {
		entries, _ := r.Tree.List(filepath.Join(read.Path, dirs[0])) // what is not there has no files
		visited += len(entries)
		if visited > maxVisited || len(files) > maxMatches || !fspath.Within(r.Top, read.Path) {
			return nil, false
		}
		for _, entry := range entries {
			below := path.Join(dirs[0], entry.Name)
			if entry.Link {
				entry, _ = filetree.Stat(r.Tree, filepath.Join(read.Path, below))
			}
			if entry.Dir && strings.Count(below, "/") < levels {
				dirs = append(dirs, below)
			} else if !entry.Dir && read.Covers(below, false) {
				files = append(files, filepath.Join(read.Path, below))
			}
		}
	}
	return files, true
}
