package source

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
)

// LockFileName is the dependency lock file's.
const LockFileName = ".terraform.lock.hcl"

// Providers names, sorted, those that a root and its local modules configure or have resources of, and those in its lock file.
func (m *Module) Providers() []string {
	var names []string
	for _, block := range lockedProviders(m.tree, filepath.Join(m.Dir, LockFileName)) {
		names = append(names, path.Base(block.Labels[0]))
	}
	for _, module := range m.Tree() {
		for _, required := range module.requiredProviders() {
			names = append(names, required.Name)
		}
		for _, file := range module.files {
			content, _, _ := file.Body.PartialContent(fileSchema)
			for _, block := range content.Blocks {
				switch block.Type {
				case "provider":
					names = append(names, block.Labels[0])
				case "resource", "data":
					name, _, _ := strings.Cut(block.Labels[0], "_")
					names = append(names, name)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ProviderConstraints has the version constraints in required_providers.
func (m *Module) ProviderConstraints() map[string]Written {
	constraints := map[string]Written{}
	for _, required := range m.requiredProviders() {
		// The old form of an entry is only the constraint.
		if text := cmp.Or(providerSetting(required, "version"), constantString(required)); text != "" {
			constraints[required.Name] = Written{text, required.Range}
		}
	}
	return constraints
}

// requiredProviders lists the entries of all required_providers blocks. Overrides come last.
func (m *Module) requiredProviders() (entries []*hcl.Attribute) {
	for _, file := range m.files {
		for _, settings := range nested(file.Body, "terraform") {
			for _, block := range nested(settings.Body, "required_providers") {
				attributes, _ := block.Body.JustAttributes()
				entries = slices.AppendSeq(entries, maps.Values(attributes))
			}
		}
	}
	return entries
}

// providerSetting reads one key of an entry by itself, as configuration_aliases beside it has no value.
func providerSetting(required *hcl.Attribute, key string) string {
	pairs, _ := hcl.ExprMap(required.Expr) // the old form has no keys
	for _, pair := range pairs {
		if asString(literal(pair.Key)) == key {
			return asString(literal(pair.Value))
		}
	}
	return ""
}

// ProvidersIn reads a dependency lock file for its providers, and for those of them that no module gives a version.
func ProvidersIn(lockFile string) (all, loose []string) {
	for _, block := range lockedProviders(filetree.Disk, lockFile) {
		_, name, _ := strings.Cut(block.Labels[0], "/")
		all = append(all, name)
		if attribute(block.Body, "constraints") == nil {
			loose = append(loose, name)
		}
	}
	return all, loose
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

func lockedProviders(tree filetree.Tree, lockFile string) hcl.Blocks {
	file, _ := ParseFile(tree, lockFile)
	if file == nil {
		return nil
	}
	content, _, _ := file.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "provider", LabelNames: []string{"source"}}}})
	return content.Blocks
}
