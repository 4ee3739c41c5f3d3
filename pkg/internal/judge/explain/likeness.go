package explain

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// The first of these that an object has is its name in the real world.
var nameAttributes = []string{
	"name", "metadata.0.name", "identifier", "cluster_identifier", "replication_group_id", "function_name", "repository_name",
	"family", "domain_name", "secret_id", "table_id", "dataset_id", "key", "bucket",
}

func nameAttribute(object plan.Value) string {
	for _, name := range nameAttributes {
		if value := object.Get(name); value.Known() && !value.Empty() {
			return name
		}
	}
	return ""
}

var placeAttributes = []string{
	"region", "location", "zone", "project", "namespace", "metadata", "role", "user", "group", "type", "bucket",
	"cluster", "instance",
}

// neverComputed attributes are empty in a plan only if the configuration leaves them so.
var neverComputed = []string{"tags", "labels", "input", "triggers", "triggers_replace", "keepers"}

// locating attributes say where a name is valid, so objects that differ in one are not the same.
func locating(attribute string) bool {
	return slices.Contains(placeAttributes, attribute) ||
		strings.HasSuffix(attribute, "_id") && !strings.Contains(attribute, "kms") || strings.HasSuffix(attribute, "_name")
}

// A newcomer is an object that the plan will make, with what its configuration says.
type newcomer struct {
	*plan.Resource
	// configured has the attributes that the configuration sets, as far as that is known.
	configured map[string]bool
	// awaits has, for each unknown attribute, the new or replaced resources that it waits for.
	awaits map[string][]trace.Source
}

func (e *Explanation) newcomer(r *plan.Resource) *newcomer {
	n := &newcomer{Resource: r, configured: map[string]bool{}, awaits: map[string][]trace.Source{}}
	for _, name := range r.After().Fields() {
		if r.After().Field(name).Empty() {
			continue
		}
		traced := e.tracer.Attribute(r.Address, name)
		n.configured[name] = traced.Set || traced.Has(trace.Blind) && r.After().Field(name).Known()
		for _, s := range traced.Sources {
			upstream := e.resources[s.Name]
			if s.Kind == trace.Resource && upstream != nil && upstream.Action != report.Keep && !r.After().Field(name).Known() &&
				(s.Attribute == "" || !upstream.After().Field(s.Attribute).Known()) {
				n.awaits[name] = append(n.awaits[name], s)
			}
		}
	}
	return n
}

// likeness is how a newcomer compares with an existing object.
type likeness struct {
	// distinct is set when they cannot be one object.
	distinct, sameName bool
	// evidence counts the configured attributes that agree, and differences those that do not.
	evidence, differences int
	// identified is set when some of the evidence is text or a reference. Any two passwords may share a length.
	identified bool
}

// compare needs to know what each new resource used to be, for references that are not known yet.
func (e *Explanation) compare(n *newcomer, old *plan.Resource, was map[string]*plan.Resource) likeness {
	var l likeness
	if name := nameAttribute(n.After()); name != "" {
		l.sameName = n.After().Get(name).Equal(old.Before().Get(name))
		l.distinct = !l.sameName
	}
	for _, name := range n.After().Fields() {
		planned, existing := n.After().Field(name), old.Before().Field(name)
		switch {
		case name == "tags_all":
		case !planned.Fits(existing), len(n.awaits[name]) > 0 && !e.pointsAlike(n.awaits[name], existing, was):
			l.differences++
			l.distinct = l.distinct || locating(name) || len(n.awaits[name]) > 0 && !l.sameName
		case planned.Empty() && !existing.Blank() && slices.Contains(neverComputed, name):
			l.differences++
		case n.configured[name] && name != "region" && !existing.Blank() && (planned.Known() || len(n.awaits[name]) > 0):
			l.evidence++
			l.identified = l.identified || len(existing.Scalars()) > 0 && name != "override_special" && name != "algorithm"
		}
	}
	return l
}

// pointsAlike reports whether an old value referred to what the new references lead to.
func (e *Explanation) pointsAlike(references []trace.Source, existing plan.Value, was map[string]*plan.Resource) bool {
	agrees := func(s trace.Source) bool {
		old := was[s.Name]
		if old == nil {
			old = e.resources[s.Name]
		}
		if s.Attribute != "" {
			return existing.Mentions(old.Before().Field(s.Attribute))
		}
		return slices.ContainsFunc(identifiers, func(name string) bool { return existing.Mentions(old.Before().Field(name)) })
	}
	contradicts := func(s trace.Source) bool { return !s.Maybe && !agrees(s) }
	return slices.ContainsFunc(references, agrees) && !slices.ContainsFunc(references, contradicts)
}

// A usage is a value that something holds now, and will take from an attribute of a new resource.
type usage struct {
	held      plan.Value
	attribute string
}

// usagesOfNew finds the usages of each new resource, by its address.
func (e *Explanation) usagesOfNew() map[string][]usage {
	usages := map[string][]usage{}
	for _, user := range e.in.Plan.Resources {
		for _, attribute := range user.Attributes {
			name := plan.TopAttribute(attribute.Path)
			if !changes(user) || user.After().Field(name).Known() {
				continue
			}
			for _, s := range e.tracer.Attribute(user.Address, attribute.Path).Sources {
				used := e.resources[s.Name]
				if s.Kind == trace.Resource && used != nil && !used.Exists() && !used.After().Field(s.Attribute).Known() {
					usages[s.Name] = append(usages[s.Name], usage{user.Before().Field(name), s.Attribute})
				}
			}
		}
	}
	return usages
}
