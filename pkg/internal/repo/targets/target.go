// Package targets chooses the plans to make: each root that a change reaches, in each environment and workspace.
package targets

import (
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// Target is one plan to make: a root in one environment and workspace.
type Target struct {
	Dir         string `json:"dir"`
	Workspace   string `json:"workspace"`
	Environment string `json:"environment,omitempty"`
	// Because lists the changed files that reach it.
	Because []string `json:"because"`
	Removed bool     `json:"removed"`

	// Root is nil where there is no configuration to plan.
	Root     *roots.Root     `json:"-"`
	Settings config.Resolved `json:"-"`
	// AnyWorkspace is set when nothing names one, so that a review asks the backend. Found is set for
	// those that it then has.
	AnyWorkspace, Found bool `json:"-"`
	// WorkspaceVarFile is the var file that such a workspace gets for its name.
	WorkspaceVarFile string `json:"-"`
	// Former is the target that has this one's state on the base branch, if that has another name.
	Former *report.Former `json:"-"`
	// Left is set when the change gives the target another state.
	Left *rules.StateChange `json:"-"`
	// Gaps are what the change may alter, in or around the directory, that no plan shows.
	Gaps []rules.Gap `json:"-"`
	// StateFiles are committed in it.
	StateFiles []string `json:"-"`

	// Rest is set for the target that stands for a root's own backend, beside environments with theirs.
	// It may have no state.
	Rest bool `json:"-"`
	// OnlyFor has the changed var files, if nothing else reaches the target. Only their workspaces need a plan.
	OnlyFor []string `json:"-"`

	environment environment
	// withheld are the `vars` that a pattern gives the root, and that it does not declare.
	withheld []string
}

// Plannable is false for a root that is removed, and for a directory that only has committed state files or gaps.
func (t Target) Plannable() bool {
	return t.Root != nil && !t.Removed
}

// onlyGaps reports whether the target is no root, and stands only for changes that are not planned.
func (t Target) onlyGaps() bool {
	return t.Root == nil && !t.Removed && len(t.StateFiles) == 0
}

// Name tells a target from all others.
func (t Target) Name() string {
	return prose.RootName(t.Dir, t.Environment, t.Workspace)
}

// Describe is one line that says why the target was chosen.
func (t Target) Describe() string {
	line := t.Name()
	if t.Removed {
		line += " is removed"
	}
	if t.onlyGaps() {
		line += " is not planned"
	}
	if len(t.Because) > 0 {
		line += ": " + prose.List(t.Because, 3)
	}
	return prose.OneLine(line)
}

// Names lists the targets' names.
func Names(targets []Target) []string {
	names := make([]string, len(targets))
	for i, t := range targets {
		names[i] = t.Name()
	}
	return names
}
