package review

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/plangate/plangate/pkg/internal/app/session"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

const lockPoll = 2 * time.Second

// plan makes an initialised session's plan between two readings of the lock. With an error, it still gives what it saw.
func (o *observer) plan(ctx context.Context, s *session.Session) (seen sighting, err error) {
	if useful, err := s.PreparePlan(ctx); !useful || err != nil {
		return seen, err
	}
	defer func() { err = cmp.Or(err, s.RevertOutputs(ctx)) }()
	if s.NeedsRealPath() {
		s.Progress("finding out which files the plan writes")
		// The plan that counts follows, and reports what is wrong.
		if s.RefreshState() == nil {
			_, _ = s.Run.Plan(ctx, s.PlanFile())
		}
		return seen, ctx.Err()
	}
	seen.facts.Unconstrained, seen.facts.NoLockFile = pins(s)
	guard := &lock.Guard{
		Read: s.LockReader(), Timeout: o.options.LockTimeout, Poll: lockPoll,
		Waiting: func(holder report.Lock, limit time.Duration) {
			s.Announce("waiting up to " + limit.Round(time.Second).String() + ": the state is locked" + rules.Holder(holder, time.Now()))
		},
		Replanning: func() { s.Progress("the state changed meanwhile, so planning again") },
	}
	var outcome engine.Outcome
	reading, err := guard.Around(ctx, func() (err error) {
		s.Progress("planning")
		if err := s.RefreshState(); err != nil {
			return err
		}
		outcome, err = s.Plan(ctx)
		return err
	})
	seen.reading, seen.warnings = &reading, outcome.Warnings
	if reading.State == report.LockHeld {
		seen.facts.InState, _ = s.Run.ListState(ctx) // it only adds to the advice
	}
	if err != nil {
		o.learnFromFailedPlan(ctx, s)
		return seen, err
	}
	seen.plan = &plan.Plan{}
	// Even a plan without changes has the checks that fail, and the secrets that a warning may quote.
	// A policy can also object to what stays as it is.
	if !outcome.Unchanged || outcome.Warnings.MayQuoteValues() || o.rego.covers(s) {
		if seen.plan, err = o.show(ctx, s); err != nil || s.NeedsRealPath() {
			seen.warnings = nil
			return seen, err
		}
		seen.ruling = o.rego.judge(ctx, s, seen.plan)
	}
	if outcome.Unchanged {
		seen.plan = &plan.Plan{FailedChecks: seen.plan.FailedChecks}
	}
	seen.plan.Partial = seen.plan.Partial || outcome.Partial
	seen.notices = mockNotices(s.Target.Dir, outcome.Mocked)
	seen.why = explanation(o.checkout, s, seen.plan, s.Downloads)
	confirmRenames(ctx, s, seen.why)
	o.compare(ctx, s, &seen)
	return seen, ctx.Err()
}

func mockNotices(unit string, mocked []string) []string {
	if len(mocked) == 0 {
		return nil
	}
	var dirs []string
	for _, dir := range mocked {
		dirs = append(dirs, path.Join(unit, dir))
	}
	return []string{"This was planned with `mock_outputs` in place of the outputs of " + prose.Codes(dirs, 5) +
		". With the real ones, the plan may differ."}
}

// pins reads the lock file that `init` left in the copy, which covers remote modules too.
func pins(s *session.Session) (unconstrained []string, noLockFile bool) {
	all, unconstrained := source.ProvidersIn(filepath.Join(s.WorkDir(), source.LockFileName))
	_, missing := os.Stat(filepath.Join(s.Dir, source.LockFileName))
	return unconstrained, len(all) > 0 && missing != nil
}

func (o *observer) show(ctx context.Context, s *session.Session) (*plan.Plan, error) {
	s.Progress("reading the plan")
	data, err := s.ShowPlan(ctx)
	if err != nil {
		return nil, err
	}
	options := s.PlanOptions(ctx)
	options.KeepJSON = o.rego.covers(s)
	plans, err := plan.Parse(bytes.NewReader(data), options)
	if err != nil {
		return nil, err
	}
	if len(plans) != 1 {
		return nil, fail.New("`show -json` printed more than one plan.", "Point `--tool` at the engine itself, not at a wrapper.")
	}
	return plans[0], nil
}

// learnFromFailedPlan reads the partial plan that newer engines save, for the secrets that the errors may quote.
func (o *observer) learnFromFailedPlan(ctx context.Context, s *session.Session) {
	if _, err := os.Stat(s.PlanFile()); err == nil {
		_, _ = o.show(ctx, s) // it is refused as errored, after its secrets are learnt
	}
}
