package source

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangate/plangate/pkg/internal/tf/address"
)

// Destination is where a resource's provider looks for it.
type Destination struct {
	// Provider is the configuration's name, such as "aws.shared".
	Provider string
	// Choices are the `provider` and `providers` arguments that lead to it, and the resource's block.
	Choices []hcl.Range
	// Settings has the provider's arguments that choose an account, a region or a server, each with all that it refers to.
	Settings map[string][]Written
}

var choosesDestination = regexp.MustCompile(`^(region|zone|project|profile|role_arn|(subscription|tenant|account|org)_id|` +
	`account(_name)?|organization(_name)?|owner|host|address|endpoint|(api_|base_)?url|namespace|config_(path|context))$`)

// DestinationOf follows a resource of a root to its provider's configuration.
// It reports false if the resource, or the call of the module that has it, is not declared.
func (m *Module) DestinationOf(resource address.Address, varFiles []string) (Destination, bool) {
	path, own := resource.Split()
	at := &caller{module: m, assignments: m.Assignments(varFiles)}
	key := own.Block()
	for i := 0; i < len(path); i += 2 {
		called := at.module.Call(path[i+1].Name)
		if called == nil {
			key = path[i : i+2].Block()
			break
		}
		at = &caller{module: called, parent: at, key: path[i : i+2].Block()}
	}
	blocks := at.module.Blocks(key)
	if len(blocks) == 0 {
		return Destination{}, false
	}
	d := Destination{Settings: map[string][]Written{}}
	d.Provider, _, _ = strings.Cut(resource.Type(), "_")
	d.choose(at.module, key)
	for ; at.module.provider(d.Provider) == nil && at.parent != nil; at = at.parent {
		d.choose(at.parent.module, at.key)
	}
	d.Choices = append(d.Choices, blocks[0].DefRange)
	if block := at.module.provider(d.Provider); block != nil {
		d.addSettings(at, block.Body)
	}
	return d, true
}

// choose applies a resource's `provider`, or a module block's `providers`.
func (d *Destination) choose(m *Module, key string) {
	if attr := m.Attribute(key, "provider"); attr != nil {
		d.Provider, d.Choices = providerName(attr.Expr), append(d.Choices, attr.Range)
	}
	if attr := m.Attribute(key, "providers"); attr != nil {
		pairs, _ := hcl.ExprMap(attr.Expr)
		if at := slices.IndexFunc(pairs, func(pair hcl.KeyValuePair) bool { return providerName(pair.Key) == d.Provider }); at >= 0 {
			d.Provider, d.Choices = providerName(pairs[at].Value), append(d.Choices, pairs[at].Value.Range())
		}
	}
}

func providerName(expr hcl.Expression) string {
	if instance, isIndexed := expr.(*hclsyntax.IndexExpr); isIndexed {
		expr = instance.Collection
	}
	return endpointOf(&hcl.Attribute{Expr: expr}).Address.Block()
}

func (m *Module) provider(name string) *hcl.Block {
	kind, alias, _ := strings.Cut(name, ".")
	for _, block := range m.Others {
		if block.Type == "provider" && block.Labels[0] == kind && constantString(attribute(block.Body, "alias")) == alias {
			return block
		}
	}
	return nil
}

func (d *Destination) addSettings(at *caller, body hcl.Body) {
	attributes, _ := body.JustAttributes() // nested blocks are an error, and are read below
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		if choosesDestination.MatchString(name) {
			d.Settings[name] = append(d.Settings[name], at.follow(attributes[name], map[hcl.Range]bool{})...)
		}
	}
	if native, isNative := body.(*hclsyntax.Body); isNative {
		for _, block := range native.Blocks {
			d.addSettings(at, block.Body)
		}
	}
}

// A caller is a module on the way from the root, which key calls in its parent.
type caller struct {
	module      *Module
	parent      *caller
	key         string
	assignments map[string][]*hcl.Attribute
}

// follow gives an argument, and the locals and variables behind it. One that only hands a value on is left out.
func (c *caller) follow(attr *hcl.Attribute, seen map[hcl.Range]bool) (parts []Written) {
	if seen[attr.Range] {
		return nil
	}
	seen[attr.Range] = true
	if value := constant(attr); value.IsWhollyKnown() && len(attr.Expr.Variables()) == 0 {
		return []Written{{value.GoString(), attr.Range}}
	}
	for _, reference := range attr.Expr.Variables() {
		if owner, definition := c.definition(Names(reference)); definition != nil {
			parts = append(parts, owner.follow(definition, seen)...)
		}
	}
	if plain, _ := hcl.AbsTraversalForExpr(attr.Expr); len(plain) == 2 && len(parts) > 0 {
		return parts
	}
	return append(parts, c.module.written(attr))
}

func (c *caller) definition(names []string) (*caller, *hcl.Attribute) {
	switch {
	case len(names) < 2 || names[0] != "local" && names[0] != "var":
		return nil, nil
	case names[0] == "local":
		return c, c.module.Local(names[1])
	case len(c.assignments[names[1]]) > 0:
		return c, c.assignments[names[1]][len(c.assignments[names[1]])-1]
	case c.parent != nil && c.parent.module.Attribute(c.key, names[1]) != nil:
		return c.parent, c.parent.module.Attribute(c.key, names[1])
	}
	return c, c.module.Attribute("var."+names[1], "default")
}
