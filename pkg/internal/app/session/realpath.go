package session

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// A private copy has another absolute path than the checkout. This file finds out whether that can
// show in the plan, in which case the plan is made again, by a session at the real path.

// PreparePlan makes an initialised session safe to plan in. It returns false if its plan would be of no use, because
// NeedsRealPath holds already. Where that means planning in place, a first plan shows which files will be written.
func (s *Session) PreparePlan(ctx context.Context) (useful bool, err error) {
	if err := s.findRemote(ctx); err != nil || s.remote != nil {
		return true, err
	}
	mayWrite := s.mayWrite()
	files := s.configurationFiles()
	if !s.atRealPath {
		s.misplaced = s.modulesAreElsewhere() || slices.ContainsFunc(files, s.usesLocation)
	}
	inContainer := !s.RealPathIsCheckout()
	if mayWrite {
		err = s.completeCopy(ctx, s.configurationFiles)
	}
	if err == nil && (mayWrite || inContainer) && !s.space.InPlace() {
		err = s.redirectFullPaths(files)
	}
	return !s.NeedsRealPath() || mayWrite && !inContainer, s.spaceProblem(err)
}

// NeedsRealPath reports whether the session's plan may differ from the user's own, and so must not be used.
func (s *Session) NeedsRealPath() bool { return s.misplaced && !s.atRealPath }

// AtRealPath describes the same work once more, at the path where the user's own engine would do it.
func (s *Session) AtRealPath() *Session {
	again := Group{s.checkout, s.store}.New(s.Target, s.log)
	again.Unshared = s.Unshared
	again.atRealPath = true
	again.foreseen = s.foreseen
	return again
}

// RealPathIsCheckout reports whether a session AtRealPath works in the checkout itself, and so must be the only
// one that runs. In a container it has a copy at the runner's path.
func (s *Session) RealPathIsCheckout() bool { return s.spec.Mount.Outside == "" }

// ShowPlan converts the saved plan to JSON, which holds every secret in clear.
func (s *Session) ShowPlan(ctx context.Context) ([]byte, error) {
	if s.remote != nil {
		return s.remote.latest.JSON, nil
	}
	data, err := s.Run.Show(ctx, s.PlanFile())
	// A template or a provider can bring the path in where no file of the configuration does.
	s.misplaced = s.misplaced || s.space.Shows(data)
	s.shown = data
	return data, err
}

func (s *Session) usesLocation(file string) bool {
	data, _ := os.ReadFile(file) // what cannot be read is no part of the plan
	return source.UsesLocation(file, data, s.spec.Alias == "")
}

// moduleDirs are those of the root and all its modules, as `init` recorded them.
func (s *Session) moduleDirs() []string {
	installed, _ := source.ReadInstalled(s.DataDir) // `init` has just written it
	dirs := []string{"."}
	for _, module := range installed {
		dirs = append(dirs, module.Dir)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// modulesAreElsewhere reports whether a link has made some path.module absolute.
func (s *Session) modulesAreElsewhere() bool {
	return slices.ContainsFunc(s.moduleDirs(), filepath.IsAbs)
}

var configurationName = regexp.MustCompile(`\.(tf|tofu|tfvars)(\.json)?$`)

// configurationFiles lists what the engine and Terragrunt evaluate, by the paths that they see.
func (s *Session) configurationFiles() []string {
	files := s.terragruntFiles()
	for _, dir := range s.moduleDirs() {
		dir = fspath.Absolute(s.WorkDir(), dir)
		entries, _ := os.ReadDir(dir) // `init` has read it
		for _, entry := range entries {
			if configurationName.MatchString(entry.Name()) {
				files = append(files, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return files
}

// redirectFullPaths handles the checkout's path where it is spelt out in a variable or a file, which would lead a
// write out of the copy. It points into the copy instead, whose plan is then no longer the user's own.
func (s *Session) redirectFullPaths(files []string) error {
	top, inCopy := s.spec.Top, s.space.Path(s.spec.Top)
	spellings := []string{regexp.QuoteMeta(top)}
	if s.spec.Alias != "" {
		spellings = append(spellings, regexp.QuoteMeta(s.spec.Alias))
	}
	if mount := s.spec.Mount; mount.Outside != "" {
		inCopy = s.space.Path(mount.Inside)
		spellings = []string{regexp.QuoteMeta(mount.Inside), regexp.QuoteMeta(mount.Outside)}
	}
	fullPath := regexp.MustCompile(`(^|["=])(?:` + strings.Join(spellings, "|") + `)(/|"|$)`)
	redirect := func(text string) string {
		if !fullPath.MatchString(text) {
			return text
		}
		s.misplaced = true
		return fullPath.ReplaceAllString(text, "${1}"+strings.ReplaceAll(filepath.ToSlash(inCopy), "$", "$$")+"${2}")
	}
	for i, variable := range s.Run.Env {
		if strings.HasPrefix(variable, "TF_VAR_") {
			s.Run.Env[i] = redirect(variable)
		}
	}
	for i, variable := range s.Run.Vars {
		s.Run.Vars[i] = redirect(variable)
	}
	s.Run.VarFiles = slices.Clone(s.Run.VarFiles)
	for i, file := range s.Run.VarFiles {
		if text, changed := redirectLines(file, redirect); changed {
			s.Run.VarFiles[i] = s.space.File(strconv.Itoa(i) + "-" + filepath.Base(file))
			if err := os.WriteFile(s.Run.VarFiles[i], text, 0o600); err != nil {
				return err
			}
		}
	}
	for _, file := range files {
		inTerragruntCache := s.WorkDir() != s.Run.Dir && fspath.Within(s.WorkDir(), file)
		if inTerragruntCache || fspath.Within(s.DataDir, file) {
			continue // it was downloaded or generated, and is no file of the checkout
		}
		if text, changed := redirectLines(file, redirect); changed {
			if err := s.Put(s.inCheckoutTerms(file), text); err != nil {
				return err
			}
		}
	}
	return nil
}

// readAtInit matches the settings that name a state or a module. They must stay as `init` found them.
var readAtInit = regexp.MustCompile(`\b(path|workspace_dir|source|config_path)"?\s*[=:]`)

func redirectLines(file string, redirect func(string) string) (text []byte, changed bool) {
	data, _ := os.ReadFile(file) // the engine reports it
	for line := range strings.Lines(string(data)) {
		if strings.Contains(line, "/") && !readAtInit.MatchString(line) {
			line = redirect(line)
		}
		text = append(text, line...)
	}
	return text, !bytes.Equal(text, data)
}

var outputPath = regexp.MustCompile(`"output_path":("(?:[^"\\]|\\.)+")`)

// RevertOutputs undoes the archives that a plan in place wrote although the plan in the copy did not, say under
// another name. The plan names them, which tells them from what the user has edited meanwhile.
func (s *Session) RevertOutputs(ctx context.Context) error {
	if _, missing := os.Stat(s.PlanFile()); missing != nil || !s.space.InPlace() || !s.mayWrite() {
		return nil //nolint:nilerr // without a saved plan, nothing names them
	}
	if s.shown == nil {
		if _, err := s.ShowPlan(ctx); err != nil {
			return err
		}
	}
	for _, match := range outputPath.FindAllSubmatch(s.shown, -1) {
		var path string
		_ = json.Unmarshal(match[1], &path) // the pattern matches only JSON strings
		if err := s.space.Revert(fspath.Absolute(s.WorkDir(), path)); err != nil {
			return fail.Wrap(err, "An archive that the plan wrote in the checkout could not be put back as it was.",
				"Restore or build it again.")
		}
	}
	return nil
}
