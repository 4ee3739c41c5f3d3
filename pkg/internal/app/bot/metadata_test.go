package bot

import (
	"maps"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/github/actions"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

type metadataStep struct {
	ID  string
	Env map[string]string
}

type metadata struct {
	Inputs, Outputs map[string]map[string]string
	Runs            struct {
		Steps []metadataStep
	}
}

func TestBothActionsDeclareTheSameInterface(t *testing.T) {
	var container, native metadata
	testbed.Must(t, yaml.Unmarshal([]byte(testbed.ReadFile(t, testbed.ProjectPath("action.yml"))), &container))
	testbed.Must(t, yaml.Unmarshal([]byte(testbed.ReadFile(t, testbed.ProjectPath("native", "action.yml"))), &native))
	testbed.Equal(t, "inputs", slices.Sorted(maps.Keys(container.Inputs)), slices.Sorted(slices.Values(inputNames())))
	testbed.Equal(t, "native inputs", native.Inputs, container.Inputs)
	review := slices.IndexFunc(native.Runs.Steps, func(step metadataStep) bool { return step.ID == "plangate" })
	for _, name := range inputNames() {
		testbed.Equal(t, name, native.Runs.Steps[review].Env[actions.InputVariable(name)], "${{ inputs."+name+" }}")
	}
	for name, output := range container.Outputs {
		output["value"] = "${{ steps.plangate.outputs." + name + " }}"
	}
	testbed.Equal(t, "native outputs", native.Outputs, container.Outputs)
}
