package targets

import (
	"path"
	"regexp"
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/fspath"
)

var stateFileName = regexp.MustCompile(`\.tfstate([._-](\d+|backup|bak|old|orig|json))*$`)

// StateFilesAmong picks the state files from a list of paths, leaving out those of examples and fixtures.
func (s *Selector) StateFilesAmong(files []string) []string {
	return slices.DeleteFunc(files, func(file string) bool { return !stateFileName.MatchString(file) || s.finder.Sample(path.Dir(file)) })
}

// CommittedStates lists the state files that the change adds or alters.
func (s *Selector) CommittedStates() []string {
	if s.repo.Changes == nil {
		return nil
	}
	var files []string
	for _, file := range s.repo.Changes.Files {
		if !file.Deleted && !file.Untracked {
			files = append(files, file.Path)
		}
	}
	return s.StateFilesAmong(files)
}

// ClaimStates gives each state file to the innermost target around it, and returns those that lie in none.
func ClaimStates(targets []Target, files []string) (unclaimed []string) {
	for _, file := range files {
		best := -1
		for i, t := range targets {
			if fspath.Within(t.Dir, file) && (best < 0 || len(t.Dir) > len(targets[best].Dir)) {
				best = i
			}
		}
		if best < 0 {
			unclaimed = append(unclaimed, file)
		} else {
			targets[best].StateFiles = append(targets[best].StateFiles, file)
		}
	}
	return unclaimed
}

// withStateFiles adds a target, which is not planned, for the state files that no chosen root would report.
func (s *Selector) withStateFiles(targets []Target) []Target {
	for _, file := range ClaimStates(targets, s.CommittedStates()) {
		if s.searches(file) && len(ClaimStates(targets, []string{file})) > 0 {
			dir := path.Dir(file)
			targets = append(targets, Target{
				Dir: dir, Workspace: defaultWorkspace, Because: []string{file}, Settings: s.repo.Settings.For(dir, ""), StateFiles: []string{file},
			})
		}
	}
	return targets
}

// searches reports whether a file lies in one of the directories that are searched.
func (s *Selector) searches(file string) bool {
	return slices.ContainsFunc(s.choice.Searched(), func(name string) bool {
		return fspath.Within(fspath.Absolute(s.repo.WorkDir, name), s.repo.Absolute(file))
	})
}
