package bot

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/github/actions"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/render"
	"github.com/plangate/plangate/pkg/report"
)

var annotationLevels = []actions.Level{actions.Notice, actions.Warning, actions.Error}

// annotate fills the runner's few places for annotations, problems first.
func (b *bot) annotate(result *report.Report, written []actions.Annotation) {
	problems := slices.Clone(result.Errors)
	for _, root := range result.Roots {
		problems = append(problems, root.Errors...)
	}
	used := map[actions.Level]int{}
	for _, annotation := range written {
		used[annotation.Level]++
	}
	add := func(level actions.Level, title, file string, line int, sentences ...string) {
		for i, sentence := range sentences {
			sentences[i] = render.Plain(sentence)
		}
		used[level]++
		if used[level] <= actions.MaxAnnotations {
			b.runner.Annotate(actions.Annotation{
				Level: level, Title: title, File: file, Line: line,
				Message: strings.TrimSpace(strings.Join(sentences, "\n")),
			})
		}
	}
	for _, problem := range problems {
		add(actions.Error, "plangate", problem.File, problem.Line, problem.Summary, problem.Cause, problem.Fix)
	}
	for _, notice := range result.Notices {
		add(actions.Warning, "plangate", "", 0, notice)
	}
	for _, finding := range annotatedFindings(result) {
		level, title := annotationLevels[rules.Weight(finding.Severity)], finding.Rule+" in "+render.Plain(finding.dir)
		if finding.Accepted {
			level = actions.Notice
		}
		if finding.AtBase {
			finding.File = "" // the line is not in this commit
		}
		if finding.Pending {
			// In the diff, it would read as a fault of that line.
			title, finding.File, finding.Line, finding.Origin = "Pending: "+title, "", 0, nil
		}
		// A deleted file has no line.
		if origin := finding.Origin; origin != nil && origin.Line > 0 {
			add(level, title, origin.File, origin.Line, finding.Summary, finding.Fix)
		}
		add(level, title, finding.File, finding.Line, append([]string{finding.Summary, finding.Fix}, strings.Split(finding.Snippet, "\n")...)...)
	}
	warnings, _ := render.EngineWarnings(result)
	for _, warning := range warnings {
		level, place := actions.Notice, report.Place{}
		if warning.Prominent {
			level = actions.Warning
		}
		if len(warning.Places) > 0 {
			place = warning.Places[0]
		}
		add(level, "The engine warns", place.File, place.Line, warning.Text, strings.Join(strings.Fields(warning.Detail), " "))
	}
}

type findingIn struct {
	report.Finding
	dir string
}

// annotatedFindings puts pending work last, where it takes no place from the pull request's own.
func annotatedFindings(result *report.Report) (all []findingIn) {
	for _, root := range result.Roots {
		for _, finding := range render.Telling(root.Findings) {
			all = append(all, findingIn{finding, root.Dir})
		}
	}
	slices.SortStableFunc(all, func(a, b findingIn) int { return render.OwnFirst(a.Finding, b.Finding) })
	return all
}

// ownAnnotation is about the step itself, and not about a place in the code.
func ownAnnotation(level actions.Level, message string) actions.Annotation {
	return actions.Annotation{Level: level, Title: "plangate", Message: message}
}

// failStep tells of an error that ends the step, and returns the exit code.
func (b *bot) failStep(err error) int {
	b.runner.Annotate(ownAnnotation(actions.Error, b.describe(err)))
	return gate.ExitError
}
