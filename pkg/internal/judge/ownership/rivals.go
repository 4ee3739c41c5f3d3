package ownership

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/judge/knowledge"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

const twoForms = "manages one list in two ways"

// A linkKey is a rivalry, with the type whose attribute it is about.
type linkKey struct {
	owner string
	rivalry
}

// inlineBesideSeparate finds a parent whose own attribute and whose separate resources undo each other.
func (x *root) inlineBesideSeparate(parent *plan.Resource) (found []hazard.Hazard) {
	for _, rival := range rivalries[parent.Type] {
		if !rival.inline || len(x.byType[rival.separate]) == 0 {
			continue
		}
		separates := x.children(parent.Type, rival)[parent]
		was, will := before(parent).Field(rival.attribute), after(parent).Field(rival.attribute)
		if len(separates) == 0 || will.Unknown() {
			continue
		}
		attribute := prose.Code(rival.attribute)
		h := hazard.Hazard{
			Kind: "inline", Danger: twoForms,
			Safer: "Use one form only: " + attribute + ", or " + prose.Code(rival.separate) + " resources.",
		}
		// The state of the parent holds what the separate resources made. If the parent leaves that, it does not fight.
		if standing := slices.DeleteFunc(slices.Clone(separates), isMade); len(standing) > 0 {
			if parent.Action == report.Update && loses(was, will) {
				h.Resource, h.Others, h.Paths = parent, standing, []string{rival.attribute}
				h.Says = hazard.It + " sets " + attribute + " as a whole, so this update removes what " +
					prose.Code(standing[0].Block) + " made, and later applies keep undoing each other"
				found = append(found, h)
			}
			continue
		}
		if will.Blank() || !x.why.Enforces(parent, rival.attribute) {
			continue
		}
		for _, r := range separates {
			if r.Action == report.Create && !r.Vanished && !x.why.Explains(r) {
				h.Resource, h.Others = r, []*plan.Resource{parent}
				h.Says = prose.Code(parent.Block) + " sets " + attribute + " as a whole, so its next apply removes what " +
					hazard.It + " adds, and the two keep undoing each other"
				found = append(found, h)
			}
		}
	}
	return found
}

// loses reports whether a planned list or document lacks something that is there now.
func loses(was, will plan.Value) bool {
	planned := will.Elements()
	return slices.ContainsFunc(was.Elements(), func(old plan.Value) bool {
		return !slices.ContainsFunc(planned, func(item plan.Value) bool { return item.Fits(old) })
	})
}

// children lists the separate resources of a rivalry under the parents that they name.
func (x *root) children(parentType string, rival rivalry) map[*plan.Resource][]*plan.Resource {
	key := linkKey{parentType, rival}
	if x.childrenOf[key] == nil {
		index := map[*plan.Resource][]*plan.Resource{}
		for _, r := range x.byType[rival.separate] {
			if !stays(r) && !isMade(r) || !rival.only.holds(after(r)) {
				continue
			}
			if parent := x.referent(r, rival.link, parentType); parent != nil {
				index[parent] = append(index[parent], r)
			}
		}
		x.childrenOf[key] = index
	}
	return x.childrenOf[key]
}

// separates lists the resources that add to an authoritative resource's list after the apply.
func (x *root) separates(owner *claim, rival rivalry) (found []*plan.Resource) {
	if rival.inline {
		return nil
	}
	key := linkKey{owner.Type, rival}
	if x.linked[key] == nil {
		index := map[string][]*claim{}
		for _, r := range x.byType[rival.separate] {
			if stays(r) || isMade(r) {
				c := &claim{Resource: r, identity: owner.identity, object: after(r)}
				c.parts = []string{x.futurePart(c, rival.link, owner.parent)}
				index[c.key()] = append(index[c.key()], c)
			}
		}
		x.linked[key] = index
	}
	for _, other := range x.linked[key][owner.key()] {
		if x.same(owner, other) == yes {
			found = append(found, other.Resource)
		}
	}
	return found
}

// dropped has the link and item of each separate resource that is destroyed.
func (x *root) dropped(rival rivalry) map[[2]string]bool {
	if x.droppedOf[rival] == nil {
		keys := map[[2]string]bool{}
		for _, r := range x.byType[rival.separate] {
			if r.Destroyed() {
				keys[[2]string{before(r).Field(rival.link).Plain(), before(r).Field(rival.item).Plain()}] = true
			}
		}
		x.droppedOf[rival] = keys
	}
	return x.droppedOf[rival]
}

// listed says whether a list has an item, or a map has it as a key.
func listed(owner plan.Value, path string, item plan.Value) answer {
	spelled := func(name string) string { return strings.ToLower(strings.TrimSuffix(name, ".")) }
	found := no
	for _, entry := range owner.Collect(path) {
		switch {
		case entry.Unknown():
			found = perhaps
		case item.Unknown():
		case spelled(entry.Plain()) == spelled(item.Plain()), slices.Contains(entry.Fields(), item.Plain()):
			return yes
		}
	}
	return found
}

// unlistedGrants finds the separate resources that an authoritative one does not list, and so undoes.
func (x *root) unlistedGrants(r *plan.Resource) (found []hazard.Hazard) {
	if _, form := knowledge.GoogleIAM(r.Type); len(authoritative[r.Type]) == 0 && form != knowledge.IAMBinding && form != knowledge.IAMPolicy {
		return nil
	}
	owner := x.future(r)
	if owner == nil {
		return nil
	}
	unlisted := x.unlisted(owner)
	h := hazard.Hazard{
		Kind: "unlisted", Danger: "removes what another resource grants",
		Safer: "List it in the authoritative resource too, or use only resources that add.",
	}
	if r.Action != report.Keep && len(unlisted) > 0 {
		// What is only being added loses nothing that it has.
		h.Resource, h.Others = r, slices.DeleteFunc(slices.Clone(unlisted), isMade)
		h.Says = hazard.It + " " + authorityOf(r).does + ". That undoes " + prose.Codes(blocksOf(unlisted), 3) +
			", and later applies keep undoing each other"
		return []hazard.Hazard{h}
	}
	for _, other := range unlisted {
		h.Resource, h.Others = other, []*plan.Resource{r}
		h.Says = prose.Code(r.Block) + " " + authorityOf(r).does + ", so its next apply undoes " + hazard.It
		found = append(found, h)
	}
	return found
}

func (x *root) unlisted(owner *claim) (unlisted []*plan.Resource) {
	// What neither side changes is the standing configuration.
	concerns := func(other *plan.Resource) bool { return owner.Action != report.Keep || other.Action != report.Keep }
	if rivals := x.iamRivals(owner); len(rivals) > 0 {
		bindings, earlier := bindingsOf(owner.object), bindingsOf(before(owner.Resource))
		for _, other := range rivals {
			leftOutAlready := stays(owner.Resource) && other.Action == report.Keep && !covers(earlier, other)
			if concerns(other.Resource) && !leftOutAlready && !covers(bindings, other) {
				unlisted = append(unlisted, other.Resource)
			}
		}
	}
	for _, rival := range rivalries[owner.Type] {
		for _, other := range x.separates(owner, rival) {
			item := after(other).Field(rival.item)
			// A name that the provider works out may be one that is listed.
			if concerns(other) && (item.Known() || rival.item == "id") && listed(owner.object, rival.attribute, item) == no {
				unlisted = append(unlisted, other)
			}
		}
	}
	return unlisted
}

func blocksOf(resources []*plan.Resource) []string {
	blocks := make([]string, len(resources))
	for i, r := range resources {
		blocks[i] = r.Block
	}
	slices.Sort(blocks)
	return slices.Compact(blocks)
}
