package rules

import (
	"time"

	"github.com/plangate/plangate/pkg/internal/judge/access"
	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/judge/rollout"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Input is all that a rule about one root may look at.
type Input struct {
	// Plan is empty, not nil, when nothing changes or planning failed.
	Plan   *plan.Plan
	Lock   *report.Lock
	Now    time.Time
	Policy Policy
	// Replanned names the settings of this root that the pull request changes.
	Replanned []string
	// Gaps are what the change may alter besides this plan.
	Gaps []Gap
	// Removed is set when the pull request deletes the root.
	Removed bool
	// Left is set when the pull request gives the root another state.
	Left *StateChange
	// Tool is the engine's command name, for advice.
	Tool string
	Why  *explain.Explanation
	// Objections are the results of the Rego policies.
	Objections []Objection
	State

	// excepted has the addresses that do not count for the rule being run.
	excepted addressSet
	access   *access.Comparison
	wiring   *rollout.Wiring
	// found has the hazards of all rules, once searched is set.
	found    []hazard.Hazard
	searched bool
}

// State is what is known of a root's state, besides its lock.
type State struct {
	// Backend is where the backend block is.
	Backend report.Place
	// RootArguments choose this root on a command line.
	RootArguments []string
	InCI          bool
	// InState has the state's addresses, when its lock is held.
	InState []string
	// Past is set when the plan starts from an empty state.
	Past Past
	// Behind has the files that the root reads, and that the base branch has changed since the branch left it.
	Behind []string
	// StateFiles are committed.
	StateFiles []string
	// Unconstrained are the providers without a version.
	Unconstrained []string
	NoLockFile    bool
}

// Access compares who may do what, once. Check works on a copy, so it shares only a comparison that was made before it.
func (in *Input) Access() *access.Comparison {
	if in.access == nil {
		in.access = access.Compare(in.Plan, in.Why)
	}
	return in.access
}

func (in *Input) engineName() string {
	if in.Tool == "tofu" {
		return "OpenTofu"
	}
	return "Terraform"
}

func (in *Input) atBackend(finding report.Finding) report.Finding {
	finding.File, finding.Line = in.Backend.File, in.Backend.Line
	return finding
}
