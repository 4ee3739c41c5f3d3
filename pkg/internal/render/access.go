package render

import (
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

func (m *markdown) writeAccess() {
	lines := []string{tableRow([]string{"Who", "Change", "What", "Through"}), "|---|---|---|---|"}
	shown, total := 0, 0
	for _, root := range m.roots {
		if root.Access == nil {
			continue
		}
		total += len(root.Access.Changes) + max(0, root.Access.Omitted)
		for _, change := range root.Access.Changes[:min(len(root.Access.Changes), m.access-shown)] {
			through := prose.Code(change.Address)
			if change.Like > 0 {
				through += " and " + strconv.Itoa(change.Like) + " like it"
			}
			if len(m.report.Roots) > 1 {
				through += " in " + prose.Code(root.names[0]) // the first root stands for its cluster
			}
			lines = append(lines, tableRow([]string{cell(change.Who), accessVerb(change), cell(accessObject(change)), cell(through)}))
			shown++
		}
	}
	if shown == 0 {
		m.shortened = m.shortened || total > 0 && m.access == 0
		return
	}
	m.fold("Who gains or loses access", func() {
		m.block(strings.Join(lines, "\n"))
		if shown < total {
			m.block("This leaves out " + prose.Count(total-shown, "more change") + " of access.")
		}
	})
}

func accessVerb(change report.AccessChange) string {
	switch {
	case change.Deny && change.Change == report.AccessLost:
		return "is no longer denied"
	case change.Deny:
		return "is denied"
	}
	return cell(string(change.Change))
}

func accessObject(change report.AccessChange) string {
	text := change.What
	if change.On != "" {
		text += " on " + change.On
	}
	if change.If != "" {
		text += " if " + change.If
	}
	return text
}
