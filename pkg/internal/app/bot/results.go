package bot

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/internal/github/actions"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/internal/render"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/report"
)

func (b *bot) writeResults(result *report.Report, commentURL string) error {
	file, err := b.writeReport(result)
	total := summary.Total(result.Roots)
	if b.inputs.command == "verify" && gate.ExitCode(result.Verdict, b.inputs.FailOn) == gate.ExitPass {
		// A container sees the workspace at another path than later steps do.
		plan := strings.TrimPrefix(filepath.ToSlash(b.inputs.PlanFile), actions.ContainerWorkspace+"/")
		err = errors.Join(err, b.runner.SetOutputs([]actions.Output{{Name: "plan-file", Value: plan}}))
	}
	return errors.Join(err, b.runner.SetOutputs([]actions.Output{
		{Name: "verdict", Value: string(result.Verdict)},
		{Name: "risk-id", Value: result.RiskID},
		{Name: "changes", Value: strconv.FormatBool(hasChanges(result))},
		{Name: "to-add", Value: strconv.Itoa(total.Create)},
		{Name: "to-change", Value: strconv.Itoa(total.Update)},
		{Name: "to-replace", Value: strconv.Itoa(total.Replace)},
		{Name: "to-destroy", Value: strconv.Itoa(total.Delete)},
		{Name: "report-file", Value: file},
		{Name: "comment-url", Value: commentURL},
	}))
}

// unwritten explains failures to write the step's own files, if there are any.
func unwritten(failures ...error) error {
	if err := errors.Join(failures...); err != nil {
		return fail.Wrap(err, "The step's results could not be written.", "Check the runner's free disk space.")
	}
	return nil
}

// writeReport returns a path that later steps can open. A container shares only
// the workspace with them, so there the report goes into .git, out of the working tree.
func (b *bot) writeReport(result *report.Report) (string, error) {
	data, err := render.JSON(result)
	if err != nil {
		return "", err
	}
	inContainer := b.runner.Getenv("GITHUB_WORKSPACE") == actions.ContainerWorkspace
	dir := cmp.Or(b.runner.Getenv("RUNNER_TEMP"), os.TempDir())
	if inContainer {
		dir = actions.ContainerWorkspace
		if info, err := os.Stat(filepath.Join(dir, ".git")); err == nil && info.IsDir() {
			dir = filepath.Join(dir, ".git")
		}
	}
	file, err := os.CreateTemp(dir, "plangate-report-*.json")
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close(), os.Chmod(file.Name(), 0o644)); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	if !inContainer {
		return file.Name(), nil
	}
	// A file of root's would break the next checkout on a self-hosted runner.
	return strings.TrimPrefix(file.Name(), actions.ContainerWorkspace+"/"), giveToOwnerOf(actions.ContainerWorkspace, file.Name())
}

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
		level, title := annotationLevels[gate.Weight(finding.Severity)], finding.Rule+" in "+render.Plain(finding.dir)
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
