package ownership

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/knowledge"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// iamOwn are the attributes that do not name the parent.
var iamOwn = []string{"id", "etag", "role", "member", "members", "condition", "policy_data", "deletion_policy", "timeouts"}

// iamGrant are the attributes that identify a form within its parent.
var iamGrant = map[string][]string{knowledge.IAMMember: {"role", "condition", "member"}, knowledge.IAMBinding: {"role", "condition"}}

func iamIdentity(r *plan.Resource) (identity, bool) {
	parent, form := knowledge.GoogleIAM(r.Type)
	if form == "" {
		return identity{}, false
	}
	id := identity{nature: list, parent: parent}
	if form == knowledge.IAMMember {
		id.nature = grant
	}
	object := r.After()
	if object.Empty() {
		object = r.Before()
	}
	for _, attribute := range object.Fields() {
		isScope := slices.Contains(scopes, attribute) && "google_"+attribute != parent
		if !isScope && !slices.Contains(iamOwn, attribute) && !object.Field(attribute).Empty() {
			id.attributes = append(id.attributes, attribute)
		}
	}
	id.attributes = append(id.attributes, iamGrant[form]...)
	return id, true
}

func iamAuthority(r *plan.Resource) authority {
	parent, form := knowledge.GoogleIAM(r.Type)
	if form == knowledge.IAMBinding {
		return authority{
			does:    "takes the role from everyone whom it does not list, Google's own service agents included",
			instead: parent + "_iam_member",
		}
	}
	return authority{
		does:    "replaces the whole IAM policy, so every grant that it does not list is revoked, perhaps the apply's own",
		instead: parent + "_iam_member",
	}
}

// onParent is a claim without what identifies it within its parent.
func onParent(c *claim) *claim {
	_, form := knowledge.GoogleIAM(c.Type)
	whole := *c
	whole.parts = c.parts[:len(c.parts)-len(iamGrant[form])]
	return &whole
}

// iamRivals lists the narrower grants that lie within a binding or a policy after the apply.
func (x *root) iamRivals(owner *claim) (rivals []*claim) {
	parent, form := knowledge.GoogleIAM(owner.Type)
	if form != knowledge.IAMBinding && form != knowledge.IAMPolicy {
		return nil
	}
	if x.iamByParent == nil {
		x.indexIAM()
	}
	for _, other := range x.iamByParent[parent+owner.key()] {
		sameGrant := form == knowledge.IAMPolicy || slices.Equal(owner.parts[len(owner.parts)-2:], other.parts[len(other.parts)-3:len(other.parts)-1])
		if sameGrant && x.same(onParent(owner), onParent(other)) == yes {
			rivals = append(rivals, other)
		}
	}
	return rivals
}

// indexIAM files each member and binding under the keys of the wider forms.
func (x *root) indexIAM() {
	x.iamByParent = map[string][]*claim{}
	for _, r := range x.plan.Resources {
		parent, form := knowledge.GoogleIAM(r.Type)
		if form != knowledge.IAMMember && form != knowledge.IAMBinding {
			continue
		}
		c := x.future(r)
		if c == nil {
			continue
		}
		keys := []string{onParent(c).key()}
		if form == knowledge.IAMMember {
			keys = append(keys, c.keyOf(c.parts[:len(c.parts)-1]))
		}
		for _, key := range keys {
			x.iamByParent[parent+key] = append(x.iamByParent[parent+key], c)
		}
	}
}

// bindingsOf gives a policy's bindings, or a binding itself. One that is unknown stands for any.
func bindingsOf(owner plan.Value) []plan.Value {
	switch data := owner.Field("policy_data"); {
	case data.Unknown():
		return []plan.Value{data}
	case !data.Empty():
		return data.Document().Field("bindings").Elements()
	}
	return []plan.Value{owner}
}

// covers reports whether some bindings list all that a narrower grant gives, or may.
func covers(bindings []plan.Value, other *claim) bool {
	members := slices.Concat(other.object.Field("member").Elements(), other.object.Field("members").Elements())
	return !slices.ContainsFunc(members, func(member plan.Value) bool {
		return !slices.ContainsFunc(bindings, func(binding plan.Value) bool {
			return binding.Unknown() ||
				other.object.Field("role").Fits(binding.Field("role")) && listed(binding, "members", member) != no
		})
	})
}

// hasNewRole reports whether a grant is of a custom role that the plan creates, which nobody can hold yet.
func (x *root) hasNewRole(r *plan.Resource) bool {
	if role := after(r).Field("role"); role.Empty() || strings.HasPrefix(role.Plain(), "roles/") {
		return false
	}
	return x.isNew(r, "role", "google_project_iam_custom_role") || x.isNew(r, "role", "google_organization_iam_custom_role")
}
