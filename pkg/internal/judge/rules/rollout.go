package rules

import (
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/judge/rollout"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// The rollout package has the checks of these rules, and their knowledge of AWS.
var (
	notAttached = Rule{
		ID: "not-attached", Default: report.SeverityWarn, check: wired((*rollout.Wiring).NotAttached), byAddress: true,
		Fires: "The plan creates something without the other half that makes it work, or takes that half away.",
		Detail: "It knows EventBridge, SNS and S3 triggers without a Lambda permission; WAF ACLs that protect " +
			"nothing; target groups without a listener or targets, and ECS services on them; distributions that a " +
			"private bucket does not let in; and DNS-validated certificates that are used but not validated. It " +
			"is silent for replacements, and where the other half may live elsewhere: the ARN or name is a root " +
			"output or goes into a parameter, the Lambda is not managed here, or a group is the idle one of a " +
			"blue/green pair.",
		Scenario: "rollout",
		Traits: Traits{
			Headline: func(e Extent) string {
				return e.Locate(e.Tally + ", but " + prose.Count(e.Named, "resource") + " will not work")
			},
			Step: Step{Attach, "Add the missing half of "},
		},
	}
	stillAttached = Rule{
		ID: "still-attached", Default: report.SeverityWarn, check: wired((*rollout.Wiring).StillAttached), byAddress: true,
		Fires: "Something is destroyed while a resource that stays still uses it, or while it is scaled up or enabled.",
		Detail: "It knows ACLs, certificates, target groups, security groups, what DNS records point at, ECS services " +
			"and schedules. Detaching in the same apply is not enough, as the engine destroys before it updates, " +
			"unless `create_before_destroy` is set. Of a deleted block, only the base commit can show that. " +
			"An EventBridge rule that is removed together with its targets is in order.",
		Scenario: "teardown",
		Traits: Traits{
			Headline: afterTally("in the wrong order"),
			Step:     Step{Detach, "Before this apply, change the order in which these go: "},
		},
	}
	overwrite = Rule{
		ID: "overwrite", Default: report.SeverityWarn, byAddress: true,
		check: both(wired((*rollout.Wiring).Overwrites), hazardsOf(hazard.Overwrite)),
		Fires: "A resource takes over a live object, or replaces grants or settings that it does not list.",
		Detail: "It knows the resources that remove all that they do not list, such as Google's IAM bindings and policies, " +
			"`aws_iam_policy_attachment` and the `_exclusive` and `aws_default_` types. It also finds a second owner of " +
			"one setting, inline rules beside separate ones, and flags that force a takeover. A setting that only might " +
			"exist outside the state is a note. The rule is silent where the plan creates the parent, and about a " +
			"certificate's validation record.",
		Scenario: "rollout",
		Traits: Traits{
			Headline: afterTally("which may overwrite something live"),
			Step:     Step{Inspect, "Before this apply, check that nothing live is behind "},
		},
	}
	notReady = Rule{
		ID: "not-ready", Default: report.SeverityNote, check: wired((*rollout.Wiring).NotReady), byAddress: true,
		Fires: "Something new needs time, or a step outside the engine, before it can serve.",
		Detail: "It knows databases, clusters, CDNs, gateways and certificates. In the comment it is a step of the " +
			"rollout checklist.",
		Scenario: "rollout",
		Traits:   Traits{Step: Step{Phase: Wait}},
	}
	earlyActivation = Rule{
		ID: "early-activation", Default: report.SeverityNote, check: wired((*rollout.Wiring).EarlyActivation), byAddress: true,
		Fires:    "A service, schedule or DNS record goes live in the apply that creates what it depends on.",
		Detail:   "In the comment it is a step of the rollout checklist.",
		Scenario: "rollout",
		Traits:   Traits{Step: Step{Phase: Activate}},
	}
)

func wired(find func(*rollout.Wiring) []rollout.Issue) func(*Input) []report.Finding {
	return func(in *Input) (findings []report.Finding) {
		if in.wiring == nil {
			in.wiring = rollout.New(in.Plan, in.Why)
		}
		var resources []*plan.Resource
		issues := map[*plan.Resource]rollout.Issue{}
		for _, issue := range find(in.wiring) {
			if _, seen := issues[issue.Resource]; !seen {
				issues[issue.Resource] = issue
				resources = append(resources, issue.Resource)
			}
		}
		byWords := func(r *plan.Resource) (string, bool) { return issues[r].Says + issues[r].Fix, true }
		for _, g := range fold(in.unexcepted(resources), byWords) {
			findings = append(findings, in.finding(g, g.pick("", "Each of ")+g.subject()+" "+issues[g[0]].Says,
				issues[g[0]].Fix))
		}
		return findings
	}
}
