package hcp

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/plangate/plangate/pkg/internal/run/aftermath"
	"github.com/plangate/plangate/pkg/internal/run/backend"
)

// A cancelled job is killed after about 10 s, and its status still has to be set.
const (
	answerGrace = 2 * time.Second
	stopTimeout = 4 * time.Second
	// No one call may use all of that up.
	lookTimeout   = time.Second
	actionTimeout = 2 * time.Second
)

// pendingRun is a run that may have been started. Until its ID is known, its configuration version identifies it.
type pendingRun struct{ Workspace, Configuration, ID string }

// stop cancels a run that is under way, and discards one that waits.
func (s *store) stop(ctx context.Context, pending pendingRun) (err error) {
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	if pending.ID == "" {
		if pending.ID, err = s.findRun(ctx, pending); pending.ID == "" {
			return err
		}
	}
	// The run may move on between a look and the request, which is then refused.
	var refusal error
	action := ""
	err = poll(ctx, func() (bool, error) {
		looking, cancel := context.WithTimeout(ctx, lookTimeout)
		defer cancel()
		now, unread := s.readRun(looking, pending.ID)
		if unread == nil && now.ended() {
			return true, nil
		}
		// A run that cannot be read gets each action in turn.
		if can := now.Attributes.Actions; can.Discardable && !can.Cancelable || unread != nil && action == "cancel" {
			action = "discard"
		} else {
			action = "cancel"
		}
		acting, cancel := context.WithTimeout(ctx, actionTimeout)
		defer cancel()
		path := "runs/" + url.PathEscape(pending.ID) + "/actions/" + action
		refusal = s.post(acting, path, object{"comment": "The review was stopped."}, nil)
		return refusal == nil, nil
	})
	if err != nil && refusal != nil {
		return errors.New("the service did not accept its cancellation, which can take the right to apply runs")
	}
	return err
}

// findRun looks among the newest speculative runs, which are listed only on request.
func (s *store) findRun(ctx context.Context, pending pendingRun) (string, error) {
	query := url.Values{"filter[operation]": {"plan_only"}, "page[size]": {"100"}}
	var page struct{ Data []run }
	err := s.read(ctx, "workspaces/"+url.PathEscape(pending.Workspace)+"/runs?"+query.Encode(), &page)
	for _, found := range page.Data {
		if found.Relationships.Configuration.Data.ID == pending.Configuration {
			return found.ID, nil
		}
	}
	return "", err
}

// orders are what a watcher needs to stop a run. They come through a pipe, as they hold the token.
type orders struct {
	Base   string
	Header http.Header
	// Network has the variables that say how to reach the service.
	Network map[string]string
	Run     pendingRun
}

// stopOrphan stops the run of a plangate that was killed.
var stopOrphan = aftermath.Define("run", func([]string) {
	var given orders
	if json.NewDecoder(os.NewFile(3, "orders")).Decode(&given) != nil {
		return
	}
	api := backend.NewAPI(backend.Backend{Overrides: given.Network}.Transport())
	api.Header = given.Header
	_ = (&store{API: api, base: given.Base}).stop(context.Background(), given.Run) // nobody is left to tell
})

func (w *Workspace) watch(pending pendingRun) (*aftermath.Watcher, error) {
	given := orders{Base: w.store.base, Header: w.store.Header, Network: map[string]string{}, Run: pending}
	for _, name := range []string{"HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"} {
		given.Network[name] = w.backend.Getenv(name)
	}
	if file := w.backend.Getenv("SSL_CERT_FILE"); file != "" {
		given.Network["SSL_CERT_FILE"] = w.backend.Path(file)
	}
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer read.Close()
	defer write.Close()
	watcher, err := stopOrphan.Watch(nil, read)
	if watcher == nil {
		return nil, err
	}
	_ = json.NewEncoder(write).Encode(given) // it fits in the pipe, whose other end we still hold
	return watcher, nil
}
