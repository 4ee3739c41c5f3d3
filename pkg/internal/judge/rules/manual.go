package rules

import (
	_ "embed"
	"encoding/json"
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/report"
)

// examplesFile has, for each rule, a finding from a real review. The tests of the docs keep it current.
//
//go:embed data/examples.json
var examplesFile []byte

// Example is a finding of the rule from a real review.
func (r Rule) Example() report.Finding {
	var examples map[string]report.Finding
	_ = json.Unmarshal(examplesFile, &examples) // a test reads every example
	return examples[r.ID]
}

// Rows lists the changes that a rule knows from the hazard package's data.
func (r Rule) Rows() []*hazard.Row {
	return slices.DeleteFunc(hazard.Rows(), func(row *hazard.Row) bool { return r.Custom || string(row.Rule) != r.ID })
}
