package targets

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// withholdVars keeps from a root the `vars` of a pattern that it does not declare, which the engine would refuse.
func (s *Selector) withholdVars(t *Target) {
	e, settings := t.environment, s.repo.Settings
	lacking := slices.DeleteFunc(settings.SharedVars(t.Dir, e.name), func(name string) bool { return !s.finder.Lacks(t.Root, name) })
	if len(lacking) == 0 {
		return
	}
	for _, name := range lacking {
		if _, given := t.Settings.Vars[name]; given {
			t.withheld = append(t.withheld, name)
		}
	}
	// The job's secrets are in the engine's environment all the same.
	secrets := t.Settings.FromJob
	t.Settings = settings.WithoutVars(e.settings, t.Dir, e.name, lacking).In(s.place(t.Root, e, t.Workspace))
	t.Settings.FromJob = secrets
}

// idleVars words the `vars` that no root gets. A typo there would silently leave a default in place,
// so the whole repository is searched if need be.
func (s *Selector) idleVars(targets []Target) (notices []string) {
	var idle []string
	for _, t := range targets {
		idle = append(idle, t.withheld...)
	}
	idle = slices.DeleteFunc(sortedSet(idle), func(name string) bool {
		gets := func(t Target) bool {
			_, given := t.Settings.Vars[name]
			return given
		}
		return slices.ContainsFunc(targets, gets) || slices.ContainsFunc(s.everyTarget(), gets)
	})
	if len(idle) == 0 || s.isSparse() {
		return nil
	}
	return []string{"In " + prose.Code(s.repo.Settings.File) + ", no root gets " + prose.Codes(idle, 5) +
		" under `vars`, as none that the entry matches declares such a variable."}
}
