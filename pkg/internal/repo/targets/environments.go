package targets

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/tf/cliargs"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// An environment is one way to plan a root, before its workspace is known.
type environment struct {
	name string
	// settings still have their placeholders.
	settings config.Resolved
	// spare are the var files that no environment has, and that a workspace may get. lone is the only one, if
	// the root has a use for it.
	spare []roots.VarFile
	lone  string
	// siblings are the names of the root's other environments.
	siblings []string
	// common are loaded before a workspace's own var file.
	common []roots.VarFile
	// speaksForSpare is set for the one environment that reports the root's spare var files as idle.
	speaksForSpare bool
	// rest is Target.Rest.
	rest bool
}

// Of gives a root's environments, each in its workspaces.
func (s *Selector) Of(root *roots.Root) (targets []Target) {
	for _, e := range s.environments(root) {
		if s.choice.Environment != "" && e.name != s.choice.Environment && (e.name != "" || e.rest) {
			continue
		}
		named := s.workspaces(root, e.settings.In(s.place(root, e, "")))
		for _, workspace := range named {
			targets = append(targets, s.target(root, e, workspace, len(e.settings.VarFiles)+len(s.choice.VarFiles) == 0))
		}
		if len(named) == 0 {
			t := s.target(root, e, defaultWorkspace, false)
			t.AnyWorkspace = true
			targets = append(targets, t)
		}
	}
	return targets
}

func (s *Selector) place(root *roots.Root, e environment, workspace string) config.Place {
	return config.Place{Dir: root.Dir, Environment: e.name, Workspace: workspace, Getenv: s.finder.Getenv}
}

// target gives an environment in one workspace. With byName, that gets the var file of its name.
func (s *Selector) target(root *roots.Root, e environment, workspace string, byName bool) Target {
	settings := e.settings.In(s.place(root, e, workspace))
	t := Target{
		Dir: root.Dir, Workspace: workspace, Environment: e.name, Because: []string{}, Removed: settings.Dropped,
		Root: s.finder.With(root, variables(settings)), Settings: settings, Rest: e.rest, environment: e,
	}
	s.withholdVars(&t)
	if byName {
		t.WorkspaceVarFile = roots.VarFileOf(e.spare, workspace)
	}
	if byName || workspace == defaultWorkspace {
		t.WorkspaceVarFile = cmp.Or(t.WorkspaceVarFile, e.lone)
	}
	if file := t.WorkspaceVarFile; file != "" && !slices.Contains(settings.VarFiles, file) {
		t.Settings.VarFiles = slices.Concat(settings.VarFiles, roots.Beneath(e.common, file))
	}
	return t
}

// environments come from the settings and from the root's files. A root without any has one with an empty name.
func (s *Selector) environments(root *roots.Root) (all []environment) {
	plain := environment{settings: s.repo.Settings.For(root.Dir, "")}
	layout := s.layout(root, plain.settings)
	byName := s.found(root, plain.settings, layout)
	for _, name := range s.repo.Settings.Environments(root.Dir) {
		if _, found := byName[name]; !found {
			settings := s.repo.Settings.For(root.Dir, name)
			if file := roots.VarFileOf(layout.Spare, name); file != "" && settings.VarFiles == nil && len(s.choice.VarFiles) == 0 {
				settings.VarFiles = roots.Beneath(layout.Common, file)
			}
			byName[name] = settings
		}
	}
	names := slices.Sorted(maps.Keys(byName))
	for _, name := range names {
		all = append(all, environment{name: name, settings: byName[name], siblings: names})
	}
	spare := s.notTaken(root, layout.Spare, append(slices.Clip(all), plain))
	plain.rest = len(all) > 0
	plain.siblings = names
	// Beside environments, the backend block may name a state too, in which the other var files have their workspaces.
	mayHaveRest := len(layout.Environments) > 0 && (len(spare) > 0 || hasLoneBackendFile(layout))
	if !plain.rest || mayHaveRest && s.namesItsState(root) {
		plain.spare, plain.common = spare, layout.Common
		s.completePlain(root, &plain, layout)
		return append([]environment{plain}, all...)
	}
	for i := range all {
		all[i].spare = spare
	}
	flagged := s.choice.choosesInputs()
	all[0].speaksForSpare = !flagged && len(layout.Environments) > 0 && len(s.repo.Settings.Environments(root.Dir)) == 0
	return all
}

// notTaken picks the var files that no environment loads.
func (s *Selector) notTaken(root *roots.Root, files []roots.VarFile, all []environment) []roots.VarFile {
	if len(files) == 0 {
		return nil
	}
	taken := map[string]bool{}
	for _, e := range all {
		for _, name := range slices.Concat(e.settings.In(s.place(root, e, "")).VarFiles, s.choice.VarFiles) {
			taken[path.Clean(name)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file roots.VarFile) bool {
		return taken[file.Path] || taken[path.Join(root.Dir, file.Path)]
	})
}

// completePlain gives a root without environments its only backend file and its only var file, if
// it has a use for them.
func (s *Selector) completePlain(root *roots.Root, plain *environment, layout roots.Layout) {
	if layout.CommonBackendFile != "" && !s.namesItsState(root) {
		plain.settings.BackendConfig = []string{layout.CommonBackendFile}
	}
	if len(plain.spare) != 1 || plain.rest || root.Unit != nil || len(plain.settings.VarFiles)+len(s.choice.VarFiles) > 0 {
		return
	}
	if s.isSetOtherwise(root, plain.settings, plain.spare[0].Path) {
		return
	}
	// A file for someone's own trials is no part of an apply, unless the root cannot do without it.
	file := plain.spare[0]
	unset := s.finder.Unset(root, roots.Inputs{Vars: plain.settings.Vars, Env: variables(plain.settings)})
	if len(unset) > 0 || !slices.Contains([]string{"local", "test", "tests", "override"}, file.Stem()) {
		plain.lone = file.Path
	}
}

// isSetOtherwise reports whether the job gives the variables of a var file in another way, which the file would override.
func (s *Selector) isSetOtherwise(root *roots.Root, settings config.Resolved, file string) bool {
	getenv := func(name string) string { return cmp.Or(settings.Env[name], s.finder.Getenv(name)) }
	if cliargs.Find(cliargs.For("plan", getenv), "var", "var-file") != "" {
		return true
	}
	parsed, _ := source.ParseFile(s.finder.Tree(), s.repo.Absolute(path.Join(root.Dir, file)))
	if parsed == nil {
		return false
	}
	for name := range source.Constants(parsed.Body) {
		if getenv("TF_VAR_"+name) != "" {
			return true
		}
	}
	return false
}
