package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// A scope is one instance of a module.
type scope struct {
	*Tracer
	parent *scope
	// call is this instance's step in the parent, and prefix its address with a dot.
	call    address.Step
	prefix  string
	module  *source.Module
	outline *plan.Outline
	// key is the module's in the engine's list of those installed.
	key        string
	downloaded bool
	// pins are the source and version of the module calls on the way here.
	pins     []Source
	children map[address.Step]*scope
	named    map[string]value
}

func (t *Tracer) newScope(parent *scope, call address.Step, module *source.Module, outline *plan.Outline) *scope {
	return &scope{
		Tracer: t, parent: parent, call: call, module: module, outline: outline,
		children: map[address.Step]*scope{}, named: map[string]value{},
	}
}

func (s *scope) child(call address.Step) *scope {
	if s.children[call] != nil {
		return s.children[call]
	}
	block := "module." + call.Name
	child := s.newScope(s, call, s.module.Call(call.Name), nil)
	child.prefix, child.pins = s.prefix+address.Address{{Name: "module"}, call}.String()+".", s.pins
	child.key, child.downloaded = strings.TrimPrefix(s.key+"."+call.Name, "."), s.downloaded
	if s.outline != nil {
		child.outline = s.outline.Calls[call.Name]
		written := s.outline.Sources[call.Name]
		child.downloaded = child.downloaded || written != "" && !source.IsLocal(written)
	}
	if child.module == nil && len(s.module.Blocks(block)) > 0 {
		child.module, child.downloaded = s.downloads.Module(child.key, s.module), true
	}
	for _, name := range []string{"source", "version"} {
		if attr := s.module.Attribute(block, name); attr != nil && attr.Range.Filename != "" {
			child.pins = append(slices.Clip(child.pins), Source{Kind: Pin, Range: attr.Range})
		}
	}
	s.children[call] = child
	return child
}

func (s *scope) declares(block string) bool {
	return len(s.module.Blocks(block)) > 0 || s.outline != nil && s.outline.Blocks[block] != nil
}

// remember computes a named value once. One that refers to itself is blind.
func (s *scope) remember(name string, compute func() value) value {
	if _, done := s.named[name]; !done {
		s.named[name] = blind
		s.named[name] = compute()
	}
	return s.named[name]
}

// frameOf binds count and each for one instance of a block.
func (s *scope) frameOf(block string, instance address.Step) frame {
	f, key := frame{scope: s}, keyOf(instance)
	if instance.Key == "" {
		return f
	}
	if _, isString := instance.StringKey(); !isString {
		index, err := cty.ParseNumberVal(key)
		if err != nil {
			return f
		}
		return f.with("count", objectOf(map[string]value{"index": fromCty(index)}))
	}
	name := fromCty(cty.StringVal(key))
	return f.with("each", value{member: func(field string) value {
		if field == "key" {
			return name
		}
		over := s.remember(block+" for_each", func() value {
			over, _, _ := f.argument(block, []string{"for_each"})
			return over
		})
		if over.isList {
			return name // a set's values are its keys
		}
		return over.get(key)
	}})
}

// lookup resolves the first names of a reference, and says how many it has used.
func (s *scope) lookup(names []string) (value, int) {
	switch {
	case len(names) < 2:
		return blind, len(names)
	case names[0] == "data" && len(names) >= 3:
		return s.dataSource(strings.Join(names[:3], ".")), 3
	}
	name := names[0] + "." + names[1]
	return s.remember(name, func() value {
		switch names[0] {
		case "var":
			return s.variable(names[1])
		case "local":
			if attr := s.module.Local(names[1]); attr != nil {
				return hop(frame{scope: s}.eval(attr.Expr), attr.Range)
			}
			return blind
		case "module":
			return s.repeated(name, func(step address.Step) value { return s.child(step).outputs() })
		case "path", "terraform", "tofu":
			return value{}
		case "ephemeral", "self", "each", "count", "data":
			return blind
		}
		return s.repeated(name, func(step address.Step) value {
			return s.resource(s.prefix + address.Address{{Name: names[0]}, step}.String())
		})
	}), 2
}

func hop(v value, where hcl.Range) value {
	return through(v, Source{Kind: Hop, Range: where})
}

// through notes the line that hands a value on. Of a collection that is only its first line: each member has its own.
func through(v value, line Source) value {
	where := line.Range
	if where.Filename == "" {
		return v
	}
	if v.member != nil {
		v = v.via(Source{Kind: Around, Range: where})
		line.Range = FirstLine(where)
	}
	return v.via(line)
}

// FirstLine cuts a range down to where it starts.
func FirstLine(where hcl.Range) hcl.Range {
	where.End = where.Start
	return where
}

// repeated is a block's only instance, or the collection of those that the plan has.
func (s *scope) repeated(block string, instance func(address.Step) value) value {
	steps := s.instances[s.prefix+block]
	if len(steps) == 0 {
		if _, _, counted := (frame{scope: s}).argument(block, []string{"count"}); counted {
			return listOf(nil)
		}
		return instance(address.Step{Name: block[strings.LastIndex(block, ".")+1:]})
	}
	byKey := make(map[string]address.Step, len(steps))
	keys := make([]string, len(steps))
	for i, step := range steps {
		keys[i] = keyOf(step)
		byKey[keys[i]] = step
	}
	v := collection(keys, func(key string) value {
		if step, exists := byKey[key]; exists {
			return instance(step)
		}
		return value{}
	})
	_, isMap := steps[0].StringKey()
	v.isList = !isMap
	return v
}

func (s *scope) resource(instance string) value {
	return value{whole: []Source{{Kind: Resource, Name: instance}}, member: func(attribute string) value {
		v := value{}
		if r := s.resources[instance]; r != nil {
			v = fromCty(r.After().Field(attribute).Cty())
		}
		return v.via(Source{Kind: Resource, Name: instance, Attribute: attribute})
	}}
}

// dataSource depends on its arguments, and if it is read late, on what makes it wait.
func (s *scope) dataSource(block string) value {
	instance := func(step address.Step) value {
		return s.remember(block+step.Key, func() value {
			f := s.frameOf(block, step)
			arguments, _, _ := f.argument(block, nil)
			answer := value{sources: []Source{{Kind: Data, Name: s.prefix + block}}}
			if !s.deferred[s.prefix+block] {
				return opaque(answer, arguments)
			}
			waits, _, _ := f.argument(block, []string{"depends_on"})
			for inner := s; inner.parent != nil; inner = inner.parent {
				more, _, _ := frame{scope: inner.parent}.argument("module."+inner.call.Name, []string{"depends_on"})
				waits = opaque(waits, more)
			}
			return opaque(answer, arguments, waits)
		})
	}
	_, _, counted := frame{scope: s}.argument(block, []string{"count"})
	_, _, keyed := frame{scope: s}.argument(block, []string{"for_each"})
	if !counted && !keyed {
		return instance(address.Step{})
	}
	// The plan does not list a data source's instances, so as a whole it stands for any of them.
	return value{whole: maybe(instance(address.Step{})).sources, member: func(key string) value {
		if counted {
			return instance(address.Step{Key: key})
		}
		return instance(address.Step{Key: strconv.Quote(key)})
	}}
}

func (s *scope) outputNames() (names []string) {
	if s.module != nil || s.outline == nil {
		return s.module.Outputs()
	}
	for block := range s.outline.Blocks {
		if name, ok := strings.CutPrefix(block, "output."); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (s *scope) outputs() value {
	return collection(s.outputNames(), func(name string) value {
		return s.remember("output."+name, func() value {
			v, where, set := frame{scope: s}.argument("output."+name, []string{"value"})
			if !set {
				return blind.via(s.pins...)
			}
			return hop(v, where).via(s.pins...)
		})
	})
}
