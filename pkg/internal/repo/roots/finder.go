// Package roots finds a repository's root modules, and which of them a change reaches.
package roots

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/reads"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/internal/tf/terragrunt"
)

// Root is a directory that has a state of its own.
type Root struct {
	// Dir is slash-separated, from the repository's top.
	Dir string
	// Module is the configuration in the directory, or for a Terragrunt unit the one that is put together for it.
	Module *source.Module
	// Unit is nil unless Terragrunt plans the root.
	Unit *terragrunt.Unit

	// alternatives are the other modules that a unit's source may name.
	alternatives []*source.Module
}

// Finder reads one tree. Only Footprint and Backend are for concurrent use.
type Finder struct {
	top    string
	env    []string
	tree   filetree.Tree
	files  *reads.Files
	loader *source.Loader
	units  *terragrunt.Reader
	// roots and walked are remembered, as one review asks several times.
	roots  map[string]*Root
	walked map[string]*survey
	// outside has the var files and backend files that lie in no root, by the root that they are for.
	outside map[string][]VarFile
	remote  map[*Root][]reads.RemoteState
}

// NewFinder reads the checkout on disk whose top is the given absolute path. The environment is the engine's.
func NewFinder(top string, env []string) *Finder {
	tree := filetree.Cached(filetree.Disk)
	return newFinder(top, env, tree, source.NewLoader(tree, source.OpenTofu))
}

// For gives a finder for another tree of the same repository, such as the base commit's.
func (f *Finder) For(tree filetree.Tree) *Finder {
	tree = filetree.Cached(tree)
	return newFinder(f.top, f.env, tree, f.loader.For(tree))
}

func newFinder(top string, env []string, tree filetree.Tree, loader *source.Loader) *Finder {
	files := &reads.Files{Tree: tree, Top: top}
	return &Finder{
		top: top, env: env, tree: tree, files: files, loader: loader, units: &terragrunt.Reader{Files: files},
		roots: map[string]*Root{}, walked: map[string]*survey{}, remote: map[*Root][]reads.RemoteState{},
	}
}

// Getenv reads the engine's environment.
func (f *Finder) Getenv(name string) string { return environ.Get(f.env, name) }

// Tree is what the finder reads.
func (f *Finder) Tree() filetree.Tree { return f.tree }

func (f *Finder) relative(file string) string {
	return fspath.Relative(f.top, file)
}

func (f *Finder) absolute(file string) string {
	return filepath.Join(f.top, file)
}

// HasConfiguration reports whether an engine or Terragrunt has anything to read in a directory.
func HasConfiguration(tree filetree.Tree, dir string) bool {
	return source.IsModule(tree, dir) || terragrunt.IsUnit(tree, dir)
}

// IsConfiguration reports whether a file of this name makes its directory a module or a unit.
func IsConfiguration(name string) bool {
	return source.IsConfiguration(name) || slices.Contains(terragrunt.FileNames, name)
}

// At takes an absolute directory for a root.
func (f *Finder) At(dir string) *Root {
	if f.roots[dir] == nil {
		f.roots[dir] = f.read(dir, f.env)
	}
	return f.roots[dir]
}

// With gives a root as it is with more variables, by which a unit may choose its source or its backend.
func (f *Finder) With(root *Root, variables []string) *Root {
	if root.Unit == nil || len(variables) == 0 {
		return root
	}
	return f.read(root.Unit.Dir, slices.Concat(f.env, variables))
}

func (f *Finder) read(dir string, env []string) *Root {
	root := &Root{Dir: f.relative(dir)}
	if !terragrunt.IsUnit(f.tree, dir) {
		root.Module = f.loader.Load(dir)
		return root
	}
	root.Unit = f.units.Read(dir, env)
	root.Module = f.loader.Assemble(cmp.Or(root.Unit.Module, dir), dir, root.Unit.Generated)
	for _, other := range root.Unit.Sources {
		if other != root.Unit.Module {
			root.alternatives = append(root.alternatives, f.loader.Assemble(other, dir, root.Unit.Generated))
		}
	}
	return root
}

func (r *Root) modules() []*source.Module {
	return append([]*source.Module{r.Module}, r.alternatives...)
}

// Lacks reports whether a root is sure not to declare a variable, with either engine.
func (f *Finder) Lacks(root *Root, variable string) bool {
	if unit := root.Unit; unit != nil {
		doubted := func(read reads.Read) bool { return read.Doubt != reads.Doubt{} && read.Path == f.top }
		// A download, a hook or a generated file may declare it.
		if unit.HasSource && unit.Module == "" || len(unit.Footprint.Downloads) > 0 || slices.ContainsFunc(unit.Footprint.Reads, doubted) {
			return false
		}
	}
	return !slices.ContainsFunc(root.modules(), func(module *source.Module) bool {
		// A .tofu file hides its twin, which Terraform reads.
		forTofu := slices.ContainsFunc(f.list(module.Dir), func(e filetree.Entry) bool { return strings.Contains(e.Name, ".tofu") })
		if forTofu && len(source.NewLoader(f.tree, source.Terraform).Load(module.Dir).Blocks("var."+variable)) > 0 {
			return true
		}
		return len(module.Broken) > 0 || len(module.Blocks("var."+variable)) > 0
	})
}

func (f *Finder) list(dir string) []filetree.Entry {
	entries, _ := f.tree.List(dir) // a deleted module has none
	return entries
}

// Owner is the nearest directory around a file that has configuration, or empty.
func (f *Finder) Owner(file string) string {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if HasConfiguration(f.tree, f.absolute(dir)) {
			return dir
		}
		if dir == path.Dir(dir) {
			return ""
		}
	}
}
