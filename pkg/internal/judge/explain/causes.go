package explain

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Cause is a change that no other explains, and the replacements that it brings about.
type Cause struct {
	// Resource is replaced, or updated in a way that replaces others.
	Resource *plan.Resource
	// Attributes are its changes that matter here.
	Attributes []report.Attribute
	Where      Location
	Follows    []*plan.Resource
	Links      []report.Link

	// linkAt finds a link by the blocks at its ends.
	linkAt map[[2]string]int
}

// CauseOf returns the cause that a replaced resource is, or follows from.
func (e *Explanation) CauseOf(r *plan.Resource) *Cause {
	return e.causeOf[r]
}

// ReportCauses gives the causes as the report lists them.
func (e *Explanation) ReportCauses() []report.Cause {
	causes := []report.Cause{}
	for _, c := range e.Causes {
		entry := report.Cause{
			Address: c.Resource.Address, Attributes: []string{}, Follows: []string{}, Links: c.Links,
			File: c.Where.File, Line: c.Where.Line, Origin: c.Where.Origin,
		}
		if entry.Origin == nil && c.Where.Edited != (report.Place{}) {
			entry.Origin = &c.Where.Edited
		}
		for _, attribute := range c.Attributes {
			if name := plan.TopAttribute(attribute.Path); !slices.Contains(entry.Attributes, name) {
				entry.Attributes = append(entry.Attributes, name)
			}
		}
		for _, follower := range c.Follows {
			entry.Follows = append(entry.Follows, follower.Address)
		}
		causes = append(causes, entry)
	}
	return causes
}

func (e *Explanation) findCauses() {
	most := len(e.in.Plan.Resources)
	l := &linker{Explanation: e, nodes: make(map[*plan.Resource]*node, most), shortlists: map[argument]*shortlist{}}
	e.causeOf = make(map[*plan.Resource]*Cause, most)
	counted := make(map[*node]bool, most)
	for _, r := range e.in.Plan.Resources {
		if r.Action != report.Replace {
			continue
		}
		n := l.node(r, "")
		root := n.root
		cause := e.causeOf[root.Resource]
		if cause == nil {
			cause = &Cause{Resource: root.Resource, Attributes: root.own, Where: e.locateChange(root.Resource, root.own)}
			e.Causes = append(e.Causes, cause)
			e.causeOf[root.Resource] = cause
		}
		e.causeOf[r] = cause
		if n != root {
			cause.Follows = append(cause.Follows, r)
		}
		for ; n.parent != nil && !counted[n]; n = n.parent {
			counted[n] = true
			cause.link(n.parent.Block, n.Block)
		}
	}
	slices.SortStableFunc(e.Causes, func(a, b *Cause) int { return len(b.Follows) - len(a.Follows) })
}

func (c *Cause) link(from, to string) {
	if c.linkAt == nil {
		c.linkAt = map[[2]string]int{}
	}
	ends := [2]string{from, to}
	at, known := c.linkAt[ends]
	if !known {
		at, c.linkAt[ends] = len(c.Links), len(c.Links)
		c.Links = append(c.Links, report.Link{From: from, To: to})
	}
	c.Links[at].Count++
}
