package access

import (
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/knowledge"
	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// An object is one real thing with grants, such as a role or a security group. Several resources may add to it.
type object struct {
	before, after side
	// touched is set when a grant may change. The others are never read.
	touched bool
	// isNew and goes are set when the plan creates or deletes the thing itself, and private when no stranger can reach it.
	isNew, goes, private bool
	// awaited is set when a new resource gives it grants that are not known yet.
	awaited bool
}

// objects sorts a plan's resources by the real thing that they are about.
type objects struct {
	why   *explain.Explanation
	byKey map[string]*object
	// renamed has the old key of each thing that is replaced under another name.
	renamed map[string]string
	// formerly has the deleted resource that a new one is, at another address.
	formerly map[*plan.Resource]*plan.Resource
	// attachedTo has the holders of each new managed policy.
	attachedTo map[*plan.Resource][]string
	// reads has the data sources that are read late, by their block and then their key.
	reads map[string]map[string]*plan.Resource
	// leaving has the names of the things that are deleted and have no grants of their own, such as a repository.
	leaving map[string]bool
}

func newObjects(p *plan.Plan, why *explain.Explanation) *objects {
	o := &objects{
		why: why, byKey: map[string]*object{}, renamed: map[string]string{}, leaving: map[string]bool{},
		formerly: map[*plan.Resource]*plan.Resource{}, reads: map[string]map[string]*plan.Resource{},
		attachedTo: map[*plan.Resource][]string{},
	}
	for _, data := range p.Reads {
		block := address.Parse(data.Address).Keyless().String()
		if o.reads[block] == nil {
			o.reads[block] = map[string]*plan.Resource{}
		}
		o.reads[block][lastKey(data.Address)] = data
	}
	if why.Renames != nil {
		for _, pair := range why.Renames.Pairs {
			o.formerly[pair.To] = pair.From
		}
	}
	for _, r := range p.Resources {
		o.noteFate(r)
		o.noteAttachment(r)
	}
	return o
}

func (o *objects) noteFate(r *plan.Resource) {
	carriers := carriersOf(r.Type)
	if r.Action == report.Delete && len(carriers) == 0 {
		for _, name := range gather(r.Before(), "id", "arn", "name") {
			o.leaving[serviceOf(r)+lastName(name.Plain())] = true
		}
	}
	for _, c := range carriers {
		if c.isObject && r.Action == report.Replace {
			was, wasKnown := c.key(r, r.Before())
			if is, known := c.key(r, r.After()); known && wasKnown {
				o.renamed[is] = was
			}
		}
	}
}

// serviceOf gives "ecr:" for an aws_ecr_repository.
func serviceOf(r *plan.Resource) string {
	_, rest, _ := strings.Cut(r.Type, "_")
	service, _, _ := strings.Cut(rest, "_")
	return service + ":"
}

// noteAttachment records to whom a new attachment gives a policy that is new too.
func (o *objects) noteAttachment(r *plan.Resource) {
	if r.Action != report.Create || !r.After().Field("policy_arn").Unknown() {
		return
	}
	for _, source := range o.why.Trace(r.Address, "policy_arn").Sources {
		policy := o.why.Resource(source.Name)
		if source.Kind != trace.Resource || policy == nil || policy.Exists() || o.formerly[policy] != nil {
			continue
		}
		for _, kind := range []string{"role", "user", "group"} {
			for _, name := range gather(r.After(), kind, kind+"s") {
				o.attachedTo[policy] = append(o.attachedTo[policy], kind+":"+name.Plain())
			}
		}
	}
}

func (o *objects) original(key string) string {
	if was, is := o.renamed[key]; is {
		return was
	}
	return key
}

// lastName is the same for a thing's name, its ARN and its URL.
func lastName(text string) string { return text[strings.LastIndexAny(text, "/:")+1:] }

func (c *carrier) naming(r *plan.Resource, side plan.Value) (kind string, names []string) {
	if parent, _ := knowledge.GoogleIAM(r.Type); parent != "" {
		return parent, googleTarget(side)
	}
	return c.kind, c.names
}

func (c *carrier) key(r *plan.Resource, side plan.Value) (key string, known bool) {
	key, names := c.naming(r, side)
	if key == "" {
		return c.shared, c.shared != ""
	}
	for _, name := range names {
		value := first(gather(side, name))
		if value.Plain() == "" {
			return "", false
		}
		key += ":" + lastName(value.Plain())
	}
	return key, true
}

func (o *objects) keyBefore(c *carrier, r *plan.Resource) string {
	if key, known := c.key(r, r.Before()); known {
		return key
	}
	return c.kind + " at " + r.Address
}

// keyAfter takes a name that is not known yet for that of the same thing, made anew.
func (o *objects) keyAfter(c *carrier, r *plan.Resource) (key string, isNew bool) {
	// With one holder, it is as good as an inline policy, and may take over from one.
	if holders := o.attachedTo[r]; len(holders) == 1 && !strings.HasSuffix(holders[0], ":") {
		return o.original(holders[0]), false
	}
	if key, known := c.key(r, r.After()); known {
		return o.original(key), false
	}
	kind, names := c.naming(r, r.After())
	if !c.isObject && len(names) == 1 && r.After().Field(names[0]).Unknown() {
		for _, source := range o.why.Trace(r.Address, names[0]).Sources {
			if source.Kind != trace.Resource || o.why.Resource(source.Name) == nil {
				continue
			}
			other := o.why.Resource(source.Name)
			for _, own := range carriersOf(other.Type) {
				if own.isObject && own.kind == kind {
					return o.keyAfter(own, other)
				}
			}
		}
	}
	if former := o.formerly[r]; former != nil {
		r = former
	}
	return o.keyBefore(c, r), !r.Exists()
}

func (o *objects) at(key string) *object {
	if o.byKey[key] == nil {
		o.byKey[key] = &object{}
	}
	return o.byKey[key]
}

// place finds a resource's object on each side.
func (o *objects) place(c *carrier, r *plan.Resource) *holding {
	h := &holding{carrier: c, resource: r}
	if r.Exists() {
		key := o.keyBefore(c, r)
		h.was = o.at(key)
		if r.Action == report.Delete && (c.isObject || c.kind == "" && c.shared == "") || r.Destroyed() && o.leaving[serviceOf(r)+lastName(key)] {
			h.was.goes = true
		}
	}
	switch {
	case r.Action == report.Keep, r.Action == report.Forget, r.Deferred:
		h.is = h.was
		h.standing = true
	case r.Action != report.Delete:
		key, isNew := o.keyAfter(c, r)
		h.is = o.at(key)
		h.is.isNew = h.is.isNew || isNew || c.isObject && !r.Exists()
		h.standing = h.is == h.was && h.isUnchanged()
	}
	if h.is != nil && len(gather(r.After(), c.parts["private"]...)) > 0 {
		h.is.private = true
	}
	for _, touched := range []*object{h.was, h.is} {
		if touched != nil && !h.standing {
			touched.touched = true
		}
	}
	return h
}
