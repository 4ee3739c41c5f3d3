package plan

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

type secretMark struct{}

// Operand is Cty for a user's expression: each secret string, number and bool carries a mark.
// What is merely withheld, such as a script, has none.
func (v Value) Operand() cty.Value {
	switch v.kind {
	case object:
		return v.OperandWith(v.keys())
	case list:
		items := make([]cty.Value, len(v.items()))
		for i, item := range v.items() {
			item.secrecy = max(item.secrecy, v.secrecy)
			items[i] = item.Operand()
		}
		return cty.TupleVal(items)
	case text, literal:
		if v.secrecy >= named {
			return v.Cty().Mark(secretMark{})
		}
	}
	return v.Cty()
}

// OperandWith is Operand with only these of an object's fields, which saves converting the others.
func (v Value) OperandWith(names []string) cty.Value {
	if v.kind != object {
		return v.Operand()
	}
	fields := make(map[string]cty.Value, len(names))
	for _, name := range names {
		if _, has := slices.BinarySearch(v.keys(), name); has {
			fields[name] = v.Field(name).Operand()
		}
	}
	return cty.ObjectVal(fields)
}

// Trusted gives Before or After without the stand-ins that a redacted plan has for sensitive values. They are unknown.
func (r *Resource) Trusted(side Value) Value {
	if !r.options.Redacted || side.kind == null {
		return side
	}
	return side.withoutMarked()
}

func (v Value) withoutMarked() Value {
	if v.secrecy == marked {
		return Value{kind: unknown}
	}
	if v.members != nil {
		items := make([]Value, len(v.items()))
		for i, item := range v.items() {
			items[i] = item.withoutMarked()
		}
		v.members = &members{v.keys(), items}
	}
	return v
}

// Cty gives the real value, secret or not, for evaluating expressions. It must never be shown.
func (v Value) Cty() cty.Value {
	items := make([]cty.Value, len(v.items()))
	for i, item := range v.items() {
		items[i] = item.Cty()
	}
	switch v.kind {
	case null:
		return cty.NullVal(cty.DynamicPseudoType)
	case text:
		return cty.StringVal(v.text)
	case literal:
		if number, err := cty.ParseNumberVal(v.text); err == nil {
			return number
		}
		return cty.BoolVal(v.text == "true")
	case list:
		return cty.TupleVal(items)
	case object:
		fields := make(map[string]cty.Value, len(items))
		for i, key := range v.keys() {
			fields[key] = items[i]
		}
		return cty.ObjectVal(fields)
	}
	return cty.DynamicVal
}
