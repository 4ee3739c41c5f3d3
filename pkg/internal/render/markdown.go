// Package render writes a report or a checklist for people. It trusts no string in either.
package render

import (
	"slices"
	"strconv"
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

// brief is true of a comment. A job summary names every resource that it has room for.
func (p Page) brief() bool { return p.Limit <= CommentLimit }

// Markdown renders the report in as much detail as fits the page's limit.
func Markdown(r *report.Report, page Page) string {
	byRisk := summary.ByRisk(r.Roots)
	roots, batches := clusters(byRisk), foldChanges(byRisk)
	all, changes := entries(r, roots), listings(batches, len(r.Roots) > 1, page.brief())
	standing := Standing{Verdict: r.Verdict, Headline: summary.Headline(r, page.FailOn), RiskID: r.RiskID, Accepted: r.Accepted}
	overview := strings.TrimSpace(bulkSentences(batches) + " " + pendingCount(r.Roots...))
	return fit(page, details(all, roots), changes, func(level detail) *markdown {
		m := &markdown{Page: page, detail: level, report: r, roots: roots}
		m.write(standing, all, overview, changes)
		return m
	})
}

type markdown struct {
	Page
	detail
	report *report.Report
	roots  []cluster
	out    strings.Builder
	// shortened is set once something was left out.
	shortened bool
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

func (m *markdown) write(standing Standing, all []entry, overview string, changes []*listing) {
	m.block(m.heading(standing))

	kept, left := mostTelling(all, m.entries)
	shown, folded := inView(slices.DeleteFunc(slices.Clone(kept), isStep))
	seen := map[string]bool{}
	m.writeEntries(shown, seen)
	m.writeIgnoredValues()
	m.writeTable()
	m.writeCost(!m.bare)
	if overview != "" {
		m.block(inline(overview)) // it starts with code, or with a number and a space, so it makes no list
	}
	if len(folded) > 0 {
		m.fold(foldedTitle(folded), func() { m.writeEntries(folded, seen) })
	}
	if !m.bare {
		m.writeRollout(kept)
	}
	m.writeWarnings(!m.bare)
	m.writeAccess()
	if !m.bare {
		m.writeGraph()
	}
	for _, l := range changes {
		m.writeListing(l)
	}
	if len(left) > 0 || m.shortened || m.bare {
		m.writeShortened(left)
	}
	if paragraph := m.acceptance(standing); paragraph != "" {
		m.block(paragraph)
	}
	m.writeFooter()
}

func countFindings(list []entry) (count int) {
	for _, e := range list {
		count += e.findings()
	}
	return count
}

func (m *markdown) writeShortened(left []entry) {
	what, where := "some detail", "The JSON report has everything."
	if len(left) > 0 {
		var named, byRule []string
		counts := map[string]int{}
		for _, e := range left {
			if e.Rule != "" && counts[e.Rule] == 0 && len(named) < few {
				named = append(named, e.Rule)
			}
			counts[e.Rule] += e.findings()
		}
		for _, rule := range named {
			byRule = append(byRule, strconv.Itoa(counts[rule])+" "+prose.Code(prose.Shorten(rule, 40)))
		}
		what = prose.Count(countFindings(left), "finding")
		if len(byRule) > 0 {
			what += inline(", among them " + prose.List(byRule, few))
		}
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
