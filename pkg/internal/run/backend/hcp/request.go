package hcp

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/plangate/plangate/pkg/internal/run/backend"
)

const (
	tries       = 5
	firstPause  = 250 * time.Millisecond
	longestPoll = 3 * time.Second
)

// send makes a request until it is answered. Only one that may be done twice is repeated after a failure
// that leaves its effect unknown.
func send(ctx context.Context, api backend.API, method, address string, body []byte) (backend.Reply, error) {
	for try := 1; ; try++ {
		reply, err := api.Call(ctx, method, address, body)
		failed := err != nil || reply.Status >= http.StatusInternalServerError
		again := reply.Status == http.StatusTooManyRequests || failed && method != http.MethodPost
		if !again || try == tries {
			return reply, err
		}
		if err := pause(ctx, firstPause<<(try-1)); err != nil {
			return reply, err
		}
	}
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

// read decodes the document at a path of the API, which must be escaped already.
func (s *store) read(ctx context.Context, path string, into any) error {
	reply, err := send(ctx, s.API, http.MethodGet, s.base+path, nil)
	switch {
	case err != nil:
		return err
	case reply.Status == http.StatusNotFound:
		return errNotFound
	}
	return reply.Decode("a token that may read the workspace and its runs", into)
}

// object is a JSON object in a request.
type object = map[string]any

// post decodes the answer unless into is nil.
func (s *store) post(ctx context.Context, path string, document object, into any) error {
	const permission = "a user's or team's token that may plan in the workspace"
	body, err := json.Marshal(document)
	if err != nil {
		return err
	}
	reply, err := send(ctx, s.With("Content-Type", "application/vnd.api+json"), http.MethodPost, s.base+path, body)
	switch {
	case err != nil:
		return err
	case reply.Status == http.StatusNotFound:
		return errors.New("it was refused; it takes " + permission)
	case into == nil && reply.Status == http.StatusOK:
		return backend.ErrGarbled // the service answers an action with 202, so this is some proxy's page
	case into == nil:
		return reply.Failure(permission)
	}
	return reply.Decode(permission, into)
}

// transfer uses an address that the service has signed. It may be another host's, so it does not get the token.
func (s *store) transfer(ctx context.Context, method, address string, body []byte) ([]byte, error) {
	if !strings.HasPrefix(address, "https://") {
		return nil, errors.New("the service gave no HTTPS address for it")
	}
	api := backend.API{Client: s.Client, Header: http.Header{"Content-Type": {"application/octet-stream"}}}
	reply, err := send(ctx, api, method, address, body)
	if err != nil {
		return nil, err
	}
	return reply.Body, reply.Failure("an address that has not expired")
}

// list reads all pages of a collection.
func list[T any](ctx context.Context, s *store, path string, query url.Values) (all []T, err error) {
	query.Set("page[size]", "100")
	for number := 1; ; number++ {
		query.Set("page[number]", strconv.Itoa(number))
		var page struct {
			Data *[]T
			Meta struct {
				Pagination struct {
					Pages int `json:"total-pages"`
				}
			}
		}
		if err := s.read(ctx, path+"?"+query.Encode(), &page); err != nil {
			return nil, err
		}
		if page.Data == nil {
			return nil, backend.ErrGarbled
		}
		all = append(all, *page.Data...)
		if number >= page.Meta.Pagination.Pages || len(*page.Data) == 0 {
			return all, nil
		}
	}
}

func (s *store) inOrganization(path string) string {
	return "organizations/" + url.PathEscape(s.organization) + "/" + path
}

func (s *store) runURL(id string) string {
	return "https://" + s.host + backend.EscapePath("/app/"+s.organization+"/workspaces/"+s.workspace+"/runs/"+id)
}

func poll(ctx context.Context, done func() (bool, error)) error {
	for wait := firstPause; ; wait = min(wait*3/2, longestPoll) {
		if finished, err := done(); finished || err != nil {
			return err
		}
		if err := pause(ctx, wait); err != nil {
			return err
		}
	}
}
