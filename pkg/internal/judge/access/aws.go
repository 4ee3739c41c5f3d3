package access

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// beyondBoundary is what a permissions boundary denies.
var beyondBoundary = term{text: "beyond the boundary"}

func (g *grant) isBoundary() bool { return g.can.terms[0].text == beyondBoundary.text }

func readBoundary(r *reading, boundary plan.Value) {
	policy := first(append(gather(boundary, "managed_policy_arn", "customer_managed_policy_reference.name"), boundary))
	r.add(grant{deny: true, can: setOf(beyondBoundary), on: setOf(termOf(policy))})
}

func readManagedPolicies(r *reading, v plan.Value) {
	policies := termsOf(r.part(v, "role"), termOf)
	// A role's own list is unknown whenever it is left to the attachments.
	if len(policies) == 0 || r.resource.Type == "aws_iam_role" && v.Field("managed_policy_arns").Unknown() {
		return
	}
	for _, part := range []string{"roles", "users", "groups", "who"} {
		for _, name := range r.part(v, part) {
			who := principal{term: termOf(name), audience: named}
			kind := strings.TrimSuffix(part, "s")
			who.text = r.objects.original(kind + ":" + who.text)
			if part != "who" {
				who.label = "the " + kind + " "
			}
			r.add(grant{who: who, can: setOf(policies...), on: setOf(termsOf(r.part(v, "on"), termOf)...), isRole: true, power: policyPower})
		}
	}
}

var managedPowers = map[string]power{
	"AdministratorAccess": owner, "AmazonEKSClusterAdminPolicy": owner,
	"AdministratorAccess-Amplify": administrator, "AdministratorAccess-AWSElasticBeanstalk": administrator,
	"AmazonEKSAdminPolicy": administrator, "AWSOrganizationsFullAccess": administrator, "AWSSSOMasterAccountAdministrator": administrator,
	"IAMFullAccess": administrator, "PowerUserAccess": administrator, "SystemAdministrator": administrator,
	"DatabaseAdministrator": wildcard, "NetworkAdministrator": wildcard,
}

func policyPower(policy, target term) power {
	name := lastName(policy.text)
	switch rated := managedPowers[name]; {
	case !strings.Contains(policy.text, ":aws:policy/") && !strings.Contains(policy.text, ":aws:cluster-access-policy/"):
		return specific
	case rated != specific && !target.isEverywhere(), rated == specific && strings.Contains(name, "FullAccess"):
		return broad
	default:
		return rated
	}
}

var use = term{text: "use", label: "the use of it"}

func readShare(r *reading, v plan.Value) {
	actions := termsOf(r.part(v, "can"), foldedTerm)
	if len(actions) == 0 {
		actions = []term{use}
	}
	var names []plan.Value
	for _, listed := range r.part(v, "who") {
		// An object's own list is unknown whenever it is left to other resources.
		if names = append(names, listed.Pieces(", ")...); listed.Unknown() && !r.isObject {
			names = append(names, listed)
		}
	}
	for _, name := range names {
		who := awsPrincipal("AWS", name)
		if strings.EqualFold(who.text, "all") {
			who.text, who.audience = "*", public
		}
		r.add(grant{who: who, can: setOf(actions...), on: setOf(), conditions: r.attributeConditions(v), power: actionPower})
	}
}

func readBucketGrant(r *reading, v plan.Value) {
	for _, name := range r.part(v, "who") {
		who := principal{term: termOf(name), audience: named}
		if slices.Contains([]string{"AllUsers", "AuthenticatedUsers"}, lastName(who.text)) {
			who.audience = public
		}
		actions := termsOf(r.part(v, "can"), termOf)
		for i := range actions {
			if actions[i].text == "FULL_CONTROL" {
				actions[i].text = "*"
			}
		}
		if !name.Unknown() {
			r.add(grant{who: who, can: setOf(actions...), on: setOf()})
		}
	}
}
