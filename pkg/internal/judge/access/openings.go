package access

import "slices"

// admitted is what an Allow lets in, past the denials that come before it in the same resource.
func (g *grant) admitted(siblings []*grant) []box {
	boxes := g.traffic.boxes()
	for _, other := range siblings {
		if other.blocks(g) && other.on.hasAll(g.on) {
			boxes = without(boxes, other.traffic.boxes())
		}
	}
	return boxes
}

func (g *grant) blocks(allow *grant) bool {
	return g.deny && !allow.deny && g.traffic != nil && allow.traffic != nil && g.traffic.priority <= allow.traffic.priority
}

// isForReplies reports whether a rule of a stateless firewall is the usual one for the ports that clients pick.
func (g *grant) isForReplies() bool {
	return g.from.stateless && len(g.traffic.ports) > 0 && all(g.traffic.ports, func(p ports) bool {
		return p.first%portCount >= 1024 && p.last-p.first >= 16000
	})
}

func exposes(boxes []box) bool {
	return slices.ContainsFunc(without(boxes, webTraffic), box.isInternet)
}

func ofOpening(g *grant, earlier []*grant) *danger {
	t := g.traffic
	switch {
	// A subnet without an ACL of its own already admits everything.
	case g.isForReplies(), g.from.stateless && g.from.is.isNew:
		return nil
	case t.allOfAzure:
		return toAzure
	case g.who.audience == public && g.who.unknown(), t.lastAddress.Unknown():
		if exposes((&traffic{addresses: allAddresses, ports: t.ports}).boxes()) {
			return sourceUnknown
		}
		return nil
	case !t.addresses.isInternet():
		return nil
	case len(t.ports) == 0:
		return portsUnknown
	}
	boxes := g.admitted(g.from.after)
	for _, old := range earlier {
		if !old.deny && old.traffic != nil && all(g.on.terms, func(target term) bool { return old.reaches(right{grant: g, target: target}) }) {
			boxes = without(boxes, old.admitted(old.from.before))
		}
	}
	switch {
	case !exposes(boxes):
		return nil
	case g.from.stateless:
		return aclOpened
	case !t.lastAddress.Empty():
		return serverOpened
	}
	return portOpened
}

// uncovered finds the rules that stay as they are, but let more in as a denial of the same resource goes or comes later.
func uncovered(h *holding) (changes []change) {
	if h.was != h.is || !slices.ContainsFunc(h.before, func(g *grant) bool { return g.deny && g.traffic != nil }) {
		return nil
	}
	for _, g := range h.after {
		if !g.deny && len(g.beyond(h.before)) == 0 && ofOpening(g, h.before) != nil && g.traffic.addresses.valid() {
			changes = append(changes, change{grant: g, gained: true, rights: g.beyond(nil), danger: blockLost})
		}
	}
	return changes
}

// ofLostBlock judges a denial that goes by what other resources' rules then let in.
func ofLostBlock(deny *grant, later []*grant) *danger {
	freed := deny.traffic.boxes()
	for _, next := range later {
		if next.deny && next.traffic != nil && next.on.hasAll(deny.on) {
			freed = without(freed, next.traffic.boxes())
		}
	}
	for _, allow := range later {
		if allow.from == deny.from || !deny.blocks(allow) || !deny.on.hasAll(allow.on) && !allow.on.hasAll(deny.on) {
			continue
		}
		if exposes(without(freed, without(freed, allow.traffic.boxes()))) {
			return blockLost
		}
	}
	return nil
}
