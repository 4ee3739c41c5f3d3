package source

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
)

// Written is a value as the configuration has it, so that two commits can be compared. The text may be secret.
type Written struct {
	Text  string
	Range hcl.Range
}

func withoutLayout(expr hcl.Expression, file *hcl.File) string {
	return strings.Join(strings.Fields(string(expr.Range().SliceBytes(file.Bytes))), " ")
}

func (m *Module) written(attr *hcl.Attribute) Written {
	for _, file := range m.files {
		if file.Body.MissingItemRange().Filename == attr.Expr.Range().Filename {
			return Written{withoutLayout(attr.Expr, file), attr.Range}
		}
	}
	// It is in a var file, which has only constants.
	return Written{constant(attr).GoString(), attr.Range}
}

// Inputs has what steers a module: "var.name" as the var files or its default set it, "local.name", and
// "module.name.argument".
func (m *Module) Inputs(assignments map[string][]*hcl.Attribute) map[string]Written {
	inputs := map[string]Written{}
	for _, name := range m.names("var.") {
		attr := m.Attribute("var."+name, "default")
		if assigned := assignments[name]; len(assigned) > 0 {
			attr = assigned[len(assigned)-1]
		}
		if attr != nil {
			inputs["var."+name] = Written{constant(attr).GoString(), attr.Range}
		}
	}
	for name, attr := range m.locals {
		inputs["local."+name] = m.written(attr)
	}
	for _, name := range m.names("module.") {
		for _, argument := range m.Arguments("module." + name) {
			if attr := m.Attribute("module."+name, argument); attr != nil && argument != "source" && argument != "version" {
				inputs["module."+name+"."+argument] = m.written(attr)
			}
		}
	}
	return inputs
}

var gitRef = regexp.MustCompile(`[?&]ref=([^&]+)`)

// CallVersions has the version or git ref of each module block that gives one.
func (m *Module) CallVersions() map[string]Written {
	versions := map[string]Written{}
	for _, name := range m.names("module.") {
		version, from := m.Attribute("module."+name, "version"), m.Attribute("module."+name, "source")
		if text := constantString(version); text != "" {
			versions[name] = Written{text, version.Range}
		} else if ref := gitRef.FindStringSubmatch(constantString(from)); ref != nil {
			versions[name] = Written{ref[1], from.Range}
		}
	}
	return versions
}

// CallConstraints maps the name of each module block to its version constraint, which may be empty.
func (m *Module) CallConstraints() map[string]string {
	calls := map[string]string{}
	for _, name := range m.names("module.") {
		calls[name] = constantString(m.Attribute("module."+name, "version"))
	}
	return calls
}

// Assigned lists, as they are written, the values that a file gives to a name: as an argument, or as a key at any depth.
func Assigned(tree filetree.Tree, path, name string) (values []string) {
	file, _ := ParseFile(tree, path)
	if file == nil {
		return nil
	}
	note := func(key string, value hcl.Expression) {
		if key == name {
			values = append(values, withoutLayout(value, file))
		}
	}
	var inObject func(object hcl.Expression)
	inObject = func(object hcl.Expression) {
		pairs, _ := hcl.ExprMap(object) // what is no object has no keys
		for _, pair := range pairs {
			note(asString(literal(pair.Key)), pair.Value)
			inObject(pair.Value)
		}
	}
	eachAttribute(file.Body, func(attr *hcl.Attribute) {
		note(attr.Name, attr.Expr)
		inObject(attr.Expr)
	})
	return values
}
