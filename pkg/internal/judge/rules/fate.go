package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// fate says what happens to a destroyed group, and why, as a sentence.
func (in *Input) fate(g group) string {
	return in.fateOf(g.subject(), g)
}

func (in *Input) fateOf(subject string, g group) string {
	r := g[0]
	verb := g.pick("is", "are")
	if r.Deferred {
		verb = "will, in a later plan, be"
	}
	what := "destroyed"
	switch {
	case r.Action == report.Replace && r.CreateFirst:
		what = "replaced, with the new one created first,"
	case r.Action == report.Replace:
		what = "destroyed, then created again,"
	}
	sentence := strings.TrimSpace(subject + " " + verb + " " + what + " " + in.because(g))
	return strings.TrimSuffix(sentence, ",") + "." + in.otherwise(r, in.Why.Locate(r))
}

// reasons words the engine's reasons for one resource and, where that differs, for several.
var reasons = map[string][2]string{
	"replace_because_tainted": {"because it is tainted", "because they are tainted"},
	"replace_by_request":      {"because `-replace` asks for it"},
	"replace_by_triggers": {"because something in its `replace_triggered_by` changes",
		"because something in their `replace_triggered_by` changes"},
	"delete_because_no_resource_config": {"because its block is no longer in the configuration",
		"because their block is no longer in the configuration"},
	"delete_because_no_module":        {"because its module instance is gone", "because their module instance is gone"},
	"delete_because_wrong_repetition": {"because the block's use of `count` or `for_each` changes"},
	"delete_because_count_index":      {"because `count` no longer reaches it", "because `count` no longer reaches them"},
	"delete_because_each_key": {"because its key is no longer in `for_each`",
		"because their keys are no longer in `for_each`"},
	"delete_because_no_move_target": {"because a `moved` block points to a resource that does not exist"},
}

func (in *Input) because(g group) string {
	r := g[0]
	wording, known := reasons[r.Reason]
	switch forcing := in.forcing(r); {
	case r.Deposed != "":
		return "to finish an earlier replacement"
	case in.Why.WrongMove(r) != nil:
		return "because of a wrong address"
	case r.Action == report.Replace && in.Why.CauseOf(r).Resource != r:
		return "as a result of the change to " + prose.Code(in.Why.CauseOf(r).Resource.Address)
	case known && len(g) > 1 && wording[1] != "":
		return wording[1]
	case known:
		return wording[0]
	case len(forcing) > 0:
		alike := !slices.ContainsFunc(g, func(other *plan.Resource) bool { return !slices.Equal(in.forcing(other), forcing) })
		return "because " + describeChanges(forcing, alike)
	case r.Reason != "" && r.Reason != "replace_because_cannot_update":
		return "for the reason " + prose.Code(r.Reason)
	case r.Action == report.Replace:
		return "for a reason that the plan does not give"
	}
	return ""
}

// forcing leaves out, for a cause, the attributes that merely follow something else.
func (in *Input) forcing(r *plan.Resource) []report.Attribute {
	if cause := in.Why.CauseOf(r); cause != nil && cause.Resource == r {
		return cause.Attributes
	}
	return r.Forcing()
}

func describeChanges(forcing []report.Attribute, alike bool) string {
	var clauses []string
	for _, attribute := range forcing {
		clause := prose.Code(cmp.Or(attribute.Label, attribute.Path)) + " changes"
		if values := transition(attribute); values != "" && alike {
			clause += ": " + values
		} else if values != "" {
			clause += ", for example " + values
		}
		clauses = append(clauses, clause)
	}
	return prose.List(clauses, 3)
}

// transition gives "`old` → `new`", or nothing when the values are not shown.
func transition(attribute report.Attribute) string {
	if attribute.Before == "" && attribute.After == "" {
		return ""
	}
	if len(attribute.Before) > maxWholeList && attribute.Went+attribute.Came != "" {
		return cameAndWent(attribute)
	}
	return hazard.ShortValue(attribute.Before) + " → " + hazard.ShortValue(attribute.After)
}

// maxWholeList is the length from which a sentence would cut a list short, perhaps before what differs.
const maxWholeList = 60

func cameAndWent(attribute report.Attribute) string {
	var clauses []string
	if attribute.Went != "" {
		clauses = append(clauses, "without "+hazard.ShortValue("["+strings.ReplaceAll(attribute.Went, "\n", ",")+"]"))
	}
	if attribute.Came != "" {
		clauses = append(clauses, "with "+hazard.ShortValue("["+strings.ReplaceAll(attribute.Came, "\n", ",")+"]"))
	}
	return strings.Join(clauses, ", ")
}

// otherwise says what else could be behind a change that the pull request does not lead to.
func (in *Input) otherwise(r *plan.Resource, where explain.Location) string {
	if !where.Untouched || in.Why.IsProved(r) || in.reasonFor(explain.Subject{Resource: r}, nil).sentence != "" {
		return ""
	}
	const untouched = " This pull request changes nothing that leads to it"
	drifted := slices.ContainsFunc(r.Forcing(), func(a report.Attribute) bool { return a.Drift })
	switch {
	case drifted:
		return untouched + ": the value was changed outside " + in.engineName() + "."
	case r.Action == report.Delete && len(where.DataSources) == 0:
		return untouched + ", so it is likely work that was merged but not applied, or applied from another branch."
	case in.Why.ProvidersChanged():
		return untouched + ", but it changes provider versions, and an upgrade can do this."
	case len(where.DataSources) > 0:
		return untouched + ", so " + prose.Codes(where.DataSources, 2) + " has likely given a new answer."
	}
	return untouched + ". It may be work that was merged but not applied, a provider upgrade, " +
		"or a variable that is set elsewhere."
}
