// Package source reads what plangate needs from the HCL of a root and its local
// modules. It is lenient: the engine is the judge of the configuration, and
// reports syntax errors better.
package source

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
)

// Module is one directory of configuration.
type Module struct {
	Dir string
	// Backend is the backend's type, "cloud", "state_store", or empty.
	Backend string
	// BackendText is the backend block in a form that two modules can be compared by.
	BackendText        string
	RequiredVersions   []string
	ConfiguresProvider bool
	// CallPaths has the source of each local module block as it is written, made absolute.
	CallPaths map[string]string
	// Others are the blocks that nothing here looks up by name, such as providers, checks and imports.
	Others []*hcl.Block
	// Broken are the files that could not be parsed.
	Broken []string
	// Doubtful is set when a file could not be parsed or a module's source is computed, so that a call may be missing.
	Doubtful bool

	tree         filetree.Tree
	files        []*hcl.File
	backendBlock *hcl.Block
	// blocks are keyed as references name them, such as "aws_vpc.this" or "var.cidr". Overrides come last.
	blocks map[string][]*hcl.Block
	locals map[string]*hcl.Attribute
	// calls has the local modules among the module blocks.
	calls map[string]*Module
}

var fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "terraform"},
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "locals"},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "check", LabelNames: []string{"name"}},
	{Type: "import"},
	{Type: "ephemeral", LabelNames: []string{"type", "name"}},
	{Type: "action", LabelNames: []string{"type", "name"}},
}}

var settingsSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "backend", LabelNames: []string{"type"}},
	{Type: "state_store", LabelNames: []string{"type"}},
	{Type: "cloud"},
}}

func (m *Module) add(file *hcl.File) {
	m.files = append(m.files, file)
	content, _, _ := file.Body.PartialContent(fileSchema)
	for _, block := range content.Blocks {
		switch block.Type {
		case "terraform":
			m.addSettings(block.Body, file.Bytes)
			m.Others = append(m.Others, nested(block.Body, "encryption")...)
		case "provider":
			m.ConfiguresProvider = true
			m.Others = append(m.Others, block)
		case "check", "import", "ephemeral", "action":
			m.Others = append(m.Others, block)
		case "locals":
			attributes, _ := block.Body.JustAttributes()
			maps.Copy(m.locals, attributes)
		default:
			key := keyPrefixes[block.Type] + strings.Join(block.Labels, ".")
			m.blocks[key] = append(m.blocks[key], block)
		}
	}
}

var keyPrefixes = map[string]string{"data": "data.", "variable": "var.", "output": "output.", "module": "module."}

func (m *Module) addSettings(body hcl.Body, file []byte) {
	if constraint := constantString(attribute(body, "required_version")); constraint != "" {
		m.RequiredVersions = append(m.RequiredVersions, constraint)
	}
	content, _, _ := body.PartialContent(settingsSchema)
	for _, block := range content.Blocks {
		m.backendBlock = block
		m.BackendText = backendText(block, file)
		m.Backend = block.Type
		if block.Type == "backend" {
			m.Backend = block.Labels[0]
		}
	}
}

// Tree lists this module and every local module below it, once each.
func (m *Module) Tree() []*Module {
	tree := []*Module{m}
	for i := 0; i < len(tree); i++ {
		for _, name := range slices.Sorted(maps.Keys(tree[i].calls)) {
			if called := tree[i].calls[name]; !slices.Contains(tree, called) {
				tree = append(tree, called)
			}
		}
	}
	return tree
}
