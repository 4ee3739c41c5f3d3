package reads

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/tf/cliargs"
	"github.com/plangate/plangate/pkg/internal/tf/estimate"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/internal/tf/syntax"
)

// Arguments are the parts of the engine's command line that name inputs. Their strings may have wildcards.
type Arguments struct {
	// Variables has NAME=VALUE pairs and var files, in their order.
	Variables     []Variable
	BackendConfig []string
}

// Variable is a -var, a -var-file, or the contents of one that is generated.
type Variable struct {
	Pair         string
	File, Values estimate.Value
	// Maybe is set if it is not certain to be on the command line.
	Maybe bool
	Where hcl.Range
}

// Add reads some words of a command line.
func (a *Arguments) Add(words []string, maybe bool, where hcl.Range) {
	for i, word := range words {
		flag, value, attached := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !attached && i+1 < len(words) {
			value = words[i+1]
		}
		switch {
		case !strings.HasPrefix(word, "-"):
		case flag == "var":
			a.Variables = append(a.Variables, Variable{Pair: value, Maybe: maybe, Where: where})
		case flag == "var-file":
			a.Variables = append(a.Variables, Variable{File: estimate.Text(value), Maybe: maybe, Where: where})
		case flag == "backend-config":
			a.BackendConfig = append(a.BackendConfig, value)
		}
	}
}

// FromEnvironment gives the arguments that TF_CLI_ARGS adds to a command.
func FromEnvironment(env []string, command string) (arguments Arguments) {
	arguments.Add(cliargs.For(command, environ.Getter(env)), false, hcl.Range{})
	return arguments
}

// An assignment gives values to some variables of a module.
type assignment struct {
	values estimate.Value
	// typed is set for values from a command line or the environment, which are parsed by the variable's type.
	typed bool
}

var nothing = estimate.Members(nil)

// assignments lists what sets the root's variables, weakest first.
func (r *Recorder) assignments(plan Plan) []assignment {
	all := []assignment{{values: plan.Inputs}, {values: variablesIn(plan.Env), typed: true}}
	inRoot := hcl.Range{Filename: plan.Module.Dir}
	fileOf := func(path string) assignment {
		return assignment{values: r.ValuesIn(plan.Dirs, estimate.Text(path), inRoot)}
	}
	for _, file := range source.AutoVarFilesIn(r.Tree, plan.Dirs...) {
		all = append(all, fileOf(file))
	}
	for _, variable := range slices.Concat(FromEnvironment(plan.Env, "plan").Variables, plan.Arguments.Variables) {
		next := assignment{values: variable.Values}
		if variable.Pair != "" {
			next = assignment{values: pairs(variable.Pair), typed: true}
		} else if variable.File != nil {
			next.values = r.ValuesIn(plan.Dirs, variable.File, cmp.Or(variable.Where, inRoot))
		}
		if variable.Maybe {
			next.values = estimate.Either(next.values, nothing)
		}
		all = append(all, next)
	}
	for _, file := range plan.VarFiles {
		all = append(all, fileOf(file))
	}
	// These are not recorded: whether a plan loads one is only known once the backend has been asked.
	for _, file := range plan.PossibleVarFiles {
		all = append(all, assignment{values: estimate.Either(r.values(file), nothing)})
	}
	for name, value := range plan.Vars {
		all = append(all, assignment{values: pairs(name + "=" + value), typed: true})
	}
	return all
}

func variablesIn(env []string) estimate.Value {
	var found []string
	for _, entry := range env {
		if pair, isVariable := strings.CutPrefix(entry, "TF_VAR_"); isVariable {
			found = append(found, pair)
		}
	}
	return pairs(found...)
}

func pairs(list ...string) estimate.Value {
	members := map[string]estimate.Value{}
	for _, pair := range list {
		name, value, _ := strings.Cut(pair, "=")
		if strings.ContainsAny(name, estimate.Wildcards) {
			return estimate.Unknown
		}
		members[name] = estimate.Text(value)
	}
	return estimate.Members(members)
}

// ValuesIn reads a var file or a backend file, as an object. It is empty if the file is not there.
func (r *Recorder) ValuesIn(dirs []string, name estimate.Value, where hcl.Range) estimate.Value {
	files, known := r.Open(dirs, name, where)
	if !known {
		return estimate.Unknown
	}
	var values []estimate.Value
	for _, file := range slices.Compact(files) {
		r.Add(Read{Path: file, AsSettings: true})
		values = append(values, r.values(file))
	}
	if _, exact := name.Exact(); !exact {
		values = append(values, nothing) // the one that is meant may be missing
	}
	return estimate.Either(values...)
}

func (r *Recorder) values(path string) estimate.Value {
	if r.written[path] != nil {
		return estimate.Unknown
	}
	if _, exists := filetree.Stat(r.Tree, path); !exists {
		return nil
	}
	file, whole := source.ParseFile(r.Tree, path)
	if !whole {
		return estimate.Unknown
	}
	return Values(file)
}

// Values gives what a var file sets, as an object.
func Values(file *hcl.File) estimate.Value {
	members := map[string]estimate.Value{}
	for name, value := range source.Constants(file.Body) {
		members[name] = estimate.Of(value)
	}
	return estimate.Record(members)
}

// variable is the strongest assignment that is sure to be made, and every stronger one that may be.
func (m *instance) variable(name string) estimate.Value {
	key := "var." + name
	kind, defaults, declared := m.typeOf(key)
	var possible []estimate.Value
	settled := false
	for _, next := range slices.Backward(m.assignments) {
		value := next.values.Member(name)
		if next.typed && declared && !kind.IsPrimitiveType() {
			value = parsed(value)
		}
		possible = append(possible, value)
		settled = next.values.Surely(name) && !value.MayBeNull()
		if settled {
			break
		}
	}
	if fallback := m.module.Attribute(key, "default"); fallback != nil && !settled {
		value, _ := fallback.Expr.Value(nil)
		possible = append(possible, estimate.Of(value))
	}
	value := estimate.Either(possible...)
	if len(value) == 0 && !settled {
		return estimate.Unknown // whoever applies the root gives it somehow
	}
	return value.As(kind, defaults)
}

func (m *instance) typeOf(key string) (_ cty.Type, _ *typeexpr.Defaults, declared bool) {
	if attribute := m.module.Attribute(key, "type"); attribute != nil {
		if kind, defaults, diags := typeexpr.TypeConstraintWithDefaults(attribute.Expr); !diags.HasErrors() {
			return kind, defaults, true
		}
	}
	return cty.DynamicPseudoType, nil, false
}

// parsed reads strings as HCL constants.
func parsed(texts estimate.Value) estimate.Value {
	var values []estimate.Value
	for _, text := range texts.Patterns() {
		expression, diags := syntax.Expression(text)
		if diags.HasErrors() {
			return estimate.Unknown
		}
		value, _ := expression.Value(nil)
		values = append(values, estimate.Of(value))
	}
	return estimate.Either(values...)
}
