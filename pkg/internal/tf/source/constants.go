package source

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Constants gives the values that a body sets. One that is computed is unknown.
func Constants(body hcl.Body) map[string]cty.Value {
	values := map[string]cty.Value{}
	attributes, _ := body.JustAttributes() // nested blocks are an error, and are read below
	for name, attr := range attributes {
		value, diags := attr.Expr.Value(&hcl.EvalContext{})
		if diags.HasErrors() {
			value = cty.DynamicVal
		}
		values[name] = value
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			values[block.Type] = cty.ObjectVal(Constants(block.Body))
		}
	}
	return values
}

// constant is an attribute's value as far as it is written out, or null.
func constant(attr *hcl.Attribute) cty.Value {
	if attr == nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return literal(attr.Expr)
}

// literal is an expression's value as far as it is written out.
func literal(expr hcl.Expression) cty.Value {
	value, _ := expr.Value(nil)
	return value
}

func constantString(attr *hcl.Attribute) string {
	return asString(constant(attr))
}

func asString(value cty.Value) string {
	if value != cty.NilVal && value.IsKnown() && !value.IsNull() && value.Type() == cty.String {
		return value.AsString()
	}
	return ""
}
