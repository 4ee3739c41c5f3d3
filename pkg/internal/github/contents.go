package github

import (
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
)

// maxListed is where GitHub ends the list of a directory, without saying so.
const maxListed = 1000

// Listed is an entry of a directory. A submodule counts as a link.
type Listed struct {
	filetree.Entry
	// Blob is git's hash of a file's contents.
	Blob string
}

// ListDir gives a directory's entries as they are at a ref, or fs.ErrNotExist.
func (c *Client) ListDir(ctx context.Context, ref, dir string) (entries []Listed, err error) {
	if dir == "." {
		dir = ""
	}
	items, err := read[[]struct {
		Name, Type, SHA string
		Size            int
		Download        string `json:"download_url"`
	}](ctx, c, "contents/"+escapedPath(dir)+"?ref="+url.QueryEscape(ref))
	switch {
	case notFound(err) && !strings.Contains(err.Error(), "No commit found"):
		return nil, fs.ErrNotExist
	case len(items) >= maxListed:
		return nil, fmt.Errorf("%s has more entries than GitHub lists", dir)
	}
	for _, item := range items {
		// In a list, GitHub calls a submodule a file, but has nothing to download for it.
		isFile := item.Type == "file" && (item.Size > 0 || item.Download != "")
		entry := filetree.Entry{Name: item.Name, Dir: item.Type == "dir", Link: item.Type != "dir" && !isFile}
		entries = append(entries, Listed{entry, item.SHA})
	}
	return entries, err
}
