package install

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Program finds a program by its path, or by its name on the given PATH.
func Program(name string, env []string) (string, bool) {
	if filepath.Base(name) != name {
		path, err := filepath.Abs(name)
		return path, err == nil
	}
	found := onPath(name, env)
	if len(found) == 0 {
		return "", false
	}
	return found[0], true
}

// onPath lists every program of a name. It skips relative entries of PATH, which would run one from the checkout.
func onPath(program string, env []string) (found []string) {
	var dirs []string
	for _, entry := range env {
		// Windows calls it Path.
		if name, value, _ := strings.Cut(entry, "="); strings.EqualFold(name, "PATH") {
			dirs = filepath.SplitList(value)
		}
	}
	for _, dir := range dirs {
		path, err := exec.LookPath(filepath.Join(dir, program))
		if err == nil && filepath.IsAbs(dir) && !slices.Contains(found, path) {
			found = append(found, path)
		}
	}
	return found
}
