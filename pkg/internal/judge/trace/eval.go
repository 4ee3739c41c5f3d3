package trace

import (
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangate/plangate/pkg/internal/tf/syntax"
)

// maxDepth stops a configuration that the engine would refuse as a cycle.
const maxDepth = 400

// A frame is a scope with the names that are bound inside one expression.
type frame struct {
	scope *scope
	bound map[string]value
	// literal is set where JSON strings are not templates: in defaults and variable files.
	literal bool
}

func (f frame) with(name string, v value) frame {
	bound := make(map[string]value, len(f.bound)+1)
	maps.Copy(bound, f.bound)
	bound[name] = v
	f.bound = bound
	return f
}

func (f frame) evalAll(exprs []hclsyntax.Expression) []value {
	values := make([]value, len(exprs))
	for i, expr := range exprs {
		values[i] = f.eval(expr)
	}
	return values
}

func (f frame) eval(expr hcl.Expression) value {
	if f.scope.depth > maxDepth {
		return blind
	}
	f.scope.depth++
	defer func() { f.scope.depth-- }()
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return written(e.Val, e.Range())
	case *hclsyntax.ParenthesesExpr:
		return f.eval(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return f.eval(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		return join(f.evalAll(e.Parts))
	case *hclsyntax.TemplateJoinExpr:
		return opaque(f.eval(e.Tuple))
	case *hclsyntax.ScopeTraversalExpr:
		return f.reference(e.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return traverse(f.eval(e.Source), e.Traversal)
	case *hclsyntax.IndexExpr:
		return f.eval(e.Collection).index(f.eval(e.Key))
	case *hclsyntax.SplatExpr:
		return f.splat(e)
	case *hclsyntax.AnonSymbolExpr:
		return f.bound[splatItem]
	case *hclsyntax.ConditionalExpr:
		return f.conditional(e)
	case *hclsyntax.BinaryOpExpr:
		return apply(e.Op.Impl, f.eval(e.LHS), f.eval(e.RHS))
	case *hclsyntax.UnaryOpExpr:
		return apply(e.Op.Impl, f.eval(e.Val))
	case *hclsyntax.ForExpr:
		return f.comprehension(e)
	case *hclsyntax.FunctionCallExpr:
		return f.call(e)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(e.Wrapped); name != "" && !e.ForceNonLiteral {
			return fromCty(cty.StringVal(name))
		}
		return f.eval(e.Wrapped)
	}
	return f.structure(expr)
}

func written(c cty.Value, where hcl.Range) value {
	v := fromCty(c)
	text, _ := v.text()
	return v.via(Source{Kind: Literal, Range: where, Name: text})
}

// structure handles lists and objects in both syntaxes, and JSON's scalars.
func (f frame) structure(expr hcl.Expression) value {
	extent := []Source{{Kind: Hop, Range: expr.Range()}}
	if exprs, diags := hcl.ExprList(expr); !diags.HasErrors() {
		items := make([]value, len(exprs))
		for i, item := range exprs {
			items[i] = f.member(item, item.Range())
		}
		v := listOf(items)
		v.whole = extent
		return v
	}
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		fields := map[string]value{}
		var unnamed []value
		for _, pair := range pairs {
			key := f.eval(pair.Key)
			if name, known := key.text(); known {
				fields[name] = f.member(pair.Value, hcl.RangeBetween(pair.Key.Range(), pair.Value.Range())).via(around(key.all())...)
			} else {
				unnamed = append(unnamed, key, f.eval(pair.Value))
			}
		}
		v := objectOf(fields).via(maybe(opaque(unnamed...)).sources...)
		v.whole, v.partial = extent, len(unnamed) > 0
		return v
	}
	c, diags := expr.Value(nil)
	if diags.HasErrors() {
		return blind
	}
	if c.Type() == cty.String && !f.literal && strings.Contains(c.AsString(), "{") {
		if template, diags := syntax.Template(c.AsString(), expr.Range().Filename, expr.Range().Start); !diags.HasErrors() {
			return f.eval(template)
		}
	}
	return written(c, expr.Range())
}

// member notes an element's own lines, unless it is written out on one: then its Literal has that.
func (f frame) member(expr hcl.Expression, where hcl.Range) value {
	v := f.eval(expr)
	if len(v.sources) == 1 && v.sources[0].Kind == Literal && v.sources[0].Range.Overlaps(where) {
		return v
	}
	return through(v, Source{Kind: Member, Range: where})
}

func join(parts []value) value {
	v := opaque(parts...)
	var whole strings.Builder
	for _, part := range parts {
		text, known := part.text()
		if !known {
			return v
		}
		whole.WriteString(text)
	}
	v.scalar = new(cty.StringVal(whole.String()))
	return v
}

func (f frame) reference(traversal hcl.Traversal) value {
	if v, isBound := f.bound[traversal.RootName()]; isBound {
		return traverse(v, traversal[1:])
	}
	names := []string{traversal.RootName()}
	for _, step := range traversal[1:] {
		attr, isName := step.(hcl.TraverseAttr)
		if !isName {
			break
		}
		names = append(names, attr.Name)
	}
	v, used := f.scope.lookup(names)
	return traverse(v, traversal[used:])
}

func traverse(v value, traversal hcl.Traversal) value {
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			v = v.get(step.Name)
		case hcl.TraverseIndex:
			v = v.index(fromCty(step.Key))
		}
	}
	return v
}

// splatItem cannot clash with a name in the configuration.
const splatItem = "*"

func (f frame) splat(e *hclsyntax.SplatExpr) value {
	over := f.eval(e.Source)
	each := func(item value) value { return f.with(splatItem, item).eval(e.Each) }
	switch {
	case over.isList:
		// Lazily: thousands of instances may each pick one element of the same splat.
		v := collection(over.keys, func(key string) value { return each(over.get(key)) })
		v.isList, v.unordered, v.whole = true, over.unordered, over.whole
		return v
	case over.member != nil && len(over.whole) == 1 && over.whole[0].Kind == Resource:
		return listOf([]value{each(over)})
	}
	return maybe(over)
}

func (f frame) conditional(e *hclsyntax.ConditionalExpr) value {
	condition := f.eval(e.Condition)
	switch text, _ := condition.text(); text {
	case "true":
		return f.eval(e.TrueResult).via(condition.all()...)
	case "false":
		return f.eval(e.FalseResult).via(condition.all()...)
	}
	return oneOf([]value{f.eval(e.TrueResult), f.eval(e.FalseResult)}, value{}).via(condition.all()...)
}

func (f frame) comprehension(e *hclsyntax.ForExpr) value {
	over := f.eval(e.CollExpr)
	bind := func(key, item value) frame { return f.with(e.KeyVar, key).with(e.ValVar, item) }
	if !over.listed {
		inner := bind(value{}, maybe(over))
		parts := []value{over, inner.eval(e.ValExpr)}
		for _, expr := range []hclsyntax.Expression{e.KeyExpr, e.CondExpr} {
			if expr != nil {
				parts = append(parts, inner.eval(expr))
			}
		}
		return maybe(opaque(parts...))
	}
	var items []value
	fields := map[string]value{}
	certain := !e.Group
	shape := over.shape()
	for i, key := range over.keys {
		inner := bind(over.keyAt(i), over.get(key))
		if e.CondExpr != nil {
			condition := inner.eval(e.CondExpr)
			keep, known := condition.text()
			certain = certain && known
			shape = append(shape, maybe(condition).sources...)
			if keep == "false" {
				continue
			}
		}
		item := inner.eval(e.ValExpr)
		items = append(items, item)
		if e.KeyExpr != nil {
			named := inner.eval(e.KeyExpr)
			name, known := named.text()
			fields[name], certain = item.via(around(named.all())...), certain && known
			if !known {
				shape = append(shape, maybe(named).sources...)
			}
		}
	}
	result := listOf(items)
	result.unordered = over.unordered
	switch {
	case !certain:
		result = value{member: func(string) value { return oneOf(items, value{}) }}
		shape = append(shape, maybe(opaque(items...)).sources...)
	case e.KeyExpr != nil:
		result = objectOf(fields)
	}
	if e.CondExpr != nil {
		result = result.via(around(shape)...)
	}
	result.whole = shape
	return result
}

// keyAt is what a `for` gets as the key of a member.
func (v value) keyAt(i int) value {
	switch {
	case v.isSet:
		return v.get(v.keys[i])
	case v.unordered:
		return value{}
	case v.isList:
		return fromCty(cty.NumberIntVal(int64(i)))
	}
	return fromCty(cty.StringVal(v.keys[i]))
}
