package plan

import (
	"strings"
)

// Outline is what a plan says of a module's configuration: what refers to
// what, without locals, dynamic blocks or source positions.
type Outline struct {
	// Blocks has, for "aws_vpc.this", "module.network" or "output.id", each argument's references.
	Blocks map[string]map[string][]string
	Calls  map[string]*Outline
	// Sources has the source of each call.
	Sources map[string]string
}

func outlineOf(module Value) *Outline {
	outline := &Outline{Blocks: map[string]map[string][]string{}, Calls: map[string]*Outline{}, Sources: map[string]string{}}
	for _, resource := range module.field("resources").Items() {
		outline.Blocks[resource.field("address").text] = referencesOf(resource)
	}
	for name, call := range module.field("module_calls").fields() {
		outline.Blocks["module."+name], outline.Calls[name] = referencesOf(call), outlineOf(call.field("module"))
		outline.Sources[name] = call.field("source").text
	}
	for name, output := range module.field("outputs").fields() {
		outline.Blocks["output."+name] = map[string][]string{"value": referencesIn(output.field("expression"))}
	}
	if len(outline.Blocks) == 0 {
		return nil
	}
	return outline
}

func referencesOf(block Value) map[string][]string {
	arguments := map[string][]string{}
	for name, expression := range block.field("expressions").fields() {
		arguments[name] = referencesIn(expression)
	}
	for _, name := range []string{"count", "for_each"} {
		if expression := block.field(name + "_expression"); expression.kind != null {
			arguments[name] = referencesIn(expression)
		}
	}
	for _, other := range block.field("depends_on").Items() {
		arguments["depends_on"] = append(arguments["depends_on"], other.text)
	}
	return arguments
}

// referencesIn searches an expression or a nested block. The engine follows
// each reference with its own prefixes, which are dropped here.
func referencesIn(expression Value) (found []string) {
	previous := ""
	for _, reference := range expression.field("references").Items() {
		if !strings.HasPrefix(previous, reference.text+".") && !strings.HasPrefix(previous, reference.text+"[") {
			found = append(found, reference.text)
		}
		previous = reference.text
	}
	for i, inner := range expression.items() {
		if expression.kind == list || expression.keys()[i] != "constant_value" {
			found = append(found, referencesIn(inner)...)
		}
	}
	return found
}
