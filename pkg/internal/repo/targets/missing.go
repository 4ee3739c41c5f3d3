package targets

import (
	"path"
	"regexp"
	"slices"

	"github.com/plangate/plangate/pkg/internal/changeset"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/tf/reads"
)

// This file finds the changes that cannot be planned because the checkout lacks something.

// sparse finds the changed files that the checkout lacks, or that a configuration which it lacks may read.
func (c *change) sparse(changed []string) []located {
	leftOut := c.leftOut()
	var dirs, files []string
	for _, file := range leftOut {
		if dir := path.Dir(file); roots.IsConfiguration(path.Base(file)) && c.covers(dir) && c.mayHoldRoot(dir) {
			dirs = append(dirs, dir)
		}
	}
	dirs = sortedSet(dirs)
	for _, file := range changed {
		switch {
		case reads.IsDocumentation(file), c.finder.IsExample(file, ""):
		case len(dirs) > 0 && !c.isRootsOwn(file):
			files = append(files, file)
		case slices.Contains(leftOut, file) && roots.IsSetting(file) && c.concerns(file, c.rootAround(file)):
			files = append(files, file)
			dirs = append(dirs, path.Dir(file))
		}
	}
	if len(files) == 0 {
		return nil
	}
	return []located{{dirs[0], rules.Gap{Kind: rules.SparseCheckout, Files: files, Dirs: dirs}}}
}

// leftOut lists the tracked files that a sparse checkout lacks.
func (s *Selector) leftOut() []string {
	if s.repo.Git == nil {
		return nil
	}
	return s.repo.Git.LeftOut()
}

func (s *Selector) isSparse() bool { return len(s.leftOut()) > 0 }

func (c *change) mayHoldRoot(dir string) bool {
	return !c.repo.Settings.Ignores(dir) && !c.finder.Sample(dir) && !roots.InLibrary(dir)
}

// isRootsOwn is true for the configuration and the loaded var files of a root with a backend, which
// no other has a use for.
func (c *change) isRootsOwn(file string) bool {
	root := c.everyRoot()[c.finder.Owner(file)]
	if root == nil || root.Unit == nil && root.Module.Backend == "" {
		return false
	}
	return path.Dir(file) == root.Dir && roots.IsConfiguration(path.Base(file)) || roots.IsSetting(file) && c.loaded[file]
}

// starved finds the targets that read files which a sparse checkout lacks, and whose plans are
// therefore not the real ones.
func (c *change) starved(chosen []Target) (gaps []located) {
	if !c.isSparse() {
		return nil
	}
	absent := &changeset.Set{}
	for _, file := range c.leftOut() {
		absent.Files = append(absent.Files, &changeset.File{Path: file, OldPath: file})
	}
	reach := c.finder.Reach(absent, c.repo.Settings)
	for _, t := range chosen {
		if !t.Plannable() {
			continue
		}
		if files := sortedSet(reach.Of(c.footprint(t)).Files); len(files) > 0 {
			gaps = append(gaps, located{t.Dir, rules.Gap{Kind: rules.MissingInput, Files: files}})
		}
	}
	return gaps
}

// isAbsentSubmodule reports whether a changed path is a submodule whose files are not there to be looked at.
func (c *change) isAbsentSubmodule(file string) bool {
	if changed := c.repo.Changes.File(file); changed != nil && changed.Deleted {
		return changed.Submodule || c.wasSubmodule(file)
	}
	entry, err := c.finder.Tree().Entry(c.repo.Absolute(file))
	if err != nil || !entry.Dir {
		return false
	}
	entries, _ := c.finder.Tree().List(c.repo.Absolute(file)) // what cannot be listed cannot be looked at either
	return len(entries) == 0
}

// wasSubmodule is for GitHub's list of files, which does not say so.
func (c *change) wasSubmodule(file string) bool {
	const list = ".gitmodules"
	if c.repo.Changes.File(list) == nil {
		return false
	}
	text, _ := c.base.finder.Tree().ReadFile(c.repo.Absolute(list)) // the base commit may have none
	return regexp.MustCompile(`(?m)^\s*path\s*=\s*` + regexp.QuoteMeta(file) + `\s*$`).Match(text)
}
