package access

import (
	"net/netip"
	"slices"
	"strings"
)

// addresses is a range, both ends included. All of IPv4 sorts before IPv6, so one range can hold both.
type addresses struct{ first, last netip.Addr }

var (
	allAddresses = addresses{netip.IPv4Unspecified(), parseAddresses("::/0").last}
	privateNets  = []addresses{parseAddresses("10.0.0.0/8"), parseAddresses("127.0.0.0/8"), parseAddresses("224.0.0.0/3"), parseAddresses("fc00::/6")}
)

// parseAddresses reads an address or a prefix. Anything else gives a range that is not valid.
func parseAddresses(text string) addresses {
	if !strings.Contains(text, "/") {
		address, _ := netip.ParseAddr(text)
		return addresses{address, address}
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return addresses{}
	}
	bytes := prefix.Addr().AsSlice()
	for bit := prefix.Bits(); bit < len(bytes)*8; bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(bytes)
	return addresses{prefix.Masked().Addr(), last}
}

func (a addresses) valid() bool { return a.first.IsValid() && a.last.IsValid() }

func (a addresses) contains(other addresses) bool {
	return a.valid() && other.valid() && !other.first.Less(a.first) && !a.last.Less(other.last)
}

// isInternet reports whether a range is more than one organisation has: a public /8 of IPv4, or a /16 of IPv6.
func (a addresses) isInternet() bool {
	if !a.valid() || slices.ContainsFunc(privateNets, func(private addresses) bool { return private.contains(a) }) {
		return false
	}
	if a.first.Is4() != a.last.Is4() {
		return true
	}
	leading := func(address netip.Addr) (n int64) {
		for _, b := range address.AsSlice()[:4] {
			n = n<<8 | int64(b)
		}
		return n
	}
	size := leading(a.last) - leading(a.first) + 1
	return size >= 1<<24 || a.first.Is6() && size >= 1<<16
}

// ports is a range on one line that has TCP's ports, then UDP's, then one place for ICMP and one for each other protocol.
type ports struct{ first, last int }

const (
	portCount = 1 << 16
	tcpStart  = 0
	udpStart  = portCount
	icmpPlace = 2 * portCount
	lastPlace = icmpPlace + 256
)

// A box is traffic from some addresses to some ports.
type box struct {
	addresses
	ports ports
}

// webTraffic is what is open to the world on purpose.
var webTraffic = []box{
	{allAddresses, ports{tcpStart + 80, tcpStart + 80}}, {allAddresses, ports{tcpStart + 443, tcpStart + 443}},
	{allAddresses, ports{udpStart + 80, udpStart + 80}}, {allAddresses, ports{udpStart + 443, udpStart + 443}},
	{allAddresses, ports{icmpPlace, icmpPlace}},
}

func (b box) overlap(other box) (box, bool) {
	if b.first.Less(other.first) {
		b.first = other.first
	}
	if other.last.Less(b.last) {
		b.last = other.last
	}
	b.ports = ports{max(b.ports.first, other.ports.first), min(b.ports.last, other.ports.last)}
	return b, b.valid() && !b.last.Less(b.first) && b.ports.first <= b.ports.last
}

// mostBoxes bounds the work. Past it nothing more is taken away, which errs towards a warning.
const mostBoxes = 512

func without(boxes, holes []box) []box {
	for _, hole := range holes {
		if len(boxes) > mostBoxes {
			break
		}
		var left []box
		for _, b := range boxes {
			left = append(left, b.without(hole)...)
		}
		boxes = left
	}
	return boxes
}

func (b box) without(hole box) (left []box) {
	cut, overlaps := b.overlap(hole)
	if !overlaps {
		return []box{b}
	}
	if b.ports.first < cut.ports.first {
		left = append(left, box{b.addresses, ports{b.ports.first, cut.ports.first - 1}})
	}
	if cut.ports.last < b.ports.last {
		left = append(left, box{b.addresses, ports{cut.ports.last + 1, b.ports.last}})
	}
	if b.first.Less(cut.first) {
		left = append(left, box{addresses{b.first, cut.first.Prev()}, cut.ports})
	}
	if cut.last.Less(b.last) {
		left = append(left, box{addresses{cut.last.Next(), b.last}, cut.ports})
	}
	return left
}
