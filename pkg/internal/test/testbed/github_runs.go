package testbed

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Run is one attempt of a workflow run.
type Run struct {
	ID         int64     `json:"id"`
	Attempt    int       `json:"run_attempt"`
	Name       string    `json:"name"`
	Path       string    `json:"path"`
	Event      string    `json:"event"`
	Branch     string    `json:"head_branch"`
	Status     string    `json:"status"`
	Conclusion string    `json:"conclusion,omitempty"`
	URL        string    `json:"html_url"`
	Created    time.Time `json:"created_at"`
	Started    time.Time `json:"run_started_at"`
	Updated    time.Time `json:"updated_at"`
}

// AddRun adds an attempt on main that lasted from one time to another. Without a conclusion it is still going; "waiting" is for an approval.
func (g *GitHub) AddRun(id int64, workflow, conclusion string, from, to time.Time) {
	run := Run{
		ID: id, Attempt: 1, Name: workflow, Path: ".github/workflows/" + workflow + ".yml", Event: "push", Branch: "main", Status: "completed",
		Conclusion: conclusion, URL: fmt.Sprint(Site, "/actions/runs/", id), Created: from, Started: from, Updated: to,
	}
	if conclusion == "" || conclusion == "waiting" {
		run.Status, run.Conclusion = cmp.Or(conclusion, "in_progress"), ""
	}
	for _, earlier := range g.Runs {
		if earlier.ID == id {
			run.Attempt, run.Created = earlier.Attempt+1, earlier.Created
		}
	}
	g.Runs = append(g.Runs, run)
}

func (g *GitHub) runRoutes() map[string]http.HandlerFunc {
	rerun := func(w http.ResponseWriter, r *http.Request) {
		if run, known := g.latestAttempt(r.PathValue("id")); known && run.Status != "completed" {
			refuse(w, http.StatusForbidden, "This workflow is already running")
			return
		} else if known {
			g.AddRun(run.ID, run.Name, "", time.Now(), time.Now())
		}
		g.Reruns = append(g.Reruns, r.PathValue("id")+" "+path.Base(r.URL.Path))
		reply(w, http.StatusCreated, Object{})
	}
	return map[string]http.HandlerFunc{
		"GET /actions/runs":                         g.listRuns,
		"POST /actions/runs/{id}/rerun":             rerun,
		"POST /actions/runs/{id}/rerun-failed-jobs": rerun,
		"GET /actions/runs/{id}":                    g.readRun,
		"GET /actions/runs/{id}/attempts/{attempt}": g.readRun,
	}
}

func (g *GitHub) latestAttempt(id string) (Run, bool) {
	for _, run := range slices.Backward(g.Runs) {
		if strconv.FormatInt(run.ID, 10) == id {
			return run, true
		}
	}
	return Run{}, false
}

func (g *GitHub) readRun(w http.ResponseWriter, r *http.Request) {
	for _, run := range slices.Backward(g.Runs) {
		if attempt := strconv.Itoa(run.Attempt); strconv.FormatInt(run.ID, 10) == r.PathValue("id") && attempt == cmp.Or(r.PathValue("attempt"), attempt) {
			reply(w, http.StatusOK, run)
			return
		}
	}
	refuse(w, http.StatusNotFound, "Not Found")
}

func (g *GitHub) listRuns(w http.ResponseWriter, r *http.Request) {
	query, listed, seen := r.URL.Query(), []Run{}, map[int64]bool{}
	latest, unbounded := time.Parse(time.RFC3339, strings.TrimPrefix(query.Get("created"), "<="))
	for _, run := range slices.Backward(g.Runs) {
		if !seen[run.ID] && cmp.Or(query.Get("status"), run.Status) == run.Status && cmp.Or(query.Get("branch"), run.Branch) == run.Branch &&
			(unbounded != nil || !run.Created.After(latest)) {
			listed = append(listed, run)
		}
		seen[run.ID] = true
	}
	reply(w, http.StatusOK, Object{"total_count": len(listed), "workflow_runs": listed[:min(len(listed), 100)]})
}
