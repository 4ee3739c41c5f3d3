package access

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// A holding is the access that one resource gives in one way, before and after.
type holding struct {
	*carrier
	resource *plan.Resource
	// was and is are its object on each side, or nil where it has no such side.
	was, is       *object
	before, after []*grant
	// beforeIndex and afterIndex are nil for a few grants.
	beforeIndex, afterIndex side
	// standing is set where the plan leaves it as it is.
	standing bool
	// partial is set where after may lack some grants, and unknown where that is worth a note.
	partial, unknown bool
	// doubtful is set where after may have grants that the configuration does not choose.
	doubtful bool
}

// A reading collects the grants of one side.
type reading struct {
	*holding
	objects *objects
	shownBy *plan.Resource
	grants  []*grant
}

func (r *reading) add(g grant) {
	g.from, g.shownBy = r.holding, r.shownBy
	r.grants = append(r.grants, &g)
}

func (r *reading) part(v plan.Value, name string) []plan.Value { return gather(v, r.parts[name]...) }

func (h *holding) items(side plan.Value) []plan.Value {
	if side = h.resource.Trusted(side); h.at != "" {
		return gather(side, h.at)
	}
	return side.Elements()
}

// isUnchanged reports whether both sides are the same wherever the carrier looks.
func (h *holding) isUnchanged() bool {
	before, after := h.resource.Before(), h.resource.After()
	same := func(path string) bool {
		name, _, _ := strings.Cut(path, ".")
		return before.Field(name).Equal(after.Field(name))
	}
	if h.at != "" {
		return same(h.at)
	}
	for _, paths := range h.parts {
		if !all(paths, same) {
			return false
		}
	}
	return true
}

// readSides reads all that the resource's own values show.
func (h *holding) readSides(o *objects) {
	read := func(side plan.Value) []*grant {
		r := reading{holding: h, objects: o, shownBy: h.resource}
		for _, item := range h.items(side) {
			if !item.Unknown() {
				h.read(&r, item)
			}
		}
		return r.grants
	}
	if h.was != nil {
		h.before = read(h.resource.Before())
	}
	if h.standing {
		h.after = h.before
	} else if h.is != nil {
		h.after = read(h.resource.After())
		h.partial = slices.ContainsFunc(h.items(h.resource.After()), plan.Value.Unknown)
	}
}

// readLateSources looks behind a value that waits for the apply.
func (h *holding) readLateSources(o *objects) {
	name, _, _ := strings.Cut(h.at, ".")
	if h.lateType == "" {
		h.unknown = h.resource.Action == report.Update && o.why.Trace(h.resource.Address, name).Set
		return
	}
	traced := o.why.Trace(h.resource.Address, name)
	var documents []*plan.Resource
	for _, source := range traced.Sources {
		if data := o.lateRead(source, h.resource); data != nil && data.Type == h.lateType && !slices.Contains(documents, data) {
			documents = append(documents, data)
			h.doubtful = h.doubtful || source.Maybe
		}
	}
	if len(documents) == 0 {
		// A new policy nearly always waits for some new ARN. That is only worth a word if a wildcard goes into it too.
		isWritten := traced.Set || !h.isObject
		h.unknown = isWritten && h.resource.Exists() || slices.ContainsFunc(traced.Sources, isWildcardLiteral)
		return
	}
	h.partial, h.doubtful = false, h.doubtful && len(documents) > 1
	r := reading{holding: h, objects: o}
	for _, r.shownBy = range documents {
		h.readLate(&r, r.shownBy.Trusted(r.shownBy.After()))
	}
	h.unknown = h.unknown || h.partial && len(documents) == 1 && h.resource.Exists()
	if slices.ContainsFunc(h.items(h.resource.After()), plan.Value.Hidden) {
		for _, g := range r.grants {
			g.shownBy = nil
		}
	}
	h.after = append(h.after, r.grants...)
}

func isWildcardLiteral(s trace.Source) bool {
	text := strings.Trim(s.Name, `"`)
	return s.Kind == trace.Literal && (text == "*" || strings.HasSuffix(text, ":*") && !strings.HasPrefix(text, "arn:"))
}

// lateRead finds the data source behind a source. Of several instances, it is the one with the resource's own key.
func (o *objects) lateRead(source trace.Source, user *plan.Resource) *plan.Resource {
	if source.Kind != trace.Data {
		return nil
	}
	instances := o.reads[source.Name]
	if len(instances) == 1 {
		for _, only := range instances {
			return only
		}
	}
	return instances[lastKey(user.Address)]
}

func lastKey(resourceAddress string) string {
	steps := address.Parse(resourceAddress)
	if len(steps) == 0 {
		return ""
	}
	return steps[len(steps)-1].Key
}

// paths are the attributes that lead to the edited line.
func (h *holding) paths() (paths []string) {
	if h.at != "" {
		name, _, _ := strings.Cut(h.at, ".")
		return []string{name}
	}
	for _, part := range []string{"role", "who", "from", "to", "ports", "protocol", "layers", "effect", "disabled", "if", "on", "can"} {
		for _, path := range h.parts[part] {
			name, _, _ := strings.Cut(path, ".")
			before, after := h.resource.Before().Field(name), h.resource.After().Field(name)
			if !before.Equal(after) && !after.Unknown() && (!before.Empty() || !after.Empty()) && !slices.Contains(paths, name) {
				paths = append(paths, name)
			}
		}
	}
	return paths
}
