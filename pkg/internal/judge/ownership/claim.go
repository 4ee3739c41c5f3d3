package ownership

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/knowledge"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// A claim is the object that one side of a resource stands for, where its type has an identity.
type claim struct {
	*plan.Resource
	identity
	object plan.Value
	// parts are the values of the identity's attributes, which must never be shown.
	parts []string
	// open are the attributes that wait for the apply, and for nothing that is created in it.
	open []string
	// fresh is set when the object belongs to something that the plan creates.
	fresh bool
}

// key is equal for claims on one object, and for few others.
func (c *claim) key() string {
	return c.keyOf(c.parts)
}

func (c *claim) keyOf(parts []string) string {
	var key strings.Builder
	for i, part := range parts {
		if c.mayBePath(i) {
			part = lastStep(part)
		}
		key.WriteString(part + "\x00")
	}
	return key.String()
}

// mayBePath reports whether a part can be written in short or in full. The others are compared exactly, as
// "a/index.html" and "index.html" are two objects of a bucket.
func (c *claim) mayBePath(part int) bool {
	return part == 0 && c.parent != "" || knowledge.IsGoogleIAM(c.Type)
}

// pinned reports whether the claim says which account or project it is in.
func (c *claim) pinned() bool {
	if strings.HasPrefix(c.Type, "google_") && !c.object.Field("project").Unknown() {
		return true
	}
	return slices.ContainsFunc(c.parts, func(part string) bool { return pinsAccount(c.Resource, part) })
}

func (c *claim) sameParts(other *claim) bool {
	if len(c.open)+len(other.open) > 0 || len(c.parts) != len(other.parts) {
		return false
	}
	for i, part := range c.parts {
		if part != other.parts[i] && (!c.mayBePath(i) || !sameName(part, other.parts[i])) {
			return false
		}
	}
	return true
}

func partOf(v plan.Value) string {
	if v.IsList() { // a condition of Google's
		return v.Get("0.title").Plain() + v.Get("0.expression").Plain()
	}
	return v.Plain()
}

// past is the claim that a resource has before the apply. It is nil for a type without an identity.
func past(r *plan.Resource) *claim {
	id, ok := identityOf(r)
	if !ok {
		return nil
	}
	c := &claim{Resource: r, identity: id, object: before(r)}
	for _, attribute := range id.attributes {
		value := c.object.Field(attribute)
		c.parts = append(c.parts, partOf(value))
		if !value.Known() {
			c.open = append(c.open, attribute)
		}
	}
	if len(c.parts) > 0 && strings.Join(c.parts, "") == "" && c.parent != "" {
		c.open = id.attributes
	}
	return c
}

// future is the claim that a resource has after the apply, or nil.
func (x *root) future(r *plan.Resource) *claim {
	if c := x.claims[r]; c != nil {
		return c
	}
	id, ok := identityOf(r)
	if !ok || !stays(r) && !isMade(r) {
		return nil
	}
	c := &claim{Resource: r, identity: id, object: after(r)}
	for i, attribute := range id.attributes {
		parent := ""
		if i == 0 || knowledge.IsGoogleIAM(r.Type) {
			parent = id.parent
		}
		c.parts = append(c.parts, x.futurePart(c, attribute, parent))
	}
	if isMade(r) && strings.HasPrefix(r.Type, "google_") {
		c.fresh = c.fresh || x.isNew(r, "project", "google_project") || x.hasNewRole(r)
	}
	x.claims[r] = c
	return c
}

// futurePart knows what the plan creates by its address, as some refer to its name and others to its unknown ID.
func (x *root) futurePart(c *claim, attribute, parent string) string {
	value := c.object.Field(attribute)
	var made *plan.Resource
	switch {
	case value.Unknown() && x.why.LeavesUnset(c.Resource, attribute) && attribute != "name" && attribute != "target_id":
		return "" // the provider's default, which is the same for all; a name it makes up is not
	case value.Unknown():
		made = x.source(c.Resource, attribute)
	case x.newTypes[parent] && isMade(c.Resource):
		made = x.referent(c.Resource, attribute, parent)
	}
	if made != nil && isMade(made) {
		c.fresh = true
		return strings.ReplaceAll("new "+made.Address, "/", " ")
	}
	if !value.Known() {
		c.open = append(c.open, attribute)
		c.fresh = c.fresh || x.isNew(c.Resource, attribute, parent)
	}
	return partOf(value)
}

// same says whether two claims of this root are on one object.
func (x *root) same(a, b *claim) answer {
	if !a.sameParts(b) || !x.sameScope(a.Resource, a.object, b.Resource, b.object) {
		return no
	}
	return x.sameAccount(a.Resource, b.Resource, a.pinned() && b.pinned())
}

// holding lists the claims that may be on the same object as one, and that hold after the apply.
func (x *root) holding(c *claim) []*claim {
	return indexed(x.holders, x.byType[c.Type], c, x.future)
}

// givenUp lists the claims that may be on the same object as one, and whose resources are destroyed.
func (x *root) givenUp(c *claim) []*claim {
	return indexed(x.given, x.byType[c.Type], c, func(r *plan.Resource) *claim {
		if !r.Destroyed() {
			return nil
		}
		return past(r)
	})
}

func indexed(index map[string]map[string][]*claim, resources []*plan.Resource, like *claim, claimOf func(*plan.Resource) *claim) []*claim {
	if index[like.Type] == nil {
		byKey := map[string][]*claim{}
		for _, r := range resources {
			if c := claimOf(r); c != nil && len(c.open) == 0 {
				byKey[c.key()] = append(byKey[c.key()], c)
			}
		}
		index[like.Type] = byKey
	}
	return index[like.Type][like.key()]
}

// MayKeepIdentity reports whether a replacement is of a type that two resources can share, and may stand for the
// same object as before. Creating it first would then end in deleting it.
func MayKeepIdentity(r *plan.Resource) bool {
	id, ok := identityOf(r)
	return ok && !slices.ContainsFunc(id.attributes, func(attribute string) bool {
		planned := after(r).Field(attribute)
		return planned.Known() && !sameName(partOf(planned), partOf(before(r).Field(attribute)))
	})
}
