package review

import (
	"slices"
	"time"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/session"
	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/run/install"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

// Observation is all that was found out about one target. Judging it takes no process, network or clock.
type Observation struct {
	Target targets.Target
	// Part counts from 1 when a plan file holds several plans.
	Part int
	// Tool is the engine's kind, and Engine its name and version.
	Tool   engine.Kind
	Engine string
	// Module is nil when the configuration is not at hand.
	Module *source.Module
	// Plan is empty, not nil, when nothing changes or planning failed.
	Plan *plan.Plan
	Why  *explain.Explanation
	// Lock is nil when no backend was looked at.
	Lock  *report.Lock
	State session.State
	// HasState is set when the backend has a state, even an empty one.
	HasState bool
	// Facts are what the rules are told of the state and the providers.
	Facts rules.State
	// Objections are the results of the Rego policies.
	Objections []rules.Objection
	// Workspaces is set in place of a plan when the backend has some that nothing named. It lacks the default one.
	Workspaces []string
	// Untried is set where there is nothing to plan: no configuration, or a workspace that turns out to hold nothing.
	Untried bool
	// IsNew is set when the pull request adds the root.
	IsNew    bool
	Now      time.Time
	Problems []report.Problem
	Notices  []string
	Warnings []report.Warning
	// Secrets are those of this target, for masking what is said of it later.
	Secrets *secret.Set
}

// Judge runs the rules about one root. After a failure there is no plan, but there may be a lock to report.
func Judge(o Observation) report.Root {
	return judged(o).withDigests()
}

// judged leaves out the digests of the planned values.
func judged(o Observation) reviewed {
	target := o.Target
	in := &rules.Input{
		Plan: o.Plan, Why: o.Why, Lock: o.Lock, Now: o.Now, Tool: string(o.Tool), State: o.Facts,
		Policy: target.Settings.Policy, Removed: target.Removed, Gaps: target.Gaps, Objections: o.Objections,
	}
	if left := target.Left; left != nil {
		in.Left = &rules.StateChange{From: o.Secrets.Scrub(left.From), To: o.Secrets.Scrub(left.To)}
	}
	// A new root was not reviewed in any other way before.
	if !o.IsNew {
		in.Replanned = target.Settings.Replanned
	}
	access := in.Access().Table()
	findings := rules.Check(in)
	o.Plan.PinFindings(findings)
	root := report.Root{
		Dir: target.Dir, Workspace: target.Workspace, Environment: target.Environment, Part: o.Part,
		WorkspaceFound: target.Found, Former: target.Former, Unplanned: o.Untried,
		Engine: o.Engine, State: o.State.Digest, Lock: o.Lock,
		Counts: o.Plan.Counts(), Changes: o.Plan.FingerprintedChanges(findings), Managed: o.Plan.Existing,
		Causes: o.Why.ReportCauses(), Moves: o.Why.Renames.ReportMoves(), Findings: findings,
		Access: access, Errors: o.Problems, Notices: o.Notices, Warnings: o.Warnings,
	}
	return reviewed{o, root}
}

// sighting is what a session's plan, or a plan file, gave.
type sighting struct {
	plan *plan.Plan
	// why is nil until the plan is explained.
	why        *explain.Explanation
	reading    *lock.Reading
	facts      rules.State
	workspaces []string
	untried    bool
	notices    []string
	warnings   engine.Warnings
	ruling     ruling
	// gaps come on top of the target's.
	gaps []rules.Gap
	// ofFile is set for a plan that someone else made.
	ofFile bool
}

// observation adds to a sighting what the session and the checkout know.
func observation(c *checkout.Checkout, s *session.Session, seen sighting, err error) Observation {
	o := Observation{
		Target: s.Target, Tool: s.Tool, Engine: s.Engine, Module: s.Module, State: s.State, Secrets: s.Secrets,
		Plan: seen.plan, Why: seen.why, Facts: seen.facts, Notices: seen.notices, Now: time.Now(),
	}
	o.Workspaces, o.Untried = seen.workspaces, seen.untried
	o.Target.Gaps = slices.Concat(o.Target.Gaps, seen.gaps)
	if err != nil {
		o.Problems = s.Problems(err)
	} else {
		o.Objections, o.Problems = seen.ruling.objections, seen.ruling.problems
	}
	if err != nil || o.Plan == nil {
		o.Plan = &plan.Plan{}
		o.Why = nil
	}
	if err == nil {
		addWarnedChecks(o.Plan, seen.warnings)
	}
	o.Warnings = s.Warnings(seen.warnings, o.Plan.FailedChecks)
	if o.Why == nil {
		o.Why = explanation(c, s, o.Plan, s.UserDownloads)
	}
	if seen.reading != nil {
		o.Lock = s.Masked(seen.reading.Lock)
		o.HasState = seen.reading.HasState()
	}
	if block := s.Module.BackendBlock(); block != nil {
		o.Facts.Backend = report.Place{File: c.Relative(block.DefRange.Filename), Line: block.DefRange.Start.Line}
	}
	past := history{c, s}
	o.IsNew = past.isNew()
	o.Facts.Past = past.ofEmptyState(o.Plan, o.HasState, seen.ofFile)
	o.Facts.RootArguments = s.Arguments()
	o.Facts.InCI = c.InCI()
	o.Facts.StateFiles = s.Target.StateFiles
	return o
}

// explanation reads downloaded modules only for a plan that changes a resource.
func explanation(c *checkout.Checkout, s *session.Session, planned *plan.Plan, downloads func() *source.Downloads) *explain.Explanation {
	in := explain.Input{Plan: planned, Module: s.Module, VarFiles: s.VarFiles, Top: c.Top, Changes: c.Changes}
	in.Dialect = install.Dialect(s.Tool)
	if in.Fetched = s.Fetched(); in.Fetched {
		in.Module = nil
	} else if slices.ContainsFunc(planned.Resources, func(r *plan.Resource) bool { return r.Action != report.Keep }) {
		in.Downloads = downloads()
	}
	return explain.New(in)
}
