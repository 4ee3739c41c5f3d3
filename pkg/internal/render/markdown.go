// Package render writes a report or a checklist for people. It trusts no string in either.
package render

import (
	"math"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// Size limits in bytes. GitHub refuses a longer comment and drops a longer summary; both leave room for a marker or a banner.
const (
	CommentLimit = 65536 - 512
	SummaryLimit = 1<<20 - 16<<10
)

// Page says how and where a report is shown.
type Page struct {
	FailOn gate.FailOn
	Limit  int
	// Header tells this review from others on the same pull request.
	Header string
	// RunURL and RepositoryURL give links where they are set.
	RunURL, RepositoryURL string
	// Waiting says who has still to accept. Final is set where no comment could accept anything.
	Waiting string
	Final   bool
}

// detail is one step on the way from everything to only the worst.
type detail struct {
	harmless, destructive depth
	// snippet caps the lines of a snippet. A longer one is left out whole, as half of it would mislead.
	snippet int
	// mildest is the urgency below which entries are only counted.
	mildest int
	// entries, rows and names cap the findings, the table's rows, and the other roots that are named for not passing.
	entries, rows, names int
}

// details drop whole levels, harmless first. The last one fits any report.
var details = func() []detail {
	const all = math.MaxInt
	steps := []detail{
		{everything, everything, all, 0, all, all, all},
		{addressOnly, everything, all, 0, all, all, all},
		{addressOnly, forcingOnly, all, 0, all, all, all},
		{omitted, forcingOnly, all, 0, all, all, all},
		{omitted, addressOnly, all, 0, all, all, all},
		{omitted, omitted, all, 0, all, all, all},
		{omitted, omitted, 60, 1, all, all, all},
	}
	for size := 512; size >= 1; size /= 2 {
		steps = append(steps, detail{omitted, omitted, min(size, 12), 1, size, size, all})
	}
	for names := 4096; names >= 1; names /= 2 {
		steps = append(steps, detail{omitted, omitted, 0, 1, 1, 1, names})
	}
	return steps
}()

// Markdown renders the report in as much detail as fits the page's limit.
func Markdown(r *report.Report, page Page) string {
	roots := clusters(summary.ByRisk(r.Roots))
	all := entries(r, roots)
	var m *markdown
	for _, level := range details {
		m = &markdown{Page: page, detail: level, report: r, roots: roots}
		m.write(all)
		if m.fits() {
			break
		}
	}
	return m.out.String()
}

type markdown struct {
	Page
	detail
	report *report.Report
	roots  []cluster
	out    strings.Builder
}

func (m *markdown) fits() bool { return m.out.Len() <= m.Limit }

func (m *markdown) block(text string) {
	if m.out.Len() > 0 {
		m.out.WriteString("\n")
	}
	m.out.WriteString(text + "\n")
}

// fold wraps blocks in a closed section. The title is ours, never the report's.
func (m *markdown) fold(title string, write func()) {
	m.block("<details><summary>" + title + "</summary>")
	write()
	m.block("</details>")
}

var verdictIcons = []string{"✅", "⚠️", "🛑", "❌"}

func (m *markdown) write(all []entry) {
	standing := Standing{
		Verdict: m.report.Verdict, Headline: summary.Headline(m.report, m.FailOn),
		RiskID: m.report.RiskID, Accepted: m.report.Accepted,
	}
	m.block(m.heading(standing))

	kept := slices.DeleteFunc(slices.Clone(all), func(e entry) bool { return e.urgency < m.mildest || isStep(e) })
	steps := len(slices.DeleteFunc(slices.Clone(all), func(e entry) bool { return m.mildest > 0 || !isStep(e) }))
	kept = kept[:min(len(kept), m.entries)]
	shown := min(visibleEntries, len(kept))
	if first := slices.IndexFunc(kept, func(e entry) bool { return e.urgency == 0 }); first >= 0 {
		shown = min(shown, first)
	}
	seen := map[string]bool{}
	m.writeEntries(kept[:shown], seen)
	m.writeIgnoredValues()
	m.writeTable()
	m.writeCost(m.mildest == 0)
	if sentence := pendingCount(m.report.Roots...); sentence != "" {
		m.block(sentence)
	}
	if folded := kept[shown:]; len(folded) > 0 {
		noun := "more finding"
		if folded[0].weight == 0 {
			noun = "note"
		}
		m.fold(prose.Count(len(folded), noun), func() { m.writeEntries(folded, seen) })
	}
	if m.mildest == 0 {
		m.writeRollout(all)
	}
	m.writeWarnings(m.mildest == 0)
	m.writeAccess()
	if m.destructive != omitted {
		m.writeGraph()
	}
	m.writeChanges(func(change report.Change) bool { return !change.Drift && !change.Pending }, "")
	m.writeChanges(isPendingWork, " pending on the base branch")
	m.writeChanges(func(change report.Change) bool { return change.Drift }, " from drift")
	if left := len(all) - len(kept) - steps; left > 0 || m.harmless != everything {
		m.writeShortened(left)
	}
	if paragraph := m.acceptance(standing); paragraph != "" {
		m.block(paragraph)
	}
	m.writeFooter()
}

func (m *markdown) writeShortened(findings int) {
	what, where := "some detail of the changes", "The JSON report has everything."
	if findings > 0 {
		what = prose.Count(findings, "finding") + " and the list of changes"
	}
	if m.RunURL != "" && m.Limit < SummaryLimit {
		where = "The [job summary](" + m.RunURL + ") has more."
	}
	m.block("To fit, this leaves out " + what + ". " + where)
}

func (m *markdown) writeFooter() {
	var parts []string
	if commit := m.report.Commit; commit != "" {
		parts = append(parts, "Commit "+inline(commit[:min(len(commit), 7)]))
	}
	for _, root := range m.roots {
		if engine := inline(prose.Shorten(root.Engine, 40)); engine != "" && !slices.Contains(parts, engine) && len(parts) < 4 {
			parts = append(parts, engine)
		}
	}
	if m.report.RiskID != "" {
		parts = append(parts, "risk "+prose.Code(m.report.RiskID))
	}
	if m.RunURL != "" {
		parts = append(parts, "[run]("+m.RunURL+")")
	}
	m.block("<sub>" + strings.Join(append([]string{"plangate"}, parts...), " · ") + "</sub>")
}
