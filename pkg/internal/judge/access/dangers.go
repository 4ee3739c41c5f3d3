package access

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/hazard"
)

// A danger is one thing that can be said of a change of access. Its words hold no value, so that like ones fold.
type danger struct {
	headline, says, safer string
	note                  bool
	// cutsOff is set where access ends that something needs. That is downtime, not exposure.
	cutsOff bool
}

var (
	toPublic = &danger{headline: "gives the public access", says: "Anyone can get in through {it}",
		safer: "Name who needs it instead."}
	toAnyToken = &danger{headline: "lets anyone's CI job assume a role", says: "Any customer of the token's issuer can assume {it}",
		safer: "Add a condition on `sub` that names your repository or workspace."}
	toAllRepositories = &danger{headline: "trusts every repository of an owner", says: "Every repository of an owner can assume {it}",
		safer: "Name the repositories in the condition on `sub`."}
	toCrowd = &danger{headline: "gives a whole domain, pool or cluster access", says: "Every identity of a domain, pool or cluster gets in through {it}",
		safer: "Name a group or an account instead."}
	toAccount = &danger{headline: "gives another account access", says: "Another AWS account gets in through {it}",
		safer: "Check whose account that is."}
	toUnfamiliarAccount = &danger{headline: "gives a further account access", says: "An AWS account that had no access gets in through {it}",
		safer: "Check whose account that is. The plan does not show which one it is applied to."}
	toSomeAccount = &danger{headline: "may give another account access", note: true,
		says: "An AWS account gets in through {it}, and the plan does not show whether it is your own"}
	conditionLost = &danger{headline: "loosens a condition on access", says: "A condition that limited the access through {it} is gone or wider",
		safer: "Keep the condition, and add to its values what it must also admit."}

	administratorRights = &danger{headline: "grants an administrator's rights", says: "An administrator's rights come with {it}",
		safer: "Grant only the roles or actions that the job needs."}
	wildcardRights = &danger{headline: "grants a wildcard", says: "Rights are granted by a wildcard in {it}",
		safer: "List what the job needs instead."}
	broadRights = &danger{headline: "grants broad rights", says: "Broad rights come with {it}", note: true}

	denyLost = &danger{headline: "removes a Deny", says: "A Deny in {it} no longer holds, so any Allow for the same takes effect",
		safer: "Keep the Deny, and exempt only what must get through."}
	denyChanged        = &danger{headline: "changes a Deny", says: "A Deny in {it} may not hold for all the requests that it did", note: true}
	denyGoesWithPolicy = &danger{headline: "removes a Deny", says: "A Deny goes with the rest of {it}", note: true}
	boundaryLost       = &danger{headline: "removes a permissions boundary", says: "The permissions boundary of {it} goes, so all that the policies allow takes effect",
		safer: "Widen the boundary by what is needed instead."}
	boundaryChanged = &danger{headline: "changes a permissions boundary", says: "Another permissions boundary applies to {it}", note: true}

	portOpened = &danger{headline: "opens a port to the internet", says: "The internet can connect through {it}",
		safer: "Admit only the addresses that need it."}
	serverOpened = &danger{headline: "opens a database to the internet", says: "The internet can reach the server through {it}",
		safer: portOpened.safer}
	aclOpened = &danger{headline: "opens a subnet to the internet", says: "The internet gets past {it}, to whatever the security groups admit",
		safer: portOpened.safer}
	blockLost = &danger{headline: "opens a port to the internet", says: "A denial in {it} no longer keeps the internet from a rule that allows it",
		safer: "Narrow that rule first."}
	toAzure = &danger{headline: "opens a database to all of Azure", says: "Any Azure customer's services can reach the server through {it}",
		safer: "Use a private endpoint or a virtual network rule instead."}

	lockedOut = &danger{headline: "denies everything", cutsOff: true,
		says:  "A Deny in {it} has no condition and no exception, so it also stops what is in use",
		safer: "Add a condition that exempts what must keep working, and whoever would have to undo this."}
	trafficCut = &danger{headline: "blocks all traffic", cutsOff: true,
		says:  "A denial of all traffic in {it} comes before rules that allow some, so those stop working",
		safer: "Give the denial a higher number than those rules."}

	sourceUnknown        = &danger{headline: "may open a port", says: "The addresses that {it} admits are not known until the apply", note: true}
	portsUnknown         = &danger{headline: "may open a port", says: "The ports that {it} opens to the internet are not known until the apply", note: true}
	administratorUnknown = &danger{headline: "may change an administrator", note: true,
		says: "Who gets an administrator's rights through {it} is not known until the apply"}
	accessUnknown = &danger{headline: "may widen access", says: "What {it} allows is not known until the apply", note: true}
)

// hazardsOf says each danger of a holding once.
func hazardsOf(h *holding, changes []change) (hazards []hazard.Hazard) {
	var told []*danger
	for _, c := range changes {
		if c.danger != nil && !slices.Contains(told, c.danger) {
			told = append(told, c.danger)
			found := c.danger.hazard(h)
			found.Evidence = c.evidence
			hazards = append(hazards, found)
		}
	}
	if h.unknown {
		hazards = append(hazards, accessUnknown.hazard(h))
	}
	return hazards
}

func (d *danger) hazard(h *holding) hazard.Hazard {
	found := hazard.Hazard{
		Rule: hazard.Exposure, Kind: "access", Resource: h.resource, Paths: h.paths(),
		Danger: d.headline, Says: d.says, Safer: d.safer, Note: d.note,
	}
	if h.doubtful && d != accessUnknown {
		found.Says, found.Note = d.says+", if the apply chooses that policy", true
	}
	if d.cutsOff {
		found.Rule = hazard.Downtime
	} else if !found.Note {
		found.Revert = hazard.RevertCloses
	}
	return found
}
