package bot

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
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
