package github

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// PullRequest is the part of a pull request that we use, as events and the API give it.
type PullRequest struct {
	Number  int       `json:"number"`
	Created time.Time `json:"created_at"`
	State   string    `json:"state"`
	// Merged is zero until it is.
	Merged time.Time `json:"merged_at"`
	User   User      `json:"user"`
	Head   Branch    `json:"head"`
	Base   Branch    `json:"base"`
	Labels []struct {
		Name string `json:"name"`
	} `json:"labels"`
}

// Closed reports whether the pull request is merged, or closed without that.
func (p PullRequest) Closed() bool { return p.State == "closed" || !p.Merged.IsZero() }

// Branch is one end of a pull request.
type Branch struct {
	SHA        string     `json:"sha"`
	Ref        string     `json:"ref"`
	Repository Repository `json:"repo"`
}

// Repository names a repository. The name is empty for a fork that was deleted.
type Repository struct {
	FullName string `json:"full_name"`
}

// Is reports whether this is the repository "owner/name".
func (r Repository) Is(name string) bool {
	return strings.EqualFold(r.FullName, name)
}

// PullRequest reads a pull request as it is now.
func (c *Client) PullRequest(ctx context.Context, number int) (pull PullRequest, err error) {
	err = c.retry(ctx, func() error {
		pull, err = c.pullRequest(ctx, number)
		return err
	})
	return pull, err
}

func (c *Client) pullRequest(ctx context.Context, number int) (PullRequest, error) {
	pull, err := get[PullRequest](ctx, c, fmt.Sprintf("pulls/%d", number))
	if err == nil && pull.Head.SHA == "" {
		err = errors.New("the pull request came without a head commit")
	}
	return pull, err
}

// OpenPulls lists open pull requests, the most recently updated first.
func (c *Client) OpenPulls(ctx context.Context, pages int) ([]PullRequest, error) {
	pulls, _, err := list[PullRequest](ctx, c, "pulls?state=open&sort=updated&direction=desc", pages)
	return pulls, err
}
