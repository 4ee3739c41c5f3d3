package rules

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/knowledge"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

var (
	//go:embed data/holds-data.txt
	holdsDataFile string
	//go:embed data/routine.txt
	routineFile string
	//go:embed data/unique-names.txt
	uniqueNamesFile string
	//go:embed data/backups.txt
	backupsFile string
	//go:embed data/create-first.txt
	createFirstFile string

	dataTypes    = byType(holdsDataFile)
	routineTypes = byType(routineFile)
	uniqueNames  = byType(uniqueNamesFile)
	backupLinks  = byType(backupsFile)

	createFirstEntries = knowledge.Parse(createFirstFile)
)

// A typeTable has the lines of a data file by their resource type.
type typeTable map[string][]knowledge.Entry

func byType(file string) typeTable {
	table := typeTable{}
	for _, entry := range knowledge.Parse(file) {
		table[entry.Type] = append(table[entry.Type], entry)
	}
	return table
}

// lookup gives the heading under which a resource is listed, or returns empty.
func (t typeTable) lookup(r *plan.Resource) string {
	for _, entry := range t[r.Type] {
		if meets(r.Before(), entry.Words) {
			return entry.Heading
		}
	}
	return ""
}

// meets tests an object for a line's condition: none, "if ATTRIBUTE=VALUE", "unless ATTRIBUTE..." or "with TEST...".
func meets(object plan.Value, condition []string) bool {
	if len(condition) == 0 {
		return true
	}
	if condition[0] == "unless" {
		return !slices.ContainsFunc(condition[1:], func(path string) bool { return !object.Get(path).Empty() })
	}
	if condition[0] == "with" {
		return !slices.ContainsFunc(condition[1:], func(test string) bool {
			path, want, compares := strings.Cut(test, "=")
			return !slices.ContainsFunc(object.Collect(path), func(v plan.Value) bool { return !compares || v.Plain() == want })
		})
	}
	path, want, _ := strings.Cut(condition[1], "=")
	value := object.Get(path)
	return value.Is(want) || value.Hidden() || value.Empty()
}
