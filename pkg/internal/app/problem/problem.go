// Package problem turns errors into the masked entries of a report.
package problem

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/report"
)

// Masked describes an error without the secrets in it.
func Masked(err error, secrets *secret.Set) []report.Problem {
	problems := slices.Clone(fail.Problems(err))
	for i, p := range problems {
		problems[i] = Mask(p, secrets)
	}
	return problems
}

// Mask takes the secrets out of one problem.
func Mask(p report.Problem, secrets *secret.Set) report.Problem {
	p.Summary = secrets.Scrub(p.Summary)
	p.Fix = secrets.Scrub(p.Fix)
	p.Detail = secrets.ScrubMessage(p.Detail)
	return p
}

// Report is that of a command which reached no root.
func Report(err error, secrets *secret.Set) *report.Report {
	result := &report.Report{Errors: Masked(err, secrets)}
	gate.Decide(result, gate.OnBlock)
	return result
}
