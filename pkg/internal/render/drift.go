package render

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// IssueLimit leaves room for the marker and the footer.
const IssueLimit = CommentLimit - 512

// driftDetails drop the findings, and the roots' names last. With no rows, a section only names its roots.
var driftDetails = func() ladder {
	steps := ladder{{likes: unlimited, snippet: openSnippet, entries: unlimited, rows: unlimited, names: unlimited}}
	steps.step(func(d *detail) { d.likes, d.snippet, d.bare = 0, 0, true })
	steps.countDown(1024, visibleEntries, func(d *detail, n int) { d.entries = n })
	steps.step(func(d *detail) { d.rows = 0 })
	steps.step(func(d *detail) { d.entries = 1 })
	steps.countDown(4096, 1, func(d *detail, n int) { d.entries, d.names = 0, n })
	return steps
}()

// Title is the issue's, which is plain text.
func (d Drift) Title(header string) string {
	if header != "" {
		header = " (" + header + ")"
	}
	return "Infrastructure drift" + header + ": " + d.headline()
}

func (d Drift) headline() string {
	if d.Clean() {
		return "No drift in " + prose.Count(d.clean, "root")
	}
	var parts []string
	if n := len(d.drifted); n > 0 {
		parts = append(parts, prose.Count(n, "root")+" drifted")
	}
	if n := len(d.unapplied); n > 0 {
		parts = append(parts, prose.Count(n, "root")+" not applied")
	}
	if n := len(d.unchecked); n > 0 {
		parts = append(parts, prose.Count(n, "root")+" not checked")
	}
	if len(d.report.Errors) > 0 {
		parts = append(parts, "the check failed")
	}
	if len(parts) == 0 {
		return "no root was checked"
	}
	return strings.Join(parts, ", ")
}

// Markdown renders as much as fits the page's limit. It names no commit or run, so the same findings give the same text.
func (d Drift) Markdown(page Page) string {
	sections := []driftSection{
		newDriftSection("Not checked", "", d.unchecked, &report.Report{Roots: d.report.Roots, Errors: d.report.Errors}),
		newDriftSection("Changed outside the code",
			"The next apply undoes this. Values read: what runs → what the code says.", d.drifted,
			&report.Report{Roots: d.report.Roots}),
		newDriftSection("Merged but not applied", "The next apply does this, whoever starts it.", d.unapplied,
			&report.Report{Roots: d.report.Roots}),
	}
	var changes []*listing
	for i, section := range sections {
		if len(section.batches) > 0 {
			sections[i].changes = newListing("Changes", section.batches, len(d.report.Roots) > 1, page.brief())
			changes = append(changes, sections[i].changes)
		}
	}
	return fit(page, driftDetails, changes, func(level detail) *markdown {
		m := &markdown{Page: page, detail: level, report: &report.Report{Roots: d.report.Roots}}
		d.write(m, sections)
		return m
	})
}

type driftSection struct {
	title, lead string
	roots       []cluster
	entries     []entry
	batches     []*batch
	changes     *listing
}

func newDriftSection(title, lead string, roots []report.Root, r *report.Report) driftSection {
	roots = summary.ByRisk(roots)
	folded := clusters(roots)
	for i := range folded {
		folded[i].odd = false // the other sections have roots too
	}
	return driftSection{title: title, lead: lead, roots: folded, entries: entries(r, folded), batches: foldChanges(roots)}
}

func (d Drift) write(m *markdown, sections []driftSection) {
	verdict := report.Warn
	switch {
	case d.Clean():
		verdict = report.Pass
	case len(d.unchecked)+len(d.report.Errors) > 0:
		verdict = report.Error
	}
	title := prose.Capital(d.headline())
	if m.Header != "" {
		title += " · " + prose.Code(m.Header)
	}
	m.block("### " + verdictIcons[gate.Rank(verdict)] + " " + title)
	for _, section := range sections {
		if len(section.roots)+len(section.entries) > 0 && m.fits() {
			m.writeDriftSection(section)
		}
	}
	if d.clean > 0 && !d.Clean() {
		m.block(prose.Count(d.clean, "other root") + prose.Pick(d.clean, " is as its", " are as their") + " code says.")
	}
	if len(d.unreadLocks) > 0 {
		m.block("The state's lock could not be read in " + prose.Codes(d.unreadLocks, 2) +
			", so an apply may have been running.")
	}
	if m.shortened || m.bare {
		where := "The JSON report has everything."
		if m.Limit < SummaryLimit {
			where = "The run's job summary has more."
		}
		m.block("To fit, this leaves out detail. " + where)
	}
}

func (m *markdown) writeDriftSection(s driftSection) {
	m.roots = s.roots
	m.block("#### " + s.title)
	if s.lead != "" {
		m.block(s.lead)
	}
	if len(s.roots) > 0 {
		m.block(m.driftRoots())
	}
	kept := s.entries[:min(len(s.entries), m.entries)]
	seen := map[string]bool{}
	shown := min(len(kept), visibleEntries)
	m.writeEntries(kept[:shown], seen)
	if shown < len(kept) {
		m.fold(prose.Count(countFindings(kept[shown:]), "more finding"), func() { m.writeEntries(kept[shown:], seen) })
	}
	if s.changes != nil {
		m.writeListing(s.changes)
	}
}

// driftRoots names a section's roots, worst first.
func (m *markdown) driftRoots() string {
	var lines, names []string
	for _, c := range m.roots {
		names = append(names, c.names...)
	}
	if m.rows == 0 || !slices.ContainsFunc(m.roots, func(c cluster) bool { return len(c.Changes) > 0 }) {
		return "In " + prose.Codes(names, m.names) + "."
	}
	for _, c := range m.roots {
		line := "- "
		if c.Verdict == report.Block {
			line += verdictIcons[gate.Rank(report.Block)] + " "
		}
		lines = append(lines, line+prose.Codes(c.names, m.names)+prose.Pick(len(c.names), ": ", ", each: ")+
			summary.Tally(c.Root))
	}
	return strings.Join(lines, "\n")
}

// Footer says which commit and run the text is from.
func (d Drift) Footer(runURL string) string {
	m := &markdown{Page: Page{RunURL: runURL}, report: &report.Report{Commit: d.report.Commit}}
	m.writeFooter()
	return m.out.String()
}
