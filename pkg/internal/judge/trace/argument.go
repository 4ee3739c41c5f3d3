package trace

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangate/plangate/pkg/internal/tf/syntax"
)

// These arguments steer a block without being part of what it asks for.
var metaArguments = []string{"count", "for_each", "depends_on", "provider", "lifecycle"}

// argument evaluates what a block sets at a path; with no path, all that it sets.
func (f frame) argument(block string, path []string) (v value, where hcl.Range, set bool) {
	blocks := f.scope.module.Blocks(block)
	for _, declared := range slices.Backward(blocks) {
		if v, where, set = f.inBody(declared.Body, path); set {
			return v, where, true
		}
	}
	switch {
	case len(blocks) > 0:
		return value{}, hcl.Range{}, false
	case f.scope.declares(block):
		v, set = f.inOutline(block, path)
		return v, hcl.Range{}, set
	}
	return blind, hcl.Range{}, false
}

func (f frame) inBody(body hcl.Body, path []string) (value, hcl.Range, bool) {
	attributes, _ := body.JustAttributes() // in JSON these include the nested blocks
	if len(path) > 0 && attributes[path[0]] != nil {
		attr := attributes[path[0]]
		v := f.eval(attr.Expr)
		for _, step := range path[1:] {
			if v.isList || v.listed && !slices.Contains(v.keys, step) {
				break // the provider may reorder a list, and a member that is gone has no line
			}
			v = v.get(step)
			v.narrowed = true
		}
		return v, attr.Range, true
	}
	var parts []value
	var where hcl.Range
	if len(path) == 0 {
		for _, name := range slices.Sorted(maps.Keys(attributes)) {
			if !slices.Contains(metaArguments, name) {
				parts = append(parts, f.eval(attributes[name].Expr))
			}
		}
	}
	native, _ := body.(*hclsyntax.Body)
	if native == nil {
		return opaque(parts...), where, len(parts) > 0
	}
	for _, block := range native.Blocks {
		if v, at, set := f.inNested(block, path); set {
			parts = append(parts, v)
			if where.Filename == "" {
				where = at
			}
		}
	}
	return opaque(parts...), where, len(parts) > 0
}

func (f frame) inNested(block *hclsyntax.Block, path []string) (value, hcl.Range, bool) {
	name, body := block.Type, block.Body
	var around value
	if block.Type == "dynamic" && len(block.Labels) == 1 && len(body.Blocks) > 0 && body.Attributes["for_each"] != nil {
		name = block.Labels[0]
		iterator, over := name, f.eval(body.Attributes["for_each"].Expr)
		if attr := body.Attributes["iterator"]; attr != nil {
			iterator = hcl.ExprAsKeyword(attr.Expr)
		}
		f = f.with(iterator, objectOf(map[string]value{"value": oneOf(over.items(), over)}))
		body, around = body.Blocks[0].Body, value{sources: over.shape()}
	}
	if len(path) == 0 && slices.Contains(metaArguments, name) || len(path) > 0 && path[0] != name {
		return value{}, hcl.Range{}, false
	}
	rest := path[min(1, len(path)):]
	if len(rest) > 0 && isIndex(rest[0]) {
		rest = rest[1:]
	}
	v, where, set := f.inBody(body, rest)
	if len(rest) == 0 {
		where, set = block.Range(), true
	}
	return opaque(around, v), where, set
}

// An outlinedArgument has one trace for all instances of its block, as an outline does not show what their keys choose.
type outlinedArgument struct {
	scope       *scope
	block, name string
	// counted and keyed say whether count and each are bound.
	counted, keyed bool
}

// inOutline has only references, and cannot tell which of them the expression chooses.
func (f frame) inOutline(block string, path []string) (value, bool) {
	arguments := f.scope.outline.Blocks[block]
	key := outlinedArgument{scope: f.scope, block: block}
	_, key.counted = f.bound["count"]
	_, key.keyed = f.bound["each"]
	var names []string
	if len(path) == 0 {
		names = slices.DeleteFunc(slices.Sorted(maps.Keys(arguments)), func(name string) bool { return slices.Contains(metaArguments, name) })
	} else if _, set := arguments[path[0]]; set {
		key.name, names = path[0], path[:1]
	}
	if len(names) == 0 {
		return value{}, false
	}
	if v, known := f.scope.outlined[key]; known {
		return v, true
	}
	var parts []value
	for _, name := range names {
		for _, reference := range arguments[name] {
			if traversal := f.scope.traversal(reference); traversal == nil {
				parts = append(parts, blind)
			} else {
				parts = append(parts, f.reference(traversal))
			}
		}
	}
	v := maybe(opaque(parts...))
	if len(v.sources) >= Many {
		f.scope.outlined[key] = v
	}
	return v, true
}

// traversal parses a reference once for all instances. It is nil for one that is not understood.
func (t *Tracer) traversal(reference string) hcl.Traversal {
	parsed, known := t.traversals[reference]
	if !known {
		var diags hcl.Diagnostics
		parsed, diags = syntax.Reference(reference)
		if diags.HasErrors() {
			parsed = nil
		}
		t.traversals[reference] = parsed
	}
	return parsed
}
