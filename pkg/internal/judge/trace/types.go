package trace

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// conform does to a value what a variable's type does: it makes sets, and fills optional attributes in.
func (f frame) conform(v value, constraint hcl.Expression) value {
	call, diags := hcl.ExprCall(constraint)
	if diags.HasErrors() || len(call.Arguments) == 0 {
		return v
	}
	inner := call.Arguments[0]
	switch {
	case call.Name == "optional" && len(call.Arguments) == 2 && v.isNull():
		return f.conform(f.eval(call.Arguments[1]), inner).via(v.sources...)
	case call.Name == "optional":
		return f.conform(v, inner)
	case !v.listed:
		return v
	case call.Name == "object":
		return f.conformObject(v, inner)
	}
	member := v.member
	v.member = once(func(key string) value { return f.conform(member(key), inner) })
	if call.Name == "set" {
		return setOf(v)
	}
	v.isSet = false
	return v
}

func (f frame) conformObject(v value, attributes hcl.Expression) value {
	pairs, diags := hcl.ExprMap(attributes)
	if diags.HasErrors() || v.isList {
		return v
	}
	constraints := map[string]hcl.Expression{}
	for _, pair := range pairs {
		constraints[hcl.ExprAsKeyword(pair.Key)] = pair.Value
	}
	given := v
	v.keys = slices.Sorted(maps.Keys(constraints))
	v.member = once(func(key string) value {
		switch {
		case constraints[key] == nil:
			return value{}
		case slices.Contains(given.keys, key):
			return f.conform(given.member(key), constraints[key])
		case given.partial:
			return f.conform(given.member(key), constraints[key]).via(around(given.whole)...)
		}
		return f.conform(fromCty(cty.NullVal(cty.DynamicPseudoType)), constraints[key])
	})
	return v
}

// once keeps a set within a variable from being sorted again for each instance that reads it.
func once(member func(string) value) func(string) value {
	known := map[string]value{}
	return func(key string) value {
		if _, done := known[key]; !done {
			known[key] = member(key)
		}
		return known[key]
	}
}

// setOf puts strings in the engine's order, once each. Of other elements, any may be at any position.
func setOf(list value) value {
	if !list.isList || list.isSet {
		return list
	}
	byText := make(map[string]value, len(list.keys))
	for _, key := range list.keys {
		item := list.member(key)
		text, known := item.text()
		if !known || item.scalar.Type() != cty.String {
			list.isSet, list.unordered = true, true
			return list
		}
		byText[text] = item.via(byText[text].sources...)
	}
	items := make([]value, 0, len(byText))
	for _, text := range slices.Sorted(maps.Keys(byText)) {
		items = append(items, byText[text])
	}
	// Each element has a say in where the others are.
	set := listOf(items).via(around(list.all())...).via(list.sources...)
	set.isSet, set.whole = true, list.whole
	return set
}
