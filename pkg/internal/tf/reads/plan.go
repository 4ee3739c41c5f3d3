package reads

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/estimate"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// Plan is how the engine is run.
type Plan struct {
	Module *source.Module
	// Dirs are where relative paths start. Terragrunt lays a unit's files over its source, which makes two.
	Dirs []string
	// Workspace is empty if the plan is made in each one that the backend has.
	Workspace string
	Env       []string
	// Inputs are Terragrunt's, and Arguments what it adds to the command line.
	Inputs    estimate.Value
	Arguments Arguments
	// Generates is set if Terragrunt writes the backend block.
	Generates bool
	// Written are files that Terragrunt generates before the plan.
	Written []Written
	// VarFiles are absolute. Of PossibleVarFiles, any one may be loaded after them.
	VarFiles, PossibleVarFiles []string
	Vars                       map[string]string
	// BackendConfig has NAME=VALUE pairs and absolute paths.
	BackendConfig []string
}

// Written is a file that is not in the repository.
type Written struct {
	// Name starts at the root.
	Name string
	Text estimate.Value
}

// Follow records all that a plan may read.
func (r *Recorder) Follow(plan Plan) {
	for _, file := range plan.Written {
		path := fspath.Absolute(plan.Dirs[0], file.Name)
		r.written[path] = estimate.Either(r.written[path], file.Text)
	}
	for _, dir := range plan.Dirs {
		r.Add(Read{Path: dir, Kind: Configuration})
		r.Add(Read{Path: dir, Kind: AutoVarFiles})
		r.Add(Read{Path: filepath.Join(dir, source.LockFileName)})
	}
	root := r.rootInstance(plan)
	r.backendConfig(plan)
	root.follow()
}

func (r *Recorder) rootInstance(plan Plan) *instance {
	run := &run{
		Recorder: r, dirs: plan.Dirs, rootDir: plan.Module.Dir, call: r.Functions(plan.Dirs, nil),
		workspace: estimate.Text(cmp.Or(plan.Workspace, estimate.Confined)),
	}
	return run.instance(plan.Module, r.assignments(plan), nil)
}

// Backend is where a plan's state is kept.
type Backend struct {
	// Type is empty if none is declared.
	Type string
	// Settings are named like "key" or "workspaces.name". They may have wildcards.
	Settings map[string]string
	// Block is where it is declared.
	Block hcl.Range
}

// AnySetting is the name of a setting whose name is not known.
const AnySetting = estimate.Anything

// Backend merges the backend block with what `init` is given. Only OpenTofu allows expressions in that block.
func (r *Recorder) Backend(plan Plan) Backend {
	backend := Backend{Type: plan.Module.Backend, Settings: map[string]string{}}
	if block := plan.Module.BackendBlock(); block != nil {
		backend.Block = block.DefRange
		backend.Settings, _ = r.rootInstance(plan).scope.Body(block.Body).Flatten()
	}
	// With no block to complete, `init` only warns of these, and the state is a local file.
	if given := r.backendConfig(plan); backend.Type != "" || plan.Generates {
		maps.Copy(backend.Settings, given)
	}
	return backend
}

func (r *Recorder) backendConfig(plan Plan) map[string]string {
	settings := map[string]string{}
	added := FromEnvironment(plan.Env, "init")
	for _, item := range slices.Concat(added.BackendConfig, plan.Arguments.BackendConfig, plan.BackendConfig) {
		if name, value, isPair := strings.Cut(item, "="); isPair {
			settings[name] = value
			continue
		}
		values := r.ValuesIn(plan.Dirs, estimate.Text(item), hcl.Range{Filename: plan.Module.Dir})
		inFile, known := values.Flatten()
		if !known || len(values) == 0 {
			inFile[AnySetting] = estimate.Anything
		}
		maps.Copy(settings, inFile)
	}
	return settings
}

// Unset lists the variables of a plan's root that have no default, and that nothing gives a value.
func (r *Recorder) Unset(plan Plan) (names []string) {
	assignments := r.assignments(plan)
	for _, key := range plan.Module.Keys() {
		name, isVariable := strings.CutPrefix(key, "var.")
		assigned := func(a assignment) bool { return len(a.values.Member(name)) > 0 }
		if isVariable && plan.Module.Attribute(key, "default") == nil && !slices.ContainsFunc(assignments, assigned) {
			names = append(names, name)
		}
	}
	return names
}
