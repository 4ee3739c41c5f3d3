package targets

import (
	"cmp"
	"slices"

	"github.com/plangate/plangate/pkg/internal/repo/roots"
)

// Listing is a selection as `roots` shows it.
type Listing struct {
	Roots []Target `json:"roots"`
	// Unplanned are the changed files for which a review raises that rule, if the backends have the
	// expected workspaces.
	Unplanned []string `json:"unplanned"`
}

// Expected gives the plans that a review will likely make of a target, without asking its backend:
// one for each var file that stands for a workspace.
func (s *Selector) Expected(t Target) (plans []Target) {
	e := t.environment
	if !t.AnyWorkspace || e.name != "" || e.lone != "" || len(e.spare) < 2 && !e.rest || len(e.spare) == 0 || t.Root.Unit != nil {
		return []Target{t}
	}
	for _, file := range e.spare {
		each := s.inWorkspace(t, workspaceOf(e.spare, file))
		if each.WorkspaceVarFile == file.Path && (len(t.OnlyFor) == 0 || s.loadsOneOf(each, t.OnlyFor)) {
			plans = append(plans, each)
		}
	}
	if len(plans) == 0 {
		return []Target{t}
	}
	return plans
}

// workspaceOf is the likeliest name of the workspace that gets a var file.
func workspaceOf(all []roots.VarFile, file roots.VarFile) string {
	names := []string{file.Name(), file.FullName()}
	// As it is written, the name keeps its dots and underscores.
	if roots.EnvironmentName(file.Stem()) == file.Name() && len(file.Stem()) == len(file.Name()) {
		names[0] = file.Stem()
	}
	at := slices.IndexFunc(names, func(name string) bool { return roots.VarFileOf(all, name) == file.Path })
	return cmp.Or(names[max(at, 0)], defaultWorkspace)
}

// List expands a selection into the plans that are expected of it.
func (s *Selector) List(selection Selection) Listing {
	listing := Listing{Roots: []Target{}}
	var loaded []string
	for _, t := range selection.Targets {
		if !t.onlyGaps() {
			listing.Roots = append(listing.Roots, s.Expected(t)...)
		}
	}
	for _, t := range listing.Roots {
		if t.Found {
			loaded = append(loaded, s.VarFiles(t)...)
		}
	}
	selection.Targets = slices.Clone(selection.Targets)
	for i, t := range selection.Targets {
		selection.Targets[i].Gaps = Without(t.Gaps, loaded)
	}
	listing.Unplanned = selection.Unplanned()
	return listing
}
