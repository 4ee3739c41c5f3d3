package bot

import (
	"cmp"
	"context"
	"strings"

	"github.com/plangate/plangate/pkg/internal/app/ready"
	"github.com/plangate/plangate/pkg/internal/github"
	"github.com/plangate/plangate/pkg/internal/github/actions"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/render"
	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/report"
)

var readyVerdicts = map[int]report.Verdict{gate.ExitPass: report.Pass, gate.ExitBlocked: report.Block, gate.ExitError: report.Error}

// ready is the whole of that command, and returns the exit code. It shares no status or comment with a review.
func (b *bot) ready(ctx context.Context, badInput error) int {
	var result ready.Result
	err := crash.Guard(func() (err error) {
		result, err = b.await(ctx, badInput)
		return err
	})
	if err != nil {
		result = ready.NotChecked(err, b.secrets)
	}
	terminal, problems := render.Terminal{}, &report.Report{Errors: result.Errors}
	b.runner.Print(terminal.Problems(problems) + terminal.Checklist(result.Checklist()))

	var notes []actions.Annotation
	page := result.Checklist().Markdown() + render.ChecklistFooter("ready", b.inputs.header, b.commit, b.runURL())
	banner := ""
	refused := func(err error, what string) {
		if err != nil {
			notes = append(notes, ownAnnotation(actions.Warning, what+" "+b.describe(err)))
			banner += render.Banner(what)
		}
	}
	link := ""
	refused(evenIfCancelled(ctx, func(ctx context.Context) (err error) {
		link, err = b.commentReady(ctx, result, page)
		return err
	}), "The comment was not posted. That takes `pull-requests: write`.")
	code := result.ExitCode()
	refused(evenIfCancelled(ctx, func(ctx context.Context) error {
		return b.setReadyStatus(ctx, statusStates[code], render.Plain(result.Headline()), cmp.Or(link, b.runURL()))
	}), "The commit status was not set. That takes `statuses: write`.")
	for _, item := range result.Items() {
		if item.Status.Rank() >= ready.Unknown.Rank() && len(notes) < actions.MaxAnnotations {
			notes = append(notes, actions.Annotation{Level: actions.Error, Title: "plangate: " + item.Status.Label(), Message: render.Plain(item.Name + ": " + item.Reason)})
		}
	}
	for _, note := range notes {
		b.runner.Annotate(note)
	}
	b.annotate(problems, notes)
	outputs := []actions.Output{{Name: "verdict", Value: string(readyVerdicts[code])}, {Name: "comment-url", Value: link}}
	if err := unwritten(b.runner.SetOutputs(outputs), b.runner.AddSummary(banner+page)); err != nil {
		return b.failStep(err)
	}
	return code
}

func (b *bot) await(ctx context.Context, badInput error) (ready.Result, error) {
	timeout, badTimeout := ready.ParseTimeout(b.inputs.timeout)
	if err := b.connect(); err != nil {
		return ready.Result{}, err
	}
	noCheckout := b.findCheckout()
	if err := cmp.Or(b.findApplied(ctx), badInput, badTimeout, noCheckout); err != nil {
		return ready.Result{}, err
	}
	// If this fails, so will the final status, and that is reported.
	_ = b.setReadyStatus(ctx, "pending", "Waiting until the resources are ready", b.runURL())
	c, err := b.checkout(ctx)
	if err != nil {
		return ready.Result{}, err
	}
	return ready.Run(ctx, c, ready.Options{Reports: b.inputs.reports, Timeout: timeout}), nil
}

// findApplied makes the applied commit the subject. That is a pull request's head only until it is merged.
func (b *bot) findApplied(ctx context.Context) error {
	if err := b.findSubject(ctx); err != nil {
		return err
	}
	own, repository := cmp.Or(b.runner.Getenv("GITHUB_SHA"), b.event.After), b.runner.Getenv("GITHUB_REPOSITORY")
	merged := !b.pull.Merged.IsZero()
	if b.number != 0 && !b.pull.Head.Repository.Is(repository) {
		// Once merged, a fork's change is the repository's own, but its branch is not.
		head, err := b.repo.Resolve(ctx, "HEAD")
		b.untrusted = !merged || err != nil || head != own
	}
	if run := b.event.WorkflowRun; run != nil {
		own, b.untrusted = run.HeadSHA, b.untrusted || !run.Repository.Is(repository)
	}
	if b.commit == "" || merged {
		b.number, b.commit = 0, own
	}
	b.base = github.Branch{} // no policy applies, so the checkout's settings are all there is to read
	return nil
}

func (b *bot) setReadyStatus(ctx context.Context, state, description, link string) error {
	if b.commit == "" {
		return nil
	}
	name := strings.TrimSuffix("plangate/ready/"+b.inputs.header, "/")
	return b.client.SetStatus(ctx, b.commit, github.Status{State: state, Context: name, Description: noBrackets.Replace(description), URL: link})
}

// commentReady reports on each pull request behind the commit, and returns the first comment's address.
func (b *bot) commentReady(ctx context.Context, result ready.Result, page string) (link string, err error) {
	if b.commit == "" || b.inputs.commentPR == "never" {
		return "", nil
	}
	pulls, err := b.pullsBehindCommit(ctx)
	if err != nil {
		return "", err
	}
	for _, pull := range pulls {
		posted, failure := b.client.Post(ctx, github.Sticky{
			Number: pull.Number, Marker: readyMarker(b.inputs.header), Body: page, Recreate: b.inputs.commentMethod == "recreate",
			UpdateOnly: b.inputs.commentPR == "on-diff" && result.Status == ready.Ready,
		})
		link, err = cmp.Or(link, posted.URL), cmp.Or(err, failure)
	}
	return link, err
}
