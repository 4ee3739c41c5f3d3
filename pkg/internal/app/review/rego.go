package review

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/session"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/run/conftest"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// A regoCheck runs the settings' policies on each plan of a review. A nil one runs none.
type regoCheck struct {
	suite func() (conftest.Suite, error)
}

func newRegoCheck(c *checkout.Checkout) *regoCheck {
	return &regoCheck{sync.OnceValues(c.RegoSuite)}
}

func (r *regoCheck) covers(s *session.Session) bool {
	return r != nil && s.Target.Settings.Policy.RunsRego()
}

// ruling is what the policies say of a plan. A problem fails the root, but leaves its other findings standing.
type ruling struct {
	objections []rules.Objection
	problems   []report.Problem
}

// judge takes a plan that was parsed with KeepJSON if the check covers its session.
func (r *regoCheck) judge(ctx context.Context, s *session.Session, planned *plan.Plan) ruling {
	if !r.covers(s) {
		return ruling{}
	}
	suite, err := r.suite()
	if err != nil {
		return ruling{problems: s.Problems(err)}
	}
	s.Progress("running the Rego policies")
	ctx, cancel := context.WithTimeout(ctx, s.Target.Settings.Timeout)
	defer cancel()
	results, err := suite.Test(ctx, planned.TakeJSON())
	if err == nil && len(results) == 0 {
		return ruling{}
	}
	remarks := planned.Remarks(s.Secrets, suite.Says)
	if err != nil {
		return ruling{problems: s.Problems(regoFailure(err, remarks, planned.ValuesHidden))}
	}
	objections := make([]rules.Objection, len(results))
	for i, result := range results {
		objections[i] = objection(result, remarks)
		// Only a message that the policy has word for word is sure to hold no value.
		if planned.ValuesHidden && slices.ContainsFunc(objections[i].Words, func(words string) bool { return !suite.Says(words) }) {
			objections[i].Words, objections[i].Addresses = nil, nil
		}
	}
	// conftest's order changes from run to run.
	slices.SortStableFunc(objections, func(a, b rules.Objection) int {
		return cmp.Or(strings.Compare(a.Rule, b.Rule), slices.Compare(a.Addresses, b.Addresses), slices.Compare(a.Words, b.Words))
	})
	return ruling{objections: objections}
}

// objection goes by the metadata where that names a resource, as a message may also mention others.
func objection(result conftest.Result, remarks plan.Remarks) rules.Objection {
	remark := remarks.Read(result.Message)
	var named []*plan.Resource
	for _, detail := range result.Details {
		named = append(named, remarks.Named(detail)...)
	}
	if named != nil {
		remark.Resources = named
	}
	return rules.Objection{Denies: result.Denies, Rule: remarks.Mask(result.Rule), Remark: remark}
}

const maxFailure = 2000

func regoFailure(err error, remarks plan.Remarks, hideValues bool) error {
	failure, failed := errors.AsType[*conftest.Failure](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fail.New("The Rego policies did not finish in time, and were stopped.",
			"Look for a rule that loops over the plan within such a loop, or raise `timeout` in the settings.")
	case !failed:
		return err
	}
	problem := report.Problem{
		Summary: "`conftest` failed on this plan, so the policies did not judge it.",
		Fix:     "Run `conftest test --all-namespaces` on the plan's JSON, and correct the policy. A pull request is judged by its base branch's.",
	}
	if failure.OfLoading() {
		problem.Summary = "`conftest` could not load the Rego policies or their data, as v1 or as v0."
		problem.Fix = "Correct the file. A pull request is judged by its base branch's. If a JSON or YAML file there is no data, set `rego.data`."
	}
	if failure.OfLoading() || !hideValues {
		problem.Detail = prose.Shorten(remarks.Mask(failure.Words), maxFailure)
	}
	return fail.Error{problem}
}
