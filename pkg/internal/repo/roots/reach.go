package roots

import (
	"cmp"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plangate/plangate/pkg/internal/changeset"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/reads"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// Reach answers which changed files a plan may read, in time that does not grow with the number of roots.
type Reach struct {
	finder *Finder
	// at has the changes under each of their names, and under those at any depth below each directory.
	at, under map[string][]name
	hasLinks  bool
}

// A name is a path by which a changed file can be opened: its own, or one through symlinks.
type name struct {
	path, file string
	// holdsFiles is set for a submodule, and for a symlink that leads to a directory or may have done so.
	holdsFiles bool
}

// Reach indexes a change, less what the settings ignore. A moved file counts on both sides.
func (f *Finder) Reach(changes *changeset.Set, settings Settings) *Reach {
	r := &Reach{finder: f, at: map[string][]name{}, under: map[string][]name{}}
	for _, file := range changes.Files {
		for _, changed := range slices.Compact([]string{file.OldPath, file.Path}) {
			if !settings.Ignores(changed) {
				entry, exists := filetree.Stat(f.tree, f.absolute(changed))
				r.add(name{path: changed, file: changed, holdsFiles: entry.Dir || file.Submodule || file.WasLink && !exists})
			}
		}
	}
	r.addLinks()
	return r
}

func (r *Reach) add(n name) (isNew bool) {
	if slices.Contains(r.at[n.path], n) {
		return false
	}
	r.at[n.path] = append(r.at[n.path], n)
	for dir := n.path; dir != path.Dir(dir); {
		dir = path.Dir(dir)
		r.under[dir] = append(r.under[dir], n)
	}
	return true
}

// maxLinkRounds is how many links in turn a name may pass. A link to a directory above itself gives names without end.
const maxLinkRounds = 8

// addLinks gives each changed file the names that it has through symlinks.
func (r *Reach) addLinks() {
	f := r.finder
	links := f.survey(f.top).links
	r.hasLinks = len(links) > 0
	for round, grown := 0, true; grown && round < maxLinkRounds; round++ {
		grown = false
		for _, link := range links {
			for _, alias := range r.through(link) {
				grown = r.add(alias) || grown
			}
		}
	}
}

func (r *Reach) through(link string) (aliases []name) {
	f := r.finder
	own := f.relative(link)
	resolved, passed := filetree.Resolve(f.tree, link)
	entry, exists := filetree.Stat(f.tree, resolved)
	for _, step := range append(passed, resolved) {
		for _, n := range r.onTheWay(f.relative(step)) {
			aliases = append(aliases, name{path: own, file: n.file, holdsFiles: entry.Dir || !exists && n.holdsFiles})
		}
	}
	target := f.relative(resolved)
	for _, n := range r.under[target] {
		// One turn through a link that leads above itself is enough.
		if !strings.HasPrefix(n.path, own+"/") {
			n.path = path.Join(own, below(target, n.path))
			aliases = append(aliases, n)
		}
	}
	return aliases
}

func below(dir, file string) string {
	return strings.TrimPrefix(file, dir+"/")
}

// onTheWay finds changes to a path and to the directories that lead to it, which git lists if they
// are links or submodules.
func (r *Reach) onTheWay(file string) (found []name) {
	for ; file != path.Dir(file); file = path.Dir(file) {
		found = append(found, r.at[file]...)
	}
	return found
}

// Reached is what a change touches of a footprint.
type Reached struct {
	// Files are read, and Loaded are those of them that are read for what they set.
	Files, Loaded []string
	// Guessed are the files that may be read, for all that we know, and Doubt is the first reason
	// why that is not known.
	Guessed []string
	Doubt   reads.Doubt
}

// Any reports whether the change may alter what the footprint is of.
func (r Reached) Any() bool {
	return len(r.Files)+len(r.Guessed) > 0
}

// Of holds a footprint against the change.
func (r *Reach) Of(footprint reads.Footprint) (reached Reached) {
	var opened, swept []string
	for _, read := range footprint.Reads {
		direct, within := r.covered(read)
		if r.hasLinks {
			// The names through links end somewhere, but a path that is written out can be followed all the way.
			read.Path, _ = filetree.Resolve(r.finder.tree, read.Path)
			moreDirect, moreWithin := r.covered(read)
			direct, within = append(direct, moreDirect...), append(within, moreWithin...)
		}
		files := slices.Concat(direct, within)
		switch {
		case len(files) == 0:
		case read.Doubt != reads.Doubt{}:
			reached.Guessed = append(reached.Guessed, files...)
			if reached.Doubt == (reads.Doubt{}) || earlier(read.Doubt, reached.Doubt) {
				reached.Doubt = read.Doubt
			}
			continue
		case read.AsSettings, read.Kind == reads.AutoVarFiles:
			reached.Loaded = append(reached.Loaded, files...)
		case read.Kind == reads.Glob && !strings.Contains(read.Pattern, "tfvars"):
			swept = append(swept, files...)
		case read.Kind == reads.All:
			opened = append(opened, direct...)
		}
		reached.Files = append(reached.Files, files...)
	}
	// A file that is opened with all others of its directory is likely just hashed or uploaded.
	slices.Sort(swept)
	for _, file := range opened {
		if _, isSwept := slices.BinarySearch(swept, file); !isSwept {
			reached.Loaded = append(reached.Loaded, file)
		}
	}
	return reached
}

// earlier makes the choice among doubts the same on every run.
func earlier(a, b reads.Doubt) bool {
	return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Why, b.Why)) < 0
}

// covered lists the changed files that are a read's own path or on the way to it, and those that it covers below that.
func (r *Reach) covered(read reads.Read) (direct, within []string) {
	f := r.finder
	dir, inside := strings.CutPrefix(read.Path, f.top+string(filepath.Separator))
	dir = filepath.ToSlash(dir)
	lead := ""
	if !inside {
		if !fspath.Within(read.Path, f.top) {
			return nil, nil
		}
		dir, lead = ".", fspath.Relative(read.Path, f.top)
	}
	for _, n := range r.onTheWay(dir) {
		direct = append(direct, n.file)
	}
	for _, n := range r.under[dir] {
		if read.Covers(path.Join(lead, below(dir, n.path)), n.holdsFiles) && (read.Kind != reads.Own || r.isOwn(dir, n.path)) {
			within = append(within, n.file)
		}
	}
	return direct, within
}

// isOwn reports whether a file below a directory lies in no other configuration inside it.
func (r *Reach) isOwn(dir, file string) bool {
	if IsConfiguration(path.Base(file)) && path.Dir(file) != dir {
		return false // it may be the last of a directory that is deleted
	}
	owner := r.finder.Owner(file)
	return owner == dir || !fspath.Within(dir, owner)
}

var versionFiles = append([]string{".terraform-version", ".opentofu-version", ".terragrunt-version", ".tool-versions"}, source.MiseFiles...)

// Versions lists the changed files that choose a directory's engine.
func (r *Reach) Versions(dir string) (files []string) {
	for ; ; dir = path.Dir(dir) {
		for _, versionFile := range versionFiles {
			for _, n := range r.at[path.Join(dir, versionFile)] {
				files = append(files, n.file)
			}
		}
		if dir == path.Dir(dir) {
			return files
		}
	}
}

// Watched lists the changed files that match a pattern from the repository's top, or lie in a directory that does.
// A submodule or a link counts if a match may lie behind it.
func (r *Reach) Watched(pattern string) (files []string) {
	dir, _ := doublestar.SplitPattern(pattern)
	for _, n := range slices.Concat(r.onTheWay(dir), r.under[dir]) {
		if pattern == "." || fspath.Covers(pattern, n.path) || n.holdsFiles && leadsThrough(pattern, n.path) {
			files = append(files, n.file)
		}
	}
	return files
}

// leadsThrough reports whether the first names of a pattern fit a directory.
func leadsThrough(pattern, dir string) bool {
	for ; pattern != path.Dir(pattern); pattern = path.Dir(pattern) {
		if fspath.Fits(pattern, dir) {
			return true
		}
	}
	return false
}

// Names lists every path by which a changed file can be opened, with that file.
func (r *Reach) Names() iter.Seq2[string, string] {
	return func(yield func(path, file string) bool) {
		for _, n := range r.under["."] {
			if !yield(n.path, n.file) {
				return
			}
		}
	}
}
