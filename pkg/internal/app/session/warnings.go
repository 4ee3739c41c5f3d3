package session

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Warnings masks the engine's warnings and joins the like ones. It comes after the plan is read, which has the
// secrets that they may quote. What a failed check's finding says is left out.
func (s *Session) Warnings(given engine.Warnings, failed []plan.FailedCheck) []report.Warning {
	if len(given) > 0 {
		s.learnUnitSecrets()
	}
	told := map[string]bool{}
	for _, check := range failed {
		for _, message := range check.Messages {
			// The error of a check's own data source is there as "Summary: detail", or in a list of such.
			for line := range strings.Lines(message) {
				line = strings.TrimPrefix(strings.TrimSpace(line), "- ")
				summary, _, _ := strings.Cut(line, ": ")
				told[line], told[summary] = true, true
			}
		}
	}
	type wording struct{ summary, detail string }
	alike := map[wording]*report.Warning{}
	counted := map[engine.Diagnostic]bool{}
	for _, w := range given {
		if _, count := w.Undeclared(); count > 0 || told[w.Summary] || w.FailedCheck() != "" && len(failed) > 0 {
			continue
		}
		// The engine repeats itself for each instance, and OpenTofu for each time that it loads the file.
		if w.File != "" && counted[w.Diagnostic] {
			continue
		}
		counted[w.Diagnostic] = true
		summary, detail := s.wordsOf(w)
		key := wording{summary, detail}
		if alike[key] == nil {
			alike[key] = &report.Warning{Summary: summary, Detail: detail}
		}
		alike[key].Count++
		if place := s.placeOf(w.Diagnostic); place.File != "" {
			alike[key].Places = append(alike[key].Places, place)
		}
	}
	// The engine's order differs from run to run.
	var all []report.Warning
	for _, w := range alike {
		slices.SortFunc(w.Places, func(a, b report.Place) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
		w.Places = slices.Compact(w.Places)
		all = append(all, *w)
	}
	slices.SortFunc(all, func(a, b report.Warning) int {
		return cmp.Or(strings.Compare(a.Summary, b.Summary), strings.Compare(a.Detail, b.Detail))
	})
	return append(s.undeclared(given), all...)
}

// wordsOf keeps only a plain heading where values are not to be shown, or where not all secrets are known, as in a remote run.
func (s *Session) wordsOf(w engine.Warning) (summary, detail string) {
	if s.remote != nil || s.checkout.Settings.HideValues {
		return cmp.Or(s.message(plainWords.FindString(w.Summary)), "A warning that may quote a value"), ""
	}
	return s.message(w.Summary), strings.TrimSpace(s.message(w.Detail))
}

// placeOf puts what is in fetched code at the call that leads there.
func (s *Session) placeOf(diagnostic engine.Diagnostic) (place report.Place) {
	if call, words := s.foreignPlace(diagnostic); words != "" {
		diagnostic = engine.Diagnostic{File: call.Filename, Line: call.Start.Line}
	}
	place.File, place.Line = s.place(diagnostic)
	return place
}

// undeclared has a warning for each value without a variable. The engine names only two, and no line,
// so the var files are read too.
func (s *Session) undeclared(given engine.Warnings) (all []report.Warning) {
	assigned := s.Module.Undeclared(s.VarFiles)
	var names []string
	total := 0
	for _, w := range given {
		name, count := w.Undeclared()
		if total += count; name != "" {
			names = append(names, name)
		}
	}
	// Terragrunt can generate declarations, so for a unit only the engine's word counts.
	if root := s.Target.Root; root == nil || root.Unit == nil {
		names = slices.AppendSeq(names, maps.Keys(assigned))
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		w := report.Warning{
			Summary: "Value for undeclared variable", Count: max(len(assigned[name]), 1),
			Variable: s.Secrets.Scrub(name), Suggestion: s.Module.SimilarVariable(name),
		}
		for _, attr := range assigned[name] {
			if file := s.checkout.Relative(attr.Range.Filename); filepath.IsLocal(file) {
				w.Places = append(w.Places, report.Place{File: file, Line: attr.Range.Start.Line})
			}
		}
		all, total = append(all, w), total-w.Count
	}
	if total > 0 {
		all = append(all, report.Warning{
			Summary: "Value for undeclared variable", Detail: "The engine counts these, but does not name them.", Count: total,
		})
	}
	return all
}
