// Package github is plangate's whole use of the GitHub API, and the only importer of go-github.
package github

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	gogithub "github.com/google/go-github/v60/github"

	"github.com/plangate/plangate/pkg/internal/support/wire"
)

const requestTimeout = 30 * time.Second

// Client talks to one repository.
type Client struct {
	api         *gogithub.Client
	owner, repo string
	// Waiting is told before each pause for a retry.
	Waiting  func(cause error, wait time.Duration)
	sleep    func(context.Context, time.Duration) error
	login    string
	requests atomic.Int64
}

// Requests counts those made so far.
func (c *Client) Requests() int64 { return c.requests.Load() }

// New makes a client for the repository "owner/name" behind apiURL.
func New(apiURL, repository, token string) (*Client, error) {
	base, err := url.Parse(strings.TrimSuffix(cmp.Or(apiURL, "https://api.github.com"), "/") + "/")
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("GITHUB_API_URL is not a URL: %q", apiURL)
	}
	owner, repo, ok := strings.Cut(repository, "/")
	if !ok {
		return nil, fmt.Errorf("GITHUB_REPOSITORY is not owner/name: %q", repository)
	}
	c := &Client{owner: owner, repo: repo, Waiting: func(error, time.Duration) {}, sleep: sleep}
	c.api = gogithub.NewClient(&http.Client{Timeout: requestTimeout, Transport: bearer{token, base.Host, &c.requests}})
	c.api.BaseURL = base
	c.api.UserAgent = "plangate"
	return c, nil
}

// bearer sends the token to the API's host only. go-github's own would follow a redirect anywhere.
type bearer struct {
	token, host string
	requests    *atomic.Int64
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	b.requests.Add(1)
	if b.token != "" && request.URL.Host == b.host {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+b.token)
	}
	reply, err := wire.JSON(wire.Bounded(http.DefaultTransport.RoundTrip))(request)
	// From a reset time alone, go-github concludes that it must refuse every call until then.
	if err == nil && reply.Header.Get("X-RateLimit-Remaining") != "0" {
		reply.Header.Del("X-RateLimit-Reset")
	}
	return reply, err
}

func (c *Client) inRepository(route string) string {
	return "repos/" + c.owner + "/" + c.repo + "/" + route
}

// get decodes a reply into a struct of ours, where go-github's types fail on real replies.
func get[T any](ctx context.Context, c *Client, route string) (T, error) {
	body, _, err := getPage[T](ctx, c, route)
	return body, err
}

func getPage[T any](ctx context.Context, c *Client, route string) (body T, next int, err error) {
	request, err := c.api.NewRequest(http.MethodGet, c.inRepository(route), nil)
	if err != nil {
		return body, 0, err
	}
	reply, err := c.api.Do(ctx, request, &body)
	if err != nil {
		return body, 0, err
	}
	return body, reply.NextPage, nil
}

// read is get with retries.
func read[T any](ctx context.Context, c *Client, route string) (body T, err error) {
	err = c.retry(ctx, func() error {
		body, err = get[T](ctx, c, route)
		return err
	})
	return body, err
}

// AllPages is for a list that is needed whole.
const AllPages = math.MaxInt

// list reads at most some pages of a list, and says whether that was all of it.
func list[T any](ctx context.Context, c *Client, route string, pages int) (all []T, whole bool, err error) {
	separator := "?"
	if strings.Contains(route, "?") {
		separator = "&"
	}
	page := 1
	for ; page != 0 && pages > 0 && err == nil; pages-- {
		err = c.retry(ctx, func() error {
			items, next, err := getPage[[]T](ctx, c, fmt.Sprintf("%s%sper_page=100&page=%d", route, separator, page))
			if err == nil {
				all = append(all, items...)
				page = next
			}
			return err
		})
	}
	return all, page == 0, err
}

func escapedPath(path string) string {
	return (&url.URL{Path: path}).EscapedPath()
}

// send is get for a write.
func send[Reply, Body any](ctx context.Context, c *Client, method, route string, body Body) (reply Reply, err error) {
	request, err := c.api.NewRequest(method, c.inRepository(route), body)
	if err == nil {
		_, err = c.api.Do(ctx, request, &reply)
	}
	return reply, err
}
