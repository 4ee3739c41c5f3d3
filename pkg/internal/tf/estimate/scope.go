package estimate

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangate/plangate/pkg/internal/tf/syntax"
)

// Scope is what the names and functions of an expression mean.
type Scope struct {
	// Lookup gives the value of a reference's first name, such as "var".
	Lookup func(name string) Value
	Call   Functions
	Budget *Budget
	// BothBranches takes every condition for unknown.
	BothBranches bool
}

// Functions answers for those that depend on more than their arguments. It reports false for any other.
type Functions func(call Call) (Value, bool)

// Call is a function call with its arguments worked out.
type Call struct {
	Name string
	Args []Value
	At   hcl.Range
}

// Arg is empty for an argument that is not given.
func (c Call) Arg(i int) Value {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return nil
}

// Budget bounds the work on one root, whose loops may be nested to any depth.
type Budget struct{ spent int }

const maxSteps = 2_000_000

// Exhausted reports whether some expression was not looked at. Nothing is then known of what that reads.
func (b *Budget) Exhausted() bool { return b.spent > maxSteps }

// Spend counts one step, and reports whether the budget is exhausted.
func (b *Budget) Spend() bool {
	b.spent++
	return b.Exhausted()
}

// With gives the scope with one more name.
func (s Scope) With(name string, value Value) Scope {
	outer := s.Lookup
	s.Lookup = func(other string) Value {
		if other == name {
			return value
		}
		return outer(other)
	}
	return s
}

// Eval estimates an expression, and makes every call in it that the engine could make.
func (s Scope) Eval(expr hcl.Expression) Value {
	if s.Budget.Spend() {
		return Unknown
	}
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return Of(e.Val)
	case *hclsyntax.ParenthesesExpr:
		return s.Eval(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return s.Eval(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		return concat(s.each(e.Parts)...)
	case *hclsyntax.TemplateJoinExpr:
		return join(Text(""), s.Eval(e.Tuple))
	case *hclsyntax.ScopeTraversalExpr:
		return traverse(s.Lookup(e.Traversal.RootName()), e.Traversal[1:])
	case *hclsyntax.RelativeTraversalExpr:
		return traverse(s.Eval(e.Source), e.Traversal)
	case *hclsyntax.IndexExpr:
		return s.Eval(e.Collection).At(s.Eval(e.Key))
	case *hclsyntax.TupleConsExpr:
		return tuple(s.each(e.Exprs))
	case *hclsyntax.ObjectConsExpr:
		entries := make([]Entry, len(e.Items))
		for i, item := range e.Items {
			entries[i] = Entry{s.Eval(item.KeyExpr), s.Eval(item.ValueExpr)}
		}
		return object(entries)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(e.Wrapped); name != "" && !e.ForceNonLiteral {
			return Text(name)
		}
		return s.Eval(e.Wrapped)
	case *hclsyntax.ConditionalExpr:
		return s.conditional(e)
	case *hclsyntax.BinaryOpExpr:
		return operate(e.Op, s.Eval(e.LHS), s.Eval(e.RHS))
	case *hclsyntax.UnaryOpExpr:
		return operate(e.Op, s.Eval(e.Val))
	case *hclsyntax.ForExpr:
		return s.loop(e)
	case *hclsyntax.SplatExpr:
		return s.splat(e)
	case *hclsyntax.AnonSymbolExpr:
		return s.Lookup(splatItem)
	case *hclsyntax.FunctionCallExpr:
		return s.call(e)
	case hclsyntax.Expression:
		return Unknown // a syntax error, which the file's reader has noted
	}
	return s.json(expr)
}

// MakeCalls is Eval for a caller that needs only the function calls, and not the value.
// It does not follow references: the caller must look at what they name in its own right.
func (s Scope) MakeCalls(expr hcl.Expression) {
	var parts []hclsyntax.Expression
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr, *hclsyntax.ScopeTraversalExpr:
	case *hclsyntax.ObjectConsKeyExpr:
		s.MakeCalls(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		parts = e.Parts
	case *hclsyntax.TupleConsExpr:
		parts = e.Exprs
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			s.MakeCalls(item.KeyExpr)
			s.MakeCalls(item.ValueExpr)
		}
	default:
		s.Eval(expr)
	}
	for _, part := range parts {
		s.MakeCalls(part)
	}
}

func (s Scope) each(exprs []hclsyntax.Expression) []Value {
	values := make([]Value, len(exprs))
	for i, expr := range exprs {
		values[i] = s.Eval(expr)
	}
	return values
}

// json estimates a value of the JSON syntax, in which every string is a template.
func (s Scope) json(expr hcl.Expression) Value {
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		entries := make([]Entry, len(pairs))
		for i, pair := range pairs {
			entries[i] = Entry{s.Eval(pair.Key), s.Eval(pair.Value)}
		}
		return object(entries)
	}
	if exprs, diags := hcl.ExprList(expr); !diags.HasErrors() {
		items := make([]Value, len(exprs))
		for i, item := range exprs {
			items[i] = s.Eval(item)
		}
		return tuple(items)
	}
	written, _ := expr.Value(nil)
	if written.Type() != cty.String {
		return Of(written)
	}
	template, diags := syntax.Template(written.AsString(), expr.Range().Filename, expr.Range().Start)
	if diags.HasErrors() {
		return Unknown
	}
	return s.Eval(template)
}

func traverse(value Value, steps hcl.Traversal) Value {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			value = value.Member(step.Name)
		case hcl.TraverseIndex:
			value = value.At(Of(step.Key))
		default:
			return Unknown
		}
	}
	return value
}

// truth reports whether a condition is known, and what it then is.
func truth(condition Value) (holds, known bool) {
	text, known := condition.ExactText()
	return text == "true", known && (text == "true" || text == "false")
}

func (s Scope) conditional(e *hclsyntax.ConditionalExpr) Value {
	switch holds, known := truth(s.Eval(e.Condition)); {
	case !known, s.BothBranches:
		return Either(s.Eval(e.TrueResult), s.Eval(e.FalseResult))
	case holds:
		return s.Eval(e.TrueResult)
	}
	return s.Eval(e.FalseResult)
}

// operate gives a number or a boolean, neither of which can lead out of a directory.
func operate(operation *hclsyntax.Operation, operands ...Value) Value {
	// The engine converts values to declared and common types, which can change what equals what.
	if operation == hclsyntax.OpEqual || operation == hclsyntax.OpNotEqual {
		left, leftExact := operands[0].Exact()
		right, rightExact := operands[1].Exact()
		if !leftExact || !rightExact || !plainlyComparable(left, right) {
			return Text(Confined)
		}
	}
	if result, exact := apply(operation.Impl, operands); exact {
		return result
	}
	return Text(Confined)
}

func plainlyComparable(a, b cty.Value) bool {
	return a.IsNull() || b.IsNull() || a.Type().IsPrimitiveType() && a.Type().Equals(b.Type())
}

// concat joins the parts of a template.
func concat(parts ...Value) Value {
	joined := []string{""}
	// Most parts have one text, and are gathered so that a long template is not copied for each.
	var run strings.Builder
	for i, part := range parts {
		patterns := part.Patterns()
		if len(patterns) == 1 && i < len(parts)-1 {
			run.WriteString(patterns[0])
			continue
		}
		if len(joined)*len(patterns) > maxOptions {
			patterns = part.widened().Patterns()
		}
		longer := make([]string, 0, len(joined)*len(patterns))
		for _, start := range joined {
			for _, pattern := range patterns {
				longer = append(longer, start+run.String()+pattern)
			}
		}
		joined = longer
		run.Reset()
	}
	return Texts(joined)
}
