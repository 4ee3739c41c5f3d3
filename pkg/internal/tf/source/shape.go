package source

import (
	"maps"
	"slices"
	"strings"
)

// Size is roughly how much there is to plan: the number of blocks in the module and those that it calls.
func (m *Module) Size() int {
	size := 0
	for _, module := range m.Tree() {
		size += len(module.blocks)
	}
	return size
}

// NeedsInput reports whether the module has a variable without a default.
func (m *Module) NeedsInput() bool {
	return slices.ContainsFunc(m.names("var."), func(name string) bool { return m.Attribute("var."+name, "default") == nil })
}

// Called lists the local modules that this one calls itself.
func (m *Module) Called() []*Module {
	return slices.Collect(maps.Values(m.calls))
}

// Managed lists the keys of the module's blocks, variables aside.
func (m *Module) Managed() []string {
	return slices.DeleteFunc(m.names(""), func(key string) bool { return strings.HasPrefix(key, "var.") })
}

// Manages reports whether the module has any block besides variables.
func (m *Module) Manages() bool {
	return len(m.Managed()) > 0
}

// Empty reports whether the directory has no configuration file.
func (m *Module) Empty() bool {
	return len(m.files)+len(m.Broken) == 0
}
