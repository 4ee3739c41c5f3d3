package bot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/verify"
	"github.com/plangate/plangate/pkg/internal/github"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// reviewsOf reads what this gate showed on pull requests, and works out again what was accepted there.
func (b *bot) reviewsOf(ctx context.Context, pulls []github.PullRequest) (reviews []verify.Review, notices []string, err error) {
	for _, pull := range pulls {
		t, err := b.readThread(ctx, pull)
		if err != nil {
			return nil, nil, err
		}
		all, err := t.reviews(ctx)
		if err := cmp.Or(err, t.findRevocations(ctx)); err != nil {
			return nil, nil, err
		}
		at := slices.IndexFunc(all, func(past pastReview) bool { return past.isUnder(b.inputs.header) && past.body != "" })
		if at < 0 {
			notices = append(notices, fmt.Sprintf(
				"Pull request %d has no record that its status `%s` vouches for, so nothing counts as reviewed there.",
				pull.Number, statusName(b.inputs.header)))
			continue
		}
		earlier := verify.Review{Record: all[at].record}
		// The status says what held under the settings of that time, which the pull request may since have loosened.
		if all[at].status.State == "success" {
			outcome, err := t.decide(ctx, earlier.Record)
			if err != nil {
				return nil, nil, err
			}
			earlier.Acceptance = outcome.Accepted
		}
		reviews = append(reviews, earlier)
	}
	return reviews, notices, nil
}

// carryIntoQueue accepts those of a merge group's risks that were accepted on its pull requests.
func (b *bot) carryIntoQueue(ctx context.Context, result *report.Report) *report.Report {
	if result.RiskID == "" {
		return result
	}
	pulls, err := b.queuedPulls(ctx)
	reviews, notices, unread := b.reviewsOf(ctx, pulls)
	if err := cmp.Or(err, unread); err != nil {
		notices = append(notices, "Not every pull request of this group could be read, so an acceptance may be missed: "+
			prose.Code(b.describe(err)))
	}
	carried := verify.Carry(result, reviews, b.inputs.FailOn)
	if gate.ExitCode(carried.Verdict, b.inputs.FailOn) == gate.ExitBlocked {
		carried.Notices = slices.Concat(carried.Notices, notices, []string{
			"A risk that is new in the queue is accepted on the pull request: update its branch, and its review will show it.",
		})
	}
	return carried
}

func (b *bot) queuedPulls(ctx context.Context) (pulls []github.PullRequest, err error) {
	// The group's branch names only the last of its pull requests.
	numbers, err := b.client.Queued(ctx, b.base.Ref, b.commit)
	numbers = append(numbers, github.QueuedNumber(b.event.MergeGroup.HeadRef))
	slices.Sort(numbers)
	for _, number := range slices.DeleteFunc(slices.Compact(numbers), func(number int) bool { return number == 0 }) {
		pull, unread := b.client.PullRequest(ctx, number)
		err = cmp.Or(unread, err)
		if unread == nil {
			pulls = append(pulls, pull)
		}
	}
	return pulls, err
}

// verify compares the plan to apply with a report, or else with the reviews of the pull requests that brought this commit.
func (b *bot) verify(ctx context.Context, c *checkout.Checkout) (*report.Report, error) {
	var reviews []verify.Review
	var notices []string
	for _, name := range b.inputs.reports {
		earlier, err := verify.ReadReview(b.workDir, name)
		if err != nil {
			return nil, err
		}
		reviews = append(reviews, earlier)
	}
	if len(reviews) == 0 {
		pulls, err := b.pullsBehindCommit(ctx)
		if len(pulls) == 0 {
			notices = []string{"No pull request brought this commit, so nothing counts as reviewed."}
		} else if err == nil {
			reviews, notices, err = b.reviewsOf(ctx, pulls)
		}
		if err != nil {
			return nil, fail.Wrap(err, "The review to compare with could not be read.",
				"Grant `contents: read`, `pull-requests: read` and `statuses: read`, or give its report as `reports`.")
		}
	}
	result := verify.Run(ctx, c, verify.Options{Reviews: reviews, Plan: b.inputs.Options, Strict: b.inputs.strict})
	result.Notices = append(result.Notices, notices...)
	return result, nil
}

// pushedCommits bounds how far back one push is followed, at a request a commit.
const pushedCommits = 30

func (b *bot) pullsBehindCommit(ctx context.Context) (pulls []github.PullRequest, err error) {
	if b.pull.Number != 0 {
		pull, err := b.client.PullRequest(ctx, b.pull.Number)
		return []github.PullRequest{pull}, err
	}
	head := cmp.Or(b.runner.Getenv("GITHUB_SHA"), b.event.After)
	if run := b.event.WorkflowRun; run != nil {
		head = run.HeadSHA
	}
	shas := []string{head}
	// A merge queue pushes several at once. One that is missed only makes this stricter.
	if strings.Trim(b.event.Before, "0") != "" {
		pushed, _ := b.client.Between(ctx, b.event.Before, head)
		pushed = pushed[max(len(pushed)-pushedCommits, 0):]
		shas = append(shas, slices.DeleteFunc(pushed, func(sha string) bool { return sha == head })...)
	}
	branch, _ := strings.CutPrefix(b.event.Ref, "refs/heads/")
	for _, sha := range shas {
		found, err := b.client.MergedPulls(ctx, sha)
		if err != nil {
			return nil, err
		}
		for _, pull := range found {
			// One that was merged into another branch was reviewed under that branch's settings.
			if branch != "" && branch != pull.Base.Ref {
				continue
			}
			if !slices.ContainsFunc(pulls, func(known github.PullRequest) bool { return known.Number == pull.Number }) {
				pulls = append(pulls, pull)
			}
		}
	}
	return pulls, nil
}
