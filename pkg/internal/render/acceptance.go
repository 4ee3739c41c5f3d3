package render

import (
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// Standing is where a review's risks stand.
type Standing struct {
	Verdict          report.Verdict
	Headline, RiskID string
	Accepted         *report.Acceptance
}

// These are markers in stored comments, and must never change: the paragraph before the footer starts with one.
const (
	invitation = "If this is intended, "
	accepted   = "☑️ "
	footer     = "\n<sub>plangate"
)

func (p Page) heading(s Standing) string {
	icon := verdictIcons[gate.Rank(s.Verdict)]
	title := inline(s.Headline)
	switch code := gate.ExitCode(s.Verdict, p.FailOn); {
	case code == gate.ExitBlocked:
		icon = verdictIcons[gate.Rank(report.Block)]
	case code == gate.ExitPass && s.Accepted != nil:
		icon = strings.TrimSpace(accepted)
	}
	if p.Header != "" {
		title += " · " + prose.Code(p.Header)
	}
	return "### " + icon + " " + title
}

// acceptance says who accepted the risks, or how someone can.
func (p Page) acceptance(s Standing) string {
	switch {
	case s.Accepted != nil:
		var lines []string
		for _, sentence := range acceptances(s.Accepted) {
			lines = append(lines, accepted+inline(sentence))
		}
		return strings.Join(lines, "\n")
	case s.RiskID == "" || p.Final || gate.ExitCode(s.Verdict, p.FailOn) != gate.ExitBlocked:
		return ""
	}
	return strings.TrimSpace(invitation + "a reviewer can comment " +
		prose.Code("/plangate accept "+s.RiskID+" <reason>") + ". " + inline(p.Waiting))
}

// acceptances has a sentence for each person who accepted.
func acceptances(first *report.Acceptance) (sentences []string) {
	if first == nil {
		return nil
	}
	for _, a := range append([]report.Acceptance{*first}, first.Also[:min(len(first.Also), 9)]...) {
		sentences = append(sentences, "Accepted by "+prose.Code(a.By)+" on "+a.At.UTC().Format("2006-01-02 15:04")+
			" UTC: "+prose.Code(a.Reason))
	}
	return sentences
}

// Restate rewrites the heading and the acceptance of a comment for another standing, and so needs no report.
// The body must start with its heading, not with the marker.
func Restate(body string, page Page, s Standing) string {
	body = strings.ReplaceAll(body, "\r\n", "\n")
	_, body, _ = strings.Cut(body, "\n")
	end := strings.LastIndex(body, footer)
	if end < 0 {
		end = strings.LastIndexByte(strings.TrimSpace(body), '\n') + 1 // someone edited it; the record stays last
	}
	kept := strings.TrimRight(body[:end], "\n")
	at := strings.LastIndex(kept, "\n\n")
	if at >= 0 && (strings.HasPrefix(kept[at+2:], invitation) || strings.HasPrefix(kept[at+2:], accepted)) {
		kept = kept[:at]
	}
	if paragraph := page.acceptance(s); paragraph != "" {
		kept += "\n\n" + paragraph
	}
	return page.heading(s) + "\n" + kept + "\n\n" + strings.TrimLeft(body[end:], "\n")
}

// Reply is a comment of plain sentences, one a paragraph.
func Reply(sentences ...string) string {
	paragraphs := make([]string, len(sentences))
	for i, sentence := range sentences {
		paragraphs[i] = inline(sentence)
	}
	return strings.Join(paragraphs, "\n\n") + "\n"
}
