package render

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// maxGraphLinks keeps a graph small enough to read.
const maxGraphLinks = 20

// Mermaid has its own markup, so a label keeps only what a block's name can have.
var unsafeInLabel = regexp.MustCompile(`[^\pL\pN_.-]`)

// writeGraph draws the cascades of more than one level.
func (m *markdown) writeGraph() {
	var links []report.Link
	for _, root := range m.roots {
		for _, cause := range root.Causes {
			if len(links) <= maxGraphLinks && isDeep(cause.Links) {
				links = addLinks(links, cause.Links)
			}
		}
		if len(links) > 0 {
			break // the gravest root stands for the others
		}
	}
	if len(links) == 0 {
		return
	}
	lines := []string{"flowchart LR"}
	var blocks []string
	node := func(block string) string {
		if at := slices.Index(blocks, block); at >= 0 {
			return fmt.Sprintf("n%d", at)
		}
		blocks = append(blocks, block)
		return fmt.Sprintf(`n%d["%s"]`, len(blocks)-1, unsafeInLabel.ReplaceAllString(prose.Shorten(block, 90), "."))
	}
	for _, link := range links[:min(len(links), maxGraphLinks)] {
		lines = append(lines, fmt.Sprintf("  %s -->|%d| %s", node(link.From), link.Count, node(link.To)))
	}
	title := "How it spreads"
	if len(links) > maxGraphLinks {
		title += ", in part"
	}
	m.fold(title, func() { m.block(fence("mermaid", lines)) })
}

// isDeep reports whether one link starts where another ends.
func isDeep(links []report.Link) bool {
	starts := map[string]bool{}
	for _, link := range links {
		starts[link.From] = true
	}
	return slices.ContainsFunc(links, func(link report.Link) bool { return starts[link.To] })
}

// addLinks keeps one link more than is drawn, which tells that the graph is only a part.
func addLinks(links, more []report.Link) []report.Link {
	for _, link := range more {
		if at := slices.IndexFunc(links, func(l report.Link) bool { return l.From == link.From && l.To == link.To }); at >= 0 {
			links[at].Count += link.Count
		} else if len(links) <= maxGraphLinks {
			links = append(links, link)
		}
	}
	return links
}
