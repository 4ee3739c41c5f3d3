package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// references writes the manual's generated blocks that are no review, by the kind in the block's first line.
var references = map[string]func(t *testing.T, name string) string{
	"action":  actionTable,
	"flags":   flagTable,
	"hazards": hazardTables,
	"rules":   rulesManual,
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

// flagTable has a row for each meaning of each flag in the commands' help, with the commands that share it.
func flagTable(t *testing.T, _ string) string {
	type meaning struct{ flag, text string }
	flagLine := regexp.MustCompile(`(?m)^ {6}(--[\w-]+)( \w+)?  +(.+)$`)
	var rows []meaning
	commandsOf := map[meaning][]string{}
	m := testbed.NewMachine(t)
	for _, command := range commandNames(m) {
		help := m.Run(plangate, strings.Fields(command+" --help")...)
		for _, match := range flagLine.FindAllStringSubmatch(help, -1) {
			row := meaning{match[1] + strings.ToUpper(match[2]), match[3]}
			if commandsOf[row] == nil {
				rows = append(rows, row)
			}
			commandsOf[row] = append(commandsOf[row], command)
		}
	}
	slices.SortStableFunc(rows, func(a, b meaning) int { return strings.Compare(a.flag, b.flag) })
	var table strings.Builder
	table.WriteString("| Flag | Meaning | Commands |\n|---|---|---|\n")
	for _, row := range rows {
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", row.flag, strings.ToUpper(row.text[:1])+row.text[1:], strings.Join(commandsOf[row], ", "))
	}
	return table.String()
}

// commandNames lists the commands that the help names, and those of `lock` in its place.
func commandNames(m *testbed.Machine, parents ...string) (names []string) {
	_, listed, found := strings.Cut(m.Run(plangate, slices.Concat(parents, []string{"--help"})...), "Available Commands:")
	if !found || slices.Contains(parents, "completion") {
		return []string{strings.Join(parents, " ")}
	}
	for _, match := range regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z]`).FindAllStringSubmatch(listed, -1) {
		if match[1] != "help" {
			names = append(names, commandNames(m, slices.Concat(parents, match[1:])...)...)
		}
	}
	return names
}

// hazardFold is the table of a rule's hazards in the output of `plangate rules`. The manual has these on their own page.
var hazardFold = regexp.MustCompile(`(?s)<details><summary>The (\d+ changes?) that it knows</summary>\n\n(.*?)\n\n</details>`)

// ruleSections cuts the output of `plangate rules` at its headings. Each section but the first starts with its rule's ID.
func ruleSections(t *testing.T) []string {
	return strings.Split(testbed.NewMachine(t).Run(plangate, "rules", "--format=markdown")+"\n", "\n## ")
}

func rulesManual(t *testing.T, _ string) string {
	sections := ruleSections(t)
	for i, section := range sections {
		id, _, _ := strings.Cut(section, "\n")
		sections[i] = hazardFold.ReplaceAllString(section, "The list of hazards has [$1 for this rule](hazards.md#"+id+").")
	}
	return strings.Join(sections, "\n## ")
}

func hazardTables(t *testing.T, _ string) string {
	var tables []string
	for _, section := range ruleSections(t) {
		if match := hazardFold.FindStringSubmatch(section); match != nil {
			id, _, _ := strings.Cut(section, "\n")
			tables = append(tables, fmt.Sprintf("## %[1]s\n\nThe rule [`%[1]s`](rules.md#%[1]s) knows %s.\n\n%s\n", id, match[1], match[2]))
		}
	}
	return strings.Join(tables, "\n")
}

// GitHub ends a cell at a bar even inside code, and drops the cells that a row has too many.
func TestDocsKeepEachHazardInItsColumns(t *testing.T) {
	t.Parallel()
	for row := range strings.Lines(hazardTables(t, "")) {
		if strings.HasPrefix(row, "|") {
			testbed.Equal(t, "the bars in "+row, strings.Count(row, "|")-strings.Count(row, `\|`), 6)
		}
	}
}

func TestDocsNameEachCommand(t *testing.T) {
	t.Parallel()
	page := testbed.ReadFile(t, testbed.ProjectPath("docs", "cli.md"))
	for _, command := range commandNames(testbed.NewMachine(t)) {
		testbed.Contains(t, page, "\n| `"+command)
	}
}

func TestDocsNameEachSetting(t *testing.T) {
	type object struct{ Properties map[string]any }
	var schema struct {
		object
		Definitions struct{ Root object }
	}
	testbed.Must(t, json.Unmarshal([]byte(testbed.ReadFile(t, testbed.ProjectPath("schemas", "settings.schema.json"))), &schema))
	page := testbed.ReadFile(t, testbed.ProjectPath("docs", "settings.md"))
	top, root, _ := strings.Cut(page, "## Keys for a root")
	for key := range schema.Properties {
		testbed.Contains(t, top, "| `"+key+"`")
	}
	for key := range schema.Definitions.Root.Properties {
		testbed.Contains(t, root, "`"+key+"`")
	}
}
