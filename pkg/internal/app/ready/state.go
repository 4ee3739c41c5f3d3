package ready

import (
	"bytes"
	"encoding/json"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/support/textfile"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// State is the managed resources and the outputs of one root, with their secrets in clear.
type State struct {
	resources []resource
	outputs   map[string]output
}

type output struct {
	Value json.RawMessage `json:"value"`
}

type resource struct {
	Address   string              `json:"address"`
	Mode      tfjson.ResourceMode `json:"mode"`
	Type      string              `json:"type"`
	Deposed   string              `json:"deposed_key"`
	Tainted   bool                `json:"tainted"`
	Values    json.RawMessage     `json:"values"`
	Sensitive json.RawMessage     `json:"sensitive_values"`
}

type module struct {
	Resources []resource `json:"resources"`
	Children  []module   `json:"child_modules"`
}

func (m module) all() []resource {
	resources := slices.Clip(m.Resources)
	for _, child := range m.Children {
		resources = append(resources, child.all()...)
	}
	return resources
}

const rightCommand = "Run `terraform show -json > state.json` after the apply, with no plan file, or leave out `--state`."

// errNoState is the error for a state that is missing or manages nothing.
var errNoState = fail.New("The state is missing or has no resources, so nothing can be ready.",
	"Apply first, and check the directory, the workspace and the backend's settings.")

// readState reads the output of `show -json`, and learns its secrets. Its errors never quote it.
func readState(data []byte, secrets *secret.Set) (*State, error) {
	data = bytes.TrimSpace(textfile.UTF8(data))
	var document struct {
		FormatVersion string `json:"format_version"`
		Values        struct {
			Outputs map[string]output `json:"outputs"`
			Root    module            `json:"root_module"`
		} `json:"values"`
		Planned json.RawMessage `json:"planned_values"`
		Changes json.RawMessage `json:"resource_changes"`
		Lineage string          `json:"lineage"`
	}
	switch err := json.Unmarshal(data, &document); {
	case len(data) == 0:
		return nil, fail.New("The state file is empty.", rightCommand)
	case plan.Saved(data) || document.Planned != nil || document.Changes != nil:
		return nil, fail.New("This is a plan, not a state.", rightCommand)
	case document.Lineage != "":
		return nil, fail.New("This is a state as the backend stores it, not as `show -json` prints it.", rightCommand)
	case err != nil || document.FormatVersion == "":
		return nil, fail.New("The state is not the whole output of `show -json`, with nothing around it.", rightCommand)
	case (&tfjson.State{FormatVersion: document.FormatVersion}).Validate() != nil:
		return nil, fail.New("The state's format version, "+prose.Code(document.FormatVersion)+", is not one that plangate reads.",
			"Upgrade plangate.")
	}
	state := &State{outputs: document.Values.Outputs}
	for _, r := range document.Values.Root.all() {
		switch {
		case r.Mode == tfjson.DataResourceMode || r.Deposed != "":
		case r.Address == "" || r.Type == "":
			return nil, fail.New("The state has a resource without an address or a type.", rightCommand)
		default:
			state.resources = append(state.resources, r)
		}
	}
	if len(state.resources) == 0 {
		return nil, errNoState
	}
	return state, state.learn(data, secrets)
}

// learn presents the state as a plan without changes, so that the same values count as secrets as in a review.
func (s *State) learn(data []byte, secrets *secret.Set) error {
	changes := make([]tfjson.ResourceChange, len(s.resources))
	for i, r := range s.resources {
		changes[i] = tfjson.ResourceChange{
			Address: r.Address, Mode: tfjson.ManagedResourceMode, Type: r.Type,
			Change: &tfjson.Change{Actions: tfjson.Actions{tfjson.ActionNoop}, Before: r.Values, BeforeSensitive: r.Sensitive},
		}
	}
	asPlan, err := json.Marshal(struct {
		FormatVersion string                  `json:"format_version"`
		Changes       []tfjson.ResourceChange `json:"resource_changes"`
		State         json.RawMessage         `json:"prior_state"`
	}{"1.0", changes, data})
	if err == nil {
		_, err = plan.Parse(bytes.NewReader(asPlan), plan.Options{Secrets: secrets, HideValues: true})
	}
	return err
}

// valuesOf decodes the attributes of the resources of some types. Those of an unexpected shape are left out.
func valuesOf[T any](s *State, types ...string) (all []T) {
	for _, r := range s.resources {
		var values T
		if slices.Contains(types, r.Type) && json.Unmarshal(r.Values, &values) == nil {
			all = append(all, values)
		}
	}
	return all
}
