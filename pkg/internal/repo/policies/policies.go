// Package policies gathers the Rego policies and their data, from the base branch or from disk.
package policies

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/textfile"
)

// Branch is a commit's files, by their slash-separated paths from the repository's top.
type Branch struct {
	// List gives a directory's entries, or fs.ErrNotExist. A submodule counts as a Link.
	List func(dir string) ([]filetree.Entry, error)
	Read func(file string) ([]byte, error)
}

// Dir is a directory that the settings name.
type Dir struct {
	Name string
	// Files has the texts, by their slash-separated paths below the directory.
	Files map[string][]byte
}

// The extensions of the files that conftest loads.
var (
	Code = []string{".rego"}
	Data = []string{".json", ".yaml", ".yml"}
)

// maxDepth ends a loop of symlinks.
const maxDepth = 32

// Read gathers a directory's files of some extensions. They come from base, unless that is nil or the directory lies
// outside the repository, where no pull request can change it.
func Read(top string, base *Branch, name string, extensions []string) (Dir, error) {
	from, start, where := onDisk, filepath.ToSlash(fspath.Absolute(top, name)), prose.Code(name)
	missing := "Correct `rego` in the settings. Its paths start at the repository's top."
	if base != nil && fspath.Within(top, fspath.Absolute(top, name)) {
		from, start, where = *base, fspath.Relative(top, fspath.Absolute(top, name)), where+" on the base branch"
		missing = "Policies are read from the base branch. Add the directory there, or correct `rego` in that branch's settings."
	}
	g := gathering{from, extensions, map[string][]byte{}}
	err := g.walk(start, "", 0)
	switch _, explained := errors.AsType[fail.Error](err); {
	case errors.Is(err, fs.ErrNotExist):
		err = fail.New("The Rego directory "+where+" does not exist.", missing)
	case err != nil && !explained:
		err = fail.Wrap(err, "The Rego directory "+where+" could not be read.",
			"Check that it is a directory, and no link or submodule. In a workflow, grant `contents: read`.")
	}
	return Dir{name, g.files}, err
}

type gathering struct {
	from       Branch
	extensions []string
	files      map[string][]byte
}

func (g gathering) walk(start, below string, depth int) error {
	if depth > maxDepth {
		return errors.New("its directories are nested too deeply")
	}
	entries, err := g.from.List(path.Join(start, below))
	for _, entry := range entries {
		name := path.Join(below, entry.Name)
		wanted := slices.Contains(g.extensions, path.Ext(name))
		switch {
		case err != nil:
		case entry.Dir:
			err = g.walk(start, name, depth+1)
		case entry.Link && path.Ext(name) != ".md":
			err = fail.New(prose.Code(path.Join(start, name))+" is a link or a submodule, which is not followed on the base branch.",
				"Keep the files themselves there, or check them out outside the repository and name that directory under `rego`.")
		case wanted:
			err = g.read(path.Join(start, name), name)
		}
	}
	return err
}

func (g gathering) read(file, name string) error {
	data, err := g.from.Read(file)
	if err != nil {
		return fail.Wrap(err, "The Rego file "+prose.Code(file)+" could not be read.", "Check that it is a plain file. From GitHub, it can have at most 1 MB.")
	}
	g.files[name] = textfile.UTF8(data)
	return textfile.Check(prose.Code(file), g.files[name])
}

// onDisk follows symlinks.
var onDisk = Branch{
	Read: os.ReadFile,
	List: func(dir string) ([]filetree.Entry, error) {
		entries, err := filetree.Disk.List(dir)
		for i, entry := range entries {
			if entry.Link {
				target, _ := filetree.Stat(filetree.Disk, filepath.Join(dir, entry.Name))
				entries[i] = filetree.Entry{Name: entry.Name, Dir: target.Dir}
			}
		}
		return entries, err
	},
}
