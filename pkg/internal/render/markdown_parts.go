package render

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// openSnippet is the most lines of a snippet that are shown unfolded.
const openSnippet = 15

func (m *markdown) writeEntries(list []entry, seenFixes map[string]bool) {
	for _, e := range list {
		if !m.fits() {
			return
		}
		text := e.icon + " "
		if e.root != "" {
			text += inline(e.root) + ": "
		}
		if e.Pending {
			text += "**Pending:** "
		}
		text += linked(e.Summary, m.editLinks(e.Finding)) + places(e.Finding, m.link) + m.references(e.See)
		if sentence := e.likesSentence(); sentence != "" {
			text += " " + inline(sentence)
		}
		if e.Rule != "" {
			text += " <sub>" + inline(e.ruleNames()) + "</sub>"
		}
		if e.detail != "" {
			m.block(text)
			m.block(fence("text", detailLines(e.detail, maxDetailLines)))
			text = ""
		}
		if e.cause != "" {
			text += "\nLikely cause: " + inline(e.cause)
		}
		if fix := e.advice(); fix != "" && (!seenFixes[fix] || e.Snippet != "") {
			seenFixes[fix] = true
			text += "\n↳ " + inline(fix)
		}
		if text != "" {
			m.block(strings.TrimPrefix(text, "\n"))
		}
		m.writeSnippet(e.Finding)
		m.writeLikes(e)
		switch {
		case len(e.cures) == 0:
		case m.bare:
			m.block(e.curesTitle() + ".")
		default:
			m.fold(e.curesTitle(), func() { m.writeEntries(e.cures, seenFixes) })
		}
	}
}

// editLinks has a link for each edit that the summary may name, by the words in which it does.
func (m *markdown) editLinks(finding report.Finding) map[string]string {
	links := map[string]string{}
	for _, edit := range editsOf(finding) {
		links[rules.PlaceInWords(edit)] = m.link(edit, false)
	}
	return links
}

func editsOf(finding report.Finding) []report.Place {
	if finding.Origin == nil {
		return finding.Confirmed
	}
	return append([]report.Place{*finding.Origin}, finding.Confirmed...)
}

func (m *markdown) writeSnippet(finding report.Finding) {
	language := cmp.Or(rules.TraitsOf(finding).SnippetLanguage, "hcl")
	switch lines := snippetLines(finding.Snippet); {
	case len(lines) == 0:
	case len(lines) > m.snippet:
		m.block("These " + prose.Count(len(lines), "line") + " do not fit here. `plangate review` prints them.")
	case len(lines) > openSnippet:
		m.fold(prose.Count(len(lines), "line")+" to copy", func() { m.block(fence(language, lines)) })
	default:
		m.block(fence(language, lines))
	}
}

var (
	referenceText = regexp.MustCompile(`^[a-z #0-9]{1,20}$`)
	referencePath = regexp.MustCompile(`^/(pull|actions/runs)/\d{1,20}(/attempts/\d{1,4})?$`)
)

// references links to the repository's own runs and pull requests only, whatever a report holds.
func (m *markdown) references(all []report.Reference) string {
	var links []string
	for _, reference := range all[:min(len(all), 8)] {
		path, inside := strings.CutPrefix(reference.URL, m.RepositoryURL)
		if inside && m.RepositoryURL != "" && referencePath.MatchString(path) && referenceText.MatchString(reference.Text) {
			links = append(links, "["+reference.Text+"]("+reference.URL+")")
		} else {
			links = append(links, prose.Code(reference.URL))
		}
	}
	if len(links) == 0 {
		return ""
	}
	return " See " + prose.List(links, len(links)) + "."
}

// places names where a finding's value is set and where it comes from, unless its summary does.
func places(f report.Finding, name func(place report.Place, atBase bool) string) string {
	said := func(place report.Place) bool {
		return slices.Contains(editsOf(f), place) && strings.Contains(f.Summary, rules.PlaceInWords(place))
	}
	var parts []string
	switch place := (report.Place{File: f.File, Line: f.Line}); {
	case f.File == "":
	case f.AtBase:
		parts = append(parts, "was at "+name(place, true))
	case !said(place):
		parts = append(parts, name(place, false))
	}
	if f.Origin != nil && !said(*f.Origin) {
		parts = append(parts, "value from "+name(*f.Origin, false))
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

// link leads to the base commit for a place without a line, which is a file that the pull request deletes or empties.
func (m *markdown) link(place report.Place, atBase bool) string {
	label := rules.PlaceInWords(place)
	commit, anchor := m.report.Commit, ""
	if place.Line > 0 {
		anchor = fmt.Sprintf("#L%d", place.Line)
	}
	if atBase || place.Line == 0 {
		commit = m.report.Base
	}
	if m.RepositoryURL == "" || commit == "" || !filepath.IsLocal(place.File) || len(commit+place.File) > maxDetailLine {
		return label
	}
	steps := append([]string{commit}, strings.Split(place.File, "/")...)
	for i, step := range steps {
		steps[i] = url.PathEscape(step)
	}
	return fmt.Sprintf("[%s](%s/blob/%s%s)", label, m.RepositoryURL, strings.Join(steps, "/"), anchor)
}

func (m *markdown) writeListing(l *listing) {
	m.shortened = m.shortened || l.isCut()
	m.fold(l.title, func() { m.block(fence("diff", l.lines())) })
}

// writeLikes lists the findings that an entry stands for besides its own.
func (m *markdown) writeLikes(e entry) {
	listed := e.listedLikes(m.likes, m.brief())
	title := strconv.Itoa(len(e.likes)) + " more like it"
	m.shortened = m.shortened || m.likes < len(e.likes)
	switch {
	case len(e.likes) == 0:
	case len(listed) == 0:
		m.block(title + ".")
	default:
		m.fold(title, func() {
			m.writeEntries(listed, nil)
			if left := len(e.likes) - len(listed); left > 0 {
				m.block("… and " + strconv.Itoa(left) + " more.")
			}
		})
	}
}
