// Package merge reads stored reports, and joins those of a split review.
package merge

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/app/cost"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

const rerunShards = "Run all jobs of the review again."

// Reports joins reports from files, or from the JSON files below directories. If commit is
// given, all must be of it. Whatever keeps them from being one whole review is an error in the result.
func Reports(workDir string, paths []string, commit string, failOn gate.FailOn) *report.Report {
	m := &merger{merged: &report.Report{Commit: commit}, shards: map[int]bool{}, roots: map[string]bool{}, settled: commit != ""}
	for _, name := range paths {
		before, start := m.read, fspath.Absolute(workDir, name)
		err := filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && (path == start || strings.HasSuffix(path, ".json")) {
				m.addFile(filepath.Join(name, strings.TrimPrefix(path, start)), path)
			}
			return err
		})
		if err != nil || m.read == before {
			m.merged.Errors = append(m.merged.Errors, fail.Problems(missingReport(name))...)
		}
	}
	m.checkWhole()
	m.merged.OtherCosts = cost.Unmatched(m.merged)
	slices.SortStableFunc(m.merged.Roots, func(a, b report.Root) int {
		return cmp.Or(strings.Compare(a.Dir, b.Dir), strings.Compare(a.Environment, b.Environment))
	})
	gate.Decide(m.merged, failOn)
	return m.merged
}

type merger struct {
	merged *report.Report
	// read counts the files that were opened.
	read int
	// settled is set once the commit is known.
	settled bool
	// first is the first report that was taken in, to whose split the others are held.
	first  *report.Report
	shards map[int]bool
	roots  map[string]bool
}

func (m *merger) reject(summary, fix string) {
	m.merged.Errors = append(m.merged.Errors, fail.Problems(fail.New(summary, fix))...)
}

func (m *merger) addFile(name, path string) {
	m.read++
	part, err := Read(name, path)
	if !m.settled && err == nil {
		m.merged.Commit, m.settled = part.Commit, true
	}
	switch {
	case err != nil:
		m.merged.Errors = append(m.merged.Errors, fail.Problems(err)...)
	case part.Commit != m.merged.Commit:
		m.reject(prose.Code(name)+" is of the commit "+prose.Code(part.Commit)+", not "+prose.Code(m.merged.Commit)+".", rerunShards)
	case len(part.Roots) == 0 && len(part.Errors) > 0:
		m.merged.Errors = append(m.merged.Errors, part.Errors...) // it failed before it knew its roots
	case m.first != nil && !sameSplit(m.first.Shard, part.Shard):
		m.reject(prose.Code(name)+" belongs to another split of the roots than the other reports.", rerunShards)
	case part.Shard != nil && m.shards[part.Shard.Index]:
		m.reject(fmt.Sprintf("Shard %d/%d is there twice.", part.Shard.Index, part.Shard.Count), "Pass each report once.")
	default:
		m.add(name, part)
	}
}

func sameSplit(a, b *report.Shard) bool {
	return a == nil && b == nil || a != nil && b != nil && a.Count == b.Count && a.Selection == b.Selection
}

func (m *merger) add(name string, part *report.Report) {
	if m.first == nil {
		m.first, m.merged.Base = part, part.Base
	}
	if m.merged.Config = cmp.Or(m.merged.Config, part.Config); part.Config != "" && part.Config != m.merged.Config {
		m.reject(prose.Code(name)+" was made with another settings file than the other reports.", "Give every job the same `config`, or each gate its own `header`.")
	}
	if part.Shard != nil {
		m.shards[part.Shard.Index] = true
	}
	// The verdict is worked out again from the findings; a stated one counts only if it is worse.
	stated := gate.Rank(part.Verdict)
	for _, root := range part.Roots {
		stated = max(stated, gate.Rank(root.Verdict))
		for i := range root.Findings {
			root.Findings[i].Accepted = false // only comments accept, never a report
		}
	}
	if gate.Decide(part, gate.OnBlock); stated > gate.Rank(part.Verdict) {
		m.reject(prose.Code(name)+" has a verdict that its findings do not account for.", rerunShards)
	}
	for _, root := range part.Roots {
		rootName := prose.RootName(root.Dir, root.Environment, root.Workspace)
		if key := fmt.Sprint(rootName, " ", root.Part); m.roots[key] {
			m.reject(prose.Code(rootName)+" is in more than one report.", "Pass each report once, and review each root in one job.")
		} else {
			m.roots[key], m.merged.Roots = true, append(m.merged.Roots, root)
		}
	}
	m.merged.Errors = append(m.merged.Errors, part.Errors...)
	m.merged.OtherCosts = append(m.merged.OtherCosts, part.OtherCosts...)
	for _, notice := range part.Notices {
		if !slices.Contains(m.merged.Notices, notice) {
			m.merged.Notices = append(m.merged.Notices, notice)
		}
	}
}

func (m *merger) checkWhole() {
	if m.read == 0 && len(m.merged.Errors) == 0 {
		m.reject("There are no reports to merge.", "Name their files, or a directory of them.")
	}
	if m.first == nil || m.first.Shard == nil {
		return
	}
	var missing, present []string
	for index := 1; index <= min(m.first.Shard.Count, targets.MaxShards+1); index++ {
		if !m.shards[index] {
			missing = append(missing, fmt.Sprintf("%d/%d", index, m.first.Shard.Count))
		}
	}
	for _, root := range m.merged.Roots {
		// All that the backend listed for a root were one target when the roots were split.
		if root.WorkspaceFound {
			root.Workspace = "default"
		}
		present = append(present, prose.RootName(root.Dir, root.Environment, root.Workspace))
	}
	present = slices.Compact(slices.Sorted(slices.Values(present)))
	switch {
	case len(missing) > 0:
		m.reject("There is no report from "+prose.Pick(len(missing), "shard ", "shards ")+prose.List(missing, 8)+", so some roots were not reviewed.", rerunShards)
	case len(m.merged.Errors) == 0 && targets.Digest(present) != m.first.Shard.Selection:
		m.reject("The reports together do not cover the roots that were chosen.", rerunShards)
	}
}
