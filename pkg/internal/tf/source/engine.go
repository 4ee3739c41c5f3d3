package source

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
)

// MiseFiles are mise's settings files in one directory, strongest first. They may choose the engine.
var MiseFiles = []string{
	".mise.local.toml", "mise.local.toml", ".mise.toml", "mise.toml",
	"mise/config.toml", ".mise/config.toml", ".config/mise.toml", ".config/mise/config.toml",
}

// OpenTofuSigns are what a root and its local modules show of being meant for OpenTofu.
type OpenTofuSigns struct {
	// Encryption is set by the root's `encryption` block, which Terraform refuses.
	Encryption bool
	// OwnFiles is set by a .tofu file without a .tf twin, which Terraform would silently leave out.
	OwnFiles bool
	// RootFiles is set by any .tofu file in the root itself.
	RootFiles bool
	// Hints is set by what Terraform can run too: a .tofu twin in a module, or OpenTofu's registry in a source.
	Hints bool
}

// Decisive reports whether the signs outweigh a version file or a lock file that names Terraform.
func (s OpenTofuSigns) Decisive() bool { return s.Encryption || s.OwnFiles || s.RootFiles }

// FindOpenTofuSigns reads a root on disk.
func FindOpenTofuSigns(dir string) OpenTofuSigns {
	root := Load(dir, OpenTofu)
	var signs OpenTofuSigns
	signs.Encryption = slices.ContainsFunc(root.Others, func(block *hcl.Block) bool {
		return block.Type == "encryption"
	})
	for _, module := range root.Tree() {
		forTerraform := configFiles(filetree.Disk, module.Dir, Terraform)
		for _, name := range configFiles(filetree.Disk, module.Dir, OpenTofu) {
			if slices.Contains(forTerraform, name) {
				continue
			}
			at := strings.LastIndex(name, ".tofu")
			twin := name[:at] + ".tf" + name[at+len(".tofu"):]
			signs.OwnFiles = signs.OwnFiles || !slices.Contains(forTerraform, twin)
			signs.RootFiles = signs.RootFiles || module == root
			signs.Hints = true
		}
		signs.Hints = signs.Hints || slices.ContainsFunc(module.sourceAddresses(), inOpenTofuRegistry)
	}
	return signs
}

func inOpenTofuRegistry(address string) bool {
	return strings.HasPrefix(strings.ToLower(address), "registry.opentofu.org/")
}

// sourceAddresses lists where the module's own modules and providers come from, as far as that is written out.
func (m *Module) sourceAddresses() (addresses []string) {
	for _, name := range m.names("module.") {
		addresses = append(addresses, constantString(m.Attribute("module."+name, "source")))
	}
	for _, required := range m.requiredProviders() {
		addresses = append(addresses, providerSetting(required, "source"))
	}
	return addresses
}
