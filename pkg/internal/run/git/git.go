// Package git reads from a checkout's repository. It never writes.
package git

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os/exec"
	"strings"
)

// Repo is a checkout.
type Repo struct {
	Top string
	Env []string
}

func (r Repo) run(ctx context.Context, args ...string) ([]byte, error) {
	// In a container the checkout belongs to another user.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "safe.directory=" + r.Top, "--no-optional-locks", "--literal-pathspecs"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = r.Top, r.Env, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// Resolve gives the commit that a ref names.
func (r Repo) Resolve(ctx context.Context, ref string) (string, error) {
	out, err := r.run(ctx, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	return strings.TrimSpace(string(out)), err
}

// ReadFile returns a file as it is at a ref. Only a ref that exists can give fs.ErrNotExist.
func (r Repo) ReadFile(ctx context.Context, ref, path string) ([]byte, error) {
	commit, err := r.Resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	listed, err := r.run(ctx, "ls-tree", "--name-only", commit, "--", path)
	if err != nil {
		return nil, err
	}
	if len(listed) == 0 {
		return nil, fs.ErrNotExist
	}
	return r.run(ctx, "cat-file", "blob", commit+":"+path)
}

// Parents lists a commit's parents, also where a shallow checkout lacks them.
func (r Repo) Parents(ctx context.Context, commit string) ([]string, error) {
	out, err := r.run(ctx, "cat-file", "commit", commit)
	header, _, _ := strings.Cut(string(out), "\n\n")
	var parents []string
	for line := range strings.Lines(header) {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, strings.TrimSpace(parent))
		}
	}
	return parents, err
}

// configValues lists the values of the settings that `git config` finds with some arguments.
func (r Repo) configValues(ctx context.Context, args ...string) (values []string) {
	listed, _ := r.run(ctx, append([]string{"config", "--null"}, args...)...) // it fails if there is none
	for _, setting := range splitNUL(listed) {
		_, value, _ := strings.Cut(setting, "\n")
		values = append(values, value)
	}
	return values
}

func splitNUL(data []byte) []string {
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
}
