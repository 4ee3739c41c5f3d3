package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

const (
	// These bound the section, so that it never takes the room of a finding.
	maxWarnings      = 20
	maxWarningPlaces = 3
	maxWarningDetail = 400
	maxMisspelt      = 3
)

// An EngineWarning is what the engines warned of in one root, or alike in several, as a sentence.
type EngineWarning struct {
	Text, Detail string
	Places       []report.Place
	// Prominent is set for values that are ignored, where the plan is likely not the one that was meant.
	Prominent bool
}

// A sharedWarning is a warning with all the roots that have it.
type sharedWarning struct {
	report.Warning
	roots []string
}

// shareWarnings joins the like warnings of all roots.
func shareWarnings(roots []report.Root) []sharedWarning {
	type wording struct{ summary, detail, variable, suggestion string }
	type sighting struct {
		wording
		place report.Place
	}
	var all []sharedWarning
	index, placed := map[wording]int{}, map[sighting]bool{}
	for _, root := range roots {
		for _, w := range root.Warnings {
			key := wording{w.Summary, w.Detail, w.Variable, w.Suggestion}
			if _, seen := index[key]; !seen {
				index[key] = len(all)
				all = append(all, sharedWarning{Warning: w})
				all[index[key]].Count, all[index[key]].Places = 0, nil
			}
			shared := &all[index[key]]
			shared.Count += max(w.Count, 1)
			if len(roots) > 1 {
				shared.roots = append(shared.roots, summary.RootName(root))
			}
			for _, place := range w.Places {
				if !placed[sighting{key, place}] {
					placed[sighting{key, place}] = true
					shared.Places = append(shared.Places, place)
				}
			}
		}
	}
	return all
}

// EngineWarnings words a report's warnings, the prominent ones first. Folded is how often the others were given.
func EngineWarnings(r *report.Report) (all []EngineWarning, folded int) {
	var ignored, others []sharedWarning
	for _, w := range shareWarnings(r.Roots) {
		switch {
		case w.Variable == "":
			others = append(others, w)
		case w.Suggestion != "" && len(all) < maxMisspelt:
			all = append(all, ignoredValues([]sharedWarning{w}))
		default:
			ignored = append(ignored, w)
		}
	}
	if len(ignored) > 0 {
		all = append(all, ignoredValues(ignored))
	}
	// The rare warning comes before the deprecation that every resource has.
	slices.SortStableFunc(others, func(a, b sharedWarning) int { return cmp.Compare(a.Count, b.Count) })
	for _, w := range others {
		text := inRoots(w.roots) + prose.Code(w.Summary)
		if w.Count > 1 {
			text += fmt.Sprintf(", %d times", w.Count)
		}
		all = append(all, EngineWarning{Text: text, Detail: w.Detail, Places: w.Places})
		folded += w.Count
	}
	return all, folded
}

func ignoredValues(list []sharedWarning) EngineWarning {
	var names, roots []string
	warning := EngineWarning{Prominent: true}
	for _, w := range list {
		names, roots = append(names, w.Variable), append(roots, w.roots...)
		warning.Places = append(warning.Places, w.Places...)
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	warning.Text = inRoots(roots) + prose.Pick(len(names), "The value for ", "The values for ") + prose.Codes(names, 8) +
		prose.Pick(len(names), " is ignored, as no such variable is declared.", " are ignored, as no such variables are declared.")
	if len(list) == 1 && list[0].Suggestion != "" {
		warning.Text += " Did you mean " + prose.Code(list[0].Suggestion) + "?"
	}
	return warning
}

func inRoots(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "In " + prose.Codes(slices.Compact(slices.Sorted(slices.Values(names))), 3) + ": "
}

// where lists the first places in brackets, and counts the rest.
func (w EngineWarning) where(name func(report.Place) string) string {
	if len(w.Places) == 0 {
		return ""
	}
	names := make([]string, len(w.Places))
	for i, place := range w.Places[:min(len(names), maxWarningPlaces)] {
		names[i] = name(place)
	}
	return " (" + prose.List(names, maxWarningPlaces) + ")"
}

// gist is the detail on one line, or the first paragraph of a long one.
func (w EngineWarning) gist() string {
	detail := w.Detail
	if len(detail) > maxWarningDetail {
		detail, _, _ = strings.Cut(detail, "\n\n")
	}
	return prose.Shorten(prose.OneLine(strings.Join(strings.Fields(detail), " ")), maxWarningDetail)
}

func (m *markdown) warningPlace(place report.Place) string { return m.link(place, false) }

// writeIgnoredValues is for the part of the comment that is in plain sight.
func (m *markdown) writeIgnoredValues() {
	all, _ := EngineWarnings(m.report)
	for _, w := range all {
		if w.Prominent {
			m.block("⚠️ " + inline(w.Text) + w.where(m.warningPlace))
		}
	}
}

// writeWarnings folds the engine's other warnings. Without room for them, it only counts them.
func (m *markdown) writeWarnings(room bool) {
	all, count := EngineWarnings(m.report)
	all = slices.DeleteFunc(all, func(w EngineWarning) bool { return w.Prominent })
	if len(all) == 0 {
		return
	}
	title := prose.Count(count, "warning") + " from the engine"
	if !room {
		m.block("The JSON report has " + title + ".")
		return
	}
	m.fold(title, func() {
		for _, w := range all[:min(len(all), maxWarnings)] {
			text := "⚠️ " + inline(w.Text) + w.where(m.warningPlace)
			if w.Detail != "" {
				text += "<br>" + markdownText.Replace(w.gist())
			}
			m.block(text)
		}
		if left := len(all) - maxWarnings; left > 0 {
			m.block("The JSON report has " + prose.Count(left, "more kind") + " of warning.")
		}
	})
}

// warnings puts the prominent ones last, nearest to the verdict.
func (t Terminal) warnings(out *strings.Builder, r *report.Report) {
	all, count := EngineWarnings(r)
	if len(all) == 0 {
		return
	}
	if count > 0 {
		out.WriteString(t.paint(bold, prose.Count(count, "warning")+" from the engine") + "\n")
	}
	for _, w := range all {
		if w.Prominent {
			continue
		}
		out.WriteString("  - " + t.Sentence(w.Text) + w.where(fileAndLine) + "\n")
		if w.Detail != "" {
			out.WriteString("    │ " + w.gist() + "\n")
		}
	}
	for _, w := range all {
		if w.Prominent {
			out.WriteString(t.paint(yellow, "warn ") + " " + t.Sentence(w.Text) + w.where(fileAndLine) + "\n")
		}
	}
	out.WriteString("\n")
}

// sarifWarnings are notifications and not results, which code scanning would keep open as alerts.
func sarifWarnings(r *report.Report) (notifications []object) {
	all, _ := EngineWarnings(r)
	for _, w := range all {
		notification := object{"level": "warning", "message": message(w.Text, w.gist())}
		var locations []object
		for _, place := range w.Places {
			locations = append(locations, sarifLocation(place))
		}
		if len(locations) > 0 {
			notification["locations"] = locations
		}
		notifications = append(notifications, notification)
	}
	return notifications
}
