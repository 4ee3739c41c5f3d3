package rules

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Off is the severity of a rule that is not run.
const Off report.Severity = "off"

// Policy is what the settings say about the rules, for one root.
type Policy struct {
	// Severities override the rules' defaults.
	Severities map[string]report.Severity
	// MassCount and MassPercent are the thresholds of mass-destroy.
	MassCount, MassPercent int
	// HoldsData and Routine add types or address patterns to the built-in lists.
	HoldsData, Routine []string
	Custom             []Custom
	Exceptions         []Exception
	Rego               Rego
}

// Rego has the directories of policies and of their data, from the repository's top.
type Rego struct{ Policies, Data []string }

// Rules lists the built-in rules, then the custom ones.
func (p Policy) Rules() []Rule {
	all := slices.Clone(All)
	for _, custom := range p.Custom {
		all = append(all, custom.Rule())
	}
	return all
}

// DefaultPolicy applies where there are no settings.
func DefaultPolicy() Policy {
	return Policy{Severities: map[string]report.Severity{}, MassCount: 10, MassPercent: 50}
}

// byDesign reports whether a replacement is just how this resource is changed.
func (p Policy) byDesign(r *plan.Resource) bool {
	return r.Action == report.Replace && (routineTypes.lookup(r) != "" || matchesAny(p.Routine, r))
}

// dataIn says what kind of store a resource is, or returns empty.
func (p Policy) dataIn(r *plan.Resource) string {
	if what := dataTypes.lookup(r); what != "" || !matchesAny(p.HoldsData, r) {
		return what
	}
	return "listed under `holds-data`"
}
