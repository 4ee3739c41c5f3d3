package targets

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
)

// A located gap belongs to the target of a directory, or gets one of its own there.
type located struct {
	dir string
	rules.Gap
}

// gaps finds what the change may alter that none of the chosen targets shows.
func (c *change) gaps(chosen []Target) (all []located) {
	var candidates []string
	for _, file := range c.repo.Changes.Files {
		for _, name := range slices.Compact([]string{file.Path, file.OldPath}) {
			if !c.repo.Settings.Ignores(name) && !roots.Downloaded(name) {
				candidates = append(candidates, name)
			}
		}
	}
	for _, file := range candidates {
		if gap, found := c.gapAt(file); found {
			all = join(all, gap)
		}
	}
	all = slices.Concat(all, c.throughVarFiles, c.sparse(candidates), c.starved(chosen), c.byGitRef())
	if c.repo.Changes.Partial && len(c.searched) > 0 {
		all = append(all, located{".", rules.Gap{Kind: rules.UnlistedFiles}})
	}
	return all
}

// join makes one gap of a directory's files that need the same advice.
func join(all []located, gap located) []located {
	at := slices.IndexFunc(all, func(other located) bool {
		alike := other.Kind == gap.Kind && other.Narrowed == gap.Narrowed
		if gap.Kind == rules.ForeignStack {
			return alike && other.Detail == gap.Detail
		}
		return alike && other.dir == gap.dir
	})
	if at < 0 {
		return append(all, gap)
	}
	all[at].Files = append(all[at].Files, gap.Files...)
	return all
}

func (c *change) gapAt(file string) (gap located, found bool) {
	gap = located{path.Dir(file), rules.Gap{Files: []string{file}}}
	if tool := c.finder.StackTool(file); tool != "" {
		gap.Kind, gap.Detail = rules.ForeignStack, tool
		return gap, !c.repo.Settings.Watches(file) && !c.finder.IsExample(file, "") && c.concerns(file, c.rootAround(file))
	}
	if c.isAbsentSubmodule(file) {
		gap.Kind, gap.dir = rules.AbsentSubmodule, file
		return gap, !c.read[file] && c.mayHoldRoot(file) && c.covers(file)
	}
	switch {
	case c.loaded[file] || !c.exists(file):
		return gap, false
	case c.finder.IsBackendFile(file):
		gap.Kind = rules.UnloadedBackendFile
	case roots.IsVarFile(file), !c.read[file] && c.finder.SetsVariables(file, c.rootList):
		gap.Kind = rules.UnloadedVarFile
	case !c.read[file] && c.finder.IsUnitFile(file):
		gap.Kind = rules.UnloadedUnit
	default:
		return gap, false
	}
	rootDir := c.rootAround(file)
	inLibrary := rootDir == "" && roots.InLibrary(c.finder.Owner(file))
	if inLibrary || c.finder.IsExample(file, rootDir) || !c.concerns(file, rootDir) {
		return gap, false
	}
	c.rest.Do(c.noteTheRest)
	if rootDir != "" {
		gap.dir, gap.Dirs = rootDir, []string{rootDir}
	} else if takers := c.takers(file); len(takers) == 1 {
		gap.Dirs = takers
	} else if gap.Kind == rules.UnloadedVarFile {
		gap.Candidates = takers
	}
	gap.Detail = environmentOf(file, gap.Dirs)
	gap.Narrowed = c.choice.choosesInputs()
	return gap, !c.loaded[file]
}

// rootAround is the root that a file lies in or is plainly for, or empty.
func (c *change) rootAround(file string) string {
	if owner := c.finder.Owner(file); c.isRoot(owner) {
		return owner
	}
	return c.finder.TakerOf(file)
}

// concerns reports whether a file is this review's to speak of. One in a root that it does not cover is another job's.
func (c *change) concerns(file, rootDir string) bool {
	if rootDir != "" {
		return c.covers(rootDir)
	}
	return c.searches(file) || !roots.IsConfiguration(path.Base(file))
}

// takers guesses which roots a var file that lies apart may be for: those that declare all of its variables.
func (c *change) takers(file string) (dirs []string) {
	candidates := c.rootList()
	if len(candidates) > 1 {
		candidates = c.finder.Declaring(file, candidates)
	}
	for _, root := range candidates {
		dirs = append(dirs, root.Dir)
	}
	return sortedSet(dirs)
}

// environmentOf is what a file's path says besides its kind and its root's name.
func environmentOf(file string, dirs []string) string {
	if len(dirs) > 0 && roots.EnvironmentName(file) == path.Base(dirs[0]) {
		file = path.Dir(file)
	}
	return roots.EnvironmentName(file)
}

// withGaps gives each gap to the first target of its directory, and adds a target where there is none.
func (s *Selector) withGaps(targets []Target, gaps []located) []Target {
	for _, gap := range gaps {
		at := slices.IndexFunc(targets, func(t Target) bool { return t.Dir == gap.dir })
		if at < 0 {
			at = len(targets)
			targets = append(targets, Target{
				Dir: gap.dir, Workspace: defaultWorkspace, Because: gap.Files, Settings: s.repo.Settings.For(gap.dir, ""),
			})
		}
		gap.Fingerprint = s.fingerprint(gap.Files)
		targets[at].Gaps = append(targets[at].Gaps, gap.Gap)
	}
	return targets
}

func (s *Selector) fingerprint(files []string) string {
	if len(files) == 0 {
		return ""
	}
	digest := sha256.New()
	for _, file := range slices.Sorted(slices.Values(files)) {
		text, _ := s.finder.Tree().ReadFile(s.repo.Absolute(file)) // one that is not there has only its name
		fmt.Fprintf(digest, "%q %x\n", file, sha256.Sum256(text))
	}
	return fmt.Sprintf("%.8x", digest.Sum(nil))
}

// Unplanned lists the changed files that no target loads. A workspace that a backend turns out to have still may.
func (s Selection) Unplanned() []string {
	files := []string{}
	for _, t := range s.Targets {
		for _, gap := range t.Gaps {
			files = append(files, gap.Files...)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
