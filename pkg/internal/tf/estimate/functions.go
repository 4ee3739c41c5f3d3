package estimate

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plangate/plangate/pkg/internal/tf/functions"
)

var pure = func() map[string]function.Function {
	table := functions.Pure()
	table["yamldecode"] = ctyyaml.YAMLDecodeFunc
	return table
}()

func (s Scope) call(e *hclsyntax.FunctionCallExpr) Value {
	call := Call{Name: strings.TrimPrefix(e.Name, "core::"), Args: s.each(e.Args), At: e.Range()}
	if last := len(call.Args) - 1; e.ExpandFinal {
		if _, exact := call.Args[last].Exact(); !exact {
			return s.expanded(call)
		}
		call.Args = append(call.Args[:last], items(call.Args[last])...)
	}
	if result, answered := s.Call(call); answered {
		return result
	}
	if call.Name == "try" {
		return s.try(e, call)
	}
	if f, known := pure[call.Name]; known {
		if result, exact := apply(f, call.Args); exact {
			return result
		}
	}
	return roughly(call)
}

// expanded is a call whose last argument is a list of arguments, of a length that is not known.
func (s Scope) expanded(call Call) Value {
	last := len(call.Args) - 1
	each := call.Args[last].AnyEntry().Item
	call.Args = append(call.Args[:last], each, each)
	if result, answered := s.Call(call); answered {
		return result
	}
	switch call.Name {
	case "merge":
		return Collection(slices.Concat(call.Args...).Entries()...)
	case "concat":
		return roughly(call)
	}
	return Unknown
}

// apply calls a function with each combination of its arguments, if all are constants and there are few.
// A call that fails counts as not worked out, since the engine's function may take more than ours.
func apply(f function.Function, args []Value) (Value, bool) {
	combinations := [][]cty.Value{nil}
	for _, arg := range args {
		if len(combinations)*len(arg) > maxOptions {
			return nil, false
		}
		var longer [][]cty.Value
		for _, o := range arg {
			if o.constant == cty.NilVal {
				return nil, false
			}
			for _, start := range combinations {
				longer = append(longer, append(slices.Clip(start), o.constant))
			}
		}
		combinations = longer
	}
	results := make([]Value, len(combinations))
	for i, combination := range combinations {
		result, err := functions.Call(f, combination...)
		if err != nil {
			return nil, false
		}
		results[i] = Of(result)
	}
	return Either(results...), true
}

// roughly estimates the functions through which paths usually pass. The result of any other is unknown.
func roughly(call Call) Value {
	first := call.Arg(0)
	switch call.Name {
	case "sensitive", "nonsensitive", "tostring", "tomap", "pathexpand":
		return first
	case "coalesce", "coalescelist":
		return Either(call.Args...)
	case "lookup":
		if name, exact := call.Arg(1).ExactText(); exact && first.Surely(name) {
			return first.Member(name)
		}
		return Either(first.At(call.Arg(1)), call.Arg(2))
	case "element":
		return first.AnyEntry().Item
	case "one":
		return Either(first.AnyEntry().Item, Of(cty.NullVal(cty.DynamicPseudoType)))
	case "merge":
		return Merge(call.Args)
	case "concat", "setunion":
		return List(items(call.Args...)...)
	case "toset", "tolist", "compact", "distinct", "reverse", "sort", "slice", "values", "setsubtract", "setintersection":
		return List(items(first)...)
	case "keys":
		return List(first.AnyEntry().Key)
	case "flatten":
		return List(flattened(first, maxDepth)...)
	case "join":
		return join(first, call.Arg(1))
	case "format":
		return format(call)
	case "dirname":
		return mapExact(first, filepath.Dir, Unknown)
	case "basename":
		return mapExact(first, filepath.Base, Text(Confined))
	case "lower":
		return mapPatterns(first, strings.ToLower)
	case "upper":
		return mapPatterns(first, strings.ToUpper)
	case "length", "can", "md5", "sha1", "sha256", "sha512":
		return Text(Confined)
	}
	return Unknown
}

// flattened keeps each collection beside its items, as an object is not taken apart and may look like a list.
func flattened(list Value, depth int) (all []Value) {
	if depth == 0 {
		return []Value{Unknown}
	}
	for _, item := range items(list) {
		all = append(all, item)
		for _, o := range item {
			if o.isCollection() && !o.isPlainlyAnObject() {
				all = append(all, flattened(Value{o}, depth-1)...)
			}
		}
	}
	return all
}

func (o option) isPlainlyAnObject() bool {
	if o.collection == nil {
		return o.constant.Type().IsObjectType() || o.constant.Type().IsMapType()
	}
	return o.collection.member != nil || slices.ContainsFunc(o.collection.entries, func(entry Entry) bool {
		key, exact := entry.Key.Exact()
		return exact && key.Type() == cty.String
	})
}

// join needs the order of the items, which only a list that is written out has.
func join(separator, list Value) Value {
	if len(list) != 1 {
		return Unknown
	}
	var parts []Value
	for i, entry := range list.Entries() {
		if index, exact := entry.Key.ExactText(); !exact || index != strconv.Itoa(i) {
			return Unknown
		}
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, entry.Item)
	}
	return concat(parts...)
}

// format knows only the plain verbs, which paths are made with.
func format(call Call) Value {
	layout, exact := call.Arg(0).ExactText()
	pieces := strings.Split(strings.NewReplacer("%d", "%s", "%v", "%s").Replace(layout), "%s")
	if !exact || len(pieces) != len(call.Args) || strings.Contains(strings.Join(pieces, ""), "%") {
		return Unknown
	}
	parts := []Value{Text(pieces[0])}
	for i := 1; i < len(pieces); i++ {
		parts = append(parts, call.Args[i], Text(pieces[i]))
	}
	return concat(parts...)
}

// mapExact converts each string that has no wildcard, and gives otherwise for the rest.
func mapExact(value Value, convert func(string) string, otherwise Value) Value {
	var results []Value
	for _, pattern := range value.Patterns() {
		if strings.ContainsAny(pattern, Wildcards) {
			results = append(results, otherwise)
		} else {
			results = append(results, Text(filepath.ToSlash(convert(pattern))))
		}
	}
	return Either(results...)
}

// mapPatterns is for a conversion that leaves wildcards alone.
func mapPatterns(value Value, convert func(string) string) Value {
	patterns := value.Patterns()
	for i, pattern := range patterns {
		patterns[i] = convert(pattern)
	}
	return Texts(patterns)
}

// try ends at a plain reference to something that is sure to be there. Any other argument may fail.
func (s Scope) try(e *hclsyntax.FunctionCallExpr, call Call) Value {
	for i, arg := range e.Args {
		if reference, plain := arg.(*hclsyntax.ScopeTraversalExpr); plain && !e.ExpandFinal && s.cannotFail(reference.Traversal) {
			return Either(call.Args[:i+1]...)
		}
	}
	return Either(call.Args...)
}

func (s Scope) cannotFail(reference hcl.Traversal) bool {
	value := s.Lookup(reference.RootName())
	for _, step := range reference[1:] {
		attribute, named := step.(hcl.TraverseAttr)
		if !named || !value.Surely(attribute.Name) {
			return false
		}
		value = value.Member(attribute.Name)
	}
	return true
}

// Apply calls one of Terraform's pure functions. The result is unknown unless the arguments are constants.
func Apply(name string, args ...Value) Value {
	if result, exact := apply(pure[name], args); exact {
		return result
	}
	return Unknown
}
