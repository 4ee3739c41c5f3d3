package github

import (
	"cmp"
	"context"
	"fmt"
	"net/url"

	"github.com/plangate/plangate/pkg/internal/changeset"
)

// GitHub ends its lists of files here, without saying so.
const (
	maxPullFiles     = 3000
	maxComparedFiles = 300
)

type changedFile struct {
	Name     string `json:"filename"`
	Previous string `json:"previous_filename"`
	Status   string `json:"status"`
	Patch    string `json:"patch"`
}

func setOf(files []changedFile, partial bool) *changeset.Set {
	set := &changeset.Set{Partial: partial}
	for _, file := range files {
		set.Files = append(set.Files, &changeset.File{
			Path: file.Name, OldPath: cmp.Or(file.Previous, file.Name),
			Added: file.Status == "added", Deleted: file.Status == "removed", Patch: func() string { return file.Patch },
		})
	}
	return set
}

// Changes lists what a pull request changes now.
func (c *Client) Changes(ctx context.Context, number, pages int) (*changeset.Set, error) {
	files, whole, err := list[changedFile](ctx, c, fmt.Sprintf("pulls/%d/files", number), pages)
	return setOf(files, !whole || len(files) >= maxPullFiles), err
}

// Compare lists what changed on the way to a commit or branch, since it parted from another.
func (c *Client) Compare(ctx context.Context, from, to string) (*changeset.Set, error) {
	reply, err := read[struct {
		Files  []changedFile `json:"files"`
		Parted struct {
			SHA string `json:"sha"`
		} `json:"merge_base_commit"`
	}](ctx, c, comparison(from, to)+"?per_page=1")
	set := setOf(reply.Files, len(reply.Files) >= maxComparedFiles)
	set.Base = reply.Parted.SHA
	return set, err
}

func comparison(from, to string) string {
	return "compare/" + url.PathEscape(from) + "..." + url.PathEscape(to)
}
