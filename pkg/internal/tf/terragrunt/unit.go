// Package terragrunt reads what a Terragrunt unit is made of, without running anything.
package terragrunt

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/tf/estimate"
	"github.com/plangate/plangate/pkg/internal/tf/reads"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// ConfigName is the file that makes a directory a unit.
const ConfigName = "terragrunt.hcl"

// StackDir is where the units of a stack file are generated.
const StackDir = ".terragrunt-stack"

// FileNames are all that make a directory Terragrunt's. Only the first can be followed without running it.
var FileNames = []string{ConfigName, jsonName, stackName}

const (
	jsonName  = ConfigName + ".json"
	stackName = "terragrunt.stack.hcl"
	// valuesName holds what a stack gives to one of its units.
	valuesName = "terragrunt.values.hcl"
)

// Unit is a directory with a terragrunt.hcl. Its paths are absolute.
type Unit struct {
	Dir      string
	Includes []string
	// HasSource is set when terraform.source is. Sources are the local directories that it may name,
	// and Module the first.
	HasSource bool
	Sources   []string
	Module    string
	// OtherSources are the local directories that it names under other conditions. They may have wildcards.
	OtherSources []string
	// Binary is terraform_binary.
	Binary       string
	Dependencies []Dependency
	// Backend is that of remote_state.
	Backend reads.Backend
	// Generated is the configuration that its generate blocks write.
	Generated []*hcl.File
	// Written are the other files that they write.
	Written []reads.Written
	// Doubtful is set when a file of its configuration could not be followed.
	Doubtful bool
	// Template is set for a unit that only stacks use. Ungenerated is set for a stack whose units are not there.
	Template, Ungenerated bool

	// Footprint is what Terragrunt itself reads. Inputs and Arguments are what it hands to the engine.
	Footprint reads.Footprint
	Inputs    estimate.Value
	Arguments reads.Arguments
}

// Dependency is another unit whose outputs this one reads.
type Dependency struct {
	Dir string
	// Outputs are those that are used. It is empty if they are used as a whole.
	Outputs []string
}

// IsUnit reports whether dir has a Terragrunt configuration.
func IsUnit(tree filetree.Tree, dir string) bool {
	isStack := filetree.Has(tree, dir, stackName) && !filetree.Has(tree, dir, StackDir)
	return isStack || filetree.Has(tree, dir, ConfigName, jsonName)
}

// Reader reads units, parsing each shared file once. It is not for concurrent use.
type Reader struct {
	Files *reads.Files

	parsed map[string]*hclsyntax.Body
}

// Read follows a unit's configuration, as Terragrunt would with the given environment.
func (r *Reader) Read(dir string, env []string) *Unit {
	u := &reading{Reader: r, Recorder: r.Files.NewRecorder(), unit: &Unit{Dir: dir}, env: env, configs: map[string]*config{}}
	for _, name := range FileNames {
		u.Add(reads.Read{Path: filepath.Join(dir, name)})
	}
	own := u.load(filepath.Join(dir, ConfigName))
	layers := slices.DeleteFunc(slices.Clone(own.includes), func(included *config) bool { return included.unmerged })
	layers = append(layers, own)
	for _, included := range own.includes {
		u.unit.Includes = append(u.unit.Includes, included.path)
	}
	u.noteInputs(layers)
	u.noteSource(layers)
	for _, layer := range layers {
		u.noteSettings(layer)
	}
	u.noteGenerated(layers)
	if strings.Contains(dir, StackDir) {
		u.giveUp(hcl.Range{Filename: dir}, "is generated from a stack")
	}
	u.unit.Ungenerated = !filetree.Has(u.Tree, dir, ConfigName, jsonName)
	u.unit.Template = u.unit.Template && !filetree.Has(u.Tree, dir, valuesName)
	u.unit.Footprint = u.Footprint(dir)
	return u.unit
}

// Dirs are where the engine's relative paths start, with one of the unit's sources.
func (u *Unit) Dirs(source string) []string {
	return slices.Compact([]string{cmp.Or(source, u.Dir), u.Dir})
}

// A reading is the work on one unit.
type reading struct {
	*Reader
	*reads.Recorder
	unit *Unit
	env  []string
	// configs has the files that have been read for their own sake, and not as an include.
	configs map[string]*config
}

func (u *reading) giveUp(where hcl.Range, why string) {
	u.unit.Doubtful = true
	u.Doubt(where, why)
}

// parse gives nil for a file that is missing, broken or in JSON.
func (r *Reader) parse(path string) *hclsyntax.Body {
	if r.parsed == nil {
		r.parsed = map[string]*hclsyntax.Body{}
	}
	body, done := r.parsed[path]
	if !done {
		if file, whole := source.ParseFile(r.Files.Tree, path); whole {
			body, _ = file.Body.(*hclsyntax.Body)
		}
		r.parsed[path] = body
	}
	return body
}

// Parses reports whether a file is whole HCL.
func (r *Reader) Parses(path string) bool {
	return r.parse(path) != nil
}

// IncludesAnother reports whether a file has an include block. Only a unit's own configuration may have one.
func (r *Reader) IncludesAnother(path string) bool {
	body := r.parse(path)
	return body != nil && len(blocks(body, "include")) > 0
}

func blocks(body *hclsyntax.Body, kind string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(body.Blocks), func(block *hclsyntax.Block) bool { return block.Type != kind })
}
