// Package gate decides: the verdict, the risk ID, and whether a report may merge.
package gate

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// The exit codes.
const (
	ExitPass    = 0
	ExitError   = 1
	ExitBlocked = 2
)

// FailOn is the mildest verdict that stops a merge.
type FailOn string

// The thresholds.
const (
	OnBlock FailOn = "block"
	OnWarn  FailOn = "warn"
	Never   FailOn = "never"
)

// ParseFailOn reads the flag or input. Empty is the default.
func ParseFailOn(text string) (FailOn, error) {
	switch value := FailOn(strings.ToLower(text)); value {
	case "":
		return OnBlock, nil
	case OnBlock, OnWarn, Never:
		return value, nil
	}
	return OnBlock, fail.New("`fail-on` cannot be "+prose.Code(text)+".", "Use `block`, `warn` or `never`.")
}

var verdicts = []report.Verdict{report.Pass, report.Warn, report.Block, report.Error}

// Rank orders verdicts from pass to error. One that we do not know counts as an error.
func Rank(verdict report.Verdict) int {
	if rank := slices.Index(verdicts, verdict); rank >= 0 {
		return rank
	}
	return len(verdicts) - 1
}

// VerdictOf is the worst of a root's findings that are not accepted, or Error if it could not be reviewed.
func VerdictOf(root report.Root) report.Verdict {
	if len(root.Errors) > 0 {
		return report.Error
	}
	rank := 0
	for _, finding := range root.Findings {
		if !finding.Accepted {
			rank = max(rank, rules.Weight(finding.Severity))
		}
	}
	return verdicts[rank]
}

// Decide fills in the verdicts and the risk ID.
func Decide(r *report.Report, failOn FailOn) {
	worst := 0
	for i, root := range r.Roots {
		r.Roots[i].Verdict = VerdictOf(root)
		worst = max(worst, Rank(r.Roots[i].Verdict))
	}
	if len(r.Errors) > 0 {
		worst = Rank(report.Error)
	}
	if r.Roots == nil {
		r.Roots = []report.Root{}
	}
	r.Schema = report.Schema
	r.Verdict = verdicts[worst]
	r.RiskID = RiskID(r, failOn)
}

// ExitCode maps a verdict to the process's result. No threshold hides an error.
func ExitCode(verdict report.Verdict, failOn FailOn) int {
	switch {
	case Rank(verdict) == Rank(report.Error):
		return ExitError
	case verdict == report.Block && failOn != Never, verdict == report.Warn && failOn == OnWarn:
		return ExitBlocked
	}
	return ExitPass
}
