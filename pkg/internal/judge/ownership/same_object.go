package ownership

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

const applyTwice = "Apply a second time straight away, which creates the object again."

const dropCreateFirst = "Drop `create_before_destroy`, here and on what depends on it, so that the old one is deleted first."

// sameObjects finds the deletes that take an object from a resource which is meant to have it afterwards.
func (x *root) sameObjects() (found []hazard.Hazard) {
	var kept map[mark][]*plan.Resource
	for _, r := range x.plan.Resources {
		if !deletes(r) {
			continue
		}
		if kept == nil {
			kept = byMark(x.plan.Resources, vouched)
		}
		if h, ok := x.sharedDelete(r, kept); ok {
			h.Rule, h.Resource = hazard.SameObject, r
			found = append(found, h)
		}
	}
	return found
}

func (x *root) sharedDelete(r *plan.Resource, kept map[mark][]*plan.Resource) (hazard.Hazard, bool) {
	if r.Imported {
		return hazard.Hazard{
			Kind: "imported-and-replaced", Danger: "deletes an object that it imports",
			Says:  "The object that " + hazard.It + " imports is deleted in the same apply",
			Safer: "Make the configuration match the existing object, so that the import changes nothing.",
		}, true
	}
	old := past(r)
	if old != nil && r.Action == report.Replace {
		if h, ok := x.createdThenDeleted(old); ok || x.same(old, x.future(r)) == yes {
			return h, ok // a plain replacement puts back what it deletes
		}
	}
	if keeper, sure := x.keeper(r, old, kept); keeper != nil {
		return x.takenFrom(r, keeper, sure), true
	}
	return hazard.Hazard{}, false
}

// keeper finds the resource that stands for a deleted object after the apply.
func (x *root) keeper(r *plan.Resource, old *claim, kept map[mark][]*plan.Resource) (*plan.Resource, answer) {
	if old == nil {
		m, pinned := markOf(r)
		for _, other := range kept[m] {
			// An import of an object that agrees in everything is evidence enough where the provider is not known.
			if sure := x.sameAccount(r, other, pinned); sure != no && oneObject(r, other) {
				return other, yes
			}
		}
		return nil, no
	}
	for _, other := range x.holding(old) {
		if sure := x.same(old, other); sure != no && other.Resource != r && (other.nature != adopted || stays(other.Resource)) {
			return other.Resource, sure
		}
	}
	return x.swept(old)
}

// swept finds a separate grant that goes with an authoritative one, as when one form is changed for the other.
func (x *root) swept(old *claim) (*plan.Resource, answer) {
	if old.Action != report.Delete {
		return nil, no
	}
	bindings := bindingsOf(old.object)
	for _, other := range x.iamRivals(old) {
		if covers(bindings, other) {
			return other.Resource, yes
		}
	}
	for _, rival := range rivalries[old.Type] {
		for _, other := range x.separates(old, rival) {
			if authorityOf(old.Resource).readsAll && listed(old.object, rival.attribute, after(other).Field(rival.item)) == yes {
				return other, yes
			}
		}
	}
	return nil, no
}

func (x *root) createdThenDeleted(old *claim) (hazard.Hazard, bool) {
	next := x.future(old.Resource)
	if !old.CreateFirst || old.nature == adopted || next.fresh || !MayKeepIdentity(old.Resource) ||
		!x.sameScope(old.Resource, old.object, old.Resource, next.object) {
		return hazard.Hazard{}, false
	}
	h := hazard.Hazard{
		Kind: "created-then-deleted", Danger: "deletes an object that it has just created", Safer: dropCreateFirst,
		Says: "The new and the old " + hazard.It + " are one object, so the apply ends by deleting it, " +
			"while the state says that it exists",
	}
	if x.why.Foreign(old.Resource) {
		h.Safer = applyTwice
	}
	if len(next.open) > 0 {
		h.Says = "Unless " + prose.Codes(next.open, 3) + " turns out to change, the new and the old " + hazard.It +
			" are one object, and the apply ends by deleting it"
		// A data source that is only read late nearly always gives its old answer.
		h.Note = slices.ContainsFunc(next.open, func(attribute string) bool {
			return !x.why.Trace(old.Address, attribute).Has(trace.Data)
		})
	}
	return h, true
}

func (x *root) takenFrom(r, keeper *plan.Resource, sure answer) hazard.Hazard {
	h := hazard.Hazard{Others: []*plan.Resource{keeper}, Note: sure != yes, Safer: x.howToKeep(r, keeper)}
	other, deleting := sibling(r, keeper), deletion(r)
	switch {
	case keeper.Address == r.Address:
		h.Kind, h.Danger = "deposed", "deletes an object that it keeps"
		h.Says = deleting + " also deletes its replacement, as both are one object"
	case keeper.Imported:
		h.Kind, h.Danger = "imported", "deletes an object that it imports"
		h.Says = deleting + " deletes the very object that " + other + " imports"
	case stays(keeper):
		h.Kind, h.Danger = "kept", "deletes an object that it keeps"
		h.Says = deleting + " also deletes the object of " + other + ", which the plan shows as staying"
	default:
		h.Kind, h.Danger = "raced", "deletes an object that it also creates"
		h.Says = deleting + " removes what " + other +
			" creates, and nothing makes the delete go first, so the apply can end with neither"
	}
	if sure != yes {
		h.Says += ", if both are in one account"
	}
	return h
}

// deletion is the subject of a sentence about a destroy. A delete's finding has named the resource already.
func deletion(r *plan.Resource) string {
	if r.Action == report.Delete {
		return "That"
	}
	return "Replacing " + hazard.It
}

func (x *root) howToKeep(r, keeper *plan.Resource) string {
	switch {
	case r.Deposed != "":
		return applyTwice
	case x.why.Explains(r):
		return "A `moved` block keeps it, and `plangate fix` writes that."
	case r.Action == report.Replace:
	case keeper.Imported && keeper.Type == r.Type:
		return "Use a `moved` block in place of the `import`."
	case !stays(keeper) && keeper.Type == r.Type && keeper.Action == report.Create:
		return "Add a `moved` block from the old address to the new one."
	}
	return howToForget(x.why, r)
}

// howToForget says how a resource can leave the state without its object being deleted.
func howToForget(why *explain.Explanation, r *plan.Resource) string {
	if r.Action == report.Replace {
		return "Take the old one out of the state with `state rm` before the apply, so that only the new one is created."
	}
	if !why.CanBeRemoved(r) {
		return "Take it out of the state with `state rm` before the apply, so that nothing is deleted."
	}
	return "Let it go with a `removed` block that has `destroy = false`, so that nothing is deleted."
}
