package access

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/knowledge"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

func readGoogleMembers(r *reading, v plan.Value) {
	role, conditions := first(r.part(v, "role")), r.attributeConditions(v)
	r.addGoogleBinding(role, r.part(v, "who"), conditions)
	for _, domain := range r.part(v, "domain") {
		// The state fills this in for any entry, and it is unknown in a new one.
		if !domain.Unknown() && len(r.part(v, "who")) == 0 {
			r.add(r.googleGrant(principal{term: foldedTerm(domain), audience: crowd}, role, conditions))
		}
	}
}

func readGooglePolicy(r *reading, text plan.Value) {
	r.addGoogleBindings(gather(r.shownBy.Open(text), "bindings"))
}

func readGooglePolicyData(r *reading, data plan.Value) {
	r.addGoogleBindings(gather(data, "binding"))
}

func (r *reading) addGoogleBindings(bindings []plan.Value) {
	for _, binding := range bindings {
		if binding.Unknown() {
			r.partial, r.unknown = true, true
		}
		var conditions []condition
		if expressions := gather(binding, "condition.expression"); len(expressions) > 0 {
			conditions = []condition{{key: term{text: "condition", label: "`condition`"}, values: termsOf(expressions, termOf)}}
		}
		r.addGoogleBinding(binding.Field("role"), gather(binding, "members"), conditions)
	}
}

// readGoogleACL reads an entry such as "READER:allUsers".
func readGoogleACL(r *reading, entry plan.Value) {
	if pieces := entry.Pieces(":"); len(pieces) == 2 {
		r.addGoogleBinding(pieces[0], pieces[1:], nil)
	}
}

func (r *reading) addGoogleBinding(role plan.Value, members []plan.Value, conditions []condition) {
	for _, member := range members {
		who := principal{term: foldedTerm(member), audience: named}
		switch name := who.text; {
		case name == "allusers":
			who.text, who.audience = "*", public
		case name == "allauthenticatedusers":
			who.audience = public
		case strings.HasPrefix(name, "domain:"), strings.HasPrefix(name, "domain-"),
			strings.HasPrefix(name, "principalset:") && strings.HasSuffix(name, "/*"):
			who.audience = crowd
		}
		r.add(r.googleGrant(who, role, conditions))
	}
}

func (r *reading) googleGrant(who principal, role plan.Value, conditions []condition) grant {
	g := grant{who: who, can: setOf(termOf(role)), on: setOf(), conditions: conditions, isRole: true, power: googlePower}
	if parent, _ := knowledge.GoogleIAM(r.resource.Type); slices.Contains(googleContainers, parent) {
		g.power = googleContainerPower
	}
	return g
}

// googleContainers pass a role on to all that is in them.
var googleContainers = []string{"google_project", "google_folder", "google_organization"}

var googlePowers = map[string]power{"roles/owner": owner, "roles/editor": administrator}

var googleContainerPowers = map[string]power{
	"roles/iam.organizationRoleAdmin": administrator, "roles/iam.roleAdmin": administrator, "roles/iam.securityAdmin": administrator,
	"roles/iam.serviceAccountAdmin": administrator, "roles/iam.serviceAccountKeyAdmin": administrator,
	"roles/iam.serviceAccountTokenCreator": administrator, "roles/iam.serviceAccountUser": broad,
	"roles/resourcemanager.folderAdmin": administrator, "roles/resourcemanager.folderIamAdmin": administrator,
	"roles/resourcemanager.organizationAdmin": administrator, "roles/resourcemanager.projectIamAdmin": administrator,
	"roles/admin": owner, "roles/writer": administrator,
}

func googlePower(role, _ term) power { return googlePowers[role.text] }

func googleContainerPower(role, _ term) power {
	if strings.HasPrefix(role.text, "roles/") && strings.HasSuffix(role.text, ".admin") {
		return broad
	}
	return max(googlePowers[role.text], googleContainerPowers[role.text])
}

// googleTarget gives the attributes that name what an IAM resource is about. Those that the provider may fill in are left out.
func googleTarget(v plan.Value) (names []string) {
	for _, name := range v.Fields() {
		switch name {
		case "condition", "etag", "id", "member", "members", "policy_data", "role", "project", "location", "region", "zone", "timeouts":
		default:
			if !v.Field(name).Empty() {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return []string{"project"}
	}
	return names
}
