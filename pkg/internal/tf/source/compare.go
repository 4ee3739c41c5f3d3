package source

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
)

// Assigned lists, as they are written, the values that a file gives to a name: as an argument, or as a key at any depth.
func Assigned(tree filetree.Tree, path, name string) (values []string) {
	file, _ := ParseFile(tree, path)
	if file == nil {
		return nil
	}
	note := func(key string, value hcl.Expression) {
		if key == name {
			values = append(values, strings.Join(strings.Fields(string(value.Range().SliceBytes(file.Bytes))), " "))
		}
	}
	var inObject func(object hcl.Expression)
	inObject = func(object hcl.Expression) {
		pairs, _ := hcl.ExprMap(object) // what is no object has no keys
		for _, pair := range pairs {
			key, _ := pair.Key.Value(nil)
			note(asString(key), pair.Value)
			inObject(pair.Value)
		}
	}
	eachAttribute(file.Body, func(attr *hcl.Attribute) {
		note(attr.Name, attr.Expr)
		inObject(attr.Expr)
	})
	return values
}

// eachAttribute visits the arguments of a body and of all blocks in it. In JSON, a block looks like an argument.
func eachAttribute(body hcl.Body, visit func(*hcl.Attribute)) {
	attributes, _ := body.JustAttributes() // nested blocks are an error, and are read below
	for _, attr := range attributes {
		visit(attr)
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			eachAttribute(block.Body, visit)
		}
	}
}

// CreatesFirst reports whether a resource's block has create_before_destroy.
func (m *Module) CreatesFirst(key string) bool {
	attr := m.lifecycle(key, "create_before_destroy")
	return attr != nil && constant(attr).RawEquals(cty.True)
}

// Ignores reports whether a resource's block has an attribute, or a part of it, in ignore_changes.
func (m *Module) Ignores(key, name string) bool {
	attr := m.lifecycle(key, "ignore_changes")
	if attr == nil {
		return false
	}
	listed, _ := hcl.ExprList(attr.Expr)
	return hcl.ExprAsKeyword(attr.Expr) == "all" || slices.ContainsFunc(listed, func(item hcl.Expression) bool {
		path, _ := hcl.AbsTraversalForExpr(item)
		return len(path) > 0 && path.RootName() == name
	})
}

func (m *Module) lifecycle(key, argument string) *hcl.Attribute {
	schema := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "lifecycle"}}}
	for _, block := range slices.Backward(m.Blocks(key)) {
		content, _, _ := block.Body.PartialContent(schema)
		for _, lifecycle := range content.Blocks {
			if attr := attribute(lifecycle.Body, argument); attr != nil {
				return attr
			}
		}
	}
	return nil
}
