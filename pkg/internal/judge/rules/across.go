package rules

import (
	"time"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/ownership"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Surroundings is all that a rule across roots may look at. It is known only once every root has been planned.
type Surroundings struct {
	Policy Policy
	Now    time.Time
	// Backend is where the root's backend block is, and Location where its state is.
	Backend  report.Place
	Location string
	// Sharers are the other roots with this state.
	Sharers []string
	Rivals  []Rival
	// Handovers are the objects that this root gives up and some root has afterwards. Why explains this root's plan.
	Handovers []ownership.Handover
	Why       *explain.Explanation

	// excepted has the addresses that do not count for the rule being run.
	excepted addressSet
}

// CheckAcross adds to a root's findings those that take the other roots and pull requests.
func CheckAcross(around Surroundings, findings []report.Finding) []report.Finding {
	var givers []*plan.Resource
	for _, h := range around.Handovers {
		givers = append(givers, h.From)
	}
	j := judging{policy: around.Policy, now: around.Now, resources: givers}
	return j.run(withoutMoved(findings, around), func(rule Rule, excepted addressSet) []report.Finding {
		if rule.across == nil {
			return nil
		}
		around.excepted = excepted
		return rule.across(around)
	})
}
