// Package record is the compact account of a review that later events read from its comment.
// Comments outlive releases: fields are only ever added, and the digests never change.
package record

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/report"
)

// Record is one review.
type Record struct {
	Commit string `json:"commit"`
	// Branch is the base branch, whose settings judged the review.
	Branch string `json:"branch,omitempty"`
	// Config is the settings file that the workflow named, if it named one.
	Config string      `json:"config,omitempty"`
	FailOn gate.FailOn `json:"fail_on"`
	RiskID string      `json:"risk,omitempty"`
	// Unaccepted and Accepted are how the review ends without the risks being accepted, and with it.
	Unaccepted Outcome `json:"unaccepted"`
	Accepted   Outcome `json:"accepted,omitzero"`
	Roots      []Root  `json:"roots"`
	// Cut is set when the roots did not fit, and are left out.
	Cut bool `json:"cut,omitempty"`
}

// Outcome is a verdict with its words.
type Outcome struct {
	Verdict  report.Verdict `json:"verdict"`
	Headline string         `json:"headline"`
}

// Root is a root that has changes or risks.
type Root struct {
	Dir         string `json:"dir"`
	Environment string `json:"env,omitempty"`
	Workspace   string `json:"ws"`
	State       string `json:"state,omitempty"`
	// Former is the name by which the base branch's settings know the root, if it is renamed.
	Former *report.Former `json:"former,omitempty"`
	// Filled is set when the state held something.
	Filled bool `json:"filled,omitempty"`
	// Touched, Destroyed and Risks are digests of Touched, Destructions and gate.Risks.
	Touched   Set `json:"touched,omitzero"`
	Destroyed Set `json:"destroyed,omitzero"`
	Risks     Set `json:"risks,omitzero"`
	// Hazards are digests of Hazards.
	Hazards Set `json:"hazards,omitzero"`
	// Blocked has those of Destroyed that are a risk each. If it is exact, all count as one.
	Blocked Set `json:"blocked,omitzero"`
	// Mass is set when they are a risk together.
	Mass bool `json:"mass,omitempty"`
	// Values are nil if they are not known.
	Values *Values `json:"values,omitempty"`
}

// Of makes a report's record.
func Of(r *report.Report, failOn gate.FailOn) Record {
	record := Record{Commit: r.Commit, FailOn: failOn, RiskID: r.RiskID, Unaccepted: outcome(r, failOn, false)}
	if r.RiskID != "" {
		record.Accepted = outcome(r, failOn, true)
	}
	for _, root := range r.Roots {
		risks := gate.Risks(root, failOn)
		if len(root.Changes)+len(risks) == 0 {
			continue
		}
		destructions := Destructions(root)
		blocked, mass := riskyDestructions(root, destructions, failOn)
		record.Roots = append(record.Roots, Root{
			Dir: root.Dir, Environment: root.Environment, Workspace: root.Workspace,
			State:     root.State,
			Former:    root.Former,
			Filled:    root.Managed > 0,
			Touched:   newSet(Touched(root)),
			Destroyed: newSet(keys(destructions)),
			Risks:     newSet(keys(risks)),
			Hazards:   newSet(keys(Hazards(root))),
			Blocked:   blocked,
			Mass:      mass,
			Values:    valuesOf(root),
		})
	}
	return record
}

// outcome is how a review ends with all of its risks accepted, or with none.
func outcome(r *report.Report, failOn gate.FailOn, accepted bool) Outcome {
	decided := gate.Accepting(r, failOn, func(report.Root, []gate.Risk) func(gate.Risk) bool {
		return func(gate.Risk) bool { return accepted }
	})
	return Outcome{decided.Verdict, summary.Headline(decided, failOn)}
}

func riskyDestructions(root report.Root, all []Destruction, failOn gate.FailOn) (blocked Set, mass bool) {
	named := map[string]bool{}
	for _, finding := range root.Findings {
		switch {
		case !gate.IsRisk(finding, failOn):
		case rules.TraitsOf(finding).Collective:
			mass = true
		default:
			for _, address := range finding.Addresses {
				named[address] = true
			}
		}
	}
	risky := slices.DeleteFunc(slices.Clone(all), func(d Destruction) bool { return !named[d.Address] })
	blocked = newSet(keys(risky))
	if len(risky) == len(all) {
		blocked = blocked.exact()
	}
	return blocked, mass
}

// Blocks reports whether a destruction that the review showed was a risk, in a plan that has so many in all.
func (r Root) Blocks(destruction Destruction, among int) bool {
	stillMass := r.Mass && among*digestSize >= len(r.Destroyed.Digests)
	return stillMass || r.Blocked.Exact || r.Blocked.Has(destruction.Key())
}

// Risky lists the roots that have risks.
func (r Record) Risky() []Root {
	return slices.DeleteFunc(slices.Clone(r.Roots), func(root Root) bool { return root.Risks.IsZero() })
}

// Is reports whether a root of another review is this one: of the same name, and not known to have another state.
func (r Root) Is(other report.Root) bool {
	sameName := r.Dir == other.Dir && r.Environment == other.Environment && r.Workspace == other.Workspace
	return sameName && (r.State == other.State || r.State == "" || other.State == "")
}
