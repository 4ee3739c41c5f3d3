package targets

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// maxTargets is about 40 for each job of the largest matrix.
const maxTargets = 10_000

// Selection is what a review covers.
type Selection struct {
	Targets []Target
	// Notices say where more was chosen than could be shown to be needed.
	Notices []string
}

// A scope is the part of the repository that a review covers. Its directories are given from the top.
type scope struct {
	// named are taken for roots, and searched are those in which roots are looked for.
	named    map[string]bool
	searched []string
}

func (s scope) covers(dir string) bool {
	return s.named[dir] || slices.ContainsFunc(s.searched, func(searched string) bool { return fspath.Within(searched, dir) })
}

// candidates are the targets before the change is looked at.
type candidates struct {
	scope
	// always are those of the named directories, and found those that a search gave.
	always, found []Target
	// empty has the searched directories without a root, as the user wrote them, by their path from the top.
	empty map[string]string
}

// Select finds the roots. Those that are named are always taken. Of those that are found, it leaves out
// only the ones that the change is shown not to reach.
func (s *Selector) Select() (chosen Selection, err error) {
	all := candidates{scope: scope{named: map[string]bool{}}, empty: map[string]string{}}
	for _, name := range s.choice.Searched() {
		if err := s.add(&all, name); err != nil {
			return Selection{}, err
		}
	}
	chosen.Targets = slices.Concat(all.always, all.found)
	if s.repo.Changes != nil {
		if chosen, err = s.narrow(all); err != nil {
			return Selection{}, err
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(all.empty)) {
		if !slices.ContainsFunc(chosen.Targets, func(t Target) bool { return fspath.Within(dir, t.Dir) }) {
			return Selection{}, fail.New("There is no root module in or below "+prose.Code(all.empty[dir])+".",
				"Name its directory, or list it under `roots` in the settings. In a workflow, run `actions/checkout` first.")
		}
	}
	chosen.Notices = slices.Concat(chosen.Notices, s.idleSettings(all), s.idleVars(slices.Concat(all.always, all.found)))
	slices.SortStableFunc(chosen.Targets, func(a, b Target) int { return strings.Compare(a.Dir, b.Dir) })
	chosen.Targets = s.withStateFiles(distinct(chosen.Targets))
	if len(chosen.Targets) > maxTargets {
		return Selection{}, fail.New(
			fmt.Sprintf("There are %d roots to review, with their workspaces and environments, and the limit is %d.", len(chosen.Targets), maxTargets),
			"Name a directory for each part, and give each its own `header`.")
	}
	return chosen, nil
}

// narrow holds the candidates against the change.
func (s *Selector) narrow(all candidates) (chosen Selection, err error) {
	c := s.change(all.scope)
	named := s.impacts(c.reach, all.always)
	c.note(named)
	for _, impact := range named {
		c.noteThroughVarFiles(impact)
	}
	reached := s.reached(&chosen, c, all.found)
	if s.repo.Changes.Partial {
		reached, chosen.Notices = all.found, nil
	}
	if doubt := s.repo.Changes.Doubt; doubt != "" && len(all.searched) > 0 {
		chosen.Notices = append(chosen.Notices, doubt)
	}
	targets, err := c.compareStates(distinct(slices.Concat(all.always, reached)))
	chosen.Targets = s.withGaps(targets, c.gaps(targets))
	return chosen, err
}

func distinct(targets []Target) (kept []Target) {
	seen := map[string]bool{}
	for _, t := range targets {
		if !seen[t.Name()] {
			kept = append(kept, t)
		}
		seen[t.Name()] = true
	}
	return kept
}

// add takes the targets of one directory that the user named.
func (s *Selector) add(all *candidates, name string) error {
	dir, err := s.repo.Directory(name)
	if err != nil {
		dir = fspath.Absolute(s.repo.WorkDir, name)
		changes := s.repo.Changes
		if deleted := changes != nil && !changes.Partial && changes.Touches(s.repo.Relative(dir)); !deleted {
			return err
		}
	}
	if len(s.choice.Dirs) == 0 || s.choice.Recursive || !roots.HasConfiguration(filetree.Disk, dir) {
		return s.search(all, name, dir)
	}
	targets, err := s.In(dir)
	all.named[s.repo.Relative(dir)] = true
	all.always = append(all.always, targets...)
	return err
}

func (s *Selector) search(all *candidates, name, dir string) error {
	found, err := s.Discover(dir)
	if err != nil {
		return fail.Wrap(err, prose.Code(name)+" could not be searched for root modules.", "Name the root modules' directories.")
	}
	relative := s.repo.Relative(dir)
	if len(found) == 0 && roots.HasConfiguration(filetree.Disk, dir) {
		found = append(found, s.finder.At(dir)) // it looks like a module, but nothing else can be meant
		all.named[relative] = true
	}
	before := len(all.found)
	for _, root := range found {
		all.found = append(all.found, s.Of(root)...)
	}
	if len(all.found) == before {
		all.empty[relative] = name
	}
	all.searched = append(all.searched, relative)
	return nil
}
