package engine

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/tf/cliargs"
)

// Outcome is what the event stream and exit code say about a plan.
type Outcome struct {
	// Unchanged is true only when both say that nothing changes.
	Unchanged bool
	// Partial is true when the plan covers only part of the configuration.
	Partial bool
	// Mocked are the dependencies whose mocks Terragrunt says it gave the plan, as paths from the unit.
	Mocked []string
	// Warnings are the plan's, and those of the `init` before it. A plan that fails has them too.
	Warnings Warnings
}

// Plan saves a plan to planFile without taking the lock.
func (r *Run) Plan(ctx context.Context, planFile string) (Outcome, error) {
	heard := *r
	heard.stderr = &tail{}
	events, code, err := heard.plan(ctx, r.Progress, "-lock=false", "-detailed-exitcode", "-out="+planFile)
	if _, missing := os.Stat(planFile); err == nil && r.Terragrunt != "" && !events.summarised && missing != nil {
		return Outcome{}, errNoEngineRun
	}
	return Outcome{
		Unchanged: code == 0 && events.summarised && !events.changes,
		Partial:   events.targeted || r.narrowedByEnvironment(),
		Mocked:    r.mocked(string(*heard.stderr)),
		Warnings:  events.warnings.After(r.initWarnings),
	}, err
}

// Effects are the addresses that a plan creates and destroys. A replacement is both.
type Effects struct {
	Created, Destroyed map[string]bool
	// Actions has the engine's word for what happens to each address that changes.
	Actions map[string]string
}

func newEffects() Effects {
	return Effects{map[string]bool{}, map[string]bool{}, map[string]string{}}
}

var errNoSummary = errors.New("the plan ended without a summary")

// Rehearse plans without refreshing or locking, to see what an edit would do.
func (r *Run) Rehearse(ctx context.Context, flags ...string) (Effects, error) {
	events, _, err := r.plan(ctx, func(string) {}, append([]string{"-lock=false", "-refresh=false"}, flags...)...)
	if err == nil && !events.summarised {
		err = errNoSummary
	}
	return events.Effects, err
}

// TryLock has the engine take the lock and release it again, by planning next to nothing.
func (r *Run) TryLock(ctx context.Context) error {
	events, _, err := r.plan(ctx, func(string) {}, "-lock=true", "-lock-timeout=0s", "-refresh=false", "-target=terraform_data.plangate_lock_attempt")
	if err == nil && !events.summarised {
		return errNoSummary
	}
	// The engine checks moves against targets only once it has the lock.
	if failure, ok := errors.AsType[*Failure](err); ok && len(failure.Diagnostics) == 1 &&
		failure.Diagnostics[0].Summary == "Moved resource instances excluded by targeting" {
		return nil
	}
	return err
}

func (r *Run) plan(ctx context.Context, progress func(string), flags ...string) (*stream, int, error) {
	args := slices.Concat([]string{"plan", "-json", "-input=false"}, flags, r.variables())
	events := &stream{progress: progress, announced: map[string]bool{}, Effects: newEffects()}
	code, err := r.execute(ctx, events, args...)
	events.flush()
	failure, failed := errors.AsType[*Failure](err)
	switch {
	case failed && len(events.errors) > 0:
		failure.Diagnostics = events.errors
	case failed && len(failure.Diagnostics) == 0:
		failure.Diagnostics = textDiagnostics(events.plain.String())
	case err == nil && len(events.errors) > 0:
		err = &Failure{Step: "plan", Exit: "errors despite a successful exit", Diagnostics: events.errors}
	}
	return events, code, err
}

func (r *Run) narrowedByEnvironment() bool {
	return cliargs.Find(cliargs.For("plan", environ.Getter(r.Env)), "target", "exclude", "refresh-only") != ""
}
