package targets

import (
	"path"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/reads"
)

// Inputs are what a target's plan is given.
func (s *Selector) Inputs(t Target) roots.Inputs {
	in := roots.Inputs{Vars: t.Settings.Vars, Env: variables(t.Settings)}
	if t.AnyWorkspace {
		in.PossibleVarFiles = s.spareFiles(t)
	} else {
		in.Workspace = t.Workspace
	}
	for _, name := range slices.Concat(t.Settings.VarFiles, s.choice.VarFiles) {
		in.VarFiles = append(in.VarFiles, s.inputFile(t, name))
	}
	for _, item := range slices.Concat(t.Settings.BackendConfig, s.choice.BackendConfig) {
		if !strings.Contains(item, "=") {
			item = s.inputFile(t, item)
		}
		in.BackendConfig = append(in.BackendConfig, item)
	}
	return in
}

// spareFiles are the var files that a target's workspaces may get, as absolute paths.
func (s *Selector) spareFiles(t Target) (files []string) {
	for _, file := range slices.Concat(t.environment.common, t.environment.spare) {
		files = append(files, s.repo.Absolute(path.Join(t.Dir, file.Path)))
	}
	return files
}

func variables(settings config.Resolved) (env []string) {
	for name, value := range settings.Env {
		env = append(env, name+"="+value)
	}
	return env
}

func (s *Selector) inputFile(t Target, name string) string {
	file, _ := s.repo.InputFile(s.finder.Tree(), s.repo.Absolute(t.Dir), name) // a missing one is still read
	return file
}

// InputFile finds a var file or a backend file of the root in an absolute directory.
// One that is not there is given in the first place where it could be.
func (r Repository) InputFile(tree filetree.Tree, dir, name string) (file string, found bool) {
	places := r.places(dir, name)
	at := slices.IndexFunc(places, func(file string) bool {
		entry, exists := filetree.Stat(tree, file)
		return exists && !entry.Dir
	})
	return places[max(at, 0)], at >= 0
}

// places has the root first, where the engine would look, and then the current directory.
func (r Repository) places(dir, name string) []string {
	return []string{fspath.Absolute(dir, name), fspath.Absolute(r.WorkDir, name)}
}

// BackendFiles lists every place where a target's backend files are looked for.
func (s *Selector) BackendFiles(t Target) []string {
	isPair := func(item string) bool { return strings.Contains(item, "=") }
	return s.places(t, slices.DeleteFunc(slices.Concat(t.Settings.BackendConfig, s.choice.BackendConfig), isPair))
}

func (s *Selector) places(t Target, names []string) (files []string) {
	for _, name := range names {
		files = append(files, s.repo.places(s.repo.Absolute(t.Dir), name)...)
	}
	return files
}

// footprint is what a target's plan may read. It is safe for concurrent use.
func (s *Selector) footprint(t Target) reads.Footprint {
	in := s.Inputs(t)
	footprint := s.finder.Footprint(t.Root, in)
	// If a workspace turns out to have the lone var file's name, the others are planned without it.
	if t.AnyWorkspace && t.environment.lone != "" {
		in.VarFiles = nil
		footprint.Reads = append(footprint.Reads, s.finder.Footprint(t.Root, in).Reads...)
	}
	// A file that is deleted from the first place uncovers the one in the second.
	for _, file := range append(s.places(t, slices.Concat(t.Settings.VarFiles, s.choice.VarFiles)), s.BackendFiles(t)...) {
		if _, exists := filetree.Stat(s.finder.Tree(), file); !exists {
			footprint.Reads = append(footprint.Reads, reads.Read{Path: file})
		}
	}
	return footprint
}
