package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Tracker is the one issue that we keep open for as long as something is the case.
type Tracker struct {
	// Marker is the body's first line, by which the issue is found again.
	Marker, Title, Body string
	// Footer ends the body. It may differ from run to run, and is no reason for an edit.
	Footer string
	// Resolved closes the issue, and opens none.
	Resolved bool
}

// footerMark parts an issue's body from its footer.
const footerMark = "\n<!-- as of -->\n\n"

type issue struct {
	Number      int       `json:"number"`
	Body        string    `json:"body"`
	URL         string    `json:"html_url"`
	User        User      `json:"user"`
	PullRequest *struct{} `json:"pull_request"`
}

type issueFields struct {
	Title  string `json:"title,omitempty"`
	Body   string `json:"body,omitempty"`
	State  string `json:"state,omitempty"`
	Reason string `json:"state_reason,omitempty"`
}

// Track opens, edits or closes the issue. It returns its address, which is empty if none was open or needed.
func (c *Client) Track(ctx context.Context, t Tracker) (address string, err error) {
	content := t.Marker + "\n" + t.Body + footerMark
	fields := issueFields{Title: t.Title, Body: content + t.Footer}
	// Each attempt lists the issues afresh, so one whose reply was lost is found instead of opened twice.
	err = c.retry(ctx, func() error {
		own, err := c.ownIssues(ctx, t.Marker)
		if err != nil || (len(own) == 0 && t.Resolved) {
			return err
		}
		if len(own) == 0 {
			created, err := send[issue](ctx, c, http.MethodPost, "issues", fields)
			address = created.URL
			return err
		}
		// The oldest has the discussion.
		kept := own[0]
		address = kept.URL
		for _, double := range own[1:] {
			body := fmt.Sprintf("%s\nThis is kept in #%d.", t.Marker, kept.Number)
			if err := c.editIssue(ctx, double, issueFields{Body: body, State: "closed", Reason: "not_planned"}); err != nil {
				return err
			}
		}
		switch {
		case t.Resolved:
			return c.editIssue(ctx, kept, issueFields{Body: fields.Body, State: "closed", Reason: "completed"})
		case strings.HasPrefix(strings.ReplaceAll(kept.Body, "\r\n", "\n"), content):
			return nil
		}
		return c.editIssue(ctx, kept, fields)
	})
	return address, err
}

func (c *Client) editIssue(ctx context.Context, which issue, fields issueFields) error {
	_, err := send[issue](ctx, c, http.MethodPatch, fmt.Sprint("issues/", which.Number), fields)
	return err
}

// ownIssues lists our open issues with a marker, oldest first. Asking by author keeps that
// short in any repository; the search API would too, but its index lags behind a write.
func (c *Client) ownIssues(ctx context.Context, marker string) ([]issue, error) {
	if err := c.identify(ctx); err != nil {
		return nil, err
	}
	route := "issues?state=open&creator=" + url.QueryEscape(c.login) + "&sort=created&direction=asc&per_page=100&page="
	var own []issue
	for page := 1; page != 0; {
		listed, next, err := getPage[[]issue](ctx, c, fmt.Sprint(route, page))
		if err != nil {
			return nil, err
		}
		for _, found := range listed {
			ours := strings.HasPrefix(found.Body, marker) && strings.EqualFold(found.User.Login, c.login)
			if ours && found.PullRequest == nil {
				own = append(own, found)
			}
		}
		page = next
	}
	// An issue comes twice if the pages shift meanwhile, and is no double of itself.
	return slices.CompactFunc(own, func(a, b issue) bool { return a.Number == b.Number }), nil
}

// IssuesRefused reports whether the token may not use issues. To one that cannot read them, they do not exist.
func IssuesRefused(err error) bool { return Denied(err) || notFound(err) }

// IssuesOff reports whether the repository has issues switched off.
func IssuesOff(err error) bool { return status(err) == http.StatusGone }
