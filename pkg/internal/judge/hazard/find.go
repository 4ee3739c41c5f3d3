package hazard

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// whenMark stands in a row's sentence for the time at which it happens.
const whenMark = "{when}"

const (
	atTheApply  = "at the apply"
	inTheWindow = "in the next maintenance window"
)

// A change is one resource that is held to the rows.
type change struct {
	*neighbours
	why      *explain.Explanation
	resource *plan.Resource
	whole    *spot
}

// An answer is a spot of which a clause's subject is true, or may be.
type answer struct {
	*question
	*spot
}

// Find holds each change of a plan to the rows of its type.
func Find(p *plan.Plan, why *explain.Explanation) (found []Hazard) {
	others := &neighbours{plan: p, sets: map[string]map[string]bool{}}
	for _, r := range p.Resources {
		// What a rename or a shifted list destroys is told with its cure.
		if r.Action == report.Keep || r.Deposed != "" || r.Deferred || r.Action != report.Update && why.Explains(r) {
			continue
		}
		rows := rowsFor(r.Type)
		if len(rows) == 0 {
			continue
		}
		action, whole := sidesOf(r)
		c := &change{neighbours: others, why: why, resource: r, whole: whole}
		for _, row := range rows {
			if !slices.Contains(row.Actions, action) {
				continue
			}
			if h, applies := c.judge(row); applies {
				found = append(found, h)
			}
		}
	}
	return found
}

// sidesOf gives a deleted resource its last values on both sides, so that a row can ask what it is.
func sidesOf(r *plan.Resource) (report.Action, *spot) {
	whole := &spot{before: r.Trusted(r.Before()), after: r.Trusted(r.After()), index: -1}
	switch r.Action {
	case report.Delete:
		whole.after = whole.before
	case report.ForgetAndCreate:
		whole.before = plan.Value{}
		return report.Create, whole
	}
	return r.Action, whole
}

func (c *change) judge(row *Row) (Hazard, bool) {
	var sure, open []answer
	for _, one := range row.When {
		for _, a := range c.subjects(row, one.conditions[0]) {
			switch {
			case !c.allHold(one.conditions[1:], a.spot), c.excused(row, a.spot):
			case a.after.Unknown() && !verbs[a.verb].standing:
				open = append(open, a)
			default:
				sure = append(sure, a)
			}
		}
	}
	switch {
	case len(sure) > 0, len(row.When) == 0 && !c.excused(row, c.whole):
		return c.hazard(row, sure), true
	case len(open) > 0 && !row.Note && c.why.Sets(c.resource, open[0].path()):
		return c.possible(row, open[0]), true
	}
	return Hazard{}, false
}

// subjects finds the spots of which a condition is true, and those of an update at which only the apply will tell.
func (c *change) subjects(row *Row, subject condition) (answers []answer) {
	verb := verbs[subject.verb]
	for _, steps := range subject.paths {
		if !verb.standing && c.whole.before.Field(steps[0]).Equal(c.whole.after.Field(steps[0])) {
			continue
		}
		q := &question{change: c, condition: subject, forever: row.Forever, fallback: row.Default}
		q.spots = c.whole.below(c.resource, steps)
		for _, s := range q.spots {
			waits := s.after.Unknown() && !verb.standing
			if waits && c.resource.Action == report.Update || !waits && verb.holds(q, s) != subject.negated {
				answers = append(answers, answer{q, s})
			}
		}
	}
	return answers
}

func (c *change) excused(row *Row, at *spot) bool {
	return slices.ContainsFunc(row.Unless, func(one clause) bool { return c.allHold(one.conditions, at) })
}

func (c *change) allHold(conditions []condition, near *spot) bool {
	return !slices.ContainsFunc(conditions, func(one condition) bool { return c.holdsNear(one, near) == one.negated })
}

// holdsNear asks a condition of the block that a spot lies in, as far as their paths agree.
func (c *change) holdsNear(one condition, near *spot) bool {
	verb := verbs[one.verb]
	return slices.ContainsFunc(one.paths, func(steps []string) bool {
		block, rest := near.nearest(steps)
		q := &question{change: c, condition: one, spots: block.below(c.resource, rest)}
		return slices.ContainsFunc(q.spots, func(s *spot) bool {
			return (verb.standing || !s.after.Unknown()) && verb.holds(q, s)
		})
	})
}

func (c *change) hazard(row *Row, answers []answer) Hazard {
	when := atTheApply
	if row.Immediate != "" && !c.whole.after.Get(row.Immediate).Is("true") {
		when = inTheWindow
	}
	h := Hazard{
		Rule: row.Rule, Kind: row.ID, Resource: c.resource, Danger: row.Danger, Revert: row.Revert, Safer: row.Safer,
		Says: strings.ReplaceAll(row.Says, whenMark, when), Note: row.Note,
		Evidence: func() string { return evidenceOf(answers) },
	}
	for _, a := range answers {
		h.Paths = append(h.Paths, a.path())
	}
	return h
}

// possible is the note for a value that could be dangerous, and that the plan does not have yet.
func (c *change) possible(row *Row, a answer) Hazard {
	return Hazard{
		Rule: row.Rule, Kind: row.ID, Resource: c.resource, Paths: []string{a.path()}, Danger: row.Danger, Note: true,
		Says: prose.Code(WithoutIndexes(a.path())) + " of " + It + " is not known until the apply, so the plan does " +
			"not show whether it " + row.Danger,
	}
}
