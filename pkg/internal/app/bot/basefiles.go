package bot

import (
	"cmp"
	"context"
	"crypto/sha1"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/plangate/plangate/pkg/internal/github"
	"github.com/plangate/plangate/pkg/internal/repo/policies"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
)

// baseFiles reads whole directories of the base branch, for one caller at a time. It is nil off a pull request.
func (b *bot) baseFiles(ctx context.Context) *policies.Branch {
	if b.base == (github.Branch{}) {
		return nil
	}
	blobs := map[string]string{}
	return &policies.Branch{
		List: func(dir string) (entries []filetree.Entry, err error) {
			listed, err := b.client.ListDir(ctx, cmp.Or(b.base.Ref, b.base.SHA), dir)
			if err != nil {
				if entries, gitErr := b.repo.List(ctx, b.base.SHA, dir); gitErr == nil {
					return entries, nil
				}
				return nil, err
			}
			for _, item := range listed {
				entries = append(entries, item.Entry)
				blobs[path.Join(dir, item.Name)] = item.Blob
			}
			return entries, nil
		},
		Read: func(file string) ([]byte, error) {
			// Most files are the same in the checkout, which saves a request each.
			own := filepath.Join(b.repo.Top, file)
			if info, err := os.Lstat(own); err == nil && info.Mode().IsRegular() {
				if data, err := os.ReadFile(own); err == nil && blobHash(data) == blobs[file] {
					return data, nil
				}
			}
			return b.readFromBase(ctx, file)
		},
	}
}

func blobHash(data []byte) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data)))
}
