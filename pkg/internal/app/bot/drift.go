package bot

import (
	"context"
	"slices"

	"github.com/plangate/plangate/pkg/internal/github"
	"github.com/plangate/plangate/pkg/internal/github/actions"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/render"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/report"
)

// checksDrift reads the input as it was given, so that a mistyped command opens no issue.
func (b *bot) checksDrift() bool {
	return b.inputs.command == "drift" || (b.event.name == "schedule" && !b.inputs.commandGiven)
}

func (b *bot) refuseUnmergedDrift() error {
	if !b.checksDrift() || b.commit == "" {
		return nil
	}
	return fail.New("`drift` compares merged code with what runs, so it takes no pull request or merge group.",
		"Run it on `schedule` or `workflow_dispatch`, without `pr-number`.")
}

// keepsIssue is false where the result is not that of all merged code: it could close the issue wrongly.
func (b *bot) keepsIssue() bool {
	trunk := b.event.Repository.DefaultBranch
	if b.event.name != "schedule" && trunk != "" && b.runner.Getenv("GITHUB_REF") != "refs/heads/"+trunk {
		b.progress("this run was started on another branch than the default one, so the drift issue is left alone")
		return false
	}
	return b.client != nil && !b.untrusted && b.commit == "" && b.inputs.number == 0 && b.inputs.Shard == nil
}

// publishDrift returns the exit code. What was found is the issue's news, and fails nothing.
func (b *bot) publishDrift(ctx context.Context, result *report.Report) int {
	if b.inputs.Shard == nil && len(result.Errors) == 0 && (len(result.Roots) == 0 || result.Base != "") {
		result.Errors = fail.Problems(fail.New("The reports do not cover every root.",
			"Make them in this workflow, without `--base`."))
		gate.Decide(result, b.inputs.FailOn)
	}
	terminal, drift := render.Terminal{}, render.SortDrift(result)
	b.runner.Print(terminal.Problems(result) + terminal.Report(result, gate.Never))

	code := gate.ExitCode(result.Verdict, gate.Never)
	var address, banner string
	var failures []actions.Annotation
	if ctx.Err() == nil && b.keepsIssue() {
		var err error
		address, err = b.client.Track(ctx, github.Tracker{
			Marker: driftMarker(b.inputs.header), Resolved: drift.Clean(), Title: drift.Title(b.inputs.header),
			Body: drift.Markdown(b.page(render.IssueLimit)), Footer: drift.Footer(b.runURL()),
		})
		if err != nil {
			failure := ownAnnotation(actions.Error, "The drift issue could not be written. "+b.whyNoIssue(err))
			b.runner.Annotate(failure)
			code = gate.ExitError
			banner = render.Banner(failure.Message)
			failures = append(failures, failure)
		} else if address != "" {
			b.progress("the drift issue is " + address)
		}
	}
	b.annotate(withoutFindings(result), failures)
	summary := banner + drift.Markdown(b.page(render.SummaryLimit)) + "\n" + drift.Footer(b.runURL())
	if err := unwritten(b.writeResults(result, address), b.runner.AddSummary(summary)); err != nil {
		return b.failStep(err)
	}
	return code
}

func (b *bot) whyNoIssue(err error) string {
	switch {
	case github.IssuesOff(err):
		return "Switch on issues in the repository's settings, and grant `issues: write`."
	case github.IssuesRefused(err):
		return "Grant the job `issues: write`."
	}
	return "That takes `issues: write`. " + b.describe(err)
}

// withoutFindings keeps a step that passes from showing errors.
func withoutFindings(result *report.Report) *report.Report {
	bare := *result
	bare.Roots = slices.Clone(bare.Roots)
	for i := range bare.Roots {
		bare.Roots[i].Findings = nil
	}
	return &bare
}
