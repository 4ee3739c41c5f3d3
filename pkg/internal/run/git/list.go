package git

import (
	"context"
	"io/fs"
	"path"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
)

// List gives a directory's entries as they are at a ref. A submodule counts as a link.
func (r Repo) List(ctx context.Context, ref, dir string) (entries []filetree.Entry, err error) {
	commit, err := r.Resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	listed, err := r.run(ctx, "ls-tree", "-z", commit, "--", dir+"/")
	if err == nil && len(listed) == 0 {
		return nil, fs.ErrNotExist
	}
	// Each entry is "MODE TYPE HASH", a tab and the path.
	for _, line := range splitNUL(listed) {
		header, file, _ := strings.Cut(line, "\t")
		mode, _, _ := strings.Cut(":"+header, " ")
		entries = append(entries, filetree.Entry{
			Name: path.Base(file), Dir: mode == dirMode, Link: mode == linkMode || mode == submoduleMode,
		})
	}
	return entries, err
}
