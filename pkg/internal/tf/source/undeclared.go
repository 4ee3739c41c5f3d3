package source

import (
	"maps"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2"
)

// Undeclared is Assignments for the names that no variable has. It is empty if a declaration may have been missed.
func (m *Module) Undeclared(varFiles []string) map[string][]*hcl.Attribute {
	if m == nil || len(m.files) == 0 || len(m.Broken) > 0 {
		return nil
	}
	assignments := m.Assignments(varFiles)
	maps.DeleteFunc(assignments, func(name string, _ []*hcl.Attribute) bool { return len(m.Blocks("var."+name)) > 0 })
	return assignments
}

// SimilarVariable is the declared variable of which a name is likely a misspelling, or empty.
func (m *Module) SimilarVariable(name string) (similar string) {
	plain := func(name string) string { return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(name)) }
	least := min(len(name)/3, 2) + 1
	for _, declared := range m.names("var.") {
		if distance := levenshtein.Distance(plain(name), plain(declared), nil); distance < least && declared != name {
			similar, least = declared, distance
		}
	}
	return similar
}
