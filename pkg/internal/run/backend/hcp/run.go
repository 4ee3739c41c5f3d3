package hcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/plangate/plangate/pkg/internal/run/backend"
)

// Request describes a speculative run.
type Request struct {
	Configuration Configuration
	// Variables are HCL expressions, which win over the workspace's own.
	Variables map[string]string
	// SkipRefresh plans against the state as it is stored.
	SkipRefresh bool
	// Progress is told what the run does, and Warn if it could not be stopped.
	Progress, Warn func(line string)
}

type run struct {
	ID         string
	Attributes struct {
		Status  string
		Actions struct {
			Confirmable bool `json:"is-confirmable"`
			Discardable bool `json:"is-discardable"`
			Cancelable  bool `json:"is-cancelable"`
		}
	}
	Relationships struct {
		Plan          link
		Configuration link `json:"configuration-version"`
	}
}

// ended reports whether a speculative run is over. One that a policy has failed cannot be overridden.
func (r run) ended() bool {
	return slices.Contains(finishedRuns, r.Attributes.Status) || r.Attributes.Status == "policy_soft_failed"
}

// waitsForPerson is true of a run that would go on only after somebody's decision.
func (r run) waitsForPerson() bool {
	status := r.Attributes.Status
	return r.Attributes.Actions.Confirmable || status == "policy_override" ||
		strings.HasSuffix(status, "_awaiting_decision")
}

// RunError is a run that ended without a plan that could be applied.
type RunError struct {
	URL, Status string
	// Log is the plan's, if that failed. It is not masked.
	Log []byte
}

func (e *RunError) Error() string { return "the run " + e.URL + " ended as " + e.Status }

// Plan makes a speculative run, which nobody can apply and which takes no lock, and reads its plan.
// It does not leave that to the engine, which cancels no run without asking, and lets TF_CLI_ARGS save the plan.
func (w *Workspace) Plan(ctx context.Context, request Request) (Plan, error) {
	if allowed := w.found.Attributes.Permissions.QueuesRuns; allowed != nil && !*allowed {
		return Plan{}, errors.New("the token may not queue plans in " + w.store.id())
	}
	request.Progress("uploading the configuration to " + w.store.host)
	configuration, err := w.upload(ctx, request.Configuration)
	if err != nil {
		return Plan{}, fmt.Errorf("uploading the configuration: %w", err)
	}
	last, err := w.supervise(ctx, configuration, request)
	if err != nil {
		return Plan{}, err
	}
	if status := last.Attributes.Status; status != "planned_and_finished" {
		return Plan{}, &RunError{URL: w.store.runURL(last.ID), Status: status, Log: w.store.errorLog(ctx, last)}
	}
	plan, err := w.store.readPlan(ctx, last)
	if err != nil {
		return Plan{}, fmt.Errorf("reading the plan of %s: %w", w.store.runURL(last.ID), err)
	}
	return plan, nil
}

// upload gives the ID of a new speculative configuration version.
func (w *Workspace) upload(ctx context.Context, configuration Configuration) (string, error) {
	archive, err := configuration.pack(w.WorkingDirectory)
	if err != nil {
		return "", err
	}
	var version struct {
		Data struct {
			ID         string
			Attributes struct {
				Status      string
				Speculative *bool
				UploadURL   string `json:"upload-url"`
			}
		}
	}
	err = w.store.post(ctx, w.path("configuration-versions"), object{"data": object{
		"type": "configuration-versions", "attributes": object{"speculative": true, "auto-queue-runs": false},
	}}, &version)
	if err != nil {
		return "", err
	}
	id, attributes := version.Data.ID, &version.Data.Attributes
	if attributes.Speculative != nil && !*attributes.Speculative {
		return "", errors.New("the service did not make it speculative, so it could have been applied")
	}
	if _, err := w.store.transfer(ctx, http.MethodPut, attributes.UploadURL, archive); err != nil {
		return "", err
	}
	return id, poll(ctx, func() (bool, error) {
		err := w.store.read(ctx, "configuration-versions/"+url.PathEscape(id), &version)
		if err == nil && attributes.Status == "errored" {
			err = errors.New("the service could not unpack it")
		}
		return attributes.Status == "uploaded", err
	})
}

// supervise starts a run and waits for its end. On every other way out, it stops the run.
func (w *Workspace) supervise(ctx context.Context, configuration string, request Request) (last run, err error) {
	pending := pendingRun{Workspace: w.found.ID, Configuration: configuration}
	watcher, err := w.watch(pending)
	if err != nil {
		return last, err
	}
	defer watcher.Dismiss()
	defer func() {
		if last.ended() {
			return
		}
		if err := w.store.stop(context.WithoutCancel(ctx), pending); err != nil {
			request.Warn("the run at " + w.store.runURL(pending.ID) + " could not be stopped: " + err.Error())
		}
	}()
	if pending.ID, err = w.start(ctx, configuration, request); err != nil {
		return last, fmt.Errorf("starting a speculative run: %w", err)
	}
	request.Progress("the speculative run is " + w.store.runURL(pending.ID))
	err = poll(ctx, func() (bool, error) {
		now, err := w.store.readRun(ctx, pending.ID)
		if err != nil {
			return false, fmt.Errorf("reading the run %s: %w", w.store.runURL(pending.ID), err)
		}
		if now.Attributes.Status != last.Attributes.Status {
			request.Progress("its status is " + now.Attributes.Status)
		}
		last = now
		return last.ended() || last.waitsForPerson(), nil
	})
	return last, err
}

func (w *Workspace) start(ctx context.Context, configuration string, request Request) (id string, err error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	variables := []object{}
	for _, name := range slices.Sorted(maps.Keys(request.Variables)) {
		variables = append(variables, object{"key": name, "value": request.Variables[name]})
	}
	// A request that is under way may still make a run, so its answer is worth a short wait.
	patient, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(answerGrace, giveUp) })()
	var created struct{ Data run }
	err = w.store.post(patient, "runs", object{"data": object{
		"type": "runs",
		"attributes": object{
			"plan-only": true, "auto-apply": false, "refresh": !request.SkipRefresh,
			"message": "Speculative plan for a review by plangate", "variables": variables,
		},
		"relationships": object{
			"workspace":             object{"data": object{"type": "workspaces", "id": w.found.ID}},
			"configuration-version": object{"data": object{"type": "configuration-versions", "id": configuration}},
		},
	}}, &created)
	if err == nil && created.Data.ID == "" {
		err = backend.ErrGarbled
	}
	return created.Data.ID, err
}

func (s *store) readRun(ctx context.Context, id string) (run, error) {
	var document struct{ Data run }
	err := s.read(ctx, "runs/"+url.PathEscape(id), &document)
	if err == nil && (document.Data.ID != id || document.Data.Attributes.Status == "") {
		err = backend.ErrGarbled
	}
	return document.Data, err
}
