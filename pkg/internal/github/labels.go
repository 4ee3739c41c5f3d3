package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	gogithub "github.com/google/go-github/v60/github"
)

// Label is a label with the look that it gets if it is new.
type Label struct{ Name, Colour, Description string }

// AddLabel puts a label on a pull request.
func (c *Client) AddLabel(ctx context.Context, number int, label Label) error {
	// This fails if the label exists or may not be created; adding it then decides.
	_, _, _ = c.api.Issues.CreateLabel(ctx, c.owner, c.repo, &gogithub.Label{
		Name: &label.Name, Color: &label.Colour, Description: &label.Description,
	})
	return c.retry(ctx, func() error {
		// go-github sends a bare array, which GitHub's schema does not have.
		body := map[string][]string{"labels": {label.Name}}
		_, err := send[[]struct{}](ctx, c, http.MethodPost, fmt.Sprintf("issues/%d/labels", number), body)
		return err
	})
}

// RemoveLabel takes a label off a pull request, if it is there.
func (c *Client) RemoveLabel(ctx context.Context, number int, name string) error {
	err := c.retry(ctx, func() error {
		// go-github does not escape the name.
		_, err := c.api.Issues.RemoveLabelForIssue(ctx, c.owner, c.repo, number, url.PathEscape(name))
		return err
	})
	if notFound(err) {
		return nil
	}
	return err
}
