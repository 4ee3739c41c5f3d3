package plan

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/plangate/plangate/pkg/report"
)

// MachineLocal reports whether a type's objects live on the machine that last applied, so that every other finds them gone.
func MachineLocal(resourceType string) bool {
	return resourceType == "local_file" || resourceType == "local_sensitive_file"
}

// markDrift finds what a change undoes. A refresh reports much that nobody did,
// so drift counts only where the plan also overwrites the value.
// Applied has the old values of what the refresh changed.
func (m masker) markDrift(r *Resource, refresh tfjson.Actions, applied Value) {
	switch {
	case refresh.Delete():
		r.Vanished = r.Action == report.Create && !MachineLocal(r.Type)
		r.Drift = r.Vanished
	case r.Action == report.Update || r.Action == report.Replace:
		m.collect(applied)
		d := &differ{masker: m, action: r.Action}
		for _, key := range applied.keys() {
			d.reverted(key, asApplied(key, applied, r.Before()), r.Before().Field(key), r.After().Field(key))
		}
		r.Reverts = withoutTagEchoes(d.found)
		r.Drift = len(d.found) > 0 && r.Reason != "replace_because_tainted"
		overlaps := overlapsAny(d.found)
		for i, attribute := range r.Attributes {
			r.Attributes[i].Drift = overlaps(attribute.Path)
			r.Drift = r.Drift && (r.Attributes[i].Drift || attribute.After == Unknown)
		}
	}
}

// totals names, for the tags that a resource sets itself, the attribute that has the provider's defaults too.
var totals = map[string]string{"tags": "tags_all", "labels": "effective_labels", "terraform_labels": "effective_labels"}

// asApplied gives an attribute's old value. A refresh works a resource's own tags out by taking today's defaults from
// the real ones, so a changed default shows up there. Only a tag that changed in the total was changed by hand.
func asApplied(name string, applied, actual Value) Value {
	old := applied.Field(name)
	total, hasTotal := totals[name]
	if !hasTotal || actual.field(total).kind != object || actual.field(name).kind != object {
		return old
	}
	oldTotal := actual.field(total)
	if slices.Contains(applied.keys(), total) {
		oldTotal = applied.field(total)
	}
	var kept []string
	var values []Value
	for _, key := range keysOfBoth(old, actual.field(name)) {
		value := old.Field(key)
		if oldTotal.field(key).alike(actual.field(total).field(key)) {
			value = actual.Field(name).Field(key)
		}
		if value.kind != null {
			kept, values = append(kept, key), append(values, value)
		}
	}
	tags := collection(object, kept, values)
	tags.secrecy = old.secrecy
	return tags
}

// reverted compares a value as it was last applied, as it really is, and as planned.
func (d *differ) reverted(path string, applied, actual, planned Value) {
	if planned.kind == unknown || applied.alike(actual) || actual.alike(planned) {
		return
	}
	if doc, ok := d.document(actual); ok {
		appliedDoc, _ := applied.embedded()
		plannedDoc, _ := planned.embedded()
		// Providers reword documents, so it takes a return to the applied one, or a word that neither has.
		novel := slices.ContainsFunc(doc.Scalars(), func(word Value) bool {
			return !appliedDoc.Contains(word.text) && !plannedDoc.Contains(word.text)
		})
		if appliedDoc.alike(plannedDoc) || (novel && !applied.Empty()) {
			if planned.secrecy != open {
				doc.secrecy = planned.secrecy
			}
			d.add(position{path, path}, doc, planned, false)
		}
		return
	}
	oneEach := len(applied.items()) == 1 && len(actual.items()) == 1 && len(planned.items()) == 1
	hidden := max(applied.secrecy, actual.secrecy, planned.secrecy)
	switch {
	case hidden == open && bothAre(object, actual, planned):
		for _, key := range keysOfBoth(actual, planned) {
			d.reverted(path+d.step(key), asApplied(key, applied, actual), actual.field(key), planned.field(key))
		}
	case hidden == open && hasBlocks(actual) && oneEach:
		d.reverted(path+"[0]", applied.items()[0], actual.items()[0], planned.items()[0])
	case bothAre(list, actual, planned):
		// What was added by hand and goes, and what was removed by hand and comes back.
		lost := collection(list, nil, collection(list, nil, actual.without(applied)).without(planned))
		back := collection(list, nil, slices.DeleteFunc(applied.without(actual), func(item Value) bool {
			return !slices.ContainsFunc(planned.items(), item.alike) || slices.ContainsFunc(actual.items(), item.Fits)
		}))
		lost.secrecy, back.secrecy = hidden, hidden
		byHand := func(item Value) bool {
			return !slices.ContainsFunc(applied.items(), func(was Value) bool { return was.Fits(item) })
		}
		overwrites := d.action == report.Update || !planned.Empty()
		if len(back.items()) > 0 || (overwrites && slices.ContainsFunc(lost.items(), byHand)) {
			d.add(position{path, path}, lost, back, false)
		}
	case applied.Empty() && !isTagPath(path) && (!planned.Blank() || d.action != report.Update):
		// The provider filled in a default, and the configuration asks for something new.
	case actual.kind == text && strings.EqualFold(applied.text, actual.text) && !applied.alike(planned):
		// The provider folded the case, and the configuration asks for something new.
	default:
		seen := harmless
		if applied.concealed() || actual.concealed() || planned.concealed() {
			seen = doubtful
		}
		actual.secrecy, planned.secrecy = hidden, hidden
		actual.look, planned.look = seen, seen
		d.add(position{path, path}, actual, planned, false)
	}
}

func isTagPath(path string) bool {
	return strings.HasPrefix(path, "tags") || strings.HasPrefix(path, "labels")
}

// Overlap reports whether two attribute paths are the same, or one lies within the other.
func Overlap(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return strings.HasPrefix(b, a) && (len(a) == len(b) || b[len(a)] == '.' || b[len(a)] == '[')
}

// overlapsAny is Overlap with any of the attributes' paths, without a search.
func overlapsAny(attributes []report.Attribute) func(path string) bool {
	whole, above := map[string]bool{}, map[string]bool{}
	for _, attribute := range attributes {
		whole[attribute.Path] = true
		for _, outer := range enclosing(attribute.Path) {
			above[outer] = true
		}
	}
	return func(path string) bool {
		return above[path] || slices.ContainsFunc(enclosing(path), func(outer string) bool { return whole[outer] })
	}
}

// enclosing lists a path and those that it lies within.
func enclosing(path string) []string {
	paths := []string{path}
	for i := range len(path) {
		if path[i] == '.' || path[i] == '[' {
			paths = append(paths, path[:i])
		}
	}
	return paths
}

// TopAttribute is the first name of an attribute path.
func TopAttribute(path string) string {
	return path[:strings.IndexAny(path+".", ".[")]
}
