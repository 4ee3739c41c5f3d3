// Package ready waits, after an apply, until what was made can serve. It only reads.
package ready

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// Status is what is known of a resource, an HTTP check or a whole root.
type Status string

// The statuses. NotReady may still change, and Failed will not by itself.
const (
	Ready        Status = "ready"
	NotActivated Status = "not-activated"
	Skipped      Status = "skipped"
	Unknown      Status = "unknown"
	NotReady     Status = "not-ready"
	Failed       Status = "failed"
)

// statuses go from best to worst.
var statuses = []Status{Ready, NotActivated, Skipped, Unknown, NotReady, Failed}

// Rank is the place among statuses. Anything else counts as Unknown.
func (s Status) Rank() int {
	if rank := slices.Index(statuses, s); rank >= 0 {
		return rank
	}
	return Unknown.Rank()
}

// Label is the status in words.
func (s Status) Label() string {
	return strings.ReplaceAll(string(statuses[s.Rank()]), "-", " ")
}

// Item is the last that was seen of a resource or an HTTP check.
type Item struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"`
}

// Result is what `ready --format json` prints. It holds no secrets.
type Result struct {
	Schema int    `json:"schema"`
	Status Status `json:"status"`
	// Root is the directory, with the environment and workspace where there is a choice.
	Root      string `json:"root,omitempty"`
	Resources []Item `json:"resources"`
	HTTP      []Item `json:"http"`
	// Unchecked counts the resources of each type that has no probe.
	Unchecked map[string]int   `json:"unchecked"`
	Errors    []report.Problem `json:"errors,omitempty"`
}

func newResult() Result {
	return Result{Schema: 1, Status: Unknown, Resources: []Item{}, HTTP: []Item{}, Unchecked: map[string]int{}}
}

// withErrors is the result when nothing could be checked. The problems must be masked.
func withErrors(problems []report.Problem) Result {
	result := newResult()
	result.Errors = problems
	return result
}

// overall is Ready, or else the worst status.
func overall(items []Item) Status {
	rank := 0
	for _, item := range items {
		rank = max(rank, item.Status.Rank())
	}
	if statuses[rank] == NotActivated {
		return Ready
	}
	return statuses[rank]
}

// Items are the resources and HTTP checks, worst first.
func (r Result) Items() []Item {
	items := slices.Concat(r.Resources, r.HTTP)
	slices.SortStableFunc(items, func(a, b Item) int { return b.Status.Rank() - a.Status.Rank() })
	return items
}

// ExitCode is 0 for ready, 2 for failed or not ready in time, and 1 for unknown.
func (r Result) ExitCode() int {
	switch r.Status {
	case Ready:
		return gate.ExitPass
	case Failed, NotReady:
		return gate.ExitBlocked
	}
	return gate.ExitError
}

// Headline is the verdict and the tally, as one sentence.
func (r Result) Headline() string {
	counts := make([]int, len(statuses))
	unchecked := 0
	for _, item := range r.Items() {
		counts[item.Status.Rank()]++
	}
	var parts []string
	for rank, count := range slices.Backward(counts) {
		if count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", statuses[rank].Label()))
		}
	}
	verdict := "Could not check"
	switch {
	case r.Status == Ready && len(parts) == 0:
		verdict = "Nothing to wait for"
	case r.Status == Ready:
		verdict = "Ready"
	case r.Status == NotReady:
		verdict = "Not ready in time"
	case r.Status == Failed:
		verdict = "Failed"
	}
	for _, count := range r.Unchecked {
		unchecked += count
	}
	if unchecked > 0 {
		parts = append(parts, fmt.Sprint(unchecked, " unchecked"))
	}
	if r.Root != "" && r.Root != "." {
		verdict += " in " + prose.Code(r.Root)
	}
	if len(parts) == 0 {
		return verdict
	}
	return verdict + ": " + strings.Join(parts, ", ")
}
