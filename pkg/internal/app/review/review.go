// Package review turns directories or a plan file into a report: it observes each target, judges
// each, then all together.
package review

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/cost"
	"github.com/plangate/plangate/pkg/internal/app/problem"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/run/git"
	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/typed"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Options are the review's own.
type Options struct {
	// PlanFile, if set, is reviewed instead of planning. "-" is Stdin.
	PlanFile string
	// CostFile, if set, is Infracost's JSON.
	CostFile string
	// Parallel bounds the roots planned at once. 0 goes by cores and memory.
	Parallel int
	// Shard, if set, is the part of the roots to review.
	Shard       *report.Shard
	LockTimeout time.Duration
	FailOn      gate.FailOn
	// WithoutBase saves the base commit's plan and the experiments, where nobody asks whose edit a finding is.
	WithoutBase bool
	// WithoutDigests saves the digests of the planned values, for a report that is only shown. A strict verify needs them.
	WithoutDigests bool
	// Neighbours is nil when GitHub is not at hand.
	Neighbours func(context.Context) Neighbours
}

// DefaultLockTimeout is how long a review waits for a lock unless told otherwise.
const DefaultLockTimeout = 2 * time.Minute

// ParseLockTimeout reads the flag or input. Empty is the default.
func ParseLockTimeout(text string) (time.Duration, error) {
	timeout, err := typed.Duration(cmp.Or(strings.TrimSpace(text), DefaultLockTimeout.String()))
	if err != nil || timeout < 0 {
		return 0, fail.New("`lock-timeout` cannot be "+prose.Code(text)+".", "Give a duration with its unit, such as `90s` or `5m`, or `0` not to wait.")
	}
	return timeout, nil
}

// reviewed is one target, seen and judged.
type reviewed struct {
	seen   Observation
	result report.Root
}

// Run always returns a decided report: what goes wrong is part of it.
func Run(ctx context.Context, c *checkout.Checkout, options Options) *report.Report {
	result, _ := RunWithPlans(ctx, c, options)
	return result
}

// RunWithPlans also gives the plan of each of the report's roots.
func RunWithPlans(ctx context.Context, c *checkout.Checkout, options Options) (result *report.Report, plans []*plan.Plan) {
	defer crash.Handle(func(err error) { result = problem.Report(err, c.Secrets) })
	result = &report.Report{Notices: slices.Clone(c.Settings.Notices)}
	selector := c.Selector()
	var all []reviewed
	var err error
	if options.PlanFile != "" {
		all, err = reviewPlanFile(ctx, c, selector, options.PlanFile)
	} else {
		all, err = reviewTargets(ctx, c, selector, options, result)
	}
	if err != nil {
		return problem.Report(err, c.Secrets), nil
	}
	if !options.WithoutDigests {
		for i, r := range all {
			all[i].result = r.withDigests()
		}
	}
	var around Neighbours
	if options.Neighbours != nil && slices.ContainsFunc(all, reviewed.hasChanges) {
		around = options.Neighbours(ctx)
	}
	result.Roots = comparison{c, selector, all, around, options.PlanFile != ""}.judge()
	result.Notices = append(result.Notices, around.notices()...)
	if c.Changes != nil {
		result.Base = c.Changes.Base
	}
	gate.Decide(result, options.FailOn)
	cost.Source{
		File: options.CostFile, WorkDir: c.WorkDir, Top: c.Top, Secrets: c.Secrets,
		RootUnknown: options.PlanFile != "" && len(c.Choice.Dirs) == 0,
	}.AddTo(result, options.FailOn)
	for _, r := range all {
		plans = append(plans, r.seen.Plan)
	}
	return result, plans
}

func (r reviewed) hasChanges() bool { return len(r.result.Changes) > 0 }

func (r reviewed) withDigests() report.Root {
	if r.hasChanges() {
		r.result.Planned = r.seen.Plan.Planned()
	}
	return r.result
}

// reviewTargets also notes in the report which targets it chose.
func reviewTargets(ctx context.Context, c *checkout.Checkout, selector *targets.Selector, options Options, result *report.Report) ([]reviewed, error) {
	if c.Untrusted {
		return nil, checkout.ErrUntrusted
	}
	selection, err := selector.Select()
	if err != nil {
		return nil, err
	}
	chosen := selection.Targets
	if c.Changes == nil {
		// With no base to compare with, every tracked state file counts.
		tracked, _ := git.Repo{Top: c.Top, Env: c.Env}.Tracked(ctx) // there may be no repository
		targets.ClaimStates(chosen, selector.StateFilesAmong(tracked))
	}
	if shard := options.Shard; shard != nil {
		result.Shard = &report.Shard{Index: shard.Index, Count: shard.Count, Selection: targets.Digest(targets.Names(chosen))}
		chosen = selection.Split(shard.Count)[shard.Index-1]
	}
	result.Notices = append(result.Notices, selection.Notices...)
	return newObserver(c, options).reviewWorkspaces(ctx, selector, chosen), nil
}
