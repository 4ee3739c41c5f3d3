package explain

import (
	"maps"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// maxRivals bounds the comparisons for one nameless object. With more, no match would be convincing.
const maxRivals = 1000

// Renames are the destroys and creates that are one object each.
type Renames struct {
	Pairs []Pair
	// Doubts are the destroys that fit several creates equally well, or the reverse.
	Doubts []Doubt
	// Confirmed is set once a second plan has kept every pair; Remaining is how much it still destroyed.
	Confirmed bool
	Remaining int

	// spared are the resources that are destroyed, and that the confirming plan kept.
	spared map[*plan.Resource]bool
}

// Pair is one object under its old and its new address.
type Pair struct{ From, To *plan.Resource }

// Doubt is a tie between matches.
type Doubt struct{ From, To []string }

// ReportMoves gives the pairs as the report lists them.
func (r *Renames) ReportMoves() []report.Move {
	moves := []report.Move{}
	for _, pair := range r.Pairs {
		moves = append(moves, report.Move{From: pair.From.Address, To: pair.To.Address, Verified: r.Confirmed})
	}
	return moves
}

type match struct {
	Pair
	score int
}

type matcher struct {
	*Explanation
	// was maps a new address to its old object, and modules an old module instance to its new one.
	was     map[string]*plan.Resource
	modules map[string]string
	rivals  map[rivalKey][]*plan.Resource
	// usages is nil until it is needed.
	usages map[string][]usage
}

// rivalKey finds the deleted objects of a type, all of them or those with one name.
type rivalKey struct {
	resourceType, attribute string
	name                    uint64
}

func keyFor(resourceType, attribute string, object plan.Value) rivalKey {
	if attribute == "" {
		return rivalKey{resourceType: resourceType}
	}
	return rivalKey{resourceType, attribute, object.Get(attribute).Digest()}
}

func (e *Explanation) findRenames() {
	m := &matcher{
		Explanation: e,
		was:         map[string]*plan.Resource{},
		modules:     map[string]string{},
		rivals:      map[rivalKey][]*plan.Resource{},
	}
	e.Renames = &Renames{}
	for _, shift := range e.Shifts {
		for _, r := range shift.Affected {
			m.misplaced[r] = true
		}
	}
	movable := func(r *plan.Resource, action report.Action) bool {
		plain := r.Deposed == "" && !r.Deferred && !r.Vanished && r.MovedFrom == "" && e.WrongMove(r) == nil
		return r.Action == action && plain && !m.misplaced[r] && !r.KeyInDoubt()
	}
	for _, r := range e.in.Plan.Resources {
		for _, attribute := range append([]string{""}, nameAttributes...) {
			if movable(r, report.Delete) && (attribute == "" || !r.Before().Get(attribute).Empty()) {
				key := keyFor(r.Type, attribute, r.Before())
				m.rivals[key] = append(m.rivals[key], r)
			}
		}
	}
	var newcomers []*newcomer
	for _, r := range e.in.Plan.Resources {
		if movable(r, report.Create) && len(m.rivals[rivalKey{resourceType: r.Type}]) > 0 {
			newcomers = append(newcomers, e.newcomer(r))
		}
	}
	// Each round's matches let the next recognise what refers to them.
	for {
		found := len(e.Renames.Pairs)
		tied := m.accept(m.candidates(newcomers))
		if len(e.Renames.Pairs) == found {
			e.Renames.Doubts = doubtsAmong(tied)
			break
		}
	}
	slices.SortFunc(e.Renames.Pairs, func(a, b Pair) int { return strings.Compare(a.From.Address, b.From.Address) })
}

func (m *matcher) candidates(newcomers []*newcomer) []match {
	var matches []match
	for _, n := range newcomers {
		rivals := m.rivals[keyFor(n.Type, nameAttribute(n.After()), n.After())]
		if m.misplaced[n.Resource] || len(rivals) > maxRivals {
			continue
		}
		for _, old := range rivals {
			if m.misplaced[old] {
				continue
			}
			if score := m.score(n, old); score > 0 {
				matches = append(matches, match{Pair{old, n.Resource}, score})
			}
		}
	}
	return matches
}

// score is 0 for no match. Values decide; addresses only break ties, or carry a module's move over to the rest of it.
func (m *matcher) score(n *newcomer, old *plan.Resource) int {
	l := m.compare(n, old, m.was)
	if l.distinct {
		return 0
	}
	oldModule, oldRest := address.Parse(old.Address).Split()
	newModule, newRest := address.Parse(n.Address).Split()
	movedTo, moved := m.modules[oldModule.String()]
	withModule := moved && movedTo == newModule.String() && oldRest.String() == newRest.String()
	if !withModule && !l.sameName && (l.differences > 0 || l.evidence == 0) {
		return 0
	}
	if !withModule && !l.sameName && !l.identified && oldRest.String() != newRest.String() && !m.usedAlike(n.Resource, old) {
		return 0
	}
	score := 1<<20 + 16*(l.evidence-l.differences)
	for _, clue := range []bool{
		withModule, oldRest.Block() == newRest.Block(), oldModule.String() == newModule.String(),
		oldRest[len(oldRest)-1].Key == newRest[len(newRest)-1].Key, keysOf(oldModule) == keysOf(newModule),
	} {
		if clue {
			score++
		}
	}
	return score
}

func keysOf(a address.Address) (keys string) {
	for _, step := range a {
		keys += step.Key
	}
	return keys
}

// accept takes the matches that are the only best for both sides, and returns the ties.
func (m *matcher) accept(matches []match) (tied []match) {
	best, holders := map[*plan.Resource]int{}, map[*plan.Resource]int{}
	for _, match := range matches {
		for _, side := range []*plan.Resource{match.From, match.To} {
			if match.score > best[side] {
				best[side], holders[side] = match.score, 0
			}
			if match.score == best[side] {
				holders[side]++
			}
		}
	}
	for _, match := range matches {
		switch {
		case match.score < best[match.From] || match.score < best[match.To]:
		case holders[match.From] > 1 || holders[match.To] > 1:
			tied = append(tied, match)
		default:
			m.Renames.Pairs = append(m.Renames.Pairs, match.Pair)
			m.was[match.To.Address] = match.From
			m.misplaced[match.From], m.misplaced[match.To] = true, true
			oldModule, oldRest := address.Parse(match.From.Address).Split()
			if newModule, newRest := address.Parse(match.To.Address).Split(); oldRest.String() == newRest.String() {
				m.modules[oldModule.String()] = newModule.String()
			}
		}
	}
	return tied
}

// doubtsAmong joins the ties that have the same candidates.
func doubtsAmong(tied []match) []Doubt {
	candidates := map[string][]string{}
	for _, match := range tied {
		candidates[match.From.Address] = append(candidates[match.From.Address], match.To.Address)
	}
	var doubts []Doubt
	for _, from := range slices.Sorted(maps.Keys(candidates)) {
		if at := slices.IndexFunc(doubts, func(d Doubt) bool { return slices.Equal(d.To, candidates[from]) }); at >= 0 {
			doubts[at].From = append(doubts[at].From, from)
		} else {
			doubts = append(doubts, Doubt{From: []string{from}, To: candidates[from]})
		}
	}
	return doubts
}

// usedAlike reports whether something that held a value of the old object now takes that value from the new one.
func (m *matcher) usedAlike(n, old *plan.Resource) bool {
	if m.usages == nil {
		m.usages = m.usagesOfNew()
	}
	return slices.ContainsFunc(m.usages[n.Address], func(u usage) bool { return u.held.Mentions(old.Before().Field(u.attribute)) })
}
