package access

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// A term is one name or pattern in a grant.
type term struct {
	// text is what it means, in a form that can be compared. It may be secret.
	text string
	// value is where the plan says so. The label is shown before it, or in its place.
	value plan.Value
	label string
	// alias is the ID of a role whose text is its name.
	alias string
}

var (
	everything = term{text: "*"}
	anyone     = term{text: "*", label: "anyone"}
)

func termOf(v plan.Value) term { return term{text: v.Plain(), value: v} }

func foldedTerm(v plan.Value) term { return term{text: strings.ToLower(v.Plain()), value: v} }

func termsOf(values []plan.Value, read func(plan.Value) term) []term {
	terms := make([]term, len(values))
	for i, v := range values {
		terms[i] = read(v)
	}
	return terms
}

func (t term) unknown() bool { return t.value.Unknown() }

func (t term) hasWildcard() bool { return strings.Contains(t.text, "*") }

// includes reports whether a pattern matches all that another does.
func (t term) includes(other term) bool {
	return t.text == "*" || !t.unknown() && !other.unknown() && matches(t.text, other.text)
}

// matches takes * and ? in a pattern as IAM does. Only a * matches a * of the text.
func matches(pattern, text string) bool {
	p, t, star, resume := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume = p, t
			p++
		case p < len(pattern) && (pattern[p] == text[t] || pattern[p] == '?' && text[t] != '*'):
			p++
			t++
		case star >= 0:
			resume++
			p, t = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// A set is what any of its terms matches, but for the exceptions.
type set struct{ terms, except []term }

func setOf(terms ...term) set {
	if len(terms) == 0 {
		terms = []term{everything}
	}
	return set{terms: terms}
}

func allBut(except []term) set { return set{terms: []term{everything}, except: except} }

// has reports whether the set has all that a term of another set stands for.
func (s set) has(t term, of set) bool {
	for _, left := range s.except {
		overlaps := left.includes(t) || t.includes(left)
		if overlaps && !anyIncludes(of.except, left) {
			return false
		}
	}
	return anyIncludes(s.terms, t)
}

func (s set) hasAll(other set) bool {
	return all(other.terms, func(t term) bool { return s.has(t, other) })
}

func anyIncludes(patterns []term, t term) bool {
	return slices.ContainsFunc(patterns, func(pattern term) bool { return pattern.includes(t) })
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// An audience is the kind of party that a grant is for.
type audience uint8

const (
	// holder is whoever has the policy or role that the grant is part of.
	holder audience = iota
	named
	service
	federated
	// crowd is all of a domain, a pool or a cluster.
	crowd
	public
)

type principal struct {
	term
	audience audience
	// account is set for an AWS account, and for an identity in one.
	account string
	except  []term
}

func (p principal) isWholeAccount() bool { return p.account != "" && p.text == p.account }

func (p principal) includes(other principal) bool {
	if p.text == "*" {
		return allBut(p.except).has(other.term, set{except: other.except})
	}
	return p.text == other.text && !p.unknown() && !other.unknown() || p.isWholeAccount() && p.account == other.account
}

// power is how much an action or a role allows.
type power uint8

const (
	specific power = iota
	// broad is a ready-made role for all of one service, or a right that is often the way to more.
	broad
	wildcard
	// administrator can change nearly everything, or give itself the right to.
	administrator
	// owner includes every other role.
	owner
)

// A grant lets someone do some things on some others, or forbids it.
type grant struct {
	from *holding
	// shownBy masks its values. It is the data source for a policy that is read late.
	shownBy    *plan.Resource
	deny       bool
	who        principal
	can, on    set
	conditions []condition
	// power rates an action or a role, on a target. It is nil where all are specific.
	power func(action, target term) power
	// isRole is set where can has the names of roles.
	isRole bool
	// traffic is set for a network rule, and takes the place of can.
	traffic *traffic
}

func (g *grant) powerOf(action, target term) power {
	if g.power == nil {
		return specific
	}
	return g.power(action, target)
}

// A right is one action on one target, of the many that a grant may have.
type right struct {
	*grant
	action, target term
}

// isFor reports whether a grant is of the same effect as another, and for all whom that is for.
func (g *grant) isFor(other *grant) bool {
	if g.deny != other.deny || (g.traffic == nil) != (other.traffic == nil) {
		return false
	}
	if g.traffic != nil && g.traffic.addresses.valid() {
		return g.traffic.addresses.contains(other.traffic.addresses)
	}
	// What is unknown is most likely the same party, made anew.
	return g.who.includes(other.who) || g.from == other.from && (g.who.unknown() || other.who.unknown()) && other.who.audience != public
}

func (g *grant) allows(r right) bool {
	switch {
	case g.traffic != nil:
		return g.traffic.hasPorts(r.traffic)
	case g.isRole && r.isRole:
		return slices.ContainsFunc(g.can.terms, func(role term) bool {
			isSame := role.text == r.action.text || role.text != "" && role.text == r.action.alias || role.alias != "" && role.alias == r.action.text
			return isSame || g.powerOf(role, r.target) == owner
		})
	}
	return g.can.has(r.action, r.can)
}

func (g *grant) reaches(r right) bool {
	// A target that is unknown is most likely the same thing, made anew.
	return g.on.has(r.target, r.on) || r.target.unknown() || !r.target.isEverywhere() && slices.ContainsFunc(g.on.terms, term.unknown)
}

func (t term) isEverywhere() bool { return t.text == "*" }

// spans reports whether a grant has a right, conditions aside.
func (g *grant) spans(r right) bool { return g.isFor(r.grant) && g.allows(r) && g.reaches(r) }

// beyond lists the rights of a grant that none of some others has.
func (g *grant) beyond(others []*grant) (rights []right) {
	targets := g.on.terms
	// Actions and targets are tested apart, as a statement may have hundreds of each.
	covered := make([]bool, len(g.can.terms)*len(targets))
	for _, other := range others {
		if !other.isFor(g) || !all(other.conditions, func(c condition) bool { return c.followsFrom(g.conditions) }) {
			continue
		}
		var reached []int
		for i, target := range targets {
			if other.reaches(right{grant: g, target: target}) {
				reached = append(reached, i)
			}
		}
		for a, action := range g.can.terms {
			if len(reached) > 0 && other.allows(right{g, action, targets[0]}) {
				for _, i := range reached {
					covered[a*len(targets)+i] = true
				}
			}
		}
		if !slices.Contains(covered, false) {
			return nil
		}
	}
	for i, isCovered := range covered {
		if !isCovered {
			rights = append(rights, right{g, g.can.terms[i/len(targets)], targets[i%len(targets)]})
		}
	}
	return rights
}
