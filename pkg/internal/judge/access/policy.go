package access

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// A statement is one of an AWS policy, whether from JSON or from a data source's blocks.
type statement struct {
	grant
	sid        string
	principals []principal
}

func readPolicy(r *reading, text plan.Value) {
	r.addStatements(r.statements(text))
}

func (r *reading) addStatements(statements []statement) {
	for _, s := range statements {
		s.power = actionPower
		if len(s.principals) == 0 {
			r.add(s.grant)
		}
		for _, s.who = range s.principals {
			r.add(s.grant)
		}
	}
}

func (r *reading) statements(text plan.Value) (statements []statement) {
	for _, v := range r.shownBy.Open(text).Field("Statement").Elements() {
		s := statement{sid: v.Field("Sid").Plain()}
		s.deny = strings.EqualFold(v.Field("Effect").Plain(), "deny")
		s.can = either(v.Field("Action"), v.Field("NotAction"), foldedTerm)
		s.on = either(v.Field("Resource"), v.Field("NotResource"), termOf)
		s.setPrincipals(jsonPrincipals(v.Field("Principal")), jsonPrincipals(v.Field("NotPrincipal")))
		for _, operator := range v.Field("Condition").Fields() {
			tests := v.Field("Condition").Field(operator)
			for _, key := range tests.Fields() {
				s.addCondition(operator, tests.FieldName(key), tests.Field(key))
			}
		}
		statements = append(statements, s)
	}
	return statements
}

// readPolicyDocument merges as the data source does: a later statement takes the place of one with its Sid.
func readPolicyDocument(r *reading, document plan.Value) {
	var statements []statement
	merge := func(more ...statement) {
		for _, s := range more {
			statements = append(slices.DeleteFunc(statements, func(old statement) bool { return s.sid != "" && old.sid == s.sid }), s)
		}
	}
	mergeTexts := func(paths ...string) {
		for _, text := range gather(document, paths...) {
			r.partial = r.partial || text.Unknown()
			merge(r.statements(text)...)
		}
	}
	mergeTexts("source_json", "source_policy_documents")
	for _, v := range gather(document, "statement") {
		if v.Unknown() || v.Field("effect").Unknown() || !v.Field("actions").Known() {
			r.partial, r.unknown = true, true
		}
		if v.Unknown() || v.Field("effect").Unknown() {
			continue
		}
		s := statement{sid: v.Field("sid").Plain()}
		s.deny = v.Field("effect").Plain() == "Deny"
		s.can = either(v.Field("actions"), v.Field("not_actions"), foldedTerm)
		s.on = either(v.Field("resources"), v.Field("not_resources"), termOf)
		s.setPrincipals(blockPrincipals(v.Field("principals")), blockPrincipals(v.Field("not_principals")))
		for _, block := range gather(v, "condition") {
			s.addCondition(block.Field("test").Plain(), block.Field("variable"), block.Field("values"))
		}
		merge(s)
	}
	mergeTexts("override_json", "override_policy_documents")
	r.addStatements(statements)
}

func either(listed, excepted plan.Value, read func(plan.Value) term) set {
	if !excepted.Empty() {
		return allBut(termsOf(excepted.Elements(), read))
	}
	return setOf(termsOf(listed.Elements(), read)...)
}

func (s *statement) addCondition(operator string, key, values plan.Value) {
	s.conditions = append(s.conditions, condition{
		operator: strings.ToLower(operator), key: foldedTerm(key), values: termsOf(values.Elements(), termOf),
	})
}

func (s *statement) setPrincipals(listed, excepted []principal) {
	s.principals = listed
	if len(excepted) > 0 {
		rest := principal{term: anyone, audience: public}
		for _, p := range excepted {
			rest.except = append(rest.except, p.term)
		}
		s.principals = []principal{rest}
	}
}

func jsonPrincipals(v plan.Value) (principals []principal) {
	if v.Plain() != "" {
		return []principal{awsPrincipal("AWS", v)}
	}
	for _, kind := range v.Fields() {
		for _, name := range v.Field(kind).Elements() {
			principals = append(principals, awsPrincipal(kind, name))
		}
	}
	return principals
}

func blockPrincipals(blocks plan.Value) (principals []principal) {
	for _, block := range blocks.Elements() {
		for _, name := range gather(block, "identifiers") {
			principals = append(principals, awsPrincipal(block.Field("type").Plain(), name))
		}
		if block.Unknown() {
			principals = append(principals, awsPrincipal("AWS", block))
		}
	}
	return principals
}

func awsPrincipal(kind string, name plan.Value) principal {
	p := principal{term: termOf(name), audience: named}
	switch {
	case p.text == "*":
		p.audience = public
	case kind == "Service", kind != "Federated" && strings.HasSuffix(p.text, ".amazonaws.com"):
		p.audience = service
	case kind == "Federated":
		p.audience = federated
	case !strings.Contains(p.text, ":organizations:"):
		p.account = accountOf(p.text)
		if p.account != "" && strings.HasSuffix(p.text, ":root") {
			p.text = p.account
		}
		if slices.Contains(loadBalancerAccounts, p.text) {
			p.audience, p.account = service, ""
		}
	}
	return p
}

// selfServing actions let their holder give itself any other.
var selfServing = []string{
	"iam:attachgrouppolicy", "iam:attachrolepolicy", "iam:attachuserpolicy", "iam:createpolicyversion",
	"iam:putgrouppolicy", "iam:putrolepolicy", "iam:putuserpolicy", "iam:updateassumerolepolicy",
}

func actionPower(action, target term) power {
	isAll := action.text == "*" || action.text == "*:*"
	if target.isEverywhere() && (isAll || strings.HasPrefix(action.text, "iam:")) {
		if slices.ContainsFunc(selfServing, func(name string) bool { return matches(action.text, name) }) {
			return administrator
		}
		if action.text == "iam:passrole" {
			return broad
		}
	}
	if isAll || strings.HasSuffix(action.text, ":*") {
		return wildcard
	}
	return specific
}
