package source

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Lookups take a block's key as references name it: "aws_vpc.this", "data.aws_ami.base",
// "module.network", "var.cidr" or "output.id". They find nothing in a nil module.

// Blocks lists a block and its overrides.
func (m *Module) Blocks(key string) []*hcl.Block {
	if m == nil {
		return nil
	}
	return m.blocks[key]
}

// Attribute is the argument of a block that is in force.
func (m *Module) Attribute(key, name string) *hcl.Attribute {
	for _, block := range slices.Backward(m.Blocks(key)) {
		if attr := attribute(block.Body, name); attr != nil {
			return attr
		}
	}
	return nil
}

// Local is the definition of a local value.
func (m *Module) Local(name string) *hcl.Attribute {
	if m == nil {
		return nil
	}
	return m.locals[name]
}

// Call is the module that a module block calls, if that is a local one.
func (m *Module) Call(name string) *Module {
	if m == nil {
		return nil
	}
	return m.calls[name]
}

// Outputs lists the names of the module's outputs.
func (m *Module) Outputs() []string {
	return m.names("output.")
}

// Keys lists those of all blocks that can be looked up.
func (m *Module) Keys() []string {
	return m.names("")
}

// Locals lists the names of the module's local values.
func (m *Module) Locals() []string {
	return slices.Sorted(maps.Keys(m.locals))
}

// Arguments lists the names to which a block gives a value.
func (m *Module) Arguments(key string) (names []string) {
	for _, block := range m.Blocks(key) {
		attributes, _ := block.Body.JustAttributes() // nested blocks are an error, and no arguments
		names = slices.AppendSeq(names, maps.Keys(attributes))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Checks lists the conditions that a variable or an output must meet.
func Checks(block *hcl.Block) []*hcl.Block {
	return append(nested(block.Body, "validation"), nested(block.Body, "precondition")...)
}

func nested(body hcl.Body, kind string) []*hcl.Block {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: kind}}})
	return content.Blocks
}

func (m *Module) names(prefix string) []string {
	if m == nil {
		return nil
	}
	var names []string
	for key := range m.blocks {
		if name, ok := strings.CutPrefix(key, prefix); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Extent is the range of a whole block.
func Extent(block *hcl.Block) hcl.Range {
	if body, native := block.Body.(*hclsyntax.Body); native {
		return hcl.RangeBetween(block.DefRange, body.SrcRange)
	}
	return hcl.RangeBetween(block.DefRange, block.Body.MissingItemRange())
}

// Assignments lists what the variable files assign to each name, weakest first.
// The files that the engine loads by itself come before the given ones.
func (m *Module) Assignments(varFiles []string) map[string][]*hcl.Attribute {
	assignments := map[string][]*hcl.Attribute{}
	if m == nil {
		return assignments
	}
	for _, path := range append(m.AutoVarFiles(), varFiles...) {
		if file, _ := ParseFile(m.tree, path); file != nil {
			attributes, _ := file.Body.JustAttributes()
			for name, attr := range attributes {
				assignments[name] = append(assignments[name], attr)
			}
		}
	}
	return assignments
}

func attribute(body hcl.Body, name string) *hcl.Attribute {
	// This spares the copy of the body that PartialContent makes.
	if native, isNative := body.(*hclsyntax.Body); isNative {
		if found := native.Attributes[name]; found != nil {
			return found.AsHCLAttribute()
		}
		return nil
	}
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

// References lists what a local ("local.name") or a block refers to, in the order written. An argument
// narrows a block to that one.
func (m *Module) References(key, argument string) []hcl.Traversal {
	attr := m.Attribute(key, argument)
	if name, isLocal := strings.CutPrefix(key, "local."); isLocal {
		attr = m.Local(name)
	}
	if attr != nil {
		return attr.Expr.Variables()
	}
	var references []hcl.Traversal
	for _, block := range m.Blocks(key) {
		if argument == "" {
			eachAttribute(block.Body, func(attr *hcl.Attribute) { references = append(references, attr.Expr.Variables()...) })
		}
	}
	slices.SortFunc(references, func(a, b hcl.Traversal) int { return a.SourceRange().Start.Byte - b.SourceRange().Start.Byte })
	return references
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

// Names lists the names in a reference, without its indexes.
func Names(reference hcl.Traversal) []string {
	names := []string{reference.RootName()}
	for _, step := range reference[1:] {
		if attr, ok := step.(hcl.TraverseAttr); ok {
			names = append(names, attr.Name)
		}
	}
	return names
}
