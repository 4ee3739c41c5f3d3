package hazard

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/report"
)

// Row is one piece of knowledge: a change to some types of resource, and its consequence.
type Row struct {
	ID   string `yaml:"id"`
	Rule Rule   `yaml:"rule"`
	// Types may be a provider's name and "_*" alone, for an attribute that means the same wherever it is.
	Types []string `yaml:"types"`
	// Actions are those to which the row applies. Without them, that is an update, and for exposure a replacement too.
	Actions []report.Action `yaml:"actions"`
	// The row applies if one clause of When holds, and none of Unless.
	When   clauses `yaml:"when"`
	Unless clauses `yaml:"unless"`
	// Forever lists the values that stand for "no limit". It may have "unset".
	Forever []string `yaml:"forever"`
	// Default is what the cloud takes where the attribute of a clause's first condition is not set.
	Default string `yaml:"default"`
	// Immediate names the attribute without which the change waits for a maintenance window.
	Immediate string `yaml:"immediate"`

	Danger string `yaml:"danger"`
	Says   string `yaml:"says"`
	Revert Revert `yaml:"revert"`
	Safer  string `yaml:"safer"`
	Note   bool   `yaml:"note"`
	// Harmless and Source are for the manual.
	Harmless string `yaml:"harmless"`
	Source   string `yaml:"source"`
}

// revertByRule is the answer for a row that gives none. A row can say "none" to leave it out.
var revertByRule = map[Rule]Revert{
	DataLoss: RevertLoses, DataExpiry: RevertLoses, Downtime: RevertRepeats, Irreversible: RevertCannot,
	SafeguardOff: RevertUndoes, Exposure: RevertCloses, Overwrite: RevertOverwrites, WillFail: RevertUntold,
}

//go:embed data/*.yml
var dataFiles embed.FS

var providers = []string{"aws", "google", "azurerm", "kubernetes", "helm"}

// A table has one provider's rows.
type table struct {
	rows   []*Row
	byType map[string][]*Row
	// general has the rows for every type.
	general []*Row
}

func (row *Row) isGeneral() bool { return strings.HasSuffix(row.Types[0], "_*") }

// tables are read on first use, as most plans need one provider's and many need none.
var tables = func() map[string]func() table {
	byProvider := map[string]func() table{}
	for _, provider := range providers {
		byProvider[provider] = sync.OnceValue(func() table {
			loaded, err := load(dataFiles, provider)
			if err != nil {
				panic(err) // the files are part of the program, and a test reads them all
			}
			return loaded
		})
	}
	return byProvider
}()

func rowsFor(resourceType string) []*Row {
	provider, _, _ := strings.Cut(resourceType, "_")
	loaded := tables[provider]
	if loaded == nil {
		return nil
	}
	if rows := loaded().byType[resourceType]; rows != nil {
		return rows
	}
	return loaded().general
}

// Rows lists all rows, by provider.
func Rows() (all []*Row) {
	for _, provider := range providers {
		all = append(all, tables[provider]().rows...)
	}
	return all
}

func load(files fs.FS, provider string) (table, error) {
	loaded := table{byType: map[string][]*Row{}}
	names, _ := fs.Glob(files, "data/"+provider+"-*.yml") // the pattern is well formed
	for _, name := range names {
		rows, err := readRows(files, name)
		if err != nil {
			return table{}, fmt.Errorf("%s: %w", name, err)
		}
		loaded.rows = append(loaded.rows, rows...)
	}
	for _, row := range loaded.rows {
		if row.isGeneral() {
			loaded.general = append(loaded.general, row)
			continue
		}
		for _, resourceType := range row.Types {
			loaded.byType[resourceType] = append(loaded.byType[resourceType], row)
		}
	}
	for resourceType, rows := range loaded.byType {
		loaded.byType[resourceType] = append(rows, loaded.general...)
	}
	return loaded, nil
}

func readRows(files fs.FS, name string) (rows []*Row, err error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	decoder := yaml.NewDecoder(file)
	decoder.KnownFields(true)
	if err := decoder.Decode(&rows); err != nil {
		return nil, err
	}
	for _, row := range rows {
		if err := row.complete(); err != nil {
			return nil, fmt.Errorf("row %s: %w", row.ID, err)
		}
	}
	return rows, nil
}

// complete fills in a row's defaults, and checks it.
func (row *Row) complete() error {
	usualRevert, knownRule := revertByRule[row.Rule]
	if row.Revert == "none" {
		row.Revert = RevertUntold
	} else {
		row.Revert = cmp.Or(row.Revert, usualRevert)
	}
	if len(row.Actions) == 0 {
		row.Actions = []report.Action{report.Update}
		if row.Rule == Exposure {
			row.Actions = append(row.Actions, report.Replace)
		}
	}
	actions := []report.Action{report.Create, report.Update, report.Replace, report.Delete}
	switch {
	case !knownRule:
		return fmt.Errorf("the rule %q takes no rows", row.Rule)
	case row.ID == "" || len(row.Types) == 0 || row.Danger == "" || row.Harmless == "" || row.Source == "":
		return errors.New("id, types, danger, harmless and source are required")
	case len(row.Types) > 1 && strings.Contains(strings.Join(row.Types, " "), "*"):
		return errors.New("a row for every type names no other")
	case !strings.Contains(row.Says, It) || strings.HasSuffix(row.Says, "."):
		return errors.New("says must have " + It + ", and no full stop at its end")
	case row.Revert != RevertUntold && row.Revert.Sentence() == "":
		return fmt.Errorf("revert cannot be %q", row.Revert)
	case slices.ContainsFunc(row.Actions, func(action report.Action) bool { return !slices.Contains(actions, action) }):
		return fmt.Errorf("actions must be among %v", actions)
	case len(row.When) == 0 && slices.Contains(row.Actions, report.Update):
		return errors.New("a row about updates needs when")
	case row.Immediate != "" && !strings.Contains(row.Says, whenMark):
		return errors.New("with immediate, says must have " + whenMark)
	}
	return nil
}
