package engine

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/fspath"
)

// mockWarning is all that Terragrunt says of mocks. It has none for those that only fill gaps in real outputs.
var mockWarning = regexp.MustCompile(`WARN +Config (.+) is a dependency of (.+) that has no outputs, but mock outputs provided`)

// mocked reads from Terragrunt's log which of the unit's own dependencies gave mocks, as paths from the unit.
func (r *Run) mocked(log string) (dirs []string) {
	dirOf := func(config string) string { return filepath.Dir(fspath.Absolute(r.Dir, config)) }
	unit, _ := os.Stat(r.Dir) // without it, no directory is the same
	for _, match := range mockWarning.FindAllStringSubmatch(log, -1) {
		dependency, dependent := dirOf(match[1]), dirOf(match[2])
		if info, err := os.Stat(dependent); err == nil && os.SameFile(info, unit) {
			dirs = append(dirs, fspath.Relative(dependent, dependency))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
