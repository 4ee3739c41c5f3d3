package access

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

var kubernetesGroups = map[string]audience{
	"system:anonymous": public, "system:unauthenticated": public, "system:authenticated": crowd, "system:serviceaccounts": crowd,
}

func readKubernetesBinding(r *reading, v plan.Value) {
	role := termOf(first(r.part(v, "role")))
	if first(gather(v, "role_ref.kind")).Plain() == "Role" {
		role.text = "own " + role.text // not the built-in role of that name
	}
	for _, subject := range r.part(v, "who") {
		who := principal{term: termOf(subject.Field("name"))}
		if subject.Unknown() {
			who.value = subject
		}
		who.audience = max(named, kubernetesGroups[who.text])
		if kind := subject.Field("kind").Plain(); kind == "ServiceAccount" {
			who.text = subject.Field("namespace").Plain() + "/" + who.text
		} else {
			who.text = kind + ":" + who.text
		}
		r.add(grant{
			who: who, can: setOf(role), on: setOf(termsOf(r.part(v, "on"), termOf)...),
			isRole: true, power: kubernetesRolePower,
		})
	}
}

// masters is the group that passes every check of a cluster, whatever its bindings say.
var masters = term{text: "cluster-admin", label: "the group `system:masters`"}

// readAWSAuth reads whom the aws-auth config map of an EKS cluster makes an administrator.
func readAWSAuth(r *reading, configMap plan.Value) {
	if !configMap.Get("metadata.0.name").Is("aws-auth") {
		return
	}
	texts := r.part(configMap, "who")
	if slices.ContainsFunc(texts, plan.Value.Unknown) {
		r.grants, r.unknown = r.before, r.resource.Exists()
		return
	}
	for _, text := range texts {
		var entries []struct {
			RoleARN, UserARN string
			Groups           []string
		}
		if yaml.Unmarshal([]byte(text.Plain()), &entries) != nil {
			continue // the cluster cannot read it either, so it grants nothing
		}
		// A piece of the text is masked as the text is.
		pieces := text.Pieces(" \t\r\n\"'{},")
		for _, entry := range entries {
			if !slices.Contains(entry.Groups, "system:masters") {
				continue
			}
			who := term{text: entry.RoleARN + entry.UserARN, label: "an IAM identity"}
			if at := slices.IndexFunc(pieces, func(piece plan.Value) bool { return piece.Plain() == who.text }); at >= 0 {
				who = termOf(pieces[at])
			}
			r.add(grant{
				who: principal{term: who, audience: named}, can: setOf(masters), on: setOf(),
				isRole: true, power: kubernetesRolePower,
			})
		}
	}
}

func kubernetesRolePower(role, namespace term) power {
	switch {
	case role.text == "cluster-admin":
		return owner
	case role.text == "admin", role.text == "edit" && namespace.isEverywhere():
		return administrator
	}
	return specific
}

// readKubernetesRule writes a target as "group resource name", so that a pattern can stand for any of the three.
func readKubernetesRule(r *reading, rule plan.Value) {
	groups, names := rule.Field("api_groups").Items(), setOf(termsOf(gather(rule, "resource_names"), termOf)...)
	if len(groups) == 0 {
		groups = []plan.Value{{}}
	}
	targets := termsOf(gather(rule, "non_resource_urls"), termOf)
	for _, resource := range gather(rule, "resources") {
		for _, group := range groups {
			for _, name := range names.terms {
				targets = append(targets, term{text: group.Plain() + " " + resource.Plain() + " " + name.text, value: resource})
			}
		}
	}
	if verbs := gather(rule, "verbs"); len(verbs) > 0 && len(targets) > 0 {
		r.add(grant{can: setOf(termsOf(verbs, termOf)...), on: setOf(targets...), power: kubernetesVerbPower})
	}
}

func kubernetesVerbPower(verb, target term) power {
	switch {
	case verb.text == "*" && target.text == "* * *", slices.Contains([]string{"escalate", "impersonate", "bind"}, verb.text) && strings.HasSuffix(target.text, " *"):
		return administrator
	case verb.text == "*", strings.Contains(target.text, " * "):
		return wildcard
	}
	return specific
}
