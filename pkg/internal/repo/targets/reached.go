package targets

import (
	"path"
	"runtime"
	"slices"
	"strconv"

	"github.com/plangate/plangate/pkg/internal/changeset"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/reads"
)

// An impact is what a change touches of one target.
type impact struct {
	target Target
	roots.Reached
	downloads []string
}

// impacts works out what each target reads, on all cores.
func (s *Selector) impacts(reach *roots.Reach, targets []Target) []impact {
	all := make([]impact, len(targets))
	var group crash.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, t := range targets {
		group.Go(func() error {
			all[i] = s.impact(reach, t)
			return nil
		})
	}
	_ = group.Wait() // what cannot be worked out is a doubt
	return all
}

func (s *Selector) impact(reach *roots.Reach, t Target) impact {
	footprint := s.footprint(t)
	reached := reach.Of(footprint)
	reached.Files = append(reached.Files, reach.Versions(t.Dir)...)
	for _, pattern := range t.Settings.Watch {
		reached.Files = append(reached.Files, reach.Watched(pattern)...)
	}
	return impact{t, reached, footprint.Downloads}
}

// reached keeps the targets that the change is not shown to leave alone.
func (s *Selector) reached(chosen *Selection, c *change, targets []Target) (kept []Target) {
	impacts := s.impacts(c.reach, targets)
	c.note(impacts)
	loose := c.looseSettings()
	var doubts []string
	for _, impact := range impacts {
		t := impact.target
		t.Because = impact.Files
		c.noteThroughVarFiles(impact)
		// One that is deleted may have been this target's.
		for _, file := range loose[t.Dir] {
			if !c.exists(file) {
				t.Because = append(t.Because, file)
			}
		}
		if t.Settings.Edited {
			t.Because = append(t.Because, s.repo.Settings.File)
		}
		// A var file that nothing loads blocks by itself, and a syntax error elsewhere would only hide that.
		if len(t.Root.Module.Broken) > 0 {
			impact.Guessed = slices.DeleteFunc(impact.Guessed, func(file string) bool {
				return roots.IsVarFile(file) && !c.loaded[file]
			})
		}
		if len(t.Because) == 0 && len(impact.Guessed) > 0 {
			t.Because = impact.Guessed
			doubts = append(doubts, s.describe(impact.Doubt))
		}
		if spare := c.changedSpares(t); len(t.Because) == 0 {
			t.Because, t.OnlyFor = spare, spare
		} else {
			t.Because = append(t.Because, spare...)
		}
		if len(t.Because) > 0 {
			t.Because = sortedSet(t.Because)
			kept = append(kept, t)
		}
	}
	if len(doubts) > 0 {
		chosen.Notices = append(chosen.Notices, "Planned to be safe, as it is not known which files "+
			prose.Count(len(doubts), "root")+prose.Pick(len(doubts), " reads: ", " read: ")+
			prose.List(sortedSet(doubts), 3)+". The setting `ignore` can narrow that.")
	}
	return kept
}

// noteThroughVarFiles finds the changed files that a target reads only if one of its spare var files is loaded.
func (c *change) noteThroughVarFiles(whole impact) {
	t := whole.target
	if !t.AnyWorkspace || len(t.environment.spare) == 0 || t.environment.lone != "" || len(whole.Files) == 0 {
		return
	}
	readWith := func(varFiles ...string) []string {
		in := c.Inputs(t)
		in.PossibleVarFiles = varFiles
		return c.reach.Of(c.finder.Footprint(t.Root, in)).Files
	}
	anyway := readWith()
	isReadAnyway := func(file string) bool { return slices.Contains(anyway, file) }
	if len(slices.DeleteFunc(slices.Clone(whole.Files), isReadAnyway)) == 0 {
		return
	}
	for _, spare := range t.environment.spare {
		varFile := path.Join(t.Dir, spare.Path)
		if files := slices.DeleteFunc(readWith(c.repo.Absolute(varFile)), isReadAnyway); len(files) > 0 {
			c.throughVarFiles = append(c.throughVarFiles, located{t.Dir, rules.Gap{
				Kind: rules.ThroughVarFile, Files: sortedSet(files), VarFile: varFile,
				Dirs: []string{t.Dir}, Detail: spare.Name(), Narrowed: c.choice.choosesInputs(),
			}})
		}
	}
}

// changedSpares lists the changed var files that the target's backend may have a workspace for.
func (c *change) changedSpares(t Target) []string {
	if !t.AnyWorkspace {
		return nil
	}
	var footprint reads.Footprint
	for _, file := range c.spareFiles(t) {
		footprint.Reads = append(footprint.Reads, reads.Read{Path: file})
	}
	return slices.DeleteFunc(c.reach.Of(footprint).Files, func(file string) bool { return c.loaded[file] && t.Root.Unit != nil })
}

func (s *Selector) describe(doubt reads.Doubt) string {
	place := s.repo.Relative(doubt.File)
	if doubt.Line > 0 {
		place += ":" + strconv.Itoa(doubt.Line)
	}
	return prose.Code(place) + " " + doubt.Why
}

// ReachedBy lists the files of another change that surely reach a target.
func (s *Selector) ReachedBy(t Target, changes *changeset.Set) []string {
	if changes == nil || t.Root == nil {
		return nil
	}
	files := s.impact(s.finder.Reach(changes, s.repo.Settings), t).Files
	return sortedSet(files)
}

// MayRead lists the changed files that a target reads, or may. Indirect is set if the change also reaches it in a way
// that undoing those would not take back: through a file that it watches, or the engine's version.
func (s *Selector) MayRead(t Target, changes *changeset.Set) (files []string, indirect bool) {
	reach := s.finder.Reach(changes, s.repo.Settings)
	reached := reach.Of(s.footprint(t))
	indirect = len(reach.Versions(t.Dir)) > 0
	for _, pattern := range t.Settings.Watch {
		unread := func(file string) bool { return !slices.Contains(reached.Files, file) }
		indirect = indirect || slices.ContainsFunc(reach.Watched(pattern), unread)
	}
	return sortedSet(append(reached.Files, reached.Guessed...)), indirect
}
