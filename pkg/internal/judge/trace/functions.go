package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plangate/plangate/pkg/internal/tf/functions"
)

// These are computed, because their results often decide a condition or a key.
var computed = functions.Only(
	"format", "lower", "upper", "join", "split", "substr", "contains", "floor", "ceil", "min", "max", "range",
)

// These hand their argument on. Encoded documents keep their members, as the plan's diff looks inside them too.
var transparent = []string{
	"tomap", "tostring", "tonumber", "tobool", "sensitive", "nonsensitive", "jsonencode",
}

// apply depends on all of its arguments, and has a known result if they all do.
func apply(impl function.Function, args ...value) value {
	depends := opaque(args...)
	known := make([]cty.Value, len(args))
	for i, arg := range args {
		converted, ok := arg.toCty()
		if !ok {
			return depends
		}
		known[i] = converted
	}
	result, err := functions.Call(impl, known...)
	if err != nil {
		return depends
	}
	return fromCty(result).via(depends.sources...)
}

func (f frame) call(e *hclsyntax.FunctionCallExpr) value {
	args := f.evalAll(e.Args)
	if last := len(args) - 1; e.ExpandFinal && last >= 0 {
		if !args[last].isList {
			return maybe(opaque(args...))
		}
		args = append(args[:last], args[last].items()...)
	}
	if len(args) == 0 {
		return blind // uuid() and timestamp() are unknown all by themselves
	}
	if v, ok := selecting(e.Name, args); ok {
		return v
	}
	if v, ok := reshaping(e.Name, args); ok {
		return v
	}
	if impl, ok := computed[e.Name]; ok {
		return apply(impl, args...)
	}
	if strings.HasPrefix(e.Name, "file") || e.Name == "templatefile" {
		return opaque(args...).via(Source{Kind: File, Range: e.Range()})
	}
	if !slices.ContainsFunc(args, func(arg value) bool { return arg.member != nil }) {
		return opaque(args...)
	}
	// A function that we do not know may use only part of a collection.
	return maybe(opaque(args...))
}

// selecting handles the functions that choose among their arguments or members.
func selecting(name string, args []value) (value, bool) {
	first := args[0]
	switch {
	case slices.Contains(transparent, name):
		return first, true
	case name == "toset":
		return setOf(first), true
	case name == "tolist":
		first.isSet = false
		return first, true
	case name == "element" && len(args) == 2:
		text, _ := args[1].text()
		if i, err := strconv.Atoi(text); err == nil && i >= 0 && len(first.keys) > 0 && !first.unordered {
			return first.get(first.keys[i%len(first.keys)]).via(args[1].all()...), true
		}
		return first.index(args[1]), true
	case name == "one" && first.isList && len(first.keys) == 1:
		return first.get(first.keys[0]), true
	case name == "lookup" && len(args) >= 2:
		key, known := args[1].text()
		if known && first.listed && !slices.Contains(first.keys, key) && len(args) == 3 {
			return args[2].via(first.shape()...).via(args[1].all()...), true
		}
		return first.index(args[1]).via(maybe(opaque(args[2:]...)).sources...), true
	case name == "try" || name == "coalesce":
		if text, known := first.text(); known && text != "" || first.listed {
			return first, true
		}
		return oneOf(args, value{}), true
	}
	return value{}, false
}

// reshaping handles the functions that rearrange collections whose members we can list.
func reshaping(name string, args []value) (value, bool) {
	if slices.ContainsFunc(args, func(arg value) bool { return !arg.listed }) {
		return value{}, false
	}
	var shape []Source
	var items []value
	fields := map[string]value{}
	for _, arg := range args {
		shape = append(shape, arg.shape()...)
	}
	var result value
	switch name {
	case "length":
		return fromCty(cty.NumberIntVal(int64(len(args[0].keys)))).via(shape...), true
	case "keys":
		for _, key := range args[0].keys {
			items = append(items, fromCty(cty.StringVal(key)))
		}
		return listOf(items).via(shape...), true
	case "values", "concat":
		for _, arg := range args {
			items = append(items, arg.items()...)
		}
		result = listOf(items).via(around(shape)...)
		result.unordered = slices.ContainsFunc(args, func(arg value) bool { return arg.unordered })
	case "flatten":
		items, unordered := flatten(args[0])
		result = listOf(items).via(around(shape)...)
		result.unordered = unordered
	case "merge":
		for _, arg := range args {
			for _, key := range arg.keys {
				fields[key] = arg.get(key)
			}
		}
		result = objectOf(fields).via(slices.DeleteFunc(slices.Clone(shape), func(s Source) bool { return s.Kind != Around })...)
	default:
		return value{}, false
	}
	result.whole = shape
	return result, true
}

func flatten(v value) (items []value, unordered bool) {
	if !v.isList {
		return []value{v}, false
	}
	unordered = v.unordered
	for _, item := range v.items() {
		inner, mixed := flatten(item)
		items, unordered = append(items, inner...), unordered || mixed
	}
	return items, unordered
}
