package targets

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
)

// This file finds the environments that files show, where the settings need not list them.

// layout is what the root's files show, less what flags, settings or an earlier `init` say otherwise.
func (s *Selector) layout(root *roots.Root, plain config.Resolved) roots.Layout {
	s.finder.AssignOutside(s.repo.Settings)
	layout := s.finder.Layout(root)
	layout.Spare = slices.DeleteFunc(layout.Spare, func(file roots.VarFile) bool {
		return s.repo.Settings.Ignores(path.Join(root.Dir, file.Path))
	})
	named := slices.Concat(plain.VarFiles, plain.BackendConfig, plain.EnvironmentsFrom, s.choice.VarFiles, s.choice.BackendConfig)
	if len(named) > 0 || hasLoneBackendFile(layout) && s.initialisedOtherwise(root, layout.Environments[0].BackendFile) {
		layout.Environments = nil
	}
	if len(plain.BackendConfig)+len(s.choice.BackendConfig) > 0 || s.initialisedOtherwise(root, layout.CommonBackendFile) {
		layout.CommonBackendFile = ""
	}
	if len(plain.VarFiles)+len(s.choice.VarFiles) > 0 {
		layout.Common = nil
	}
	return layout
}

// hasLoneBackendFile reports whether all that shows an environment is one backend file without a var file.
func hasLoneBackendFile(layout roots.Layout) bool {
	return len(layout.Environments) == 1 && layout.Environments[0].VarFile == ""
}

// found gives the environments that files show. What the settings say of one wins over its files, key by key.
func (s *Selector) found(root *roots.Root, plain config.Resolved, layout roots.Layout) map[string]config.Resolved {
	byName := map[string]config.Resolved{}
	for _, found := range layout.Environments {
		if s.listedOtherwise(root, found) {
			continue
		}
		settings := s.repo.Settings.ForFound(root.Dir, found.Name)
		if settings.BackendConfig == nil {
			settings.BackendConfig = []string{found.BackendFile}
			if layout.CommonBackendFile != "" && !s.locates(root, settings.BackendConfig) {
				settings.BackendConfig = []string{layout.CommonBackendFile, found.BackendFile}
			}
		}
		if settings.VarFiles == nil && found.VarFile != "" {
			settings.VarFiles = roots.Beneath(layout.Common, found.VarFile)
		}
		byName[found.Name] = settings
	}
	for _, pattern := range plain.EnvironmentsFrom {
		matches := s.matching(root, pattern)
		var common []string
		// The user's pattern says that each match is an environment. Only "common" cannot be meant so.
		if file := matches["common"]; roots.IsVarFile(file) {
			common = append(common, file)
			delete(matches, "common")
		}
		for name, file := range matches {
			settings, known := byName[name]
			if !known {
				settings = s.repo.Settings.ForFound(root.Dir, name)
			}
			for _, each := range append(slices.Clip(common), file) {
				settings = s.withFile(root, name, settings, each)
			}
			byName[name] = settings
		}
	}
	return byName
}

func (s *Selector) matching(root *roots.Root, pattern string) map[string]string {
	before, after, _ := strings.Cut(pattern, config.EnvironmentPlaceholder)
	place := s.place(root, environment{}, "")
	before, _ = place.Fill(before) // what is unset matches nothing, which gets a notice
	after, _ = place.Fill(after)
	matches := s.finder.Matching(root, before, after)
	maps.DeleteFunc(matches, func(name, _ string) bool { return slices.Contains([]string{"example", "sample", "template"}, name) })
	return matches
}

// withFile adds a match of `environments-from` to what an environment loads, unless the settings name it already.
func (s *Selector) withFile(root *roots.Root, name string, settings config.Resolved, file string) config.Resolved {
	filled := settings.In(s.place(root, environment{name: name}, ""))
	switch {
	case slices.Contains(filled.VarFiles, file), slices.Contains(filled.BackendConfig, file):
	case s.finder.IsBackendFile(path.Join(root.Dir, file)):
		settings.BackendConfig = append(slices.Clip(settings.BackendConfig), file)
	case roots.IsVarFile(file):
		settings.VarFiles = append(slices.Clip(settings.VarFiles), file)
	default:
		settings.Watch = append(slices.Clip(settings.Watch), path.Join(root.Dir, file))
	}
	return settings
}

// listedOtherwise reports whether the settings have an environment's files under another name.
func (s *Selector) listedOtherwise(root *roots.Root, found roots.Environment) bool {
	return slices.ContainsFunc(s.repo.Settings.Environments(root.Dir), func(name string) bool {
		settings := s.repo.Settings.For(root.Dir, name).In(s.place(root, environment{name: name}, ""))
		named := slices.Concat(settings.BackendConfig, settings.VarFiles)
		return name != found.Name && !settings.Dropped && slices.ContainsFunc(named, func(file string) bool {
			return path.Clean(file) == found.BackendFile || path.Clean(file) == found.VarFile
		})
	})
}
