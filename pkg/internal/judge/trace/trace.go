// Package trace follows a value back through the configuration, instance by instance.
//
// It evaluates expressions just far enough to know which element is chosen, and
// collects what the result depends on. Where a module's HCL is not at hand, it
// goes by the references that the plan lists.
package trace

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

// Kind is what a Source is.
type Kind int

// The kinds of source.
const (
	// Hop is a line that hands a value on: a local, a module's argument or an output.
	Hop Kind = iota
	// Literal is a value that is written out.
	Literal
	// Around is a whole collection that the value is part of. An edit there can make another member the chosen one.
	Around
	// Member is the line of one member of a collection.
	Member
	// Pin is the source or version of a module that the value passes through.
	Pin
	// Variable is an input of the root.
	Variable
	// Resource is an attribute of a managed resource instance.
	Resource
	// Data is a data source's answer.
	Data
	// File is a call of a function that reads files.
	File
	// Blind is something that could not be followed.
	Blind
)

// Source is one thing that a value depends on.
type Source struct {
	Kind Kind
	// Range is empty where the configuration is not at hand.
	Range hcl.Range
	// Name is an address or a variable's name, or a Literal's text, which may be secret.
	Name string
	// Attribute is a Resource's top-level attribute, or empty for all of it.
	Attribute string
	// Maybe is set for an alternative that may not be the one chosen.
	Maybe bool
	// Argument is set for a Hop into a module.
	Argument bool
}

// Many is the number of sources from which a list is worth cutting down or sharing.
const Many = 32

// Result is where an attribute is set, and all that goes into it, outermost first.
type Result struct {
	// Set is false if the configuration leaves the attribute to the provider.
	Set   bool
	Range hcl.Range
	// Sources may be shared with other results, and must not be changed.
	Sources []Source
	// Narrowed is set if the value is only a part of what Range sets.
	Narrowed bool
}

// Has reports whether there is a source of a kind.
func (r Result) Has(kind Kind) bool {
	return slices.ContainsFunc(r.Sources, func(s Source) bool { return s.Kind == kind })
}

// Tracer traces the values of one plan.
type Tracer struct {
	plan        *plan.Plan
	root        *scope
	downloads   *source.Downloads
	assignments map[string][]*hcl.Attribute
	resources   map[string]*plan.Resource
	// instances has the instance keys of each resource and module call, by its address without the last key.
	instances map[string][]address.Step
	// deferred has the data sources, without their own key, that are read during the apply.
	deferred   map[string]bool
	traversals map[string]hcl.Traversal
	// outlined has the long results of inOutline.
	outlined map[outlinedArgument]value
	depth    int
}

// New prepares to trace. The module is nil when the configuration is not at hand.
func New(p *plan.Plan, module *source.Module, downloads *source.Downloads, varFiles []string) *Tracer {
	t := &Tracer{
		plan: p, downloads: downloads, assignments: module.Assignments(varFiles),
		resources:  map[string]*plan.Resource{},
		instances:  map[string][]address.Step{},
		deferred:   map[string]bool{},
		traversals: map[string]hcl.Traversal{},
		outlined:   map[outlinedArgument]value{},
	}
	t.root = t.newScope(nil, address.Step{}, module, p.Outline)
	seen := map[string]bool{}
	for _, r := range p.Resources {
		if r.Action == report.Delete || r.Action == report.Forget {
			continue
		}
		t.resources[r.Address] = r
		steps := address.Parse(r.Address)
		for i, step := range steps {
			if step.Key == "" {
				continue
			}
			if name := steps[:i+1].String(); !seen[name] {
				block := steps[:i+1].Keyless().String()
				seen[name] = true
				t.instances[block] = append(t.instances[block], step)
			}
		}
	}
	for _, other := range p.Others {
		t.deferred[address.Parse(other.Address).Keyless().String()] = other.Action == report.Read
	}
	return t
}

func (t *Tracer) frame(resourceAddress string) (frame, string) {
	path, resource := address.Parse(resourceAddress).Split()
	s := t.root
	for i := 1; i < len(path); i += 2 {
		s = s.child(path[i])
	}
	if len(resource) == 0 {
		return frame{scope: s}, ""
	}
	return s.frameOf(resource.Block(), resource[len(resource)-1]), resource.Block()
}

// Attribute traces a path such as `disk[0].size`, or a meta-argument, of a resource instance.
func (t *Tracer) Attribute(resourceAddress, path string) Result {
	f, block := t.frame(resourceAddress)
	return f.trace(block, steps(path))
}

// Outputs names the root's outputs.
func (t *Tracer) Outputs() []string {
	return t.root.outputNames()
}

// Repetition traces the count or for_each of the block or module call that an address ends in.
func (t *Tracer) Repetition(of address.Address) Result {
	s, block := t.scopeOf(of)
	f := frame{scope: s}
	if result := f.trace(block, []string{"count"}); result.Set {
		return result
	}
	return f.trace(block, []string{"for_each"})
}

// scopeOf splits the address of a resource or module call into the module that declares it and its key there.
func (t *Tracer) scopeOf(of address.Address) (*scope, string) {
	path, resource := of.Split()
	if len(resource) == 0 && len(path) >= 2 {
		path, resource = path[:len(path)-2], path[len(path)-2:]
	}
	f, _ := t.frame(path.String())
	return f.scope, resource.Block()
}

// Declaration is what is known of the block of a resource or module call.
type Declaration struct {
	Declared bool
	// InView is set if the block's HCL is at hand, and Downloaded if it lies in a module that `init` fetches.
	InView, Downloaded bool
	// Dir is the directory of the module that would declare it, and Range the block, if the HCL is at hand and local.
	Dir   string
	Range hcl.Range
}

// Declaration looks a resource or module call up.
func (t *Tracer) Declaration(of address.Address) Declaration {
	s, block := t.scopeOf(of)
	d := Declaration{Declared: s.declares(block), Downloaded: s.downloaded}
	if s.module != nil {
		d.Dir = s.module.Dir
	}
	if blocks := s.module.Blocks(block); len(blocks) > 0 {
		d.InView, d.Range = true, source.Extent(blocks[0])
	}
	return d
}

// Ignores reports whether a resource's block is at hand, and has an attribute in ignore_changes.
func (t *Tracer) Ignores(of address.Address, attribute string) bool {
	s, block := t.scopeOf(of)
	return s.module.Ignores(block, attribute)
}

func (f frame) trace(block string, path []string) Result {
	v, where, set := f.argument(block, path)
	result := Result{Set: set, Range: where, Narrowed: v.narrowed, Sources: v.all()}
	if len(f.scope.pins) > 0 {
		result.Sources = slices.Concat(f.scope.pins, result.Sources)
	}
	return result
}

// steps splits an attribute path into names, keys and indexes.
func steps(path string) []string {
	var names []string
	for _, step := range address.Parse(path) {
		if step.Name != "" {
			names = append(names, step.Name)
		}
		if step.Key != "" {
			names = append(names, keyOf(step))
		}
	}
	return names
}

func keyOf(step address.Step) string {
	if key, isString := step.StringKey(); isString {
		return key
	}
	return step.Key
}

func isIndex(step string) bool {
	_, err := strconv.Atoi(step)
	return err == nil
}

// Planned reports whether an instance of a resource or module call exists after the apply.
func (t *Tracer) Planned(instance address.Address) bool {
	last := instance[len(instance)-1]
	if last.Key == "" {
		return !t.Repetition(instance).Set
	}
	return slices.Contains(t.instances[instance.Keyless().String()], last)
}
