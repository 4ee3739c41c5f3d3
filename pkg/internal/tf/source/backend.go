package source

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/tf/syntax"
)

// BackendBlock is nil if there is none.
func (m *Module) BackendBlock() *hcl.Block {
	if m == nil {
		return nil
	}
	return m.backendBlock
}

// BareBackend reports whether the backend block has no settings.
func (m *Module) BareBackend() bool {
	return !strings.ContainsAny(m.BackendText, "=:")
}

// DeclaredBackend merges the backend block with -backend-config files and pairs, as `init` would.
// The values are JSON, and nil where they are computed.
func (m *Module) DeclaredBackend(configs []string) map[string]json.RawMessage {
	declared := map[string]json.RawMessage{}
	for name, value := range m.backendValues(configs) {
		// The engine converts these by the backend's schema, which we lack.
		if text := asString(value); text == "true" || text == "false" {
			value = cty.BoolVal(text == "true")
		}
		declared[name] = nil
		if value.IsWhollyKnown() {
			declared[name], _ = ctyjson.SimpleJSONValue{Value: value}.MarshalJSON() // nil says that it failed
		}
	}
	return declared
}

func (m *Module) backendValues(backendConfig []string) map[string]cty.Value {
	values := map[string]cty.Value{}
	if m.backendBlock != nil {
		values = Constants(m.backendBlock.Body)
	}
	for _, item := range backendConfig {
		if name, text, isPair := strings.Cut(item, "="); isPair {
			values[name] = pairValue(text)
		} else if file, whole := ParseFile(cmp.Or(m.tree, filetree.Disk), item); whole {
			maps.Copy(values, Constants(file.Body))
		} else {
			values[item] = cty.DynamicVal // it could set anything
		}
	}
	return values
}

func pairValue(text string) cty.Value {
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		// Credentials are given as JSON text, and stay a string.
		if expr, diags := syntax.Expression(text); !diags.HasErrors() && (text[0] == '[' || !json.Valid([]byte(text))) {
			return literal(expr)
		}
	}
	return cty.StringVal(text)
}

// backendText is a backend block without its layout and comments, so that two can be compared.
func backendText(block *hcl.Block, file []byte) string {
	where := Extent(block)
	tokens, _ := hclsyntax.LexConfig(file[where.Start.Byte:min(max(where.End.Byte, where.Start.Byte), len(file))], "", hcl.InitialPos)
	var lines []string
	line := ""
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenNewline, hclsyntax.TokenComment, hclsyntax.TokenOBrace, hclsyntax.TokenCBrace, hclsyntax.TokenEOF:
			if line != "" {
				lines, line = append(lines, line), ""
			}
		default:
			line += string(token.Bytes)
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, " ")
}
