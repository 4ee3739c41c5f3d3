package verify

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/merge"
	"github.com/plangate/plangate/pkg/internal/app/review"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/record"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/report"
)

// Options say which plan is held against which reviews.
type Options struct {
	Reviews []Review
	// Plan says how the plan that is about to be applied is reviewed.
	Plan review.Options
	// Strict also stops at any create or update that differs from the reviewed one.
	Strict bool
}

// Run reviews the plan that is about to be applied, and compares it with earlier reviews.
func Run(ctx context.Context, c *checkout.Checkout, options Options) *report.Report {
	planFile := options.Plan.PlanFile
	nameless := len(c.Choice.Dirs) == 0 && planFile != ""
	if nameless && isOfWorkDir(c.WorkDir, planFile) {
		here := *c
		here.Choice.Dirs = []string{"."}
		c = &here
		nameless = false
	}
	options.Plan.WithoutBase = true
	result, plans := review.RunWithPlans(ctx, c, options.Plan)
	if !options.Strict {
		plans = nil
	}
	lockUnread := func(root report.Root) bool { return root.Lock == nil && len(root.Errors) == 0 }
	switch {
	case planFile == "":
		result.Notices = append(result.Notices,
			"This checked a plan of its own, and your apply will make another. Save the plan, and verify and apply that file.")
	case slices.ContainsFunc(result.Roots, lockUnread):
		result.Notices = append(result.Notices, "The state's lock was not read. That takes the root's directory, after `init`.")
	}
	return compare(result, options.Reviews, nameless, options.Plan.FailOn, plans...)
}

// isOfWorkDir reports whether the current directory is a root, and the plan file lies in no other.
func isOfWorkDir(workDir, planFile string) bool {
	beside := filepath.Dir(fspath.Absolute(workDir, planFile))
	return roots.HasConfiguration(filetree.Disk, workDir) && (beside == workDir || !roots.HasConfiguration(filetree.Disk, beside))
}

// ReadReview takes a report file for what was reviewed and accepted.
func ReadReview(workDir, name string) (Review, error) {
	earlier, err := merge.Read(name, fspath.Absolute(workDir, name))
	if err != nil {
		return Review{}, err
	}
	// The report does not say under which threshold it was accepted, but its risk ID does.
	failOn := gate.OnBlock
	if !gate.HasOwnID(earlier, failOn) && gate.HasOwnID(earlier, gate.OnWarn) {
		failOn = gate.OnWarn
	}
	past := Review{Record: record.Of(earlier, failOn), Single: len(earlier.Roots) == 1}
	if earlier.Verdict == report.Error {
		past.Unaccepted.Verdict = report.Error
	}
	// A merge group's report can have some risks accepted and others not.
	unaccepted := func(root report.Root) bool { return gate.Unaccepted(root, failOn) }
	partly := slices.ContainsFunc(earlier.Roots, unaccepted) && gate.ExitCode(earlier.Verdict, failOn) != gate.ExitPass
	if gate.HasOwnID(earlier, failOn) && !partly {
		past.Acceptance = earlier.Accepted
	}
	return past, nil
}
