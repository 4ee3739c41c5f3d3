package git

import (
	"context"
	"path"
)

// Submodules lists the paths that .gitmodules declares, whether or not they are checked out.
func (r Repo) Submodules(ctx context.Context) (paths []string) {
	for _, dir := range r.configValues(ctx, "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`) {
		paths = append(paths, path.Clean(dir))
	}
	return paths
}
