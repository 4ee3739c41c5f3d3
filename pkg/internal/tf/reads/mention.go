package reads

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/estimate"
)

// An argument is where a string goes that a provider, or a module from elsewhere, may take for a path.
type argument struct {
	// key is the nearest name that the string lies under, and owner the type of its resource.
	key, owner string
	// downloaded is set for the input of a module that we cannot look into.
	downloaded bool
	where      hcl.Range
}

var (
	pathKeys   = []string{"filename", "source_file", "source_path", "file_path", "dockerfile", "chart", "directory"}
	pathEnds   = []string{"_dir", "_directory"}
	pathWords  = []string{"path", "file", "dir", "folder", "source", "context", "template", "script", "package", "root"}
	uploadEnds = []string{"_object", "_blob"}
)

// isPath reports whether the argument is known to be read as a file or a directory.
func (a argument) isPath() bool {
	return slices.Contains(pathKeys, a.key) || endsInOne(a.key, pathEnds) || a.key == "source" && endsInOne(a.owner, uploadEnds)
}

func endsInOne(name string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

func (a argument) soundsLikePath() bool {
	return a.isPath() || slices.ContainsFunc(pathWords, func(word string) bool { return strings.Contains(a.key, word) })
}

const maxPath = 1024

// mention notes a string that may be a path. We lack the providers' schemas, so any string that names a file counts.
func (r *Recorder) mention(dirs []string, to argument, pattern string) {
	switch {
	case pattern == "", len(pattern) > maxPath, strings.Contains(pattern, "\n"), strings.Contains(pattern, "://"):
		return
	case strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, filepath.ToSlash(r.Top)):
		return // a path on some server
	case !strings.ContainsAny(pattern, "./") && !to.soundsLikePath():
		return
	}
	if to.isPath() {
		r.mentionPath(dirs, to, pattern)
		return
	}
	// Of a computed string, only a directory that it plainly starts with says anything.
	fixed, computed := splitAtWildcard(pattern)
	if fixed == "" {
		return
	}
	computed = strings.ReplaceAll(computed, estimate.Anything, estimate.Confined)
	for _, read := range r.readsOf(dirs, fixed+computed, Mentioned, to.where) {
		// The root's own directory and those above it are mostly named for a tag.
		aroundRoot := read.Pattern == "" && fspath.Within(read.Path, dirs[0])
		if read.Doubt == (Doubt{}) && (!aroundRoot || to.downloaded || to.key == "context") {
			r.Add(read)
		}
	}
}

func (r *Recorder) mentionPath(dirs []string, to argument, pattern string) {
	for _, read := range r.readsOf(dirs, pattern, All, to.where) {
		// A directory is packed with its README, but a guess at every directory need not be that careful.
		if read.Pattern == estimate.Anything {
			read.Kind = Mentioned
		}
		r.Add(read)
	}
}

// Inputs notes what a module from elsewhere may read by the strings that it is given.
func (r *Recorder) Inputs(dirs []string, inputs estimate.Value, where hcl.Range) {
	estimate.Scope{Budget: &r.Budget}.EachText(inputs, "", func(key, pattern string) {
		r.mention(dirs, argument{key: key, downloaded: true, where: where}, pattern)
	})
}
