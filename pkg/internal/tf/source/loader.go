package source

import (
	"bytes"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/tf/syntax"
)

// Load reads the module in a directory on disk, and the local modules that it calls.
func Load(dir string, dialect Dialect) *Module {
	return NewLoader(filetree.Disk, dialect).Load(dir)
}

// Loader reads each module of a tree once. It is not for concurrent use.
type Loader struct {
	tree    filetree.Tree
	dialect Dialect
	loaded  map[string]*Module
	linked  map[*Module]bool
	// parsed has an *hcl.File for each path, and may be shared with the loader of another tree.
	parsed *sync.Map
}

// NewLoader starts with nothing read.
func NewLoader(tree filetree.Tree, dialect Dialect) *Loader {
	return &Loader{tree: tree, dialect: dialect, loaded: map[string]*Module{}, linked: map[*Module]bool{}, parsed: &sync.Map{}}
}

// For gives a loader for another tree, which does not parse again the files that are the same in both.
func (l *Loader) For(tree filetree.Tree) *Loader {
	other := NewLoader(tree, l.dialect)
	other.parsed = l.parsed
	return other
}

// Preload parses directories, whose paths have no symlinks, on all cores.
func (l *Loader) Preload(dirs []string) {
	modules := make([]*Module, len(dirs))
	var group crash.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, dir := range dirs {
		modules[i] = l.loaded[dir]
		if modules[i] == nil {
			group.Go(func() error {
				modules[i] = l.parse(dir)
				return nil
			})
		}
	}
	_ = group.Wait() // parsing is lenient
	for _, module := range modules {
		l.loaded[module.Dir] = module
	}
}

// Load reads the module in dir and the local modules that it calls.
func (l *Loader) Load(dir string) *Module {
	if l.loaded[dir] == nil {
		// Through a symlink, a module's own relative paths start where it really is.
		dir, _ = filetree.Resolve(l.tree, dir)
	}
	module := l.loaded[dir]
	if module == nil {
		module = l.parse(dir)
		l.loaded[dir] = module
	}
	if !l.linked[module] {
		l.linked[module] = true
		l.link(module)
	}
	return module
}

func newModule(dir string, tree filetree.Tree) *Module {
	return &Module{
		Dir: dir, CallPaths: map[string]string{}, tree: tree,
		blocks: map[string][]*hcl.Block{}, locals: map[string]*hcl.Attribute{}, calls: map[string]*Module{},
	}
}

func (l *Loader) parse(dir string) *Module {
	module := newModule(dir, l.tree)
	l.addFiles(module, dir)
	return module
}

func (l *Loader) addFiles(module *Module, dir string) {
	for _, name := range configFiles(l.tree, dir, l.dialect) {
		file, whole := l.parseFile(filepath.Join(dir, name))
		if !whole {
			module.Doubtful = true
			module.Broken = append(module.Broken, filepath.Join(dir, name))
		}
		if file != nil {
			module.add(file)
		}
	}
}

// Assemble reads the module that Terragrunt puts together: its source, then the unit's own files, then generated ones.
func (l *Loader) Assemble(sourceDir, unitDir string, generated []*hcl.File) *Module {
	if len(generated) == 0 && (sourceDir == unitDir || !IsModule(l.tree, unitDir)) {
		return l.Load(sourceDir)
	}
	module := l.parse(l.Load(sourceDir).Dir)
	if sourceDir != unitDir {
		l.addFiles(module, unitDir)
	}
	for _, file := range generated {
		module.add(file)
	}
	l.link(module)
	return module
}

func (l *Loader) parseFile(path string) (file *hcl.File, whole bool) {
	data, err := l.tree.ReadFile(path)
	if err != nil {
		return nil, false
	}
	if earlier, found := l.parsed.Load(path); found && bytes.Equal(earlier.(*hcl.File).Bytes, data) {
		return earlier.(*hcl.File), true
	}
	file, diags := syntax.File(path, data)
	if !diags.HasErrors() {
		l.parsed.Store(path, file)
	}
	return file, !diags.HasErrors()
}

func (l *Loader) link(m *Module) {
	for _, name := range m.names("module.") {
		path := strings.ReplaceAll(constantString(m.Attribute("module."+name, "source")), `\`, "/")
		m.Doubtful = m.Doubtful || path == "" || strings.Contains(path, "${")
		if IsLocal(path) {
			m.CallPaths[name] = filepath.Join(m.Dir, path)
			m.calls[name] = l.Load(filepath.Join(m.Dir, path))
		}
	}
}
