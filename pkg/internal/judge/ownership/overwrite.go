package ownership

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// overwrites gives one hazard for a resource, and of two that fight, one for both.
func (x *root) overwrites() (found []hazard.Hazard) {
	told := map[*plan.Resource]bool{}
	for _, check := range []func(*plan.Resource) []hazard.Hazard{
		x.secondOwner, x.inlineBesideSeparate, x.unlistedGrants, x.takeover, x.shrunkList, x.forced, x.strippedViews,
	} {
		for _, r := range x.plan.Resources {
			for _, h := range check(r) {
				if told[h.Resource] {
					continue
				}
				h.Rule = hazard.Overwrite
				found = append(found, h)
				told[h.Resource] = true
				for _, other := range h.Others {
					told[other] = true
				}
			}
		}
	}
	return found
}

// arriving is the claim of a resource that comes to an object which it, or its earlier address, did not have.
func (x *root) arriving(r *plan.Resource) *claim {
	if r.Action == report.Keep && !r.Imported || r.Vanished {
		return nil
	}
	c := x.future(r)
	switch {
	case c == nil, r.Imported:
		return c
	case r.Exists() && MayKeepIdentity(r), x.why.Explains(r):
		return nil
	case slices.ContainsFunc(x.givenUp(c), func(old *claim) bool { return x.same(old, c) != no }):
		return nil
	}
	return c
}

func (x *root) secondOwner(r *plan.Resource) []hazard.Hazard {
	c := x.arriving(r)
	if c == nil || c.nature == grant {
		return nil
	}
	for _, other := range x.holding(c) {
		if other.Resource == r || x.same(c, other) != yes {
			continue
		}
		h := hazard.Hazard{
			Kind: "second-owner", Resource: r, Others: []*plan.Resource{other.Resource},
			Danger: "gives one setting two owners",
			Says: hazard.It + " and " + sibling(r, other.Resource) + " set the same thing, of which " + c.place() +
				" has only one, so each apply overwrites one with the other",
			Safer: "Merge the two into one resource.",
		}
		if x.why.Foreign(r) || x.why.Foreign(other.Resource) {
			h.Safer = "Set it in one place only. The module may have an input that takes it, or that switches its own off."
		}
		if c.nature == named || c.nature == adopted {
			h.Danger, h.Safer = "gives one object two owners", "Give one of them another name."
			h.Says = hazard.It + " has the same name as " + sibling(r, other.Resource) +
				", so both manage one object, and deleting either deletes it"
		}
		return []hazard.Hazard{h}
	}
	return nil
}

// sibling names another resource by its block, so that the instances of one block are said together.
func sibling(r, other *plan.Resource) string {
	if r.Block == other.Block {
		return "another instance of its block"
	}
	return prose.Code(other.Block)
}

// place names what holds a setting.
func (c *claim) place() string {
	switch {
	case c.parent != "":
		return "its " + prose.Code(c.parent)
	case len(c.attributes) > 0:
		return "its target"
	}
	return "the account"
}

// takeover is a create that replaces what its parent has now.
func (x *root) takeover(r *plan.Resource) []hazard.Hazard {
	c := x.arriving(r)
	if c == nil || c.fresh || !isMade(r) || r.Imported {
		return nil
	}
	var parent *plan.Resource
	if c.parent != "" && len(c.attributes) > 0 {
		parent = x.referent(r, c.attributes[0], c.parent)
	}
	switch c.nature {
	case list:
		return x.listTakeover(c, parent)
	case document:
		return x.documentTakeover(c, parent)
	}
	return nil
}

func (x *root) listTakeover(c *claim, parent *plan.Resource) []hazard.Hazard {
	a := authorityOf(c.Resource)
	if parent != nil && a.shown != "" && !slices.ContainsFunc(before(parent).Collect(a.shown), func(has plan.Value) bool {
		return listed(c.object, a.lists[0], has) == no
	}) {
		return nil
	}
	h := hazard.Hazard{
		Kind: "authoritative", Resource: c.Resource, Danger: "removes what it does not list",
		Says: "Creating " + hazard.It + " " + a.does + ". The plan does not show what goes", Revert: hazard.RevertOverwrites,
		Safer: "Import it first, so that the plan shows what goes.",
		// Others hardly use a policy that this root made.
		Note: len(c.open) > 0 || a.readsAll && parent != nil,
	}
	if a.instead != "" && !x.why.Foreign(c.Resource) {
		h.Safer = "Use " + prose.Code(a.instead) + ", which only adds."
	}
	if len(c.open) > 0 {
		h.Says += ", as " + prose.Codes(c.open, 2) + " is known only at the apply"
	}
	return []hazard.Hazard{h}
}

func (x *root) documentTakeover(c *claim, parent *plan.Resource) []hazard.Hazard {
	h := hazard.Hazard{
		Kind: "document", Resource: c.Resource, Danger: "may replace a setting that it does not manage", Note: true,
		Says:  "If " + c.place() + " has one already, creating " + hazard.It + " replaces all of it",
		Safer: "If there is one, import it first, so that the plan shows what goes.",
	}
	at := slices.IndexFunc(rivalries[c.parent], func(rival rivalry) bool { return rival.separate == c.Type })
	if parent == nil || at < 0 {
		return []hazard.Hazard{h}
	}
	attribute := rivalries[c.parent][at].attribute
	has := before(parent).Field(attribute)
	if has.Empty() || !c.object.Field(attribute).Empty() && c.object.Field(attribute).Known() && c.object.Field(attribute).Fits(has) {
		return nil
	}
	h.Says = "Creating " + hazard.It + " replaces all of the " + prose.Code(attribute) + " that " + prose.Code(parent.Block) + " has now"
	h.Safer = "Import it first, so that the plan shows what goes."
	return []hazard.Hazard{h}
}

// shrunkList is an update or a delete that takes things away which others may have put there.
func (x *root) shrunkList(r *plan.Resource) []hazard.Hazard {
	rows := authoritative[r.Type]
	if len(rows) == 0 || r.Action != report.Update && (!deletes(r) || !rows[0].readsAll) {
		return nil
	}
	h := hazard.Hazard{Kind: "shrunk", Resource: r, Danger: "removes what it does not list"}
	if r.Destroyed() {
		h.Kind, h.Safer = "swept", howToForget(x.why, r)
		h.Says = deletion(r) + " detaches the policy from everyone in the account, whoever attached it"
		if !before(r).Field("policy_arn").Contains(":aws:policy/") {
			return nil
		}
		return []hazard.Hazard{h}
	}
	for _, path := range rows[0].lists {
		for _, item := range before(r).Collect(path) {
			if listed(after(r), path, item) != no || x.goesAnyway(r, path, item) {
				continue
			}
			h.Says, h.Paths = hazard.It+" "+rows[0].does, []string{path}
			h.Safer = "Check that nothing else put it there, or list it again."
			if shown := r.Show(item); shown != "" {
				h.Evidence = func() string { return hazard.ShortValue(shown) + " leaves " + prose.Code(path) }
			}
			return []hazard.Hazard{h}
		}
	}
	return nil
}

// goesAnyway reports whether the plan also destroys the separate resource behind an item of a list.
func (x *root) goesAnyway(owner *plan.Resource, path string, item plan.Value) bool {
	return slices.ContainsFunc(rivalries[owner.Type], func(rival rivalry) bool {
		return rival.attribute == path && x.dropped(rival)[[2]string{x.future(owner).parts[0], item.Plain()}]
	})
}

var clusters = []string{"aws_eks_cluster", "google_container_cluster", "azurerm_kubernetes_cluster"}

// forced is a setting that makes the apply win against whoever else manages the object.
func (x *root) forced(r *plan.Resource) []hazard.Hazard {
	for _, f := range forcing[r.Type] {
		if !f.when.holds(after(r)) || r.Action == report.Keep {
			continue
		}
		on := func(occasion string) bool { return slices.Contains(f.occasions, occasion) }
		flag := prose.Code(f.when.path + " = " + f.when.value)
		h := hazard.Hazard{
			Kind: "forced", Resource: r, Paths: []string{f.when.path}, Danger: "overwrites what something else manages",
			Says: "With " + flag + ", " + hazard.It + " " + f.does, Revert: hazard.RevertOverwrites,
			Safer: "Leave " + flag + " out, unless that is meant.",
		}
		switch {
		case isMade(r):
			if on("create") && !x.why.Explains(r) && !x.inNewPlace(r, f) && (!r.Exists() || on("update")) {
				return []hazard.Hazard{h}
			}
		case on("update"), on("switch") && !f.when.holds(before(r)):
			return []hazard.Hazard{h}
		case on("remark") && slices.ContainsFunc(r.Attributes, func(a report.Attribute) bool { return !strings.HasPrefix(a.Path, "tags") }):
			h.Note = true
			return []hazard.Hazard{h}
		}
	}
	return nil
}

func (x *root) inNewPlace(r *plan.Resource, f force) bool {
	if f.parent != "" {
		return x.isNew(r, f.link, f.parent)
	}
	return slices.ContainsFunc(clusters, func(cluster string) bool { return x.newTypes[cluster] })
}

// strippedViews is a grant on a BigQuery dataset, which the provider writes without the dataset's authorised views.
func (x *root) strippedViews(r *plan.Resource) []hazard.Hazard {
	const dataset = "google_bigquery_dataset"
	if r.Type != dataset+"_iam_member" || r.Action != report.Create || x.future(r).fresh {
		return nil
	}
	parent := x.referent(r, "dataset_id", dataset)
	if parent != nil && len(before(parent).Collect("access.view")) == 0 {
		return nil
	}
	safer := "Use `google_bigquery_dataset_access`, which leaves them."
	if x.why.Foreign(r) {
		safer = "Check first that the dataset has none."
	}
	return []hazard.Hazard{{
		Kind: "views", Resource: r, Danger: "removes a dataset's authorised views", Note: parent == nil,
		Says:  "Creating " + hazard.It + " removes any authorised views from its dataset",
		Safer: safer,
	}}
}
