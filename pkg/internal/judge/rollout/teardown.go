package rollout

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// holds pairs each kind of thing with a way in which AWS refuses to let it go.
var holds = []struct{ way, kind string }{
	{"acl", "acl"}, {"certificate", "certificate"}, {"listener", "target group"}, {"security group", "security group"},
}

// StillAttached finds what the plan takes down out of order. That order is: deactivate, detach, destroy.
func (w *Wiring) StillAttached() (issues []Issue) {
	for _, r := range w.all(switches) {
		if w.goesFirst(r) && live(r.Type, r.Before()) && !w.goesWithItsTargets(r) {
			issues = append(issues, Issue{r, "is " + fate(r) + " while it is " + onWords(r) + ".",
				"First apply " + offSetting(r) + " on its own, and let the work drain."})
		}
	}
	for _, hold := range holds {
		for _, r := range slices.DeleteFunc(w.all(names[hold.kind]), func(r *plan.Resource) bool { return !w.goesFirst(r) }) {
			issues = w.addHeld(issues, r, w.before.usage(hold.way, hold.kind).users[r],
				"uses it. AWS refuses that, so the apply fails part way.")
		}
	}
	byHost := map[uint64][]*plan.Resource{}
	for _, record := range w.all(uses["record"]) {
		for _, attribute := range uses["record"][record.Type] {
			for _, host := range record.Before().Field(attribute).Scalars() {
				byHost[host.HostDigest()] = append(byHost[host.HostDigest()], record)
			}
		}
	}
	for _, r := range slices.DeleteFunc(w.all(names["endpoint"]), func(r *plan.Resource) bool { return !w.goesFirst(r) }) {
		var records []*plan.Resource
		for _, name := range names["endpoint"][r.Type] {
			records = append(records, byHost[r.Before().Field(name).HostDigest()]...)
		}
		issues = w.addHeld(issues, r, records, "points at it, so that name leads nowhere for a time, or for good.")
	}
	return issues
}

// goesFirst reports whether an object is destroyed before those that use it are updated, which is the engine's usual order.
func (w *Wiring) goesFirst(r *plan.Resource) bool {
	return r.Destroyed() && !r.CreateFirst && !w.why.Explains(r)
}

// goesWithItsTargets reports whether a rule is removed together with all that it starts. The engine destroys the
// targets first, so the rule starts nothing more.
func (w *Wiring) goesWithItsTargets(r *plan.Resource) bool {
	targets := w.before.usage("schedule", "source").users[r]
	stays := func(target *plan.Resource) bool { return target.Action != report.Delete }
	return r.Action == report.Delete && len(targets) > 0 && !slices.ContainsFunc(targets, stays)
}

func fate(r *plan.Resource) string {
	if r.Action == report.Replace {
		return "destroyed for its replacement"
	}
	return "destroyed"
}

// addHeld adds an issue if one of the users still holds on to r when it is destroyed.
func (w *Wiring) addHeld(issues []Issue, r *plan.Resource, users []*plan.Resource, effect string) []Issue {
	at := slices.IndexFunc(users, func(user *plan.Resource) bool {
		if user.Type == "aws_security_group" && !w.updatesOwnRules(user) {
			return false // it only shows the rules that other resources manage
		}
		// With create_before_destroy, even a plain destroy waits for the updates.
		return !user.Destroyed() && (user.Action != report.Update || r.Action == report.Replace || !w.why.WasCreateFirst(r))
	})
	if at < 0 {
		return issues
	}
	user := prose.Code(users[at].Block)
	fix := "Take it off " + user + " in one apply, and destroy it in the next."
	switch {
	case r.Action == report.Replace && w.why.Foreign(r):
		fix = "Take it off " + user + " in one apply, and replace it in the next."
	case r.Action == report.Replace:
		fix = "Give it `lifecycle { create_before_destroy = true }`, and a name that the new one can have beside the old."
	case users[at].Action == report.Update:
		fix = "Unless it was applied with `create_before_destroy`, the engine destroys it before it updates. " + fix
	}
	return append(issues, Issue{r, "is " + fate(r) + " while " + user + " still " + effect, fix})
}

func (w *Wiring) updatesOwnRules(group *plan.Resource) bool {
	return group.Action == report.Update && (w.why.Sets(group, "ingress") || w.why.Sets(group, "egress"))
}
