package rules

import (
	"slices"

	"github.com/hashicorp/go-version"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// A reason is a cause that has a name, as a sentence. Its fix, if it has one, takes the place of the rule's.
type reason struct{ sentence, fix string }

// withReasons adds to each finding about single resources what is really behind it.
func (in *Input) withReasons(findings []report.Finding) []report.Finding {
	for i := range findings {
		finding := &findings[i]
		traits := TraitsOf(*finding)
		if traits.Collective || len(finding.Addresses) == 0 || finding.Danger == "" && !traits.AboutDestroys && !traits.AboutMoves {
			continue
		}
		r := in.Why.Resource(finding.Addresses[0])
		if r == nil || r.Action == report.Keep {
			continue
		}
		found := in.reasonFor(explain.SubjectOf(r, finding.Rule, finding.Danger), finding.Attributes)
		if found.sentence == "" && traits.AboutDestroys {
			found = in.deferralAmong(finding.Addresses[1:])
		}
		if found.sentence == "" {
			continue
		}
		finding.Summary += " " + found.sentence
		// The advice about a hazard or a move is better than any that a cause has, if there is some.
		unadvised := finding.Danger != "" && finding.Fix == "" && r.Destroyed()
		if found.fix != "" && (unadvised || finding.Fix != "" && traits.AboutDestroys) && !in.Why.Explains(r) {
			finding.Fix = found.fix
		}
	}
	return findings
}

// reasonFor gives the zero value if the cause is of no kind that has a name. Attributes are those of a hazard.
func (in *Input) reasonFor(subject explain.Subject, attributes []string) reason {
	r := subject.Resource
	if wrong := in.Why.WrongMove(r); wrong != nil {
		return wrongMoveReason(wrong)
	}
	if deferral := in.Why.Deferral(r); deferral != nil {
		return deferralReason(deferral, r)
	}
	if r.Reason == "replace_because_tainted" || r.Reason == "replace_by_request" || in.driftBehind(r) != nil {
		return reason{}
	}
	where := in.Why.LocateAttributes(r, attributes)
	if cause := in.Why.CauseOf(r); cause != nil && subject.Rule == "" {
		r, where = cause.Resource, cause.Where
	}
	if found := in.redirectionReason(r); found.sentence != "" {
		return found
	}
	blame := in.Why.BlameFor(subject, where)
	// Of several edits, a name stands for only one, and its advice would leave the others.
	alone := len(blame.Edits) <= 1
	upgrade, sure := in.Why.UpgradeBehind(r, blame)
	if input := in.Why.SwitchBehind(r, blame); input != nil && !sure {
		return switchReason(input, blame.Sure && alone, in.Why.IsProved(r))
	}
	if upgrade != nil {
		return upgradeReason(upgrade, sure && alone)
	}
	return reason{}
}

func wrongMoveReason(wrong *explain.WrongMove) reason {
	sentence := "The `moved` block at " + PlaceInWords(wrong.Place) + " has " + prose.Code(wrong.Argument+" = "+wrong.Written)
	if wrong.Argument == "from" {
		sentence += ", which is not in the state."
	} else {
		sentence += ", which is not in the configuration."
	}
	if wrong.Meant == "" {
		return reason{sentence, "To keep it, correct `to` to the object's new address."}
	}
	return reason{sentence, "To keep it, correct that to " + prose.Code(wrong.Argument+" = "+wrong.Meant) + "."}
}

// deferralAmong is for the replacements that follow another, whose own fix stands.
func (in *Input) deferralAmong(addresses []string) reason {
	for _, address := range addresses {
		if r := in.Why.Resource(address); r != nil {
			if deferral := in.Why.Deferral(r); deferral != nil {
				return reason{sentence: deferralReason(deferral, r).sentence}
			}
		}
	}
	return reason{}
}

func deferralReason(d *explain.Deferral, r *plan.Resource) reason {
	holder, fix := "The `depends_on` of "+prose.Code(d.Holder), "Apply the change to "+prose.Code(d.Awaited)+" first, with `-target`."
	if d.Place != (report.Place{}) {
		holder, fix = "The `depends_on` at "+PlaceInWords(d.Place), "Remove that `depends_on`, unless the answer really depends on "+
			prose.Code(d.Awaited)+". If it does, apply that change first, with `-target`."
		if d.Holder != d.DataSource {
			fix = "Remove that `depends_on`. Where the order matters, pass the module a value of " + prose.Code(d.Awaited) + " instead."
		}
	}
	return reason{
		holder + " makes " + prose.Code(d.DataSource) + " wait for the change to " + prose.Code(d.Awaited) +
			", so " + prose.Code(r.Block) + " is replaced even if the answer stays the same.",
		fix,
	}
}

// redirectionReason is for a replacement by an attribute, such as the region, that a resource takes from its provider.
func (in *Input) redirectionReason(r *plan.Resource) reason {
	inherited := func(a report.Attribute) bool {
		return slices.Contains([]string{"region", "zone", "project"}, a.Path) && !in.Why.Trace(r.Address, a.Path).Set
	}
	if slices.ContainsFunc(r.Forcing(), inherited) {
		if redirection, found := in.Why.Redirection(r); found {
			return reason{"That follows from the provider: " + describeRedirection(redirection) + ".", "To keep it, undo that change."}
		}
	}
	return reason{}
}

func describeRedirection(r explain.Redirection) string {
	if r.Setting == "" {
		return "the edit at " + PlaceInWords(r.Place) + " changes the provider from " + prose.Code(r.From) + " to " + prose.Code(r.To)
	}
	return "the " + prose.Code(r.Setting) + " of the provider " + prose.Code(r.To) + " changes at " + PlaceInWords(r.Place)
}

// switchReason leaves the line to a proof, which names it too.
func switchReason(input *explain.Switch, sure, proved bool) reason {
	name := prose.Code(input.Name)
	if input.Call != "" {
		name = "the argument " + name + " of " + prose.Code(input.Call)
	}
	if input.Place == (report.Place{}) {
		name += ", which is no longer set"
	} else if !proved {
		name += ", edited at " + PlaceInWords(input.Place)
	}
	switch {
	case input.Emptied && input.Counted:
		name += ": it turns the `count` of " + prose.Code(input.Repeated) + " to zero"
	case input.Emptied:
		name += ": it empties the `for_each` of " + prose.Code(input.Repeated)
	}
	if !sure {
		return reason{sentence: "The likely cause is " + name + "."}
	}
	return reason{"The cause is " + name + ".", "To keep it, undo that change."}
}

func upgradeReason(u *explain.Upgrade, sure bool) reason {
	kind, name := "upgrade", prose.Code(u.Name)
	from, _ := version.NewVersion(u.From) // a constraint or a commit has no order
	if to, _ := version.NewVersion(u.To); from != nil && to != nil && to.LessThan(from) {
		kind = "downgrade"
	}
	if u.Provider {
		name = "the provider " + name
	}
	what := "the " + kind + " of " + name + " from " + prose.Code(u.From) + " to " + prose.Code(u.To) + "."
	if !sure {
		return reason{sentence: "The cause may be " + what}
	}
	return reason{"The cause is " + what, "To keep it, stay on " + prose.Code(u.From) + ", or see what the release notes say to do first."}
}

// driftBehind lists the attributes that the refresh found changed, if they alone are why a resource changes.
func (in *Input) driftBehind(r *plan.Resource) []string {
	attributes := r.Attributes
	if cause := in.Why.CauseOf(r); cause != nil {
		attributes = cause.Attributes
	} else if !r.Drift {
		return nil
	}
	drifted := slices.DeleteFunc(slices.Clone(attributes), func(a report.Attribute) bool { return !a.Drift })
	if slices.ContainsFunc(attributes, func(a report.Attribute) bool { return !a.Drift && a.After != plan.Unknown }) {
		return nil
	}
	return paths(drifted)
}
