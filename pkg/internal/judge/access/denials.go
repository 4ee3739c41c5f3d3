package access

import (
	"slices"
	"strings"
)

// ofDenial judges a Deny that comes. That is a narrowing, unless it leaves nothing of what is in use.
func ofDenial(deny *grant) *danger {
	switch {
	case deny.from.is.isNew:
		return nil
	case deny.traffic != nil && deny.cutsTraffic():
		return trafficCut
	case deny.traffic == nil && deny.locksOut():
		return lockedOut
	}
	return nil
}

func (g *grant) locksOut() bool {
	if g.isConditional() || len(g.who.except)+len(g.can.except)+len(g.on.except) > 0 {
		return false
	}
	// An identity can do without one service. A resource has only the one.
	if g.who.audience == holder {
		return slices.ContainsFunc(g.can.terms, term.isEverywhere) && slices.ContainsFunc(g.on.terms, term.isEverywhere)
	}
	isAll := func(action term) bool { return action.isEverywhere() || strings.HasSuffix(action.text, ":*") }
	isWhole := func(target term) bool {
		return !target.unknown() && !strings.Contains(strings.TrimSuffix(target.text, "/*"), "/")
	}
	return g.who.audience == public && !g.from.onlyLimits && slices.ContainsFunc(g.can.terms, isAll) && slices.ContainsFunc(g.on.terms, isWhole)
}

// cutsTraffic reports whether a denial of everything comes before a rule that was there and stays.
func (g *grant) cutsTraffic() bool {
	if !slices.Contains(g.traffic.ports, ports{0, lastPlace}) || !slices.ContainsFunc(families, g.traffic.addresses.contains) {
		return false
	}
	return slices.ContainsFunc(slices.Concat(g.from.after, g.from.is.after.peers(g)), func(allow *grant) bool {
		return g.blocks(allow) && g.traffic.priority < allow.traffic.priority && g.on.hasAll(allow.on) &&
			g.traffic.addresses.contains(allow.traffic.addresses) && len(allow.beyond(allow.from.before)) == 0
	})
}
