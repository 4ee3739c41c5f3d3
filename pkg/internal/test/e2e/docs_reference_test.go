package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// references writes the manual's generated blocks that are no review, by the kind in the block's first line.
var references = map[string]func(t *testing.T, name string) string{
	"action": actionTable,
	"rules":  rulesManual,
}

// actionTable lists the inputs or the outputs of action.yml, in that file's order.
func actionTable(t *testing.T, section string) string {
	var metadata map[string]yaml.Node
	testbed.Must(t, yaml.Unmarshal([]byte(testbed.ReadFile(t, testbed.ProjectPath("action.yml"))), &metadata))
	var table strings.Builder
	table.WriteString("| Name | Meaning |\n|---|---|\n")
	for pair := range slices.Chunk(metadata[section].Content, 2) {
		var entry struct{ Description string }
		testbed.Must(t, pair[1].Decode(&entry))
		fmt.Fprintf(&table, "| `%s` | %s |\n", pair[0].Value, entry.Description)
	}
	return table.String()
}

func rulesManual(t *testing.T, _ string) string {
	return testbed.NewMachine(t).Run(plangate, "rules", "--format=markdown") + "\n"
}
