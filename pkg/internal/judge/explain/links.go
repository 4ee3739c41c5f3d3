package explain

import (
	"reflect"
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// A node is a changed resource in the graph of what changes what.
type node struct {
	*plan.Resource
	// parent is nil for a cause, and root is the cause at the top.
	parent, root *node
	// own are the attributes that nothing upstream explains, and inputs what goes into them.
	own    []report.Attribute
	inputs map[trace.Source]bool
	busy   bool
}

// settle ends the search for a node's parent, which has settled before it.
func (n *node) settle() {
	n.busy, n.root = false, n
	if n.parent != nil {
		n.root = n.parent.root
	}
}

type linker struct {
	*Explanation
	nodes      map[*plan.Resource]*node
	shortlists map[argument]*shortlist
	// renewed finds a replaced resource by an old ID of its own, if no other had that ID. It is made when first needed.
	renewed map[uint64]*plan.Resource
}

// node links a resource to what makes it change. For one that is only updated, used is the attribute that matters downstream.
func (l *linker) node(r *plan.Resource, used string) *node {
	if n := l.nodes[r]; n != nil {
		return n
	}
	n := &node{Resource: r, own: relevant(r, used), busy: true}
	l.nodes[r] = n
	defer n.settle()
	switch r.Reason {
	case "replace_because_tainted", "replace_by_request":
		return n
	case "replace_by_triggers":
		n.parent = l.trigger(r)
		if len(n.own) == 0 {
			return n
		}
	}

	parent := n.parent
	var unexplained []report.Attribute
	var traces []trace.Result
	var upstream *node
	var lastName string
	var lastTrace trace.Result
	for _, attribute := range n.own {
		traced := l.trace(r, attribute.Path)
		// The elements of a long list mostly have one answer, and each search reads the whole list.
		if name := plan.TopAttribute(attribute.Path); name != lastName || !reflect.DeepEqual(traced, lastTrace) {
			upstream, lastName, lastTrace = l.upstream(r, attribute, traced), name, traced
		}
		// A list can wait for one element and have another changed outright.
		after := r.After().Field(attribute.Path)
		if upstream == nil || !after.Known() && !after.Fits(r.Before().Field(attribute.Path)) {
			unexplained = append(unexplained, attribute)
			traces = append(traces, traced)
		}
		if parent == nil {
			parent = upstream
		}
	}
	// What would replace it even with the upstream change undone makes it a cause of its own.
	if parent != nil && !slices.ContainsFunc(traces, func(traced trace.Result) bool { return l.independent(traced, parent.root) }) {
		n.parent = parent
		return n
	}
	n.parent, n.own, n.inputs = nil, unexplained, map[trace.Source]bool{}
	for _, traced := range traces {
		for _, s := range inputsOf(traced) {
			n.inputs[s] = true
		}
	}
	return n
}

// relevant picks the changed attributes that can affect others, one of which reads the attribute used.
func relevant(r *plan.Resource, used string) []report.Attribute {
	if r.Action == report.Replace {
		return r.Forcing()
	}
	var configured, direct []report.Attribute
	isKnown := map[string]bool{}
	for _, attribute := range r.Attributes {
		name := plan.TopAttribute(attribute.Path)
		if _, asked := isKnown[name]; !asked {
			isKnown[name] = r.After().Field(name).Known()
		}
		if name == used && isKnown[name] {
			direct = append(direct, attribute)
		} else if isKnown[name] || name != used && name != "output" {
			configured = append(configured, attribute)
		}
	}
	if len(direct) > 0 {
		return direct
	}
	known := slices.DeleteFunc(slices.Clone(configured), func(a report.Attribute) bool { return a.After == plan.Unknown })
	if len(known) > 0 {
		return known
	}
	return configured
}

// inputsOf lists the variables and written values in a trace, in a form that two traces can share.
func inputsOf(traced trace.Result) []trace.Source {
	var inputs []trace.Source
	for _, s := range traced.Sources {
		s.Maybe = false
		if s.Kind == trace.Variable || s.Kind == trace.Literal || s.Kind == trace.Data {
			inputs = append(inputs, s)
		}
	}
	return inputs
}

// independent is true only where the whole trace is in view, and shares nothing with the cause.
func (l *linker) independent(traced trace.Result, cause *node) bool {
	return traced.Set && !traced.Has(trace.Blind) &&
		!slices.ContainsFunc(traced.Sources, func(s trace.Source) bool {
			upstream := l.resources[s.Name]
			return s.Kind == trace.Resource && changes(upstream) && (s.Maybe || upstream.After().Field(s.Attribute).Known())
		}) &&
		!slices.ContainsFunc(inputsOf(traced), func(s trace.Source) bool { return cause.inputs[s] })
}

func changes(r *plan.Resource) bool {
	return r != nil && (r.Action == report.Replace || r.Action == report.Update)
}

func (l *linker) trigger(r *plan.Resource) *node {
	for _, s := range l.tracer.Attribute(r.Address, "lifecycle.replace_triggered_by").Sources {
		upstream := l.resources[s.Name]
		if s.Kind != trace.Resource || s.Maybe || !changes(upstream) {
			continue
		}
		if s.Attribute == "" || !upstream.Before().Field(s.Attribute).Equal(upstream.After().Field(s.Attribute)) {
			return l.settled(upstream, s.Attribute)
		}
	}
	return nil
}

// settled is node, but gives nothing where the link would close a loop.
func (l *linker) settled(r *plan.Resource, used string) *node {
	if n := l.node(r, used); !n.busy {
		return n
	}
	return nil
}

// upstream finds the change that makes one attribute change. A reference that may not be the chosen one needs proof from the values.
func (l *linker) upstream(r *plan.Resource, attribute report.Attribute, traced trace.Result) *node {
	name := plan.TopAttribute(attribute.Path)
	before, after := r.Before().Field(name), r.After().Field(name)
	var possible []trace.Source
	somethingNew := false
	for _, s := range traced.Sources {
		upstream := l.resources[s.Name]
		if s.Kind != trace.Resource || upstream == nil || upstream == r {
			continue
		}
		was, will := sidesAt(upstream, s.Attribute)
		somethingNew = somethingNew || upstream.Action == report.Create
		switch {
		case !changes(upstream), was.Equal(will), !will.Known() && after.Known() && s.Attribute != "":
		case !s.Maybe && (s.Attribute != "" && len(will.Fields()) == 0 || !after.Known()),
			proves(upstream, s.Attribute, before, after):
			return l.settled(upstream, s.Attribute)
		case !after.Known() && !will.Known():
			possible = append(possible, s)
		}
	}
	switch {
	case after.Known() || somethingNew:
	case oneResource(possible) && !traced.Has(trace.Blind):
		// The value is unknown, and only one thing that goes into it is.
		return l.settled(l.resources[possible[0].Name], possible[0].Attribute)
	case traced.Has(trace.Blind) || !traced.Set:
		if l.renewed == nil {
			l.renewed = renewedIDs(l.in.Plan)
		}
		for _, old := range before.Scalars() {
			if upstream := l.renewed[old.Digest()]; upstream != nil && upstream != r {
				return l.settled(upstream, "")
			}
		}
	}
	return nil
}

// oneResource reports whether there are sources, and all are of the same resource.
func oneResource(sources []trace.Source) bool {
	return len(sources) > 0 && !slices.ContainsFunc(sources, func(s trace.Source) bool { return s.Name != sources[0].Name })
}

// sidesAt gives an attribute before and after the change, or without a name the whole object.
func sidesAt(r *plan.Resource, attribute string) (was, will plan.Value) {
	if attribute == "" {
		return r.Before(), r.After()
	}
	return r.Before().Field(attribute), r.After().Field(attribute)
}

// A difference is a changed value that another resource may hold.
type difference struct {
	was, will plan.Value
	// inner is set for a field of an attribute.
	inner bool
}

// differences lists what changes in an attribute, or without a name in those that identify a resource.
func differences(r *plan.Resource, attribute string) (found []difference) {
	names := []string{attribute}
	if attribute == "" {
		names = identifiers
	}
	for _, name := range names {
		was, will := sidesAt(r, name)
		if len(will.Fields()) == 0 && !was.Equal(will) {
			found = append(found, difference{was: was, will: will})
		}
		for _, field := range will.Fields() {
			if old, planned := was.Field(field), will.Field(field); !old.Equal(planned) {
				found = append(found, difference{was: old, will: planned, inner: true})
			}
		}
	}
	return found
}

// proves reports whether a value held the upstream's old attribute, and will hold its new one.
func proves(upstream *plan.Resource, attribute string, before, after plan.Value) bool {
	return slices.ContainsFunc(differences(upstream, attribute), func(d difference) bool {
		return before.Mentions(d.was) && (after.Mentions(d.will) || !d.inner && !after.Known() && !d.will.Known())
	})
}

var identifiers = []string{"id", "arn", "self_link", "name"}

// renewedIDs finds each replaced resource by the digest of an ID that it gives up. A shared ID maps to nil.
func renewedIDs(p *plan.Plan) map[uint64]*plan.Resource {
	owners := make(map[uint64]*plan.Resource, len(p.Resources))
	for _, r := range p.Resources {
		for _, name := range identifiers {
			old := r.Before().Field(name)
			if r.Action != report.Replace || old.Empty() || r.After().Field(name).Known() || borrowed(r, old) {
				continue
			}
			if owner, taken := owners[old.Digest()]; taken && owner != r {
				owners[old.Digest()] = nil
			} else {
				owners[old.Digest()] = r
			}
		}
	}
	return owners
}

// borrowed is true for an ID that is really another resource's, as a bucket policy's is its bucket's.
func borrowed(r *plan.Resource, id plan.Value) bool {
	return slices.ContainsFunc(r.Forcing(), func(attribute report.Attribute) bool {
		name := plan.TopAttribute(attribute.Path)
		return r.Before().Field(name).Equal(id) && !r.After().Field(name).Known()
	})
}
