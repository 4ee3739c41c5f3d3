package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Exception takes a rule's findings out of the verdict. Each list holds patterns, and an empty one restricts nothing.
type Exception struct {
	Rule             string
	Roots, Addresses []string
	Reason           string
	// Expires is the start of its last day in UTC, or zero.
	Expires time.Time
}

// Exceptable reports whether a rule can have exceptions, and whether for single addresses.
func (r Rule) Exceptable() (atAll, byAddress bool) {
	return !r.noExceptions, r.byAddress
}

func (e Exception) expired(now time.Time) bool {
	return !e.Expires.IsZero() && (now.IsZero() || !now.Before(e.Expires.AddDate(0, 0, 1)))
}

// covers wants both addresses of a resource that moves, or a moved block could bring anything under an exception.
func (e Exception) covers(name string, r *plan.Resource) bool {
	if len(e.Addresses) == 0 {
		return true
	}
	named := func(names ...string) bool {
		return slices.ContainsFunc(e.Addresses, func(pattern string) bool { return within(pattern, names...) })
	}
	if r == nil {
		return named(name)
	}
	return named(name, r.Block) && (r.MovedFrom == "" || named(oldNames(r)...))
}

// shownOn adds the exception to a finding, which becomes a note unless it has expired.
func (e Exception) shownOn(finding report.Finding, now time.Time) report.Finding {
	shown := &report.Exception{Reason: e.Reason, Expired: e.expired(now)}
	lead := " Excepted: "
	if !e.Expires.IsZero() {
		shown.Expires = e.Expires.Format(time.DateOnly)
		lead = " Excepted through " + shown.Expires + ": "
	}
	if shown.Expired {
		lead = " An exception expired after " + shown.Expires + ". Its reason was: "
	} else {
		finding.Severity, finding.Fix, finding.Snippet = report.SeverityNote, "", ""
	}
	finding.Summary += lead + sentence(e.Reason)
	finding.Exception = shown
	return finding
}

// withExceptions runs a rule again without the excepted addresses, so that what it counts and says is true of the rest.
func (j judging) withExceptions(rule Rule, check checker) []report.Finding {
	findings := check(rule, nil)
	live, expired := j.exceptionsTo(rule)
	if len(findings) == 0 || len(live)+len(expired) == 0 {
		return findings
	}
	resources := j.resourcesByAddress()
	var notes []report.Finding
	excepted := addressSet{}
	for _, e := range live {
		for _, finding := range findings {
			if note, ok := e.takeFrom(finding, resources, excepted); ok {
				notes = append(notes, e.shownOn(note, j.now))
			}
		}
		if len(e.Addresses) == 0 {
			return notes
		}
	}
	if len(notes) > 0 {
		findings = check(rule, excepted)
	}
	for i, finding := range findings {
		if at := slices.IndexFunc(expired, func(e Exception) bool { return e.touches(finding, resources) }); at >= 0 {
			findings[i] = expired[at].shownOn(finding, j.now)
		}
	}
	return append(findings, notes...)
}

func (j judging) exceptionsTo(rule Rule) (live, expired []Exception) {
	for _, e := range j.policy.Exceptions {
		switch {
		case e.Rule != rule.ID || rule.noExceptions:
		case e.expired(j.now):
			expired = append(expired, e)
		default:
			live = append(live, e)
		}
	}
	return live, expired
}

// resourcesByAddress prefers the one that moves, where a deposed object shares an address.
func (j judging) resourcesByAddress() map[string]*plan.Resource {
	resources := map[string]*plan.Resource{}
	for _, r := range j.resources {
		if resources[r.Address] == nil || r.MovedFrom != "" {
			resources[r.Address] = r
		}
	}
	return resources
}

// touches reports whether the exception covers any part of a finding.
func (e Exception) touches(finding report.Finding, resources map[string]*plan.Resource) bool {
	return len(e.Addresses) == 0 ||
		slices.ContainsFunc(finding.Addresses, func(name string) bool { return e.covers(name, resources[name]) })
}

// takeFrom returns the part of a finding that the exception is the first to cover, and adds its addresses to excepted.
func (e Exception) takeFrom(finding report.Finding, resources map[string]*plan.Resource, excepted addressSet) (report.Finding, bool) {
	covered := slices.DeleteFunc(slices.Clone(finding.Addresses), func(name string) bool {
		return excepted[name] || !e.covers(name, resources[name])
	})
	for _, name := range covered {
		excepted[name] = true
	}
	if len(covered) == len(finding.Addresses) {
		return finding, len(covered) > 0 || len(e.Addresses) == 0
	}
	summary := prose.Codes(covered, 3) + prose.Pick(len(covered), " does", " do") + " not count for this rule."
	return report.Finding{Addresses: covered, Summary: summary}, len(covered) > 0
}

// unexcepted leaves out the resources that are excepted from the rule being run.
func (in *Input) unexcepted(resources group) group {
	if len(in.excepted) == 0 {
		return resources
	}
	return slices.DeleteFunc(slices.Clone(resources), func(r *plan.Resource) bool { return in.excepted[r.Address] })
}

func (in *Input) unexceptedNames(addresses []string) []string {
	return slices.DeleteFunc(slices.Clone(addresses), func(address string) bool { return in.excepted[address] })
}

// besides is the clause that follows a count, and says how many excepted addresses it leaves out.
func besides(excepted int) string {
	if excepted == 0 {
		return ""
	}
	return fmt.Sprintf(", besides %d that %s excepted", excepted, prose.Pick(excepted, "is", "are"))
}
