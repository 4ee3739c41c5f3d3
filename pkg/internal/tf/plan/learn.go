package plan

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/tf/address"
)

// secrets are those found in one part of a plan. Parts are searched side by side, and taught to the set in order.
type secrets []claim

type claim struct {
	text     string
	standing secret.Standing
	// key is set for a plain key of a sensitive map. The diff never shows that map, so only Remarks looks for it.
	key bool
}

func (s *secrets) add(texts ...string) {
	for _, text := range texts {
		*s = append(*s, claim{text: text, standing: secret.Certain})
	}
}

// texts leaves out the keys.
func (s *secrets) texts() (texts []string) {
	for _, found := range *s {
		if !found.key {
			texts = append(texts, found.text)
		}
	}
	return texts
}

var standings = [...]secret.Standing{doubtful: secret.Certain, listed: secret.Listed, harmless: secret.Descriptive}

// learn teaches the set all of a document's secrets.
func (d *document) learn(set *secret.Set) {
	root := d.configuration.field("root_module")
	decoder := decoders.Get().(*decoder)
	defer decoders.Put(decoder)
	d.outputValues, d.markedKeys = map[string]sides{}, map[string]bool{}
	for name, change := range d.outputChanges {
		if change == nil {
			continue
		}
		// Before 0.15 the change itself carries no mark.
		sensitive := root.field("outputs").field(name).field("sensitive").isTrue() ||
			d.outputs.field(name).field("sensitive").isTrue()
		values := decoder.sides(change)
		d.outputValues[name] = sides{
			before: asOutput(d.secrets.named(name, values.before, sensitive)),
			after:  asOutput(d.secrets.named(name, values.after, sensitive)),
		}
	}
	declared := root.field("variables")
	// If the configuration cannot be read, any variable may be the sensitive one.
	damaged := slices.ContainsFunc([]Value{d.configuration, root, declared}, misshapen)
	for name, variable := range d.variables.fields() {
		d.secrets.named(name, variable.field("value"), damaged || mayBeSensitive(declared.field(name)))
	}
	d.secrets.module(root)
	for name, output := range d.outputs.fields() {
		d.secrets.named(name, output.field("value"), mayBeSensitive(output))
	}
	for _, e := range slices.Concat(d.changes, d.deferred, d.drift, []*entry{{secrets: d.secrets}}) {
		for _, found := range e.secrets {
			if found.key {
				d.markedKeys[found.text] = true
			} else {
				set.AddAs(found.text, found.standing)
			}
		}
	}
}

// noteKeys tells the set the keys of the document's instances.
func (d *document) noteKeys(set *secret.Set) {
	for _, e := range slices.Concat(d.changes, d.deferred) {
		for _, name := range []string{e.address, e.previous} {
			address.MapKeys(name, func(key string) string {
				set.NoteKey(key)
				return key
			})
		}
	}
}

// misshapen reports whether something else stands where the configuration should have an object.
func misshapen(v Value) bool { return v.kind != object && v.kind != null }

func mayBeSensitive(declaration Value) bool {
	return misshapen(declaration) || !declaration.field("sensitive").Blank()
}

// asOutput treats an output as an object with the one attribute "value".
func asOutput(v Value) Value { return collection(object, []string{"value"}, []Value{v}) }

func (s *secrets) named(name string, v Value, sensitive bool) Value {
	if sensitive {
		v.secrecy = marked
	}
	classify(&v, place{}.enter(name))
	s.collect(v, open)
	return v
}

func (s *secrets) module(module Value) {
	for name, variable := range module.field("variables").fields() {
		s.named(name, variable.field("default"), mayBeSensitive(variable))
	}
	for _, call := range module.field("module_calls").fields() {
		for name, argument := range call.field("expressions").fields() {
			declaration := call.field("module").field("variables").field(name)
			s.named(name, argument.field("constant_value"), mayBeSensitive(declaration))
		}
		s.module(call.field("module"))
	}
}

func (s *secrets) collect(v Value, inherited secrecy) {
	level := max(v.secrecy, inherited)
	for i, item := range v.items() {
		if level == marked && v.kind == object {
			key := v.keys()[i]
			*s = append(*s, claim{text: key, standing: secret.Certain, key: !secret.Random(key)})
		}
		s.collect(item, level)
	}
	if v.text == "" {
		return
	}
	switch level {
	case marked:
		s.add(v.text)
	case named:
		*s = append(*s, claim{text: v.text, standing: standings[v.look]})
	}
	if v.mayBeDocument() && (level == marked || secret.Hinted(v.text)) {
		if doc, ok := v.embedded(); ok {
			// Most of a sensitive document is ordinary, so only what looks secret is searched for elsewhere.
			classify(&doc, place{suspect: level == marked})
			s.collect(doc, open)
			return
		}
	}
	s.add(secret.Found(v.text)...)
}
