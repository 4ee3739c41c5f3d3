package rules

import (
	"fmt"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// A group is instances of one block to which the same thing happens for the same reason.
type group []*plan.Resource

// fold groups the resources that keep accepts. Those for which it gives different notes stay apart.
func fold(resources []*plan.Resource, keep func(*plan.Resource) (note string, ok bool)) []group {
	var groups []group
	index := map[string]int{}
	for _, r := range resources {
		note, ok := keep(r)
		if !ok {
			continue
		}
		key := fmt.Sprint(r.Block, r.Action, r.CreateFirst, r.Reason, r.Deferred, r.Pending, r.Deposed != "", paths(r.Forcing()), note)
		if _, seen := index[key]; !seen {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], r)
	}
	return groups
}

func paths(attributes []report.Attribute) []string {
	var paths []string
	for _, attribute := range attributes {
		paths = append(paths, attribute.Path)
	}
	return paths
}

func (in *Input) finding(g group, summary, fix string) report.Finding {
	return placed(report.Finding{Addresses: g.addresses(), Summary: summary, Fix: fix}, in.Why.Locate(g[0]))
}

func placed(finding report.Finding, where explain.Location) report.Finding {
	finding.File, finding.Line, finding.AtBase, finding.Origin = where.File, where.Line, where.AtBase, where.Origin
	return finding
}

func (g group) addresses() []string {
	addresses := make([]string, len(g))
	for i, r := range g {
		addresses[i] = r.Address
	}
	return addresses
}

func (g group) subject() string {
	subject := prose.Codes(g.addresses(), 3)
	if len(g) > 3 {
		subject = fmt.Sprintf("%d instances of %s", len(g), prose.Code(g[0].Block))
	}
	if g[0].Deposed != "" {
		subject += " (deposed)"
	}
	return subject
}

func (g group) pick(one, many string) string {
	return prose.Pick(len(g), one, many)
}
