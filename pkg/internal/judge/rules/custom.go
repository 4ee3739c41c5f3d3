package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/condition"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Custom is a rule from the settings. Each list holds patterns, and an empty one restricts nothing.
type Custom struct {
	ID                               string
	Roots, Addresses, Types, Actions []string
	// Condition is nil if the match alone decides.
	Condition *condition.Condition
	Severity  report.Severity
	// Message and Fix are fixed text, so that no value can reach them.
	Message, Fix string
}

// Actions are what a custom rule can match. An import or a move comes on top of another.
var Actions = []string{"create", "update", "replace", "delete", "forget", "import", "move", "keep"}

// IsAction reports whether a pattern fits any action.
func IsAction(pattern string) bool {
	return slices.ContainsFunc(Actions, func(action string) bool { return wildcard(pattern, action) })
}

// Rule gives it the form of the built-in ones.
func (c Custom) Rule() Rule {
	return Rule{
		ID: c.ID, Default: c.Severity, check: c.check, byAddress: true, Custom: true,
		Fires:  sentence(c.Message),
		Detail: c.describe(),
		Traits: customTraits(c.ID),
	}
}

// customTraits needs only the ID, as a report does not carry the settings.
func customTraits(id string) Traits {
	return Traits{
		Headline: func(e Extent) string { return e.Locate(prose.Code(id) + " flags " + prose.Count(e.Named, "resource")) },
		// The rule may be broken in one root, and undecided in another.
		Particulars: func(f report.Finding) string { return f.Summary },
	}
}

func (c Custom) describe() string {
	var limits []string
	for i, patterns := range [][]string{c.Roots, c.Addresses, c.Types, c.Actions} {
		if len(patterns) > 0 {
			limits = append(limits, []string{"root", "address", "type", "action"}[i]+" "+prose.Code(strings.Join(patterns, ", ")))
		}
	}
	text := "This custom rule matches " + cmp.Or(prose.List(limits, len(limits)), "every change")
	if c.Condition != nil {
		text += ", where " + prose.Quote(prose.OneLine(strings.Join(strings.Fields(c.Condition.String()), " ")))
	}
	return strings.TrimSpace(text + ". " + sentence(c.Fix))
}

func (c Custom) matches(r *plan.Resource) bool {
	if len(c.Actions) == 0 && r.Action == report.Keep && !r.Imported {
		return false
	}
	return anyOrNone(c.Actions, func(pattern string) bool { return does(r, pattern) }) &&
		anyOrNone(c.Types, func(pattern string) bool { return wildcard(pattern, r.Type) }) &&
		anyOrNone(c.Addresses, func(pattern string) bool {
			return within(pattern, r.Address, r.Block) || r.MovedFrom != "" && within(pattern, oldNames(r)...)
		})
}

// anyOrNone reports whether one of the patterns fits, or there are none.
func anyOrNone(patterns []string, fits func(string) bool) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, fits)
}

// does reports whether a pattern fits one of the Actions that a resource undergoes.
func does(r *plan.Resource, pattern string) bool {
	switch {
	case r.Imported && wildcard(pattern, "import"), r.MovedFrom != "" && wildcard(pattern, "move"):
		return true
	case r.Action == report.ForgetAndCreate && (wildcard(pattern, "forget") || wildcard(pattern, "create")):
		return true
	}
	return wildcard(pattern, string(r.Action))
}

func (c Custom) check(in *Input) []report.Finding {
	outcomes := map[*plan.Resource]condition.Outcome{}
	var broken, undecided []report.Finding
	for _, g := range fold(in.unexcepted(in.Plan.Resources), func(r *plan.Resource) (string, bool) {
		if !c.matches(r) {
			return "", false
		}
		outcome := condition.Outcome{Decided: true, Holds: true}
		if c.Condition != nil {
			outcome = c.Condition.Evaluate(r, func(attribute string) bool { return !in.Why.LeavesUnset(r, attribute) })
		}
		if outcome.Decided && !outcome.Holds {
			return "", false
		}
		outcomes[r] = outcome
		return verb(r) + outcome.Why, true
	}) {
		finding := report.Finding{Addresses: g.addresses(), Summary: sentence(c.Message), Fix: sentence(c.Fix)}
		var readings []condition.Reading
		if c.Condition != nil {
			readings = c.Condition.Readings(g[0])
		}
		finding = placed(finding, in.locateReadings(g[0], readings))
		if outcome := outcomes[g[0]]; outcome.Decided {
			finding.Summary += " The plan " + verb(g[0]) + " " + g.subject() + "." + valuesRead(g, readings)
			broken = append(broken, finding)
		} else {
			finding.Summary += " That could not be checked for " + g.subject() + ": " + outcome.Why + "."
			finding.Fix = outcome.Fix
			undecided = append(undecided, finding)
		}
	}
	return append(broken, undecided...)
}

func verb(r *plan.Resource) string {
	switch {
	case r.Action == report.Keep && r.Imported:
		return "imports"
	case r.Action == report.Keep && r.MovedFrom != "":
		return "moves " + prose.Code(r.MovedFrom) + " to"
	case r.Action == report.Delete:
		return "destroys"
	case r.Action == report.ForgetAndCreate:
		return "forgets and creates"
	}
	return string(r.Action) + "s"
}

// sentence puts text from the settings on one line with a full stop. A stray backtick would pair with one of ours.
func sentence(text string) string {
	var out strings.Builder
	for _, span := range prose.Split(prose.OneLine(strings.Join(strings.Fields(text), " "))) {
		if span.Code {
			out.WriteString(prose.Code(span.Text))
		} else {
			out.WriteString(strings.ReplaceAll(span.Text, "`", "'"))
		}
	}
	text = out.String()
	if text == "" || strings.ContainsAny(text[len(text)-1:], ".!?") {
		return text
	}
	return text + "."
}
