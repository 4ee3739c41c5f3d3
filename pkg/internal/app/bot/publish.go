package bot

import (
	"cmp"
	"context"
	"slices"

	"github.com/plangate/plangate/pkg/internal/app/accept"
	"github.com/plangate/plangate/pkg/internal/app/verify"
	"github.com/plangate/plangate/pkg/internal/github"
	"github.com/plangate/plangate/pkg/internal/github/actions"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/record"
	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/internal/render"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// A publication is one report on its way out.
type publication struct {
	*bot
	result *report.Report
	page   render.Page
	marks  marks
	hidden string
	// thread is nil unless the pull request's comments were read.
	thread *thread
	// history has the gate's statuses from before this job's last one, unless there is unreadHistory.
	history       []github.Status
	unreadHistory error
	// rivals are the other jobs' reviews at the same gate.
	rivals   entries
	failures []actions.Annotation
}

// publish tells everyone, and returns the report with what is accepted. What GitHub refuses is said
// loudly, and leaves the verdict to the exit code; only a failure to write the step's own files is an error.
func (b *bot) publish(ctx context.Context, result *report.Report) (*report.Report, error) {
	var p *publication
	var written error
	// A command that comes meanwhile finds the status pending, and leaves the work to this run.
	for range mostTries {
		p = &publication{bot: b, result: result, page: b.page(render.SummaryLimit)}
		written = p.send(ctx)
		if !p.overtaken(ctx) {
			break
		}
	}
	terminal := render.Terminal{}
	b.runner.Print(terminal.Problems(p.result) + terminal.Report(p.result, b.inputs.FailOn))

	banner := ""
	for _, failure := range p.failures {
		b.runner.Annotate(failure)
		banner += render.Banner(failure.Message)
	}
	b.annotate(p.result, p.failures)
	p.page.Limit = render.SummaryLimit
	return p.result, unwritten(written, b.runner.AddSummary(banner+render.Markdown(p.result, p.page)))
}

func (p *publication) send(ctx context.Context) error {
	var posted github.Posted
	p.marks.job = p.jobMark(p.result)
	if p.inputs.Shard == nil && ctx.Err() == nil && p.commit != "" {
		if p.number == 0 {
			p.result = p.carryIntoQueue(ctx, p.result)
		} else {
			p.applyCommands(ctx)
		}
		if p.setsStatus() {
			p.findRivals(ctx)
		}
		if p.setsStatus() && p.number != 0 && !p.leavesComment(ctx) {
			posted = p.commentAndLabel(ctx)
		}
	}
	written := p.writeResults(p.result, posted.URL)
	p.finishStatus(ctx, written, cmp.Or(posted.URL, p.runURL()))
	return written
}

// overtaken reports whether someone accepted or revoked while the report was being sent.
func (p *publication) overtaken(ctx context.Context) bool {
	if p.thread == nil || p.result.RiskID == "" || ctx.Err() != nil {
		return false
	}
	changed, err := p.thread.reread(ctx)
	if err != nil {
		p.progress("a command of the last moments may be missed: " + p.describe(err))
	}
	return changed
}

// applyCommands rebuilds the acceptance from the comments, never from what an earlier run wrote.
func (p *publication) applyCommands(ctx context.Context) {
	reviewed := record.Of(p.result, p.inputs.FailOn)
	reviewed.Config = p.result.Config
	reviewed.Branch = p.base.Ref
	p.hidden = reviewed.Hidden()
	p.marks.record = record.Hash(p.hidden)

	var outcome accept.Outcome
	t, err := p.readThread(ctx, p.pull)
	if err == nil {
		p.thread = t
		err = t.findRevocations(ctx)
		if t.revokeIfStateChanged(reviewed) {
			p.notice("The risks were accepted for another state than the one that is planned now, " +
				"so they have to be accepted again.")
		}
		p.marks.revoked = t.Revoked
	}
	if err == nil {
		outcome, err = t.decide(ctx, reviewed)
	}
	if err != nil && reviewed.RiskID != "" {
		p.notice("It could not be worked out whether the risks are accepted, so they count as not: " +
			prose.Code(p.describe(err)))
	}
	p.page.Waiting = outcome.Waiting
	if outcome.Accepted != nil {
		p.result = verify.Carry(p.result, []verify.Review{{Record: reviewed, Acceptance: outcome.Accepted}}, p.inputs.FailOn)
	}
}

// notice leaves the review's own report as it is, for another try.
func (p *publication) notice(text string) {
	result := *p.result
	result.Notices = append(slices.Clip(result.Notices), text)
	p.result = &result
}

func (p *publication) commentAndLabel(ctx context.Context) github.Posted {
	posted, err := p.comment(ctx)
	if err != nil {
		p.failures = append(p.failures, p.refusal(err,
			"The comment was not posted, so one on the pull request may be out of date", "pull-requests: write"))
	}
	switch head := posted.Pull.Head.SHA; {
	case head != "" && head != p.commit:
		p.progress("the pull request has a newer commit, so its comment and label are left to that run")
	case head != "" && !github.Denied(err) && !p.rivals.failed():
		// A pull request that reaches no root is left as it is.
		wanted := p.result.Verdict != report.Pass || len(p.result.Roots) > 0
		if err := p.label(ctx, posted.Pull, p.inputs.header, p.result.Verdict, wanted); err != nil {
			p.runner.Annotate(ownAnnotation(actions.Notice, "The risk label was not set. Creating one takes `issues: write`. "+p.describe(err)))
		}
	}
	return posted
}

func (p *publication) finishStatus(ctx context.Context, written error, link string) {
	state := statusStates[gate.ExitCode(p.result.Verdict, p.inputs.FailOn)]
	text := render.Plain(summary.Headline(p.result, p.inputs.FailOn))
	p.marks.risk = p.result.RiskID
	p.marks.locked = lockedOut(p.result)
	if written != nil {
		state = "error"
		text = "The results could not be written"
		p.marks.record = ""
	}
	if !p.setsStatus() {
		return
	}
	status := github.Status{State: state, Context: statusName(p.inputs.header), Description: p.marks.after(text), URL: link}
	set := func(ctx context.Context) error { return p.setShared(ctx, status) }
	if err := evenIfCancelled(ctx, set); err != nil {
		p.failures = append(p.failures, p.refusal(err,
			"The commit status was not set, so require this job rather than the status", "statuses: write"))
	}
}

func (b *bot) refusal(err error, what, permission string) actions.Annotation {
	if github.Denied(err) {
		return ownAnnotation(actions.Warning, what+
			". The token lacks `"+permission+"`, as it always does for a pull request from a fork. "+
			"The job summary and this step's result carry the verdict.")
	}
	return ownAnnotation(actions.Error, what+": "+b.describe(err))
}

func (b *bot) page(limit int) render.Page {
	return render.Page{
		FailOn:        b.inputs.FailOn,
		Limit:         limit,
		Header:        b.inputs.header,
		RunURL:        b.runURL(),
		RepositoryURL: b.repositoryURL(),
		Final:         b.number == 0,
	}
}

func (p *publication) comment(ctx context.Context) (github.Posted, error) {
	if p.inputs.commentPR == "never" {
		pull, _ := p.client.PullRequest(ctx, p.number) // only the label needs it
		return github.Posted{Pull: pull}, nil
	}
	// A command may add to the comment later.
	const roomForAcceptance = 4 << 10
	p.page.Limit = render.CommentLimit - len(p.hidden) - roomForAcceptance
	sticky := github.Sticky{
		Number:   p.number,
		Commit:   p.commit,
		Marker:   marker(p.inputs.header),
		Body:     render.Markdown(p.result, p.page) + "\n" + p.hidden,
		Recreate: p.inputs.commentMethod == "recreate",
		// A comment that exists is kept true even when there is nothing to say.
		UpdateOnly: !p.worthAComment(),
	}
	if p.thread != nil {
		sticky.Listed = p.thread.comments
	}
	posted, err := p.client.Post(ctx, sticky)
	if err != nil && sticky.Recreate && ctx.Err() != nil {
		// The new comment may stand beside the old one. An update leaves one.
		sticky.Recreate = false
		sticky.UpdateOnly = true
		sticky.Listed = nil
		err = evenIfCancelled(ctx, func(ctx context.Context) (err error) {
			posted, err = p.client.Post(ctx, sticky)
			return err
		})
	}
	return posted, err
}

func (p *publication) worthAComment() bool {
	switch {
	case p.result.Verdict != report.Pass, p.result.Accepted != nil:
		return true
	case p.inputs.commentPR == "on-diff":
		return hasChanges(p.result)
	}
	return len(p.result.Roots) > 0
}

func hasChanges(result *report.Report) bool {
	return slices.ContainsFunc(result.Roots, func(root report.Root) bool { return len(root.Changes) > 0 })
}
