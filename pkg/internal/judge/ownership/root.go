// Package ownership finds the real objects that two resources stand for, and the resources that replace what they
// do not list. What it knows of resource types is in data/.
package ownership

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Find lists what one plan deletes or overwrites from under another owner.
func Find(p *plan.Plan, why *explain.Explanation) []hazard.Hazard {
	x := newRoot(p, why)
	return slices.Concat(x.sameObjects(), x.bootDisks(), x.overwrites())
}

// A root is one plan, with indexes that are made when they are first needed.
type root struct {
	plan   *plan.Plan
	why    *explain.Explanation
	byType map[string][]*plan.Resource
	// names has, for a type, its resources under each of their names.
	names map[string]map[string][]*plan.Resource
	// holders has, for a type, the claims that hold after the apply, by their key. Likewise given, for those given up.
	holders, given map[string]map[string][]*claim
	claims         map[*plan.Resource]*claim
	iamByParent    map[string][]*claim
	newTypes       map[string]bool
	childrenOf     map[linkKey]map[*plan.Resource][]*plan.Resource
	linked         map[linkKey]map[string][]*claim
	droppedOf      map[rivalry]map[[2]string]bool
}

func newRoot(p *plan.Plan, why *explain.Explanation) *root {
	x := &root{
		plan: p, why: why, byType: map[string][]*plan.Resource{}, names: map[string]map[string][]*plan.Resource{},
		holders: map[string]map[string][]*claim{}, given: map[string]map[string][]*claim{},
		claims: map[*plan.Resource]*claim{}, newTypes: map[string]bool{},
		childrenOf: map[linkKey]map[*plan.Resource][]*plan.Resource{}, linked: map[linkKey]map[string][]*claim{},
		droppedOf: map[rivalry]map[[2]string]bool{},
	}
	for _, r := range p.Resources {
		x.byType[r.Type] = append(x.byType[r.Type], r)
		if isMade(r) {
			x.newTypes[r.Type] = true
		}
	}
	return x
}

func before(r *plan.Resource) plan.Value { return r.Trusted(r.Before()) }
func after(r *plan.Resource) plan.Value  { return r.Trusted(r.After()) }

// isMade reports whether the apply calls the provider's create.
func isMade(r *plan.Resource) bool {
	return r.Action == report.Create || r.Action == report.Replace || r.Action == report.ForgetAndCreate
}

// stays reports whether a resource has the same object before and after the apply.
func stays(r *plan.Resource) bool {
	return r.Action == report.Keep || r.Action == report.Update
}

// deletes reports whether the apply really deletes a resource's object.
func deletes(r *plan.Resource) bool {
	return r.Destroyed() && !LeftInPlace(r)
}

// nameAttributes are those by which one resource refers to another.
var nameAttributes = []string{
	"id", "name", "arn", "bucket", "function_name", "domain_name", "project_id", "dataset_id", "table_id", "secret_id",
	"repository_id", "role_id", "email", "default_network_acl_id", "default_route_table_id",
}

// lastStep is the same for an object's short name and for its full path.
func lastStep(name string) string {
	return strings.ToLower(name[strings.LastIndexByte(name, '/')+1:])
}

// sameName allows for providers that store "projects/shop/topics/jobs" where the configuration says "jobs".
func sameName(a, b string) bool {
	if strings.HasPrefix(a, "/subscriptions/") {
		return strings.EqualFold(a, b)
	}
	return a == b || strings.HasSuffix(a, "/"+b) || strings.HasSuffix(b, "/"+a)
}

func namesOf(r *plan.Resource) (names []string) {
	for _, attribute := range nameAttributes {
		if name := after(r).Field(attribute).Plain(); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func (x *root) byName(resourceType string) map[string][]*plan.Resource {
	if x.names[resourceType] == nil {
		index := map[string][]*plan.Resource{}
		for _, r := range x.byType[resourceType] {
			for _, name := range namesOf(r) {
				key := lastStep(name)
				if bearers := index[key]; len(bearers) == 0 || bearers[len(bearers)-1] != r {
					index[key] = append(bearers, r)
				}
			}
		}
		x.names[resourceType] = index
	}
	return x.names[resourceType]
}

// referent finds the resource of a type that an attribute names after the apply, or returns nil.
func (x *root) referent(r *plan.Resource, attribute, resourceType string) *plan.Resource {
	value := after(r).Field(attribute)
	if value.Unknown() {
		if source := x.source(r, attribute); source != nil && source.Type == resourceType {
			return source
		}
		return nil
	}
	for _, candidate := range x.byName(resourceType)[lastStep(value.Plain())] {
		bears := slices.ContainsFunc(namesOf(candidate), func(name string) bool { return sameName(name, value.Plain()) })
		if bears && x.sameScope(r, after(r), candidate, after(candidate)) && x.sameAccount(r, candidate, pinsAccount(r, value.Plain())) != no {
			return candidate
		}
	}
	return nil
}

// source is the one new resource that an unknown attribute waits for, or nil.
func (x *root) source(r *plan.Resource, attribute string) *plan.Resource {
	sources := x.newSources(r, attribute)
	if len(sources) != 1 {
		return nil
	}
	return sources[0]
}

// newSources lists the new resources that an attribute waits for, up to the two that show that it has no single one.
func (x *root) newSources(r *plan.Resource, attribute string) (sources []*plan.Resource) {
	for _, s := range x.why.Trace(r.Address, attribute).Sources {
		if other := x.why.Resource(s.Name); s.Kind == trace.Resource && other != nil && isMade(other) && !slices.Contains(sources, other) {
			sources = append(sources, other)
		}
		if len(sources) == 2 {
			break
		}
	}
	return sources
}

// isNew reports whether an attribute names something that this plan creates.
func (x *root) isNew(r *plan.Resource, attribute, resourceType string) bool {
	if after(r).Field(attribute).Unknown() {
		return len(x.newSources(r, attribute)) > 0
	}
	if !x.newTypes[resourceType] {
		return false
	}
	parent := x.referent(r, attribute, resourceType)
	return parent != nil && isMade(parent)
}
