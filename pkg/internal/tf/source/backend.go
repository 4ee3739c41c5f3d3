package source

import (
	"cmp"
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
)

// BackendBlock is nil if there is none.
func (m *Module) BackendBlock() *hcl.Block {
	if m == nil {
		return nil
	}
	return m.backendBlock
}

func (m *Module) backendValues(backendConfig []string) map[string]cty.Value {
	values := map[string]cty.Value{}
	if m.backendBlock != nil {
		values = Constants(m.backendBlock.Body)
	}
	for _, item := range backendConfig {
		if name, text, isPair := strings.Cut(item, "="); isPair {
			values[name] = pairValue(text)
		} else if file, whole := ParseFile(cmp.Or(m.tree, filetree.Disk), item); whole {
			maps.Copy(values, Constants(file.Body))
		} else {
			values[item] = cty.DynamicVal // it could set anything
		}
	}
	return values
}

// Unconstrained reads a dependency lock file for its providers, and for those of them that no module gives a version.
func Unconstrained(lockFile string) (all, loose []string) {
	for _, block := range lockedProviders(filetree.Disk, lockFile) {
		_, name, _ := strings.Cut(block.Labels[0], "/")
		all = append(all, name)
		if attribute(block.Body, "constraints") == nil {
			loose = append(loose, name)
		}
	}
	return all, loose
}

func lockedProviders(tree filetree.Tree, lockFile string) hcl.Blocks {
	file, _ := ParseFile(tree, lockFile)
	if file == nil {
		return nil
	}
	content, _, _ := file.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "provider", LabelNames: []string{"source"}}}})
	return content.Blocks
}
