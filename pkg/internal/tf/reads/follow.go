package reads

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangate/plangate/pkg/internal/tf/estimate"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// follow evaluates everything in a module and in those that it calls, which records what they read.
func (m *instance) follow() {
	if m.Budget.Spend() {
		return
	}
	m.Add(Read{Path: m.module.Dir, Kind: Configuration})
	for _, file := range m.module.Broken {
		m.Doubt(hcl.Range{Filename: file}, "could not be parsed")
	}
	for _, name := range m.module.Locals() {
		m.lookup("local").Member(name)
	}
	for _, key := range m.module.Keys() {
		switch kind, name, _ := strings.Cut(key, "."); kind {
		case "module":
			m.followCall(name)
		case "var", "output":
			m.followChecks(key)
		default:
			m.followResource(key)
		}
	}
	for _, block := range m.module.Others {
		m.followBody(m.scope, block.Body, "")
	}
}

// followChecks is for a block whose strings no provider gets.
func (m *instance) followChecks(key string) {
	m.argument(key, "value")
	for _, block := range m.module.Blocks(key) {
		for _, check := range source.Checks(block) {
			m.scope.Body(check.Body)
		}
	}
}

// callArguments are those of a module block that are no inputs.
var callArguments = []string{"source", "version", "providers", "depends_on", "count", "for_each"}

func (m *instance) followCall(name string) {
	key := "module." + name
	m.within(key)
	inputs := map[string]estimate.Value{}
	for _, input := range m.module.Arguments(key) {
		if !slices.Contains(callArguments, input) {
			inputs[input] = m.argument(key, input)
		}
	}
	where := m.module.Blocks(key)[0].DefRange
	if written := m.module.CallPaths[name]; written != "" {
		// The way to it may be a symlink or a submodule.
		m.Add(Read{Path: written, Kind: Configuration})
		if called := m.called(name); called != nil && !called.module.Empty() {
			called.follow()
		} else {
			m.Doubt(where, "calls a module that is not there")
		}
		return
	}
	addresses := m.argument(key, "source").Patterns()
	if len(addresses) == 0 || slices.ContainsFunc(addresses, MayBeLocal) {
		m.Doubt(where, "computes a module's source")
	}
	for _, address := range addresses {
		m.Download(address, m.dirs, where)
	}
	m.Inputs(m.dirs, estimate.Members(inputs), where)
}

func (m *instance) followResource(key string) {
	scope, _ := m.within(key)
	for _, block := range m.module.Blocks(key) {
		m.noteProgram(block.Labels[0], block.DefRange)
		owner := block.Labels[0]
		if block.Type == "resource" && strings.HasPrefix(owner, "local_") {
			owner = opensNothing // it writes its file
		}
		m.followBody(scope, block.Body, owner)
	}
	if name, readsState := strings.CutPrefix(key, "data.terraform_remote_state."); readsState {
		state := RemoteState{Outputs: m.module.OutputsUsed(name)}
		state.Backend, _ = m.argument(key, "backend").ExactText()
		state.Workspace, _ = m.argument(key, "workspace").ExactText()
		state.Config, _ = m.argument(key, "config").Flatten()
		maps.DeleteFunc(state.Config, func(_, value string) bool { return strings.ContainsAny(value, estimate.Wildcards) })
		m.found.RemoteStates = append(m.found.RemoteStates, state)
	}
}

// programs are the types that run a program during the plan, or follow references between files in a language of their own.
var programs = []string{"external", "toolbox_external", "shell_script", "kustomization_build", "kustomization_overlay"}

func (m *instance) noteProgram(kind string, where hcl.Range) {
	if slices.Contains(programs, kind) {
		m.Doubt(where, "runs a program")
	}
}

// opensNothing starts the types of the engine's own resources, which only store their arguments or read a state.
const opensNothing = "terraform_"

// noPaths are arguments whose strings are never opened. Their function calls still count.
var noPaths = []string{
	"count", "for_each", "depends_on", "provider", "tags", "labels", "description", "triggers", "triggers_replace",
}

func (m *instance) followBody(scope estimate.Scope, body hcl.Body, owner string) {
	native, isNative := body.(*hclsyntax.Body)
	if !isNative {
		attributes, _ := body.JustAttributes() // in JSON, a block looks like an argument
		for _, attribute := range attributes {
			m.followArgument(scope, attribute.Name, attribute.Expr, owner)
		}
		return
	}
	for _, attribute := range native.Attributes {
		m.followArgument(scope, attribute.Name, attribute.Expr, owner)
	}
	for _, block := range native.Blocks {
		inner := scope
		switch {
		case block.Type == "data" && len(block.Labels) > 0:
			m.noteProgram(block.Labels[0], block.DefRange())
		case block.Type == "dynamic" && len(block.Labels) > 0:
			inner = withIterator(scope, block)
		}
		m.followBody(inner, block.Body, owner)
	}
}

func withIterator(scope estimate.Scope, dynamic *hclsyntax.Block) estimate.Scope {
	name := dynamic.Labels[0]
	if renamed := dynamic.Body.Attributes["iterator"]; renamed != nil {
		name = hcl.ExprAsKeyword(renamed.Expr)
	}
	collection := estimate.Unknown
	if each := dynamic.Body.Attributes["for_each"]; each != nil {
		collection = scope.Eval(each.Expr)
	}
	return scope.With(name, iterator(collection))
}

func (m *instance) followArgument(scope estimate.Scope, name string, expression hcl.Expression, owner string) {
	if slices.Contains(noPaths, name) || strings.HasPrefix(owner, opensNothing) {
		scope.MakeCalls(expression)
		return
	}
	scope.EachText(scope.Eval(expression), name, func(key, pattern string) {
		m.mention(m.dirs, argument{key: key, owner: owner, where: expression.Range()}, pattern)
	})
}
