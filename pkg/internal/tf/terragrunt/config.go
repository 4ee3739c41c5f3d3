package terragrunt

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangate/plangate/pkg/internal/tf/estimate"
	"github.com/plangate/plangate/pkg/internal/tf/reads"
)

// A config is one file, as one unit sees it.
type config struct {
	*reading
	// label is that of the block which includes the file.
	path, label string
	// dir is that of the configuration which includes the file, or else its own. Most paths start there.
	dir string
	// An include is only exposed if it is unmerged. If it is deep, its maps may be mixed with those that come later.
	unmerged, deep bool
	body           *hclsyntax.Body
	includes       []*config
	scope          estimate.Scope
	files          estimate.Functions
	locals         map[string]estimate.Value
	// include is what the name `include` means, and value the file's contents as an object.
	include, value estimate.Value
}

// load reads a file and those that it includes.
func (u *reading) load(path string) *config {
	if u.configs[path] == nil {
		u.configs[path] = u.newConfig(path, filepath.Dir(path))
		u.configs[path].readIncludes()
		u.configs[path].evaluate()
	}
	return u.configs[path]
}

func (u *reading) newConfig(path, dir string) *config {
	u.Add(reads.Read{Path: path})
	c := &config{
		reading: u, path: path, dir: dir, body: u.parse(path),
		locals: map[string]estimate.Value{}, include: estimate.Unknown, value: estimate.Unknown,
	}
	if c.body == nil {
		u.giveUp(hcl.Range{Filename: path}, "could not be followed")
		c.body = &hclsyntax.Body{}
	}
	c.scope = estimate.Scope{Lookup: c.lookup, Call: c.call, Budget: &u.Budget}
	return c
}

func (c *config) readIncludes() {
	exposed := map[string]estimate.Value{}
	for _, block := range blocks(c.body, "include") {
		settings := c.scope.Body(block.Body)
		strategy := settings.Member("merge_strategy").Patterns()
		paths, known := c.Open([]string{c.dir}, settings.Member("path"), block.DefRange())
		if !known {
			c.giveUp(block.DefRange(), "includes a file that is not known")
		}
		label := strings.Join(block.Labels, "")
		for _, path := range paths {
			included := c.newConfig(path, c.dir)
			included.label = label
			included.unmerged = slices.Equal(strategy, []string{"no_merge"})
			shallow := len(strategy) == 0 || slices.Equal(strategy, []string{"shallow"})
			included.deep = len(paths) > 1 || !shallow && !included.unmerged
			included.evaluate()
			c.includes = append(c.includes, included)
			exposed[label] = estimate.Either(exposed[label], included.value)
		}
	}
	c.include = estimate.Open(exposed)
	if only, unlabelled := exposed[""]; unlabelled {
		c.include = only
	}
}

func (c *config) lookup(name string) estimate.Value {
	switch name {
	case "local":
		return estimate.Namespace(c.local)
	case "include":
		return c.include
	case "values":
		c.unit.Template = true
		c.Add(reads.Read{Path: filepath.Join(c.dir, valuesName)})
	}
	return estimate.Unknown
}

func (c *config) local(name string) estimate.Value {
	if value, started := c.locals[name]; started {
		return value
	}
	definition := c.definition(name)
	if definition == nil {
		return estimate.Unknown
	}
	c.locals[name] = estimate.Unknown // for one that needs itself
	c.locals[name] = c.scope.Eval(definition)
	return c.locals[name]
}

// localEitherWay gives both results of a local that is a condition.
func (c *config) localEitherWay(name string) estimate.Value {
	definition := c.definition(name)
	if definition == nil {
		return estimate.Unknown
	}
	scope := c.scope
	scope.BothBranches = true
	return scope.Eval(definition)
}

// definition is a local's expression, or nil.
func (c *config) definition(name string) hcl.Expression {
	for _, block := range blocks(c.body, "locals") {
		if attribute := block.Body.Attributes[name]; attribute != nil {
			return attribute.Expr
		}
	}
	return nil
}

// evaluate works out all of the file, which records what it reads.
func (c *config) evaluate() {
	rest := *c.body
	rest.Blocks = slices.DeleteFunc(slices.Clone(rest.Blocks), func(block *hclsyntax.Block) bool {
		return block.Type == "locals" || block.Type == "include"
	})
	for _, block := range blocks(c.body, "locals") {
		for name := range block.Body.Attributes {
			c.local(name)
		}
	}
	contents := c.scope.Body(&rest)
	c.value = estimate.Object(nil, func(name string) estimate.Value {
		switch name {
		case "locals":
			return estimate.Members(c.locals)
		case "inputs", "terraform", "remote_state", "generate", "terraform_binary":
			return contents.Member(name)
		}
		return estimate.Unknown
	})
	if c.parse(c.path) == nil {
		c.value = estimate.Unknown
	}
}

// merged is the file as read_terragrunt_config gives it, with what it takes over from its includes.
func (c *config) merged() estimate.Value {
	values := []estimate.Value{c.value}
	for _, included := range c.includes {
		values = append(values, included.value)
	}
	return estimate.Either(values...)
}

// place is where the file sets something, or else its start.
func (c *config) place(name string) hcl.Range {
	if found := blocks(c.body, name); len(found) > 0 {
		return found[0].DefRange()
	}
	if attribute := c.body.Attributes[name]; attribute != nil {
		return attribute.NameRange
	}
	return hcl.Range{Filename: c.path}
}
