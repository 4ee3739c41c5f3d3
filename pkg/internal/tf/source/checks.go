package source

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Assertion finds the condition in a check block that fails with one of the messages. If they do not tell which,
// it gives the block's first line. The range is empty if the module has no such block.
func (m *Module) Assertion(check string, messages []string) hcl.Range {
	if m == nil {
		return hcl.Range{}
	}
	at := slices.IndexFunc(m.Others, func(block *hcl.Block) bool { return block.Type == "check" && block.Labels[0] == check })
	if at < 0 {
		return hcl.Range{}
	}
	block := m.Others[at]
	assertions := nested(block.Body, "assert")
	for _, assertion := range assertions {
		words := fixedWords(attribute(assertion.Body, "error_message"))
		fits := func(message string) bool {
			return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(message, word) })
		}
		// The check's own data source can fail too.
		alone := len(assertions) == 1 && len(words) == 0
		if condition := attribute(assertion.Body, "condition"); condition != nil && (alone || slices.ContainsFunc(messages, fits)) {
			return condition.Range
		}
	}
	return block.DefRange
}

// fixedWords are the pieces of a text that stand between its interpolations.
func fixedWords(attr *hcl.Attribute) (pieces []string) {
	if attr == nil {
		return nil
	}
	parts := []hcl.Expression{attr.Expr}
	if template, ok := attr.Expr.(*hclsyntax.TemplateExpr); ok {
		parts = nil
		for _, part := range template.Parts {
			parts = append(parts, part)
		}
	}
	for _, part := range parts {
		if piece := strings.TrimSpace(asString(literal(part))); piece != "" {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}
