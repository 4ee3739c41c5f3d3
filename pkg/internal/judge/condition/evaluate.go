package condition

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// Outcome is what a condition says of one resource. The zero value is undecided.
type Outcome struct {
	Decided, Holds bool
	// Why ends a sentence on why it is undecided, and Fix is the next step.
	Why, Fix string
}

const correctIt = "Correct the condition in the settings. " +
	"`try(after.NAME, DEFAULT)` stands in for an attribute that may be missing."

// Evaluate decides the condition for a resource. isSet says whether its block may set an attribute.
func (c *Condition) Evaluate(r *plan.Resource, isSet func(attribute string) bool) (outcome Outcome) {
	defer func() {
		// cty panics on what it does not expect, and may quote the value.
		if recover() != nil {
			outcome = Outcome{Why: "the condition could not be evaluated", Fix: correctIt}
		}
	}()
	scope := library.NewChild()
	scope.Variables = map[string]cty.Value{
		"before": c.operand("before", r.Trusted(r.Before())), "after": c.operand("after", r.Trusted(r.After())),
		"address": cty.StringVal(r.Address), "type": cty.StringVal(r.Type), "action": cty.StringVal(string(r.Action)),
	}
	if c.asksConfiguration {
		call := func(args []cty.Value) (cty.Value, error) {
			attribute, err := text(args[0])
			return cty.BoolVal(isSet(attribute)), err
		}
		scope.Functions = map[string]function.Function{configured: definition{arguments: 1, call: call}.function()}
	}
	value, diagnostics := c.expression.Value(scope)
	if diagnostics.HasErrors() {
		return c.failure(diagnostics[0], scope)
	}
	value, _ = value.UnmarkDeep()
	switch value, err := convert.Convert(value, cty.Bool); {
	case err != nil || value.IsNull():
		return Outcome{Why: "the condition is neither true nor false",
			Fix: "Make it a comparison, such as `after.NAME == true`."}
	case !value.IsKnown():
		return c.unknown(r, scope)
	default:
		return Outcome{Decided: true, Holds: value.True()}
	}
}

func (c *Condition) operand(name string, value plan.Value) cty.Value {
	if c.whole[name] {
		return value.Operand()
	}
	return value.OperandWith(c.fields[name])
}

// failure uses HCL's summary, which is fixed text, and never its detail, which may quote a value.
func (c *Condition) failure(diagnostic *hcl.Diagnostic, scope *hcl.EvalContext) Outcome {
	at := c.expression.Range()
	if diagnostic.Context != nil {
		at = *diagnostic.Context
	} else if diagnostic.Subject != nil {
		at = *diagnostic.Subject
	}
	for _, reference := range c.references {
		if name := reference.RootName(); diagnostic.Context == nil && reference.SourceRange().Overlaps(at) {
			at = hcl.RangeOver(at, reference.SourceRange())
			if scope.Variables[name].IsNull() {
				return Outcome{
					Why: "the condition reads " + c.quote(at) + ", but there is no " + prose.Code(name) + " for this action",
					Fix: "Name the rule's actions under `match`, or use `try`.",
				}
			}
		}
	}
	return Outcome{Why: "the condition fails at " + c.quote(at) + " (" + strings.ToLower(diagnostic.Summary) + ")",
		Fix: correctIt}
}

func (c *Condition) unknown(r *plan.Resource, scope *hcl.EvalContext) Outcome {
	asGiven := scope.NewChild()
	asGiven.Variables = map[string]cty.Value{
		"before": c.operand("before", r.Before()), "after": c.operand("after", r.After()),
	}
	var late, secret []string
	for _, reference := range c.references {
		name := c.quote(reference.SourceRange())
		switch value, missing := reference.TraverseAbs(scope); {
		case missing.HasErrors(), slices.Contains(late, name), slices.Contains(secret, name):
		case !value.IsWhollyKnown():
			if given, _ := reference.TraverseAbs(asGiven); given.IsWhollyKnown() {
				return Outcome{
					Why: "the plan that the token may read leaves out what is sensitive in " + name,
					Fix: "Check it yourself and add an exception, or test a value that is not sensitive. " +
						"Only a token with the Admin permission on the workspace gets the whole plan.",
				}
			}
			late = append(late, name)
		case value.ContainsMarked():
			secret = append(secret, name)
		}
	}
	switch {
	case len(late) > 0:
		return Outcome{
			Why: prose.List(late, 3) + prose.Pick(len(late), " is", " are") + " not known in full until the apply",
			Fix: "Use a value that is known when planning, or check it yourself and add an exception.",
		}
	case len(secret) > 0:
		return Outcome{
			Why: "the condition looks inside a secret in " + prose.List(secret, 3),
			Fix: "A secret can only be compared as a whole, or measured with `length`. " +
				"Change the condition, or add an exception.",
		}
	}
	return Outcome{Why: "the condition gives no known result", Fix: correctIt}
}

func (c *Condition) quote(at hcl.Range) string {
	return prose.Code(prose.Shorten(strings.Join(strings.Fields(string(at.SliceBytes([]byte(c.source)))), " "), 80))
}
