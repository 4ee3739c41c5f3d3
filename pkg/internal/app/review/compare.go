package review

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/plangate/plangate/pkg/internal/app/session"
	"github.com/plangate/plangate/pkg/internal/judge/experiment"
	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// trialTime bounds all of one root's further plans.
const trialTime = 3 * time.Minute

// A doubt is a subject with what the trace says of it.
type doubt struct {
	explain.Subject
	traced explain.Location
}

// compare plans the base commit, and then finds the edits that the trace is not sure of. It only adds to what a
// sighting says: whatever goes wrong here, the review stands.
func (o *observer) compare(ctx context.Context, s *session.Session, seen *sighting) {
	c := o.checkout
	if o.options.WithoutBase || c.Settings.Compare == config.CompareNever || c.Changes == nil || (history{c, s}).isNew() {
		return
	}
	// The base commit's plan says nothing of checks, so none is a reason to make it.
	unchecked := *seen.plan
	unchecked.FailedChecks = nil
	findings := rules.Check(&rules.Input{Plan: &unchecked, Why: seen.why, Policy: s.Target.Settings.Policy, Now: time.Now()})
	loud := func(f report.Finding) bool { return f.Severity != report.SeverityNote && len(f.Addresses) > 0 }
	if c.Settings.Compare != config.CompareAlways && !slices.ContainsFunc(findings, loud) {
		return
	}
	doubts := doubtsIn(findings, seen.why)
	ctx, cancel := context.WithTimeout(ctx, timeForTrials(ctx))
	defer cancel()
	t, err := o.startTrials(s, seen, doubts)
	if err == nil {
		err = t.planBase(ctx)
	}
	if err != nil {
		s.Progress("the base commit was not planned: " + reasonOf(err))
		if c.Settings.Compare == config.CompareAlways {
			seen.notices = append(seen.notices, "The base commit was not planned, so nothing is marked as pending: "+reasonOf(err)+".")
		}
		return
	}
	t.findEdits(ctx)
}

// timeForTrials leaves the root half of the time that it still has, so that it never ends late for their sake.
func timeForTrials(ctx context.Context) time.Duration {
	if deadline, has := ctx.Deadline(); has {
		return min(trialTime, time.Until(deadline)/2)
	}
	return trialTime
}

// doubtsIn lists the findings' subjects, the gravest first, and notes which want a proof.
func doubtsIn(findings []report.Finding, why *explain.Explanation) (doubts []doubt) {
	listed := map[explain.Subject]bool{}
	for _, finding := range findings {
		for _, subject := range rules.Subjects(finding, why) {
			if listed[subject] {
				continue
			}
			listed[subject] = true
			r, d := subject.Resource, doubt{Subject: subject}
			switch cause := why.CauseOf(r); {
			case why.Explains(r):
				d.traced.Sure = true // its moved blocks are its proof
			case subject.Rule != "":
				d.traced = why.LocateAttributes(r, changedPaths(r, finding.Attributes))
			case cause != nil:
				d.traced = cause.Where
			default:
				d.traced = why.Locate(r)
			}
			why.Prove(subject, explain.Proof{Wanted: !d.traced.Sure})
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// changedPaths gives a finding's attributes as the resource's change has them, with their indexes.
func changedPaths(r *plan.Resource, named []string) (paths []string) {
	for _, attribute := range r.Attributes {
		if hazard.Concerns(named, attribute.Path) {
			paths = append(paths, attribute.Path)
		}
	}
	return paths
}

// planBase marks what the base commit plans as well.
func (t *trials) planBase(ctx context.Context) error {
	t.session.Progress("planning the base commit")
	base := t.run(ctx, experiment.Base(t.change.all), true)
	if base.err != nil {
		return base.err
	}
	t.base = base
	seen := t.seen
	// The base is planned against a state from which the pull request's provider has dropped these.
	maps.DeleteFunc(base.same, func(r *plan.Resource, _ bool) bool {
		_, left := seen.why.LeftBehind(r)
		return left
	})
	for _, d := range t.doubts {
		switch _, left := seen.why.LeftBehind(d.Resource); {
		case base.outcomes[d.Subject] != experiment.Stays:
		case base.same[d.Resource]:
			seen.why.Prove(d.Subject, explain.Proof{OnBase: true})
		case d.Rule == "" && !left && !changesType(d.Resource):
			seen.why.Prove(d.Subject, explain.Proof{Anyway: true})
		}
	}
	if len(base.effects.Actions) == 0 {
		return nil
	}
	// What a stale branch plans is no sign of what its base would.
	if seen.facts.Behind = t.change.behind(); len(seen.facts.Behind) > 0 {
		seen.notices = append(seen.notices, "This branch is behind its base, which has since changed "+
			prose.Codes(seen.facts.Behind, 3)+". The plan lacks that, so merge the base branch into this one.")
		return nil
	}
	for r, same := range base.same {
		r.Pending = same
	}
	seen.notices = append(seen.notices, cancelled(base, seen.plan)...)
	return nil
}

// changesType is true for the one kind of move that the base's state has made already, so that the base destroys it.
func changesType(r *plan.Resource) bool {
	return r.MovedFrom != "" && address.Parse(r.MovedFrom).Type() != r.Type
}

// cancelled tells of the work that is merged and not applied, and that the pull request takes back.
func cancelled(base *trial, head *plan.Plan) []string {
	left := maps.Clone(base.effects.Actions)
	for _, r := range head.Resources {
		if r.Action != report.Keep || r.MovedFrom != "" {
			for _, name := range r.EngineAddresses() {
				delete(left, name)
			}
		}
	}
	var work []string
	for name, action := range left {
		if slices.Contains([]report.Action{report.Create, report.Update, report.Replace, report.Delete}, report.Action(action)) {
			// An instance's key could be a secret that only the base commit's plan marks.
			work = append(work, action+" "+prose.Code(address.Parse(name).Block()))
		}
	}
	if len(work) == 0 {
		return nil
	}
	slices.Sort(work)
	return []string{"This pull request cancels work that is pending: the base branch would " + prose.List(slices.Compact(work), 3) + "."}
}

// findEdits spends plans only on what the trace is not sure of. The rest gets a proof if one comes for free.
func (t *trials) findEdits(ctx context.Context) {
	why, edits := t.seen.why, t.change.edits()
	settled := map[explain.Subject]bool{}
	for _, d := range t.doubts {
		obvious := d.traced.Sure && d.traced.Origin == nil
		if settled[d.Subject] || obvious || t.base.outcomes[d.Subject] != experiment.Goes {
			continue
		}
		search := experiment.Search{
			Edits: edits, Guess: d.traced.Edited, NeedsControl: !t.lab.Refreshed,
			Without: func(undone []*experiment.Edit) experiment.Outcome {
				return t.without(ctx, undone, !d.traced.Sure).outcome(d.Subject)
			},
		}
		causes := search.Run()
		if causes == nil {
			continue
		}
		proof := explain.Proof{}
		for _, cause := range causes {
			proof.Edits = append(proof.Edits, cause.Place)
		}
		// One edit's trial speaks for all that goes with it. That of several does not say which is whose.
		shown := t.without(ctx, experiment.WithNeeds(causes...), false)
		for _, other := range t.doubts {
			shares := len(causes) == 1 && !search.NeedsControl && shown.outcomes[other.Subject] == experiment.Goes
			if !settled[other.Subject] && (other.Subject == d.Subject || shares && !why.Explains(other.Resource)) {
				settled[other.Subject] = true
				why.Prove(other.Subject, proof)
			}
		}
	}
}

// reasonOf never quotes the engine, whose words may hold secrets of the base commit that nothing has learnt.
func reasonOf(err error) string {
	switch _, failed := errors.AsType[*engine.Failure](err); {
	case errors.Is(err, context.DeadlineExceeded):
		return "it took too long"
	case failed:
		return "the engine could not plan it"
	}
	return strings.TrimSuffix(prose.OneLine(err.Error()), ".")
}
