// Package doctor judges a root's engine, providers and backend, and a repository's workflows.
package doctor

import (
	"cmp"
	"slices"

	"github.com/plangate/plangate/pkg/report"
)

// Status is how a check came out. Any other value than these counts as Unknown.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Warn    Status = "warn"
	Unknown Status = "unknown"
	Fail    Status = "fail"
)

// Rank orders statuses from OK, 0, to Fail, 3.
func (s Status) Rank() int {
	if rank := slices.Index([]Status{OK, Warn, Unknown, Fail}, s); rank >= 0 {
		return rank
	}
	return Unknown.Rank()
}

// ID names what is checked.
type ID string

// The checks. Setup stands for all those that were not reached.
const (
	Setup        ID = "setup"
	Engine       ID = "engine"
	Architecture ID = "architecture"
	DataDir      ID = "dot-terraform"
	LockFile     ID = "lock-file"
	Backend      ID = "backend"
	Permissions  ID = "permissions"
	Versioning   ID = "versioning"
	Encryption   ID = "encryption"
	LockTable    ID = "lock-table"
	Digest       ID = "digest"
	Locking      ID = "locking"
	Lock         ID = "lock"
	Rego         ID = "rego"
	Workflows    ID = "workflows"
)

// Check is one result.
type Check struct {
	ID     ID     `json:"id"`
	Status Status `json:"status"`
	// Root is empty for a check of the repository.
	Root string `json:"root,omitempty"`
	report.Problem
}

// Result makes a check from two sentences.
func (id ID) Result(status Status, summary, fix string) Check {
	return Check{ID: id, Status: status, Problem: report.Problem{Summary: summary, Fix: fix}}
}

func (id ID) ok(summary string) Check { return id.Result(OK, summary, "") }

// From makes a check of each problem.
func (id ID) From(status Status, problems []report.Problem) (checks []Check) {
	for _, problem := range problems {
		checks = append(checks, Check{ID: id, Status: status, Problem: problem})
	}
	return checks
}

func (c Check) with(detail string) Check {
	c.Detail = detail
	return c
}

func (c Check) at(file string, line int) Check {
	c.File, c.Line = file, line
	return c
}

// anyFailed reports whether a check of one of these kinds failed.
func anyFailed(checks []Check, ids ...ID) bool {
	return slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Fail && slices.Contains(ids, c.ID) })
}

// Report is all checks, worst first, and the status of the worst.
type Report struct {
	Status Status  `json:"status"`
	Checks []Check `json:"checks"`
}

// NewReport sorts the checks. An ok is dropped where the same check of the same root also found something else.
func NewReport(checks []Check) Report {
	type subject struct {
		root string
		id   ID
	}
	worstFirst := func(a, b Check) int { return cmp.Compare(b.Status.Rank(), a.Status.Rank()) }
	r := Report{Status: Unknown, Checks: []Check{}}
	judged := map[subject]bool{}
	for _, check := range slices.SortedStableFunc(slices.Values(checks), worstFirst) {
		key := subject{check.Root, check.ID}
		if check.Status != OK || !judged[key] {
			r.Checks = append(r.Checks, check)
			judged[key] = true
		}
	}
	if len(r.Checks) > 0 {
		r.Status = r.Checks[0].Status
	}
	return r
}
