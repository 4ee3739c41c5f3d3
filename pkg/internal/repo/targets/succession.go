package targets

import (
	"path"
	"slices"

	"github.com/plangate/plangate/pkg/internal/changeset"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/support/fail"
)

// A succession asks, for each state that the base commit manages, which target of the checkout manages it now.
type succession struct {
	*change
	// targets are the chosen ones, to which it adds what it finds.
	targets []Target
	// affected are the directories that may lose or gain a state.
	affected []string
	states   map[string][]state
}

// compareStates marks the targets that move or get another state, and adds those that are removed.
func (c *change) compareStates(targets []Target) ([]Target, error) {
	// Whether an environment that the settings drop is removed depends on its state, as for any other.
	x := &succession{change: c, states: map[string][]state{}}
	x.targets = slices.DeleteFunc(slices.Clone(targets), func(t Target) bool { return t.Removed })
	x.affected = x.affectedDirs(targets)
	for _, dir := range x.affected {
		for _, old := range x.formerTargets(dir) {
			x.follow(x.base.stateOf(old))
		}
	}
	if err := c.repo.Changes.BaseIn(c.repo.Top).Err(); err != nil {
		return nil, fail.Wrap(err,
			"A changed file could not be read from the base branch, so it is unknown whether a root was removed.",
			"Grant `contents: read`, or fetch the base commit.")
	}
	return x.targets, nil
}

// affectedDirs lists the directories whose states the change may alter. It may list too many.
func (x *succession) affectedDirs(chosen []Target) (dirs []string) {
	for _, t := range chosen {
		if t.Root == nil {
			continue
		}
		if _, footprint := x.finder.Backend(t.Root, x.Inputs(t)); t.Settings.Edited || x.reach.Of(footprint).Any() {
			dirs = append(dirs, t.Dir)
		}
	}
	for name, file := range x.reach.Names() {
		switch {
		case roots.IsConfiguration(path.Base(name)):
			dirs = append(dirs, path.Dir(name))
		case x.exists(file):
		case roots.MayBeSetting(name):
			dirs = append(dirs, x.ownersOf(name)...)
		}
	}
	// Any file or directory may have stood for an environment.
	leaves := func(file *changeset.File) bool { return file.Deleted || file.Path != file.OldPath }
	if slices.ContainsFunc(x.repo.Changes.Files, leaves) {
		for dir := range x.everyRoot() {
			if len(x.base.repo.Settings.For(dir, "").EnvironmentsFrom) > 0 {
				dirs = append(dirs, dir)
			}
		}
	}
	// A unit is no root any more if what it includes has lost its source.
	for _, unit := range x.finder.Units() {
		if x.reach.Of(unit.Unit.Footprint).Any() {
			dirs = append(dirs, unit.Dir)
		}
	}
	slices.Sort(dirs)
	return slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { return dir == "" || x.lacks(dir) })
}

// lacks reports whether a sparse checkout leaves out configuration of a directory, which is then not gone.
func (x *succession) lacks(dir string) bool {
	return slices.ContainsFunc(x.leftOut(), func(file string) bool { return path.Dir(file) == dir })
}

// formerTargets lists those that a directory has on the base branch.
func (x *succession) formerTargets(dir string) []Target {
	absolute := x.repo.Absolute(dir)
	if !roots.HasConfiguration(x.base.finder.Tree(), absolute) {
		return nil
	}
	if !x.isRoot(dir) {
		if !x.base.finder.MayBeRoot(dir, x.base.repo.Settings) {
			return nil
		}
		if all, _ := x.base.Discover(absolute); len(all) == 0 || all[0].Dir != dir { // the caller asks the tree for errors
			return nil
		}
	}
	return x.base.Of(x.base.finder.At(absolute))
}

// follow finds out what becomes of one state.
func (x *succession) follow(old state) {
	here := x.statesIn(old.Dir)
	if old.Rest && len(here) > 0 {
		return // it may never have had a state
	}
	at := slices.IndexFunc(here, func(now state) bool { return now.Name() == old.Name() })
	if at >= 0 && x.keeps(old, here[at]) {
		return
	}
	if x.handOver(old, here) || !x.covers(old.Dir) {
		return
	}
	switch remains := x.finder.At(x.repo.Absolute(old.Dir)); {
	case len(here) == 0 && x.base.finder.LooksLikeModule(old.Root) && !x.repo.Settings.Matches(old.Dir):
		// Only the lack of a caller made it a root.
	case at < 0 && len(remains.Module.Broken) > 0:
		x.planAnyway(remains) // the engine says best what is wrong
	case at >= 0 && here[at].backend.Type != "":
		x.update(here[at].Target, func(t *Target) {
			t.Left = x.describeChange(old, here[at])
		})
	case len(here) > 0 || old.Root.Unit != nil && remains.Unit == nil || !remains.Module.Manages():
		x.remove(old)
	case old.Root.Module.BareBackend() && x.finder.Used(old.Dir):
		// It was a module that nothing called yet.
	case old.backend.Type != "" && remains.Module.Backend == "":
		x.remove(old)
	default:
		x.planAnyway(remains) // it no longer looks like a root, but an apply there would still run
	}
}

func (x *succession) planAnyway(root *roots.Root) {
	for _, t := range x.Of(root) {
		x.update(t, func(*Target) {})
	}
}

// keeps reports whether a target still manages the state that it had under the same name.
func (x *succession) keeps(old, now state) bool {
	switch {
	case unreadable(old.Root), unreadable(now.Root):
		return true // nothing can be said, and the engine reports a syntax error best
	case now.backend.Type == "":
		emptied := now.Root.Unit == nil && old.Root.Module.Manages() && !now.Root.Module.Manages()
		return old.backend.Type == "" && !emptied
	}
	// A first backend is no loss of a state, and `empty-state` tells if it was not moved there.
	return old.backend.Type == "" || x.mayBeSame(old, now)
}

func unreadable(root *roots.Root) bool {
	return len(root.Module.Broken) > 0 || root.Unit != nil && root.Unit.Doubtful
}

// statesIn lists those that a directory of the checkout has.
func (x *succession) statesIn(dir string) []state {
	states, done := x.states[dir]
	if !done && x.isRoot(dir) {
		for _, t := range x.Of(x.finder.At(x.repo.Absolute(dir))) {
			if !t.Removed {
				states = append(states, x.stateOf(t))
			}
		}
		x.states[dir] = states
	}
	return states
}

// update edits a chosen target, and chooses it first if need be.
func (x *succession) update(t Target, edit func(*Target)) {
	at := slices.IndexFunc(x.targets, func(other Target) bool { return other.Name() == t.Name() })
	if at < 0 {
		at = len(x.targets)
		t.Because = x.changedIn(t.Dir)
		x.targets = append(x.targets, t)
	}
	edit(&x.targets[at])
}

func (x *succession) remove(old state) {
	removed := Target{
		Dir: old.Dir, Environment: old.Environment, Workspace: old.Workspace, Removed: true, Settings: old.Settings,
		Because: x.base.impact(x.reach, old.Target).Files,
	}
	if len(removed.Because) == 0 {
		removed.Because = x.changedIn(old.Dir)
	}
	removed.Because = sortedSet(removed.Because)
	x.targets = slices.DeleteFunc(x.targets, func(t Target) bool { return t.Name() == removed.Name() })
	// It goes before the targets that remain in its directory.
	x.targets = slices.Insert(x.targets, 0, removed)
}

// changedIn lists the changed files below a directory, or else the settings file.
func (x *succession) changedIn(dir string) []string {
	if files := x.reach.Watched(dir); len(files) > 0 {
		return sortedSet(files)
	}
	return []string{x.repo.Settings.File}
}
