package session

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// resolveInputs finds the var files and backend files, and learns the secrets in them.
func (s *Session) resolveInputs() error {
	switch unset := s.Target.Settings.Unset; {
	case slices.Contains(unset, config.EnvironmentPlaceholder):
		return fail.New("The settings use `{environment}` for this root, which has no environments.",
			"List them under `environments`, or make them from its var files with `environments-from`.")
	case len(unset) > 0:
		return fail.New("The settings take "+prose.Codes(unset, 5)+" from the job's environment, where that is not set.",
			"Set it under `env` in the workflow's step. A fork's pull request gets no secrets.")
	}
	var files []string
	s.VarFiles = nil
	for _, name := range slices.Concat(s.Target.Settings.VarFiles, s.checkout.Choice.VarFiles) {
		path, err := s.InputFile("var file", name)
		if err != nil {
			return err
		}
		s.VarFiles = append(s.VarFiles, path)
		files = append(files, path)
	}
	for _, item := range slices.Concat(s.Target.Settings.BackendConfig, s.checkout.Choice.BackendConfig) {
		if name, value, isPair := strings.Cut(item, "="); isPair {
			s.Secrets.AddNamed(name, value)
			s.BackendConfig = append(s.BackendConfig, item)
			continue
		}
		path, err := s.InputFile("backend config file", item)
		if err != nil {
			return err
		}
		s.BackendConfig = append(s.BackendConfig, path)
		files = append(files, path)
	}
	variables := slices.Clone(s.Env)
	for name, value := range s.Target.Settings.Vars {
		variables = append(variables, "TF_VAR_"+name+"="+value)
	}
	s.Module.LearnSecrets(s.Secrets, files, variables)
	return nil
}

// InputFile looks in the root first, as the engine would, then in the current directory.
func (s *Session) InputFile(what, name string) (string, error) {
	if file, found := s.checkout.InputFile(filetree.Disk, s.Dir, name); found {
		return file, nil
	}
	return "", fail.New("The "+what+" "+prose.Code(name)+" does not exist.", "Give its path from the root module, or from the current directory.")
}

// ReadConfiguration is for a plan that is made already, where a missing var file only costs a source line.
func (s *Session) ReadConfiguration() {
	s.Module = source.Load(s.Dir, source.OpenTofu)
	for _, name := range slices.Concat(s.Target.Settings.VarFiles, s.checkout.Choice.VarFiles) {
		if path, err := s.InputFile("var file", name); err == nil {
			s.VarFiles = append(s.VarFiles, path)
		}
	}
	s.Module.LearnSecrets(s.Secrets, s.VarFiles, s.checkout.Env)
}

// Arguments choose this root again on a command line, from the repository's top.
func (s *Session) Arguments() []string {
	args := []string{s.Target.Dir}
	if strings.HasPrefix(args[0], "-") {
		args[0] = "./" + args[0]
	}
	if s.Target.Environment != "" {
		args = append(args, "--environment", s.Target.Environment)
	}
	if s.Target.Workspace != lock.DefaultWorkspace || len(s.Target.Settings.Workspaces) > 1 {
		args = append(args, "--workspace", s.Target.Workspace)
	}
	for _, item := range s.checkout.Choice.BackendConfig {
		switch {
		case !strings.Contains(item, "="):
			args = append(args, "--backend-config", s.fromTop(item))
		case s.Secrets.ScrubMessage(item) == item && !strings.HasPrefix(item, "access_key="): // credentials are the user's own to give
			args = append(args, "--backend-config", item)
		}
	}
	varFiles := s.checkout.Choice.VarFiles
	if own := s.Target.WorkspaceVarFile; own != "" {
		varFiles = append([]string{own}, varFiles...)
	}
	for _, name := range varFiles {
		args = append(args, "--var-file", s.fromTop(name))
	}
	if s.Tool == engine.OpenTofu && s.Unit == nil {
		args = append(args, "--tool", string(s.Tool))
	}
	return args
}

func (s *Session) fromTop(name string) string {
	if file, err := s.InputFile("file", name); err == nil && filepath.IsLocal(s.checkout.Relative(file)) {
		return s.checkout.Relative(file)
	}
	return name
}
