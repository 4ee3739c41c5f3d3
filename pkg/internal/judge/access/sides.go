package access

import (
	"slices"

	"github.com/plangate/plangate/pkg/report"
)

// A side is grants by whom they are for. Those for a range of addresses or for an unknown party have the empty key.
type side map[string][]*grant

func (g *grant) indexKey() string {
	if g.who.unknown() || g.traffic != nil && g.traffic.addresses.first != g.traffic.addresses.last {
		return ""
	}
	return g.who.text
}

// keys are those under which a grant for the same party, or a wider one, can be.
func (g *grant) keys() []string {
	keys := []string{g.indexKey(), g.who.account, "*", ""}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// own lists the grants of a resource itself that may be for the same party. Only a long list has an index.
func (g *grant) own(grants []*grant, index side) (found []*grant) {
	if index == nil || g.who.unknown() {
		return slices.Clip(grants)
	}
	for _, key := range g.keys() {
		found = append(found, index[key]...)
	}
	return found
}

func indexIfLong(grants []*grant) (index side) {
	if len(grants) > mostPeers {
		index.add(grants)
	}
	return index
}

func (s *side) add(grants []*grant) {
	for _, g := range grants {
		if *s == nil {
			*s = side{}
		}
		(*s)[g.indexKey()] = append((*s)[g.indexKey()], g)
	}
}

// mostPeers keeps the work linear where thousands of resources add to one object for one party.
const mostPeers = 200

// peers lists the grants of other resources that may be for the same party.
func (s side) peers(g *grant) (peers []*grant) {
	for _, key := range g.keys() {
		for _, other := range s[key][:min(len(s[key]), mostPeers)] {
			if other.from != g.from {
				peers = append(peers, other)
			}
		}
	}
	return peers
}

// earlier lists the old grants that a new one may continue: its resource's own, and those that move to it.
func (g *grant) earlier() (grants []*grant) {
	h := g.from
	if h.was == h.is {
		grants = g.own(h.before, h.beforeIndex)
	}
	for _, old := range h.is.before.peers(g) {
		if old.from.handsOverTo(h) {
			grants = append(grants, old)
		}
	}
	return grants
}

// handsOverTo leaves out a rule that stays a rule of its own: a second one like it is a second way in.
func (h *holding) handsOverTo(other *holding) bool {
	if h.isInline() || other.isInline() || h.resource == other.resource {
		return true
	}
	return !h.standing && (h.resource.Action == report.Delete || h.resource.Block == other.resource.Block || h.lateType != "" ||
		h.resource.Type != other.resource.Type)
}

func (h *holding) isInline() bool { return h.isObject || h.resource.Type == "aws_iam_role" }

// later lists the new grants that may continue an old one. An inline attribute that stays may only mirror the old one.
func (g *grant) later() (grants []*grant) {
	h := g.from
	if h.was == h.is {
		grants = g.own(h.after, h.afterIndex)
	}
	for _, next := range h.was.after.peers(g) {
		if !next.from.standing || !next.from.isInline() {
			grants = append(grants, next)
		}
	}
	return grants
}
