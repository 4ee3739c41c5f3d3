package source

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// CreatesFirst reports whether a resource's block has create_before_destroy.
func (m *Module) CreatesFirst(key string) bool {
	return constant(m.lifecycle(key, "create_before_destroy")).RawEquals(cty.True)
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
	for _, block := range slices.Backward(m.Blocks(key)) {
		for _, lifecycle := range nested(block.Body, "lifecycle") {
			if attr := attribute(lifecycle.Body, argument); attr != nil {
				return attr
			}
		}
	}
	return nil
}
