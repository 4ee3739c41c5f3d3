package targets

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
)

const defaultWorkspace = "default"

// workspaces lists those that flags, the settings or the engine's own selection name. There may be none.
func (s *Selector) workspaces(root *roots.Root, settings config.Resolved) []string {
	if s.choice.Workspace == "" && len(settings.Workspaces) > 0 {
		return settings.Workspaces
	}
	if named := cmp.Or(s.choice.Workspace, settings.Env["TF_WORKSPACE"], s.repo.Getenv("TF_WORKSPACE")); named != "" {
		return []string{named}
	}
	data, _ := filetree.Disk.ReadFile(filepath.Join(s.repo.DataDir(s.repo.Absolute(root.Dir)), "environment"))
	if selected := strings.TrimSpace(string(data)); selected != "" && selected != defaultWorkspace {
		return []string{selected}
	}
	return nil
}

// InWorkspaces gives a target in each of its backend's workspaces that is its to plan, the default one first.
// They have none of the findings that do not depend on the plan, which belong to just one of them.
// It leaves out the workspaces that no var file accounts for if there are too many, and reports that.
func (s *Selector) InWorkspaces(t Target, others []string) (found []Target, tooMany bool) {
	// A file such as shared.tfvars is common to all only if no workspace has its name.
	for _, name := range others {
		if file := roots.VarFileOf(t.environment.common, name); file != "" {
			at := slices.IndexFunc(t.environment.common, func(each roots.VarFile) bool { return each.Path == file })
			t.environment.spare = append(slices.Clip(t.environment.spare), t.environment.common[at])
			t.environment.common = slices.Delete(slices.Clone(t.environment.common), at, at+1)
		}
	}
	// A lone var file is for the workspace of its name, and only if there is none for all of them.
	if e := t.environment; slices.ContainsFunc(others, func(name string) bool { return roots.VarFileOf(e.spare, name) != "" }) {
		t.environment.lone = ""
	}
	var nameless []Target
	for _, workspace := range append([]string{defaultWorkspace}, others...) {
		each := s.inWorkspace(t, workspace)
		switch {
		case len(t.OnlyFor) > 0 && !s.loadsOneOf(each, t.OnlyFor):
		case workspace == defaultWorkspace, roots.VarFileOf(t.environment.spare, workspace) != "", workspace == t.Environment:
			found = append(found, each)
		case !s.isAnothers(t, workspace):
			nameless = append(nameless, each)
		}
	}
	if len(nameless) > rules.MaxWorkspaces {
		return found, true
	}
	return append(found, nameless...), false
}

func (s *Selector) inWorkspace(t Target, workspace string) Target {
	found := s.target(t.Root, t.environment, workspace, true)
	found.Root, found.Found, found.Because, found.Former = t.Root, true, t.Because, t.Former
	found.Settings.Policy, found.Settings.Replanned = t.Settings.Policy, t.Settings.Replanned
	return found
}

func (s *Selector) loadsOneOf(t Target, files []string) bool {
	return slices.ContainsFunc(s.VarFiles(t), func(file string) bool { return slices.Contains(files, file) })
}

// isAnothers reports whether a workspace is named after another environment, or after a var file of another root,
// that has the same backend.
func (s *Selector) isAnothers(t Target, workspace string) bool {
	own := s.location(s.stateOf(t), workspace)
	claims := func(other Target) bool {
		named := other.Environment == workspace || roots.VarFileOf(other.environment.spare, workspace) != ""
		return named && other.Name() != t.Name() && s.location(s.stateOf(other), workspace) == own
	}
	if slices.ContainsFunc(s.Unflagged().Of(t.Root), claims) {
		return true
	}
	if own == "" || s.travels(s.stateOf(t)) {
		return false
	}
	return slices.ContainsFunc(s.everyTarget(), claims)
}

// everyTarget lists those of the whole repository. If the search fails, there are none.
func (s *Selector) everyTarget() []Target {
	if s.every == nil {
		found, _ := s.Discover(s.repo.Top)
		for _, root := range found {
			s.every = append(s.every, s.Unflagged().Of(root)...)
		}
	}
	return s.every
}

// VarFiles lists those that a target is given, from the repository's top and with symlinks followed too.
func (s *Selector) VarFiles(t Target) (files []string) {
	for _, file := range s.Inputs(t).VarFiles {
		resolved, _ := filetree.Resolve(s.finder.Tree(), file)
		files = append(files, s.repo.Relative(file), s.repo.Relative(resolved))
	}
	return slices.Compact(files)
}

// IdleVarFiles lists those of a root that only a workspace could load, where they likely stand for other states.
func (t Target) IdleVarFiles() (files []string) {
	e := t.environment
	onDefaults := e.name == "" && !e.rest && len(t.Settings.VarFiles) == 0 && len(e.spare) > 1
	if t.Root.Unit != nil || !onDefaults && !e.speaksForSpare {
		return nil
	}
	for _, file := range t.environment.spare {
		files = append(files, path.Join(t.Dir, file.Path))
	}
	return files
}

// Without gives the gaps that are left once some var files are planned.
func Without(gaps []rules.Gap, planned []string) (left []rules.Gap) {
	for _, gap := range gaps {
		if slices.Contains(planned, gap.VarFile) {
			continue
		}
		if gap.Kind == rules.UnloadedVarFile {
			gap.Files = slices.DeleteFunc(slices.Clone(gap.Files), func(file string) bool { return slices.Contains(planned, file) })
			if len(gap.Files) == 0 {
				continue
			}
		}
		left = append(left, gap)
	}
	return left
}
