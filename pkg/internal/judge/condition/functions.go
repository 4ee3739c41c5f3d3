package condition

import (
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plangate/plangate/pkg/internal/tf/functions"
)

type definition struct {
	arguments int
	variadic  bool
	// shallow functions pass on, count or compare the members of a collection, and so can take unknown and secret ones.
	shallow bool
	// lazy functions get their arguments unevaluated.
	lazy bool
	call func(args []cty.Value) (cty.Value, error)
}

// errArgument needs no detail: a function's error is never shown, as it may quote a value.
var errArgument = errors.New("invalid argument")

// configured is bound to the resource at each evaluation.
const configured = "configured"

// definitions are all the functions of a condition. Those defined here treat unknown and secret values their own way.
var definitions = func() map[string]definition {
	all := map[string]definition{
		configured: {arguments: 1},
		"try":      {arguments: 1, variadic: true, lazy: true, call: try},
		"can":      {arguments: 1, lazy: true, call: can},
		"length":   {arguments: 1, shallow: true, call: length},
		"contains": {arguments: 2, shallow: true, call: contains},
		"lookup":   {arguments: 3, shallow: true, call: lookup},
		"element":  {arguments: 2, shallow: true, call: element},
		"one":      {arguments: 1, shallow: true, call: one},
		"anytrue":  {arguments: 1, shallow: true, call: quantifier(true)},
		"alltrue":  {arguments: 1, shallow: true, call: quantifier(false)},
		"coalesce": {arguments: 1, variadic: true, shallow: true, call: coalesce},
		"sum":      {arguments: 1, call: sum},
	}
	for name, f := range functions.Only("keys", "values", "merge", "concat", "flatten", "reverse") {
		all[name] = shallow(f)
	}
	for name, f := range functions.Only(
		"coalescelist", "compact", "distinct", "slice", "sort", "range", "zipmap",
		"setunion", "setintersection", "setsubtract",
		"lower", "upper", "format", "join", "split", "substr", "regex", "regexall", "replace",
		"trim", "trimspace", "trimprefix", "trimsuffix", "startswith", "endswith", "strcontains",
		"jsondecode", "jsonencode",
		"abs", "ceil", "floor", "min", "max", "pow", "parseint",
		"tostring", "tonumber", "tobool", "tolist", "toset", "tomap",
	) {
		all[name] = standard(f)
	}
	return all
}()

var library = func() *hcl.EvalContext {
	callable := map[string]function.Function{
		unlessSecret: definition{arguments: 1, shallow: true, call: hideSecret}.function(),
		equalAsWhole: definition{arguments: 2, shallow: true, call: func(args []cty.Value) (cty.Value, error) {
			return equal(args[0], args[1]), nil
		}}.function(),
	}
	for name, f := range definitions {
		if f.call != nil {
			callable[name] = f.function()
		}
	}
	return &hcl.EvalContext{Functions: callable}
}()

func (f definition) takes(count int) bool {
	return count == f.arguments || f.variadic && count > f.arguments
}

func (f definition) function() function.Function {
	parameter := function.Parameter{
		Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true,
	}
	if f.lazy {
		parameter.Type = customdecode.ExpressionClosureType
	}
	return function.New(&function.Spec{
		VarParam: &parameter, Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			switch {
			case !f.takes(len(args)):
				return cty.NilVal, errArgument
			case !f.shallow && !f.lazy && slices.ContainsFunc(args, unreadable):
				return cty.DynamicVal, nil
			}
			return f.call(args)
		},
	})
}

// unreadable reports whether some part of a value is unknown or secret.
func unreadable(value cty.Value) bool {
	return !value.IsWhollyKnown() || value.ContainsMarked()
}

func standard(f function.Function) definition {
	return definition{
		arguments: len(f.Params()),
		variadic:  f.VarParam() != nil,
		call:      func(args []cty.Value) (cty.Value, error) { return functions.Call(f, args...) },
	}
}

func shallow(f function.Function) definition {
	d := standard(f)
	d.shallow = true
	return d
}

func text(value cty.Value) (string, error) {
	value, err := convert.Convert(value, cty.String)
	if err != nil || value.IsNull() {
		return "", errArgument
	}
	return value.AsString(), nil
}
