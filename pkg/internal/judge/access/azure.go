package access

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// azureRoles names the built-in roles that matter here by their IDs, which are the same in every tenant.
var azureRoles = map[string]string{
	"8e3af657-a8ff-443c-a75c-2fe8c4bcb635": "owner",
	"b24988ac-6180-42a0-ab88-20f7382dd24c": "contributor",
	"18d7d88d-d35e-4fb5-a5c3-7773c20a72d9": "user access administrator",
	"f58310d9-a9f6-439a-9e8d-f62e7b41a168": "role based access control administrator",
}

func readAzureAssignment(r *reading, v plan.Value) {
	// Of the name and the ID, the one that is not configured is unknown. The state has both.
	roles := slices.DeleteFunc(r.part(v, "role"), plan.Value.Unknown)
	role := foldedTerm(firstKnown(r.part(v, "role")))
	if len(roles) > 1 {
		role.alias = lastName(strings.ToLower(roles[1].Plain()))
	}
	role.text = lastName(role.text)
	if name, builtIn := azureRoles[role.text]; builtIn {
		role.text, role.label = name, "the role "+name+", as "
		if role.value.Hidden() {
			role.label = ""
		}
	}
	scope := foldedTerm(first(r.part(v, "on")))
	scope.text = strings.TrimSuffix(scope.text, "/") + "/*"
	r.add(grant{
		who: principal{term: foldedTerm(first(r.part(v, "who"))), audience: named}, can: setOf(role), on: setOf(scope),
		conditions: r.attributeConditions(v), isRole: true, power: azurePower,
	})
}

func firstKnown(values []plan.Value) plan.Value {
	if at := slices.IndexFunc(values, plan.Value.Known); at >= 0 {
		return values[at]
	}
	return first(values)
}

func azurePower(role, scope term) power {
	switch role.text {
	case "owner":
		return owner
	case "user access administrator", "role based access control administrator":
		return administrator
	case "contributor":
		if !scope.unknown() && !strings.Contains(scope.text, "/resourcegroups/") {
			return administrator
		}
	case "azure kubernetes service rbac cluster admin":
		return administrator
	}
	return specific
}

func readAzureRole(r *reading, permissions plan.Value) {
	if actions := r.part(permissions, "can"); len(actions) > 0 {
		can := set{terms: termsOf(actions, foldedTerm), except: termsOf(r.part(permissions, "except"), foldedTerm)}
		r.add(grant{can: can, on: setOf(), power: azureActionPower})
	}
}

func azureActionPower(action, _ term) power {
	switch {
	case matches(action.text, "microsoft.authorization/roleassignments/write"):
		return administrator
	case strings.HasSuffix(action.text, "/*") && strings.Count(action.text, "/") == 1 && action.text != "microsoft.support/*":
		return wildcard
	}
	return specific
}
