package condition

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A secret can be compared as a whole and measured. Whatever would look inside it gives an unknown
// value instead, or a row of rules could spell it out by which of them fire.

// No expression can name these functions. guardSecrets puts the calls in.
const (
	unlessSecret = "unless secret"
	equalAsWhole = "equal as a whole"
)

func hideSecret(args []cty.Value) (cty.Value, error) {
	if args[0].ContainsMarked() {
		return cty.DynamicVal, nil
	}
	return args[0], nil
}

// equal compares a secret with an unknown value by type alone. HCL keeps how such a value starts and between which
// numbers it lies, so `"ab-${after.id}" == after.password` would otherwise tell how the password starts.
func equal(a, b cty.Value) cty.Value {
	if a.ContainsMarked() || b.ContainsMarked() {
		a, b = unrefined(a), unrefined(b)
	}
	return a.Equals(b)
}

func unrefined(value cty.Value) cty.Value {
	value, _ = cty.Transform(value, func(_ cty.Path, part cty.Value) (cty.Value, error) { // it fails only if this does
		if !part.IsKnown() {
			part = cty.UnknownVal(part.Type()).WithSameMarks(part)
		}
		return part, nil
	})
	return value
}

func callAt(at hcl.Range, name string, args ...hclsyntax.Expression) hclsyntax.Expression {
	return &hclsyntax.FunctionCallExpr{Name: name, Args: args, NameRange: at, OpenParenRange: at, CloseParenRange: at}
}

// guardSecrets covers what is no function: the operators, and keys, which cannot carry a mark.
func guardSecrets(expression hclsyntax.Expression) {
	guard := func(operand *hclsyntax.Expression) {
		if *operand != nil {
			*operand = callAt((*operand).Range(), unlessSecret, *operand)
		}
	}
	_ = hclsyntax.VisitAll(expression, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.BinaryOpExpr:
			switch node.Op {
			case hclsyntax.OpLogicalAnd, hclsyntax.OpLogicalOr:
			case hclsyntax.OpEqual, hclsyntax.OpNotEqual:
				node.LHS = callAt(node.SrcRange, equalAsWhole, node.LHS, node.RHS)
				node.RHS = &hclsyntax.LiteralValueExpr{Val: cty.True, SrcRange: node.SrcRange}
			default:
				guard(&node.LHS)
				guard(&node.RHS)
			}
		case *hclsyntax.ForExpr:
			guard(&node.KeyExpr)
		case *hclsyntax.ObjectConsExpr:
			for i := range node.Items {
				guard(&node.Items[i].KeyExpr)
			}
		}
		return nil
	})
}
