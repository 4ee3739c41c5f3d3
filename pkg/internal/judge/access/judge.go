package access

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/report"
)

type judge struct {
	accounts func() *accounts
}

// ofGain gives the gravest thing that is true of new rights, or nil if they are routine.
func (j judge) ofGain(c change, earlier []*grant) *danger {
	switch {
	case c.deny:
		return ofDenial(c.grant)
	case c.from.onlyLimits:
		return nil
	case c.traffic != nil:
		return ofOpening(c.grant, earlier)
	case c.isPublic():
		return toPublic
	case c.trustsAnyToken():
		return toAnyToken
	case slices.ContainsFunc(earlier, (*grant).isConditional) && slices.ContainsFunc(c.rights, func(r right) bool { return r.isLoosened(earlier) }):
		return conditionLost
	case c.who.audience == crowd:
		return toCrowd
	case c.trustsAllRepositories():
		return toAllRepositories
	}
	account, rights := j.ofAccounts(c.grant, earlier), j.ofPower(c, earlier)
	if account == nil || account.note && rights != nil {
		return rights
	}
	return account
}

func (g *grant) isPublic() bool {
	if g.who.audience != public || g.from.is.private {
		return false
	}
	// Google's conditions are about the time and the resource, not about the caller.
	if !g.isRole && slices.ContainsFunc(g.conditions, condition.confines) {
		return false
	}
	return !slices.ContainsFunc(g.from.after, func(deny *grant) bool {
		return deny.deny && deny.who.text == "*" && deny.can.hasAll(g.can) && len(deny.conditions) > 0 &&
			(deny.on.hasAll(g.on) || slices.ContainsFunc(deny.on.terms, term.unknown)) &&
			slices.ContainsFunc(deny.conditions, func(c condition) bool { return c.negated() && c.namesCallers() })
	})
}

// openIssuers give a token to anyone who signs up.
var openIssuers = []string{"token.actions.githubusercontent.com", "gitlab.com", "app.terraform.io"}

func (g *grant) trustsAnyToken() bool {
	isOpen := func(issuer string) bool {
		return strings.HasSuffix(g.who.text, "/"+issuer) ||
			slices.ContainsFunc(g.conditions, func(c condition) bool { return strings.HasPrefix(c.key.text, issuer+":") })
	}
	// A token always has a subject, so a test of it holds even if it is optional.
	namesOwner := func(c condition) bool { return !c.negated() && c.namesCallers() || c.key.unknown() }
	return g.who.audience == federated && slices.ContainsFunc(openIssuers, isOpen) && !slices.ContainsFunc(g.conditions, namesOwner)
}

func (c change) trustsAllRepositories() bool {
	isWide := func(value term) bool {
		_, repository, _ := strings.Cut(value.text, "/")
		return strings.HasPrefix(value.text, "repo:") && strings.HasPrefix(repository, "*")
	}
	wide := func(g *grant) (values []term) {
		for _, test := range g.conditions {
			if test.isClaim() && !test.negated() {
				values = append(values, slices.DeleteFunc(slices.Clone(test.values), func(t term) bool { return !isWide(t) })...)
			}
		}
		return values
	}
	return slices.ContainsFunc(wide(c.grant), func(value term) bool {
		return !slices.ContainsFunc(c.from.before, func(old *grant) bool { return anyIncludes(wide(old), value) })
	})
}

func (g *grant) isConditional() bool { return len(g.conditions) > 0 }

// isLoosened reports whether a right was there before, but each time under a condition that it has lost.
func (r right) isLoosened(earlier []*grant) bool {
	found := false
	for _, old := range earlier {
		// One party in the place of anyone needs no condition to say who it is.
		if !old.spans(r) || old.who.text != r.who.text && !r.who.unknown() {
			continue
		}
		if !slices.ContainsFunc(old.conditions, func(c condition) bool { return c.isLoosenedTo(r.conditions, old.conditions) }) {
			return false
		}
		found = true
	}
	return found
}

// callerKeys say of which account the caller is.
var callerKeys = []string{"aws:principalaccount", "aws:principalarn", "kms:calleraccount"}

// parties lists whom a grant lets in by account: its principal, or those to whom a condition confines a *.
func (g *grant) parties() (parties []principal) {
	if g.who.account != "" {
		return []principal{g.who}
	}
	for _, c := range g.conditions {
		if g.who.audience == public && c.confines() && slices.Contains(callerKeys, c.key.text) {
			for _, value := range c.values {
				parties = append(parties, awsPrincipal("AWS", value.value))
			}
		}
	}
	return parties
}

func (j judge) ofAccounts(g *grant, earlier []*grant) (found *danger) {
	for _, party := range g.parties() {
		hadAccess := slices.ContainsFunc(earlier, func(old *grant) bool {
			return !old.deny && slices.ContainsFunc(old.parties(), func(p principal) bool { return p.includes(party) })
		})
		if hadAccess || party.account == "" {
			continue
		}
		switch j.accounts().kinship(party.account) {
		case foreign:
			return toAccount
		case unfamiliar:
			return toUnfamiliarAccount
		case unsure:
			// In a plan that makes everything, nearly every account is the own one.
			if !g.from.is.isNew {
				found = toSomeAccount
			}
		}
	}
	return found
}

// isOwnAccount also holds where that cannot be known. A grant to it only hands the decision to its IAM policies.
func (j judge) isOwnAccount(who principal) bool {
	return who.isWholeAccount() && j.accounts().kinship(who.account) <= ours
}

// ofSameRights judges a grant that is as before, as far as the plan shows.
func ofSameRights(g *grant) *danger {
	if g.isRole && g.who.unknown() && slices.ContainsFunc(g.beyond(nil), func(r right) bool { return r.powerOf(r.action, r.target) >= administrator }) {
		return administratorUnknown
	}
	return nil
}

func (j judge) ofPower(c change, earlier []*grant) (found *danger) {
	// A resource's policy gives no more than that resource, and a new one has to name who runs it.
	isOfResource := c.who.audience != holder && !c.isRole
	if isOfResource && (c.who.audience == service || c.from.is.private || len(earlier) == 0 || j.isOwnAccount(c.who)) {
		return nil
	}
	for _, r := range c.rights {
		rated := r.powerOf(r.action, r.target)
		if isOfResource || rated >= administrator && len(r.can.except) > 0 {
			rated = min(rated, wildcard)
		}
		if rated == specific {
			continue
		}
		// The same wildcard on one more thing, or under another condition, is the standing way of this policy.
		isFamiliar := !r.isRole && slices.ContainsFunc(earlier, func(old *grant) bool {
			return old.isFor(r.grant) && old.allows(r) && (old.reaches(r) || !slices.ContainsFunc(old.on.terms, r.target.includes))
		})
		isConfined := r.isConditional() && !r.isRole && !r.action.hasWildcard()
		switch {
		case rated == broad, isFamiliar, isConfined:
			if found == nil {
				found = broadRights
			}
		case rated == wildcard:
			found = wildcardRights
		default:
			return administratorRights
		}
	}
	return found
}

// ofLoss judges a Deny that goes. A lost Allow is a narrowing.
func ofLoss(c change, later []*grant) *danger {
	h := c.from
	if !c.deny || h.was.goes {
		return nil
	}
	if c.traffic != nil {
		return ofLostBlock(c.grant, later)
	}
	isReworded := all(c.rights, func(r right) bool {
		return slices.ContainsFunc(later, func(next *grant) bool { return next.rewords(r) })
	})
	switch {
	case c.isBoundary() && (isReworded || len(h.after) > 0):
		return boundaryChanged
	case c.isBoundary():
		return boundaryLost
	case isReworded, h.is != nil && h.is != h.was, h.was.awaited:
		return denyChanged
	case h.resource.Action == report.Delete && slices.ContainsFunc(h.before, func(g *grant) bool { return !g.deny }):
		return denyGoesWithPolicy
	}
	return denyLost
}

// rewords reports whether a Deny still forbids a right, on other things or with other exceptions.
func (g *grant) rewords(r right) bool {
	if !g.deny || g.who.text != r.who.text && !g.isFor(r.grant) || !g.allows(r) {
		return false
	}
	isNarrower := !g.reaches(r) && slices.ContainsFunc(g.on.terms, r.target.includes)
	return !isNarrower && all(g.conditions, func(c condition) bool {
		return slices.ContainsFunc(r.conditions, func(old condition) bool {
			return old.key.text == c.key.text && old.namesCallers() == c.namesCallers()
		})
	})
}
