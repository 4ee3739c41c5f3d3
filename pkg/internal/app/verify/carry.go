package verify

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/record"
	"github.com/plangate/plangate/pkg/report"
)

// Carry accepts those of a report's risks that earlier reviews had accepted.
func Carry(result *report.Report, reviews []Review, failOn gate.FailOn) *report.Report {
	var used []report.Acceptance
	carried := gate.Accepting(result, failOn, func(root report.Root, risks []gate.Risk) func(gate.Risk) bool {
		var tests []func(gate.Risk) bool
		for _, review := range reviews {
			for _, earlier := range review.Roots {
				if review.Acceptance == nil || !earlier.Is(root) {
					continue
				}
				// An exact digest is of the risks as that review's threshold saw them.
				accepted := orMilder(record.Among(earlier.Risks, gate.Risks(root, review.FailOn)))
				if slices.ContainsFunc(risks, accepted) {
					tests = append(tests, accepted)
					used = include(used, *review.Acceptance)
				}
			}
		}
		return anyOf(tests)
	})
	carried.Accepted = nil
	if len(used) > 0 {
		used[0].Also = used[1:]
		carried.Accepted = &used[0]
	}
	return carried
}

// include adds an acceptance and those that go with it to a flat list, once each.
func include(all []report.Acceptance, first report.Acceptance) []report.Acceptance {
	for _, one := range append([]report.Acceptance{first}, first.Also...) {
		one.Also = nil
		if !slices.ContainsFunc(all, func(a report.Acceptance) bool { return a.By == one.By && a.At.Equal(one.At) }) {
			all = append(all, one)
		}
	}
	return all
}

// orMilder also passes a value whose harsher form passes.
func orMilder[T interface{ Harsher() T }](test func(T) bool) func(T) bool {
	return func(value T) bool { return test(value) || test(value.Harsher()) }
}

func anyOf[T any](tests []func(T) bool) func(T) bool {
	return func(value T) bool {
		return slices.ContainsFunc(tests, func(test func(T) bool) bool { return test(value) })
	}
}
