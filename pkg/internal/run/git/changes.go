package git

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/plangate/plangate/pkg/internal/changeset"
)

const tooShallow = "The checkout is too shallow to have the merge base, " +
	"so it was compared with the base itself, which can reach more roots."

// Changes compares the working tree, untracked files included, with its merge base with a ref.
// A shallow checkout may have none; the comparison with the ref itself then shows more, not less.
func (r Repo) Changes(ctx context.Context, ref string) (*changeset.Set, error) {
	base, err := r.Resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	set := &changeset.Set{Base: base, Doubt: tooShallow, Local: true}
	if out, err := r.run(ctx, "merge-base", base, "HEAD"); err == nil {
		set.Base = strings.TrimSpace(string(out))
		set.Doubt = ""
	}
	set.ReadBase = func(path string) ([]byte, error) { return r.run(ctx, "cat-file", "blob", set.Base+":"+path) }
	if base != set.Base {
		set.Missed = sync.OnceValue(func() *changeset.Set {
			files, _ := r.trackedChanges(ctx, set.Base, base) // it only adds to the advice
			return &changeset.Set{Files: files}
		})
	}
	if set.Files, err = r.trackedChanges(ctx, set.Base); err != nil {
		return nil, err
	}
	untracked, err := r.run(ctx, "ls-files", "--others", "--exclude-standard", "-z")
	if err != nil {
		return nil, err
	}
	addUntracked(set, splitNUL(untracked))
	return set, nil
}

func (r Repo) diff(ctx context.Context, args ...string) ([]byte, error) {
	plain := []string{"diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", "--find-renames", "--ignore-submodules=dirty"}
	return r.run(ctx, append(plain, args...)...)
}

// The modes that git gives to what is no plain file.
const (
	dirMode       = ":040000"
	linkMode      = ":120000"
	submoduleMode = ":160000"
)

// trackedChanges compares two commits, or one with the working tree.
func (r Repo) trackedChanges(ctx context.Context, commits ...string) (files []*changeset.File, err error) {
	compared := append(slices.Clip(commits), "--")
	listed, err := r.diff(ctx, append([]string{"--raw", "-z"}, compared...)...)
	// Each change is ":OLDMODE NEWMODE OLDHASH NEWHASH STATUS" and a path, or two paths for a rename.
	for fields := splitNUL(listed); len(fields) >= 2; {
		header := strings.Fields(fields[0])
		status := header[len(header)-1][0]
		file := &changeset.File{
			OldPath: fields[1], Path: fields[1], Added: status == 'A', Deleted: status == 'D',
			WasLink: header[0] == linkMode, Submodule: header[0] == submoduleMode,
		}
		fields = fields[2:]
		if status == 'R' && len(fields) > 0 {
			file.Path = fields[0]
			fields = fields[1:]
		}
		file.Patch = func() string {
			// Without a patch, the whole file counts.
			patch, _ := r.diff(ctx, slices.Concat([]string{"--unified=0"}, compared, []string{file.OldPath, file.Path})...)
			return string(patch)
		}
		files = append(files, file)
	}
	return files, err
}

func addUntracked(set *changeset.Set, paths []string) {
	tracked := map[string]*changeset.File{}
	for _, file := range set.Files {
		tracked[file.Path] = file
	}
	for _, path := range paths {
		file := tracked[path]
		if file == nil {
			file = &changeset.File{Path: path, OldPath: path, Added: true}
			set.Files = append(set.Files, file)
		}
		// One that git lists as deleted has only left the index, and git has no patch for that.
		file.Deleted = false
		file.Untracked = true
		file.Patch = func() string { return "" }
	}
}

// Tracked lists the files in the index.
func (r Repo) Tracked(ctx context.Context) ([]string, error) {
	listed, err := r.run(ctx, "ls-files", "-z")
	return splitNUL(listed), err
}
