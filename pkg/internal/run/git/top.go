package git

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
)

// Top is the top of the repository that holds the named directories, or else
// of the one that holds workDir. Outside any it is workDir.
func Top(workDir string, dirs []string) (string, error) {
	own, inRepository := enclosing(workDir)
	tops := []string{}
	for _, dir := range dirs {
		dir = fspath.Absolute(workDir, dir)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		// A submodule is judged by the repository around it.
		top, found := enclosing(dir)
		if !found || inRepository && fspath.Within(own, dir) {
			top = own
		}
		if !slices.Contains(tops, top) {
			tops = append(tops, top)
		}
	}
	if len(tops) > 1 {
		return own, fail.New("The directories lie in different repositories, which have their own settings.", "Review each repository on its own.")
	}
	return append(tops, own)[0], nil
}

func enclosing(dir string) (string, bool) {
	for top := dir; ; top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			return top, true
		}
		if top == filepath.Dir(top) {
			return dir, false
		}
	}
}
