package estimate

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// This file looks inside collections.

// Entries lists the elements that the value may have, if it is a collection.
func (v Value) Entries() (entries []Entry) {
	for _, o := range v {
		entries = append(entries, o.entries()...)
	}
	return entries
}

func (o option) entries() (entries []Entry) {
	switch {
	case o.isUnknown():
		return []Entry{{Unknown, Unknown}}
	case o.collection != nil && o.collection.member == nil:
		return o.collection.entries
	case o.collection != nil:
		for _, name := range o.collection.names {
			entries = append(entries, Entry{Text(name), o.collection.member(name)})
		}
		if others := o.collection.member(Anything); len(others) > 0 {
			entries = append(entries, Entry{Unknown, others})
		}
	case o.isCollection():
		for key, item := range o.constant.Elements() {
			entries = append(entries, Entry{Of(key), Of(item)})
		}
	}
	return entries
}

func (o option) isCollection() bool {
	return o.collection != nil || o.constant != cty.NilVal && !o.constant.IsNull() && o.constant.CanIterateElements()
}

// AnyEntry is one entry that stands for all of the value's.
func (v Value) AnyEntry() Entry {
	var keys, items []Value
	for _, entry := range v.Entries() {
		keys = append(keys, entry.Key)
		items = append(items, entry.Item)
	}
	return Entry{Either(keys...), Either(items...)}
}

// Member is the item under a name.
func (v Value) Member(name string) Value {
	// Nearly every reference takes this way, which needs no key to be made.
	if len(v) == 1 && v[0].collection != nil && v[0].collection.member != nil && !strings.ContainsAny(name, Wildcards) {
		return v[0].collection.member(name)
	}
	return v.At(Text(name))
}

// At is the item under a key or an index.
func (v Value) At(key Value) Value {
	var found []Value
	for _, o := range v {
		for _, k := range key {
			found = append(found, o.at(k))
		}
	}
	return Either(found...)
}

func (o option) at(key option) Value {
	name, isText := key.text()
	if !isText {
		return nil
	}
	if key.constant != cty.NilVal && o.constant != cty.NilVal && !o.constant.Type().IsSetType() {
		item, diags := hcl.Index(o.constant, key.constant, nil)
		if diags.HasErrors() {
			return nil
		}
		return Of(item)
	}
	if key.constant != cty.NilVal && o.collection != nil && o.collection.member != nil {
		return o.collection.member(name)
	}
	var found []Value
	for _, entry := range o.entries() {
		if other, exact := entry.Key.ExactText(); key.constant == cty.NilVal || !exact || other == name {
			found = append(found, entry.Item)
		}
	}
	return Either(found...)
}

// EachText visits the strings in a value at any depth, each with the nearest key that it lies under.
func (s Scope) EachText(value Value, key string, visit func(key, pattern string)) {
	s.eachText(value, key, maxDepth, visit)
}

func (s Scope) eachText(value Value, key string, depth int, visit func(key, pattern string)) {
	for _, o := range value {
		s.Budget.spent++
		switch {
		case !o.isCollection():
			if text, isText := o.text(); isText {
				visit(key, text)
			}
		case depth == 0, s.Budget.Exhausted():
			visit(key, Anything)
		default:
			for _, entry := range o.entries() {
				inner := key
				if name, exact := entry.Key.Exact(); exact && name.Type() == cty.String && !name.IsNull() && !o.isSet() {
					inner = name.AsString()
				}
				s.eachText(entry.Item, inner, depth-1, visit)
			}
		}
	}
}

func (o option) isSet() bool {
	return o.constant != cty.NilVal && o.constant.Type().IsSetType()
}
