package source

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Written is a value as the configuration has it, so that two commits can be compared. The text may be secret.
type Written struct {
	Text  string
	Range hcl.Range
}

// written leaves the layout out.
func (m *Module) written(attr *hcl.Attribute) Written {
	where := attr.Expr.Range()
	for _, file := range m.files {
		if file.Body.MissingItemRange().Filename == where.Filename {
			return Written{strings.Join(strings.Fields(string(where.SliceBytes(file.Bytes))), " "), attr.Range}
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

// ProviderConstraints has the version constraints in required_providers.
func (m *Module) ProviderConstraints() map[string]Written {
	constraints := map[string]Written{}
	for _, file := range m.files {
		for _, settings := range nested(file.Body, "terraform") {
			for _, block := range nested(settings.Body, "required_providers") {
				attributes, _ := block.Body.JustAttributes()
				for name, attr := range attributes {
					if text := constraintOf(attr); text != "" {
						constraints[name] = Written{text, attr.Range}
					}
				}
			}
		}
	}
	return constraints
}

func constraintOf(provider *hcl.Attribute) string {
	pairs, _ := hcl.ExprMap(provider.Expr) // the old form is a string
	for _, pair := range pairs {
		if key, _ := pair.Key.Value(nil); asString(key) == "version" {
			return constantString(&hcl.Attribute{Expr: pair.Value})
		}
	}
	return constantString(provider)
}

// LockedVersions has the providers' versions in the lock file, each with the range of its whole block.
func (m *Module) LockedVersions() map[string]Written {
	versions := map[string]Written{}
	for _, block := range lockedProviders(m.tree, filepath.Join(m.Dir, LockFileName)) {
		if text := constantString(attribute(block.Body, "version")); text != "" {
			versions[path.Base(block.Labels[0])] = Written{text, Extent(block)}
		}
	}
	return versions
}
