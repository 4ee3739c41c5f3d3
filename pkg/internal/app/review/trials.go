package review

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/plangate/plangate/pkg/internal/app/session"
	"github.com/plangate/plangate/pkg/internal/judge/experiment"
	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// mostTrials bounds one root's further plans, the base commit's included.
const mostTrials = 16

// trials are the further plans of one root.
type trials struct {
	session *session.Session
	lab     *session.Lab
	seen    *sighting
	change  *rootChange
	doubts  []doubt
	base    *trial
	// done has each trial by a digest of its files.
	done   map[string]*trial
	spoilt bool
}

// A trial is one further plan. One that failed has no outcomes.
type trial struct {
	err      error
	effects  engine.Effects
	outcomes map[explain.Subject]experiment.Outcome
	// same has the review's changes that this plan makes too. Only the base commit's has it.
	same map[*plan.Resource]bool
}

// outcome tells a trial that was not made, or not to its end, from one whose files the engine could not plan.
// An error that names no place in them may as well be a kill or an outage.
func (t *trial) outcome(subject explain.Subject) experiment.Outcome {
	failure, failed := errors.AsType[*engine.Failure](t.err)
	placed := failed && slices.ContainsFunc(failure.Diagnostics, func(d engine.Diagnostic) bool { return d.File != "" })
	if t.outcomes == nil && !placed {
		return experiment.Untried
	}
	return t.outcomes[subject]
}

func (o *observer) startTrials(s *session.Session, seen *sighting, doubts []doubt) (*trials, error) {
	change, err := changeOf(o.checkout, s.Target)
	if err != nil {
		return nil, err
	}
	lab, err := s.OpenLab(seen.plan)
	return &trials{session: s, lab: lab, seen: seen, change: change, doubts: doubts, done: map[string]*trial{}}, err
}

// without gives the trial with some edits undone. Unless it may plan, it has only those that were made already.
func (t *trials) without(ctx context.Context, undone []*experiment.Edit, mayPlan bool) *trial {
	files := t.change.background()
	maps.Copy(files, experiment.Undo(undone))
	switch earlier := t.done[digestOf(files)]; {
	case earlier != nil:
		return earlier
	case len(undone) == len(t.change.edits()) && t.change.isAllEdits():
		return t.base
	case !mayPlan || t.spoilt || len(t.done) >= mostTrials || ctx.Err() != nil:
		return &trial{}
	}
	t.session.Progress("looking for the cause: planning with " + prose.Count(len(undone), "edit") + " undone")
	return t.run(ctx, files, false)
}

func digestOf(files experiment.Files) string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(sum, "%q %t %q\n", name, files[name] == nil, files[name])
	}
	return string(sum.Sum(nil))
}

func (t *trials) run(ctx context.Context, files experiment.Files, isBase bool) *trial {
	result := &trial{}
	t.done[digestOf(files)] = result
	if result.effects, result.err = t.lab.Plan(ctx, files); result.err != nil {
		t.spoilt = t.spoilt || errors.Is(result.err, session.ErrSpoilt)
		return result
	}
	// Converting a plan takes the providers' schemas again, and the engine's events mostly say enough.
	planned := &plan.Plan{}
	if t.needsValues(result.effects, isBase) {
		if planned, result.err = t.show(ctx); result.err != nil {
			return result
		}
	}
	result.outcomes = t.outcomes(result.effects, planned)
	if isBase {
		result.same = t.seen.plan.AlsoIn(planned, result.effects.Destroyed, result.effects.Created)
	}
	return result
}

func hasAny[T comparable](byAddress map[string]T, r *plan.Resource) bool {
	var none T
	return slices.ContainsFunc(r.EngineAddresses(), func(name string) bool { return byAddress[name] != none })
}

func (t *trials) needsValues(effects engine.Effects, isBase bool) bool {
	if isBase {
		return slices.ContainsFunc(t.seen.plan.Resources, func(r *plan.Resource) bool {
			return r.Action != report.Keep && r.Action != report.Delete && hasAny(effects.Actions, r)
		})
	}
	return slices.ContainsFunc(t.doubts, func(d doubt) bool { return d.Rule != "" && hasAny(effects.Actions, d.Resource) })
}

// show reads a trial for comparing. None of it is ever shown.
func (t *trials) show(ctx context.Context) (*plan.Plan, error) {
	data, err := t.lab.Show(ctx)
	if err != nil {
		return nil, err
	}
	plans, err := plan.Parse(bytes.NewReader(data), plan.Options{Secrets: t.session.Secrets.Clone(), HideValues: true})
	if err != nil || len(plans) != 1 {
		return nil, errors.New("its plan could not be read")
	}
	return plans[0], nil
}

func (t *trials) outcomes(effects engine.Effects, planned *plan.Plan) map[explain.Subject]experiment.Outcome {
	why := explain.New(explain.Input{Plan: planned})
	flagged := map[string]map[string]bool{}
	for _, finding := range rules.Check(&rules.Input{Plan: planned, Why: why, Policy: rules.DefaultPolicy()}) {
		for _, subject := range rules.Subjects(finding, why) {
			if flagged[subject.Rule] == nil {
				flagged[subject.Rule] = map[string]bool{}
			}
			flagged[subject.Rule][subject.Resource.EngineAddresses()[0]] = true
		}
	}
	flagged[""] = effects.Destroyed
	outcomes := make(map[explain.Subject]experiment.Outcome, len(t.doubts))
	for _, d := range t.doubts {
		outcomes[d.Subject] = experiment.Goes
		if hasAny(flagged[d.Rule], d.Resource) {
			outcomes[d.Subject] = experiment.Stays
		}
	}
	return outcomes
}
