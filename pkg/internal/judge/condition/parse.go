// Package condition reads and evaluates the HCL expressions of custom rules.
// An outcome holds no value: it quotes the expression only. Readings has the values, masked.
package condition

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/syntax"
)

// Condition is an expression whose variables and functions exist.
type Condition struct {
	source     string
	expression hclsyntax.Expression
	references []hcl.Traversal
	// fields has the attributes that are read of "before" and "after", and whole the variables that are used as they are.
	fields map[string][]string
	whole  map[string]bool
	// asksConfiguration is set if it calls configured.
	asksConfiguration bool
}

// Mistake is what is wrong on a line of an expression, counted from 1.
type Mistake struct {
	Line     int
	Why, Fix string
}

var variables = []string{"before", "after", "address", "type", "action"}

// Parse returns a condition, or its mistakes.
func Parse(source string) (*Condition, []Mistake) {
	if syntax.TooDeep([]byte(source)) {
		return nil, []Mistake{{1, fmt.Sprintf("the condition has more than %d brackets open at once.", syntax.MaxNesting), "Split it into several rules."}}
	}
	expression, diagnostics := syntax.Expression(source)
	if diagnostics.HasErrors() {
		first := diagnostics[0]
		return nil, []Mistake{{first.Subject.Start.Line,
			"the condition is not valid HCL: " + prose.Code(first.Summary) + ".", prose.OneLine(first.Detail)}}
	}
	c := &Condition{
		source: source, expression: expression, references: expression.Variables(),
		fields: map[string][]string{}, whole: map[string]bool{},
	}
	var mistakes []Mistake
	for _, reference := range c.references {
		name := reference.RootName()
		if !slices.Contains(variables, name) {
			mistakes = append(mistakes, Mistake{reference.SourceRange().Start.Line,
				"the variable " + prose.Code(name) + " is unknown.",
				"The variables are " + prose.Codes(variables, len(variables)) + ". Text needs double quotes."})
		}
		if field := firstField(reference); field != "" {
			c.fields[name] = append(c.fields[name], field)
		} else {
			c.whole[name] = true
		}
	}
	_ = hclsyntax.VisitAll(expression, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			mistakes = append(mistakes, checkCall(call)...)
			c.asksConfiguration = c.asksConfiguration || call.Name == configured
		}
		return nil
	})
	if len(mistakes) > 0 {
		return nil, mistakes
	}
	if len(c.references) == 0 && !c.asksConfiguration {
		if constant, _ := expression.Value(library); constant.Type() != cty.Bool {
			return nil, []Mistake{{1, "the condition is neither true nor false.",
				"Write an expression such as `after.acl == \"public-read\"`, without quotes of its own around it."}}
		}
	}
	guardSecrets(expression)
	return c, nil
}

// String is the expression as it was written.
func (c *Condition) String() string { return c.source }

func firstField(reference hcl.Traversal) string {
	if len(reference) > 1 {
		if attribute, ok := reference[1].(hcl.TraverseAttr); ok {
			return attribute.Name
		}
	}
	return ""
}

func checkCall(call *hclsyntax.FunctionCallExpr) []Mistake {
	line, given := call.NameRange.Start.Line, len(call.Args)
	switch f, known := definitions[call.Name]; {
	case !known:
		return []Mistake{{line, "the function " + prose.Code(call.Name) + " is unknown.",
			"The functions are " + prose.Codes(slices.Sorted(maps.Keys(definitions)), len(definitions)) + "."}}
	case !call.ExpandFinal && !f.takes(given):
		wanted := prose.Count(f.arguments, "argument")
		if f.variadic {
			wanted = "at least " + wanted
		}
		return []Mistake{{line, prose.Code(call.Name) + " cannot take " + prose.Count(given, "argument") + ".",
			"Give it " + wanted + "."}}
	}
	return nil
}
