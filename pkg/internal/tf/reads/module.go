package reads

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/estimate"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// A run is what all modules of one plan share.
type run struct {
	*Recorder
	dirs      []string
	rootDir   string
	workspace estimate.Value
	call      estimate.Functions
}

// An instance is a module as one call has it. It stands for all of that call's counts and keys at once.
type instance struct {
	*run
	module      *source.Module
	assignments []assignment
	caller      *instance
	scope       estimate.Scope
	// known has what has been asked for, under keys such as "local.name".
	known map[string]estimate.Value
	calls map[string]*instance
}

func (r *run) instance(module *source.Module, assignments []assignment, caller *instance) *instance {
	m := &instance{run: r, module: module, assignments: assignments, caller: caller, known: map[string]estimate.Value{}}
	m.scope = estimate.Scope{Lookup: m.lookup, Call: r.call, Budget: &r.Budget}
	return m
}

// once works a value out the first time. One that needs itself is unknown.
func (m *instance) once(key string, work func() estimate.Value) estimate.Value {
	value, started := m.known[key]
	if !started {
		m.known[key] = estimate.Unknown
		value = work()
		m.known[key] = value
	}
	return value
}

// named is an object whose members are the blocks with a prefix. The engine only allows references to single ones.
func (m *instance) named(prefix string, work func(name string) estimate.Value) estimate.Value {
	return estimate.Namespace(func(name string) estimate.Value {
		return m.once(prefix+name, func() estimate.Value { return work(name) })
	})
}

func (m *instance) lookup(name string) estimate.Value {
	return m.once(name, func() estimate.Value {
		switch name {
		case "var":
			return m.named("var.", m.variable)
		case "local":
			return m.named("local.", m.local)
		case "module":
			return m.named("module.", m.outputs)
		case "path":
			return m.paths()
		case "terraform", "tofu":
			return estimate.Open(map[string]estimate.Value{"workspace": m.workspace})
		case "data":
			return m.named("data.", func(kind string) estimate.Value { return m.resources("data." + kind + ".") })
		}
		return m.resources(name + ".")
	})
}

func (m *instance) paths() estimate.Value {
	return estimate.Members(map[string]estimate.Value{
		"module": estimate.Text(fspath.Relative(m.rootDir, m.module.Dir)),
		"root":   estimate.Text("."),
		"cwd":    estimate.Texts(m.dirs),
	})
}

func (m *instance) local(name string) estimate.Value {
	if definition := m.module.Local(name); definition != nil {
		return m.scope.Eval(definition.Expr)
	}
	return estimate.Unknown
}

// within gives the scope of a block's arguments, and whether the block has several instances.
func (m *instance) within(key string) (scope estimate.Scope, several bool) {
	if each := m.module.Attribute(key, "for_each"); each != nil {
		return m.scope.With("each", m.once(key+" each", func() estimate.Value { return iterator(m.scope.Eval(each.Expr)) })), true
	}
	if count := m.module.Attribute(key, "count"); count != nil {
		return m.scope.With("count", m.once(key+" count", func() estimate.Value { return counter(m.scope.Eval(count.Expr)) })), true
	}
	return m.scope, false
}

func iterator(collection estimate.Value) estimate.Value {
	entry := collection.AnyEntry()
	return estimate.Members(map[string]estimate.Value{"key": entry.Key, "value": entry.Item})
}

func counter(count estimate.Value) estimate.Value {
	index := estimate.Text(estimate.Confined)
	text, _ := count.ExactText()
	if total, err := strconv.Atoi(text); err == nil && total <= maxMatches {
		var indexes []estimate.Value
		for i := range total {
			indexes = append(indexes, estimate.Of(cty.NumberIntVal(int64(i))))
		}
		index = estimate.Either(indexes...)
	}
	return estimate.Members(map[string]estimate.Value{"index": index})
}

// instances is how references see a block: as one object, or as a collection of them.
func (m *instance) instances(key string, object estimate.Value) estimate.Value {
	scope, several := m.within(key)
	if !several {
		return object
	}
	index := estimate.Text(estimate.Confined)
	if m.module.Attribute(key, "for_each") != nil {
		index = scope.Lookup("each").Member("key")
	}
	return estimate.Collection(estimate.Entry{Key: index, Item: object})
}

// argument is the value that a block gives to a name, or nil.
func (m *instance) argument(key, name string) estimate.Value {
	attribute := m.module.Attribute(key, name)
	if attribute == nil {
		return nil
	}
	return m.once(key+" "+name+"=", func() estimate.Value {
		scope, _ := m.within(key)
		return scope.Eval(attribute.Expr)
	})
}

// resources knows of a resource only what the configuration gives it.
func (m *instance) resources(prefix string) estimate.Value {
	return m.named(prefix, func(name string) estimate.Value {
		key := prefix + name
		if len(m.module.Blocks(key)) == 0 {
			return estimate.Unknown
		}
		return m.instances(key, estimate.Object(nil, func(name string) estimate.Value {
			if value := m.argument(key, name); len(value) > 0 && !value.MayBeNull() {
				return value
			}
			return estimate.Unknown
		}))
	})
}

func (m *instance) outputs(call string) estimate.Value {
	called := m.called(call)
	if called == nil {
		return estimate.Unknown
	}
	return m.instances("module."+call, estimate.Object(called.module.Outputs(), func(name string) estimate.Value {
		return called.argument("output."+name, "value")
	}))
}

// called is nil for a module from elsewhere, and for one that calls itself, which the engine refuses.
func (m *instance) called(name string) *instance {
	if called := m.calls[name]; called != nil {
		return called
	}
	module := m.module.Call(name)
	if module == nil {
		return nil
	}
	for caller := m; caller != nil; caller = caller.caller {
		if caller.module == module {
			return nil
		}
	}
	key := "module." + name
	inputs := estimate.Object(m.module.Arguments(key), func(name string) estimate.Value { return m.argument(key, name) })
	if m.calls == nil {
		m.calls = map[string]*instance{}
	}
	m.calls[name] = m.instance(module, []assignment{{values: inputs}}, m)
	return m.calls[name]
}
