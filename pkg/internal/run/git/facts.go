package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/plangate/plangate/pkg/internal/support/environ"
)

// Facts answers questions about a repository, each with one command at most. Outside a repository the answers are empty.
type Facts struct {
	remotes, leftOut func() []string
	ignores          func(string) bool
}

// Facts does not run anything yet.
func (r Repo) Facts(ctx context.Context) Facts {
	return Facts{
		remotes: sync.OnceValue(func() []string { return r.remotes(ctx) }),
		leftOut: sync.OnceValue(func() []string { return r.leftOut(ctx) }),
		ignores: func(path string) bool { return r.ignores(ctx, path) },
	}
}

// Remotes lists the addresses that the repository is known by.
func (f Facts) Remotes() []string { return f.remotes() }

// LeftOut lists the tracked files that a sparse checkout lacks.
func (f Facts) LeftOut() []string { return f.leftOut() }

// Ignores reports whether git would ignore a path from the top, which need not exist.
func (f Facts) Ignores(path string) bool { return f.ignores(path) }

func (r Repo) remotes(ctx context.Context) []string {
	addresses := r.configValues(ctx, "--get-regexp", `^remote\..*\.url$`)
	if name := environ.Get(r.Env, "GITHUB_REPOSITORY"); name != "" {
		addresses = append(addresses, cmp.Or(environ.Get(r.Env, "GITHUB_SERVER_URL"), "https://github.com")+"/"+name)
	}
	return addresses
}

func (r Repo) leftOut(ctx context.Context) (files []string) {
	listed, _ := r.run(ctx, "ls-files", "-t", "-z")
	for _, entry := range splitNUL(listed) {
		// The same tag is on a file that is there, but whose edits git was told to overlook.
		if file, skipped := strings.CutPrefix(entry, "S "); skipped {
			if _, err := os.Lstat(filepath.Join(r.Top, file)); err != nil {
				files = append(files, file)
			}
		}
	}
	return files
}
