package github

import (
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"strings"

	gogithub "github.com/google/go-github/v60/github"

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
	}](ctx, c, contentsAt(ref, dir))
	switch {
	case noSuchPath(err):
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

// ReadFile returns a file at a ref, or fs.ErrNotExist.
func (c *Client) ReadFile(ctx context.Context, ref, path string) (data []byte, err error) {
	err = c.retry(ctx, func() error {
		file, err := get[gogithub.RepositoryContent](ctx, c, contentsAt(ref, path))
		if err != nil {
			return err
		}
		if file.Content == nil {
			return fmt.Errorf("%s is not a plain file", path)
		}
		text, err := file.GetContent()
		data = []byte(text)
		return err
	})
	if noSuchPath(err) {
		return nil, fs.ErrNotExist
	}
	return data, err
}

func contentsAt(ref, path string) string {
	return "contents/" + escapedPath(path) + "?ref=" + url.QueryEscape(ref)
}

// noSuchPath is false for a ref that is missing, which is a 404 too and says nothing about the path.
func noSuchPath(err error) bool {
	return notFound(err) && !strings.Contains(err.Error(), "No commit found")
}
