package targets

import (
	"maps"
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// idleSettings words the settings that do nothing, which are likely typos. It takes a search of the
// whole repository to tell.
func (s *Selector) idleSettings(all candidates) (notices []string) {
	if !slices.Contains(all.searched, ".") || s.choice.Environment != "" {
		return nil
	}
	var dirs, unfilled []string
	matched := map[string]bool{}
	for _, t := range all.found {
		if len(dirs) == 0 || dirs[len(dirs)-1] != t.Dir {
			dirs = append(dirs, t.Dir)
		}
		unfilled = append(unfilled, t.Settings.Unfilled()...)
		for _, pattern := range t.Settings.EnvironmentsFrom {
			matched[pattern] = matched[pattern] || len(s.matching(t.Root, pattern)) > 0
		}
	}
	in := "In " + prose.Code(s.repo.Settings.File) + ", "
	if idle := s.repo.Settings.Idle(dirs); len(idle) > 0 && !s.isSparse() {
		notices = append(notices, in+"the `dir` "+prose.Codes(idle, 5)+prose.Pick(len(idle), " matches", " match")+
			" no root, so nothing is planned or judged that way. `plangate roots` lists those that there are.")
	}
	if len(unfilled) > 0 {
		notices = append(notices, in+prose.Codes(sortedSet(unfilled), 5)+
			" is no placeholder, and stays as it is. Those are `{environment}`, `{workspace}`, `{name}`, `{dir}` and `{env:NAME}`.")
	}
	for _, pattern := range slices.Sorted(maps.Keys(matched)) {
		if !matched[pattern] {
			notices = append(notices, in+prose.Code(pattern)+
				" under `environments-from` matches nothing. It starts at the root's directory.")
		}
	}
	for _, key := range []struct {
		name string
		idle []string
	}{{"ignore", s.idleIgnore()}, {"watch", s.idleWatch(all.found)}} {
		if len(key.idle) > 0 {
			notices = append(notices, in+prose.Codes(key.idle, 5)+" under "+prose.Code(key.name)+
				prose.Pick(len(key.idle), " matches", " match")+" no file. A pattern starts at the repository's top.")
		}
	}
	return notices
}

func (s *Selector) idleIgnore() []string {
	return slices.DeleteFunc(sortedSet(s.repo.Settings.WrittenIgnore()), func(pattern string) bool { return s.mayMatch(pattern) })
}

// idleWatch lists the patterns that match nothing for any of their targets.
func (s *Selector) idleWatch(targets []Target) (idle []string) {
	filled := map[string][]string{}
	unsure := map[string]bool{}
	for _, t := range targets {
		// The backend may have any workspace.
		place := s.place(t.Root, t.environment, "*")
		for _, pattern := range s.repo.Settings.WrittenWatch(t.Dir, t.Environment) {
			text, unset := place.Fill(pattern)
			filled[pattern] = append(filled[pattern], text)
			unsure[pattern] = unsure[pattern] || len(unset) > 0
		}
	}
	for _, pattern := range slices.Sorted(maps.Keys(filled)) {
		if !unsure[pattern] && !s.mayMatch(sortedSet(filled[pattern])...) {
			idle = append(idle, pattern)
		}
	}
	return idle
}

// mayMatch reports whether any form of a pattern matches a file. That may be one which the checkout lacks for a
// reason: the change deletes it, the checkout is sparse, or it is generated, which shows in git ignoring it.
func (s *Selector) mayMatch(forms ...string) bool {
	if slices.ContainsFunc(forms, s.finder.MayHave) {
		return true
	}
	var absent []string
	if changes := s.repo.Changes; changes != nil {
		if changes.Partial {
			return true
		}
		for _, file := range changes.Files {
			absent = append(absent, file.OldPath)
		}
	}
	if git := s.repo.Git; git != nil {
		// A name below it also finds the rules that are only for directories. Each question is a process, so one form must do.
		if git.Ignores(forms[0] + "/x") {
			return true
		}
		absent = append(absent, git.LeftOut()...)
	}
	return slices.ContainsFunc(forms, func(pattern string) bool {
		return slices.ContainsFunc(absent, func(file string) bool { return fspath.Covers(pattern, file) })
	})
}
