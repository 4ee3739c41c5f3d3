package source

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/tf/syntax"
)

// LearnSecrets collects the secrets that go into a plan: from the
// configuration, from variable and backend files, and from TF_VAR_ variables.
// A plan that fails leaves no JSON to learn them from, yet its errors quote them.
func (m *Module) LearnSecrets(secrets *secret.Set, files, environ []string) {
	for _, module := range m.Tree() {
		module.learnLiterals(secrets)
	}
	for name, assignments := range m.Assignments(files) {
		for _, attr := range assignments {
			learn(secrets, name, constant(attr), m.sensitive(name))
		}
	}
	for _, entry := range environ {
		name, text, _ := strings.Cut(entry, "=")
		if name, ok := strings.CutPrefix(name, "TF_VAR_"); ok {
			learn(secrets, name, cty.StringVal(text), m.sensitive(name))
			if expr, diags := syntax.Expression(text); !diags.HasErrors() {
				learn(secrets, name, literal(expr), m.sensitive(name))
			}
		}
	}
}

// sensitive is true for a variable that is declared so, or is handed to one that is.
func (m *Module) sensitive(name string) bool {
	return m.sensitiveWithin(name, len(m.Tree()))
}

func (m *Module) sensitiveWithin(name string, depth int) bool {
	for _, flag := range []string{"sensitive", "ephemeral"} {
		if constant(m.Attribute("var."+name, flag)).RawEquals(cty.True) {
			return true
		}
	}
	for call, called := range m.calls {
		for _, argument := range called.names("var.") {
			attr := m.Attribute("module."+call, argument)
			if depth > 0 && attr != nil && usesVariable(attr.Expr, name) && called.sensitiveWithin(argument, depth-1) {
				return true
			}
		}
	}
	return false
}

func usesVariable(expr hcl.Expression, name string) bool {
	for _, traversal := range expr.Variables() {
		if len(traversal) > 1 && traversal.RootName() == "var" {
			if step, ok := traversal[1].(hcl.TraverseAttr); ok && step.Name == name {
				return true
			}
		}
	}
	return false
}

func (m *Module) learnLiterals(secrets *secret.Set) {
	for _, name := range m.names("var.") {
		learn(secrets, name, constant(m.Attribute("var."+name, "default")), m.sensitive(name))
	}
	for call, called := range m.calls {
		for _, name := range called.names("var.") {
			learn(secrets, name, constant(m.Attribute("module."+call, name)), called.sensitive(name))
		}
	}
	for _, file := range m.files {
		body, native := file.Body.(*hclsyntax.Body)
		if !native {
			continue
		}
		_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
			switch node := node.(type) {
			case *hclsyntax.Attribute:
				if secret.Name(node.Name) {
					learn(secrets, node.Name, literal(node.Expr), false)
				}
			case *hclsyntax.FunctionCallExpr:
				if node.Name == "sensitive" && len(node.Args) == 1 {
					learn(secrets, "", literal(node.Args[0]), true)
				}
			}
			return nil
		})
	}
}

func learn(secrets *secret.Set, name string, value cty.Value, sensitive bool) {
	learnWithin(secrets, name, name, value, sensitive)
}

// learnWithin walks a value. Name is the key that decides whether it is a secret, which may lie several levels up,
// and nearest is the key that it lies directly under.
func learnWithin(secrets *secret.Set, name, nearest string, value cty.Value, sensitive bool) {
	switch {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String && sensitive:
		secrets.Add(value.AsString())
		var document ctyjson.SimpleJSONValue
		if document.UnmarshalJSON([]byte(value.AsString())) == nil && document.CanIterateElements() {
			learn(secrets, name, document.Value, true)
		}
	case value.Type() == cty.String:
		secrets.AddWithin(name, nearest, value.AsString())
	case value.Type() == cty.Number && sensitive:
		secrets.Add(value.AsBigFloat().Text('f', -1))
	case value.CanIterateElements():
		for key, item := range value.Elements() {
			inner, own := name, nearest
			switch {
			case key.IsKnown() && key.Type() == cty.String:
				own = key.AsString()
				if !secret.Name(name) || secret.Describes(own) {
					inner = own
				}
			case nearest == name && item.Type() == cty.String:
				own = ""
			}
			learnWithin(secrets, inner, own, item, sensitive)
		}
	}
}

// LearnSensitive collects all that is in a variable's value, which is given as JSON.
func LearnSensitive(secrets *secret.Set, name string, value []byte) {
	var decoded ctyjson.SimpleJSONValue
	if decoded.UnmarshalJSON(value) == nil {
		learn(secrets, name, decoded.Value, true)
	}
}
