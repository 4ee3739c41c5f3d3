package github

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"
)

// Run is one attempt of a workflow run.
type Run struct {
	ID         int64     `json:"id"`
	Attempt    int       `json:"run_attempt"`
	Name       string    `json:"name"`
	Path       string    `json:"path"`
	Event      string    `json:"event"`
	Status     string    `json:"status"`
	Conclusion string    `json:"conclusion"`
	URL        string    `json:"html_url"`
	Created    time.Time `json:"created_at"`
	Started    time.Time `json:"run_started_at"`
	Updated    time.Time `json:"updated_at"`
}

// Finished reports whether the run has ended.
func (r Run) Finished() bool { return r.Status == "completed" }

// clockSkew allows for a lock's time coming from its holder's clock.
const clockSkew = 30 * time.Second

func (c *Client) runs(ctx context.Context, query url.Values) ([]Run, error) {
	query.Set("per_page", "100")
	reply, err := read[struct {
		Runs []Run `json:"workflow_runs"`
	}](ctx, c, "actions/runs?"+query.Encode())
	return reply.Runs, err
}

// RunsOn lists the runs that are at work on a branch.
func (c *Client) RunsOn(ctx context.Context, branch string) ([]Run, error) {
	runs, err := c.runs(ctx, url.Values{"branch": {branch}, "status": {"in_progress"}})
	return slices.DeleteFunc(runs, Run.Finished), err
}

// RunsAt lists the runs that were under way at a moment, of those that keep accepts.
func (c *Client) RunsAt(ctx context.Context, moment time.Time, keep func(Run) bool) ([]Run, error) {
	latest := moment.Add(clockSkew)
	recent, err := c.runs(ctx, url.Values{"created": {"<=" + latest.UTC().Format(time.RFC3339)}})
	if err != nil {
		return nil, err
	}
	// One that waited long for its approval is not among the recent.
	going, err := c.runs(ctx, url.Values{"status": {"in_progress"}})
	var active []Run
	seen := map[int64]bool{}
	lookups := 0
	for _, run := range slices.Concat(going, recent) {
		if seen[run.ID] || !keep(run) || run.Created.After(latest) {
			continue
		}
		seen[run.ID] = true
		// People rerun the job that died, which hides the attempt that took the lock.
		for ; run.Started.After(latest) && run.Attempt > 1 && lookups < 5 && err == nil; lookups++ {
			run, err = read[Run](ctx, c, fmt.Sprintf("actions/runs/%d/attempts/%d", run.ID, run.Attempt-1))
		}
		endedBefore := run.Finished() && !run.Updated.Add(clockSkew).After(moment)
		if !run.Started.After(latest) && !endedBefore {
			active = append(active, run)
		}
	}
	return active, err
}

// Run reads a run's latest attempt.
func (c *Client) Run(ctx context.Context, id int64) (Run, error) {
	return read[Run](ctx, c, fmt.Sprint("actions/runs/", id))
}

// RunsUsing finds a commit's finished pull_request runs whose workflow mentions a word.
func (c *Client) RunsUsing(ctx context.Context, sha, word string, readFile func(path string) ([]byte, error)) (ids []int64) {
	runs, _ := c.runs(ctx, url.Values{"head_sha": {sha}, "event": {"pull_request"}}) // without them, none is found
	seen := map[string]bool{}
	for _, run := range runs {
		if !seen[run.Path] && run.Finished() {
			if text, _ := readFile(run.Path); bytes.Contains(text, []byte(word)) {
				ids = append(ids, run.ID)
			}
		}
		seen[run.Path] = true
	}
	return ids
}

// Rerun starts a finished run again: all of it, or the jobs that failed.
func (c *Client) Rerun(ctx context.Context, id int64, onlyFailed bool) error {
	route := fmt.Sprintf("actions/runs/%d/rerun", id)
	if onlyFailed {
		route += "-failed-jobs"
	}
	requests := 0
	err := c.retry(ctx, func() error {
		requests++
		request, err := c.api.NewRequest(http.MethodPost, c.inRepository(route), nil)
		if err == nil {
			_, err = c.api.Do(ctx, request, nil)
		}
		return err
	})
	// GitHub refuses a run that is under way, as it is after a request whose reply was lost.
	if requests > 1 && Denied(err) {
		if run, unread := c.Run(ctx, id); unread == nil && !run.Finished() {
			return nil
		}
	}
	return err
}
