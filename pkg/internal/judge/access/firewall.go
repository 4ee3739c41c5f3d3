package access

import (
	"slices"
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// traffic is what a network rule lets in, or keeps out.
type traffic struct {
	// addresses is not valid for another kind of source, such as a security group.
	addresses addresses
	ports     []ports
	priority  int
	// allOfAzure is set for the range that stands for every customer's services.
	allOfAzure bool
	// protocol, numbers and lastAddress are the plan's words for it. Two numbers are the ends of a range.
	protocol, lastAddress plan.Value
	numbers               []plan.Value
}

func (t *traffic) hasPorts(other *traffic) bool {
	return all(other.ports, func(p ports) bool {
		return slices.ContainsFunc(t.ports, func(own ports) bool { return own.first <= p.first && p.last <= own.last })
	})
}

// boxes leaves out what has no known address. Each is of IPv4 or of IPv6 alone.
func (t *traffic) boxes() (boxes []box) {
	for _, family := range families {
		for _, p := range t.ports {
			if b, overlaps := (box{t.addresses, p}).overlap(box{family, p}); overlaps {
				boxes = append(boxes, b)
			}
		}
	}
	return boxes
}

var families = []addresses{parseAddresses("0.0.0.0/0"), parseAddresses("::/0")}

func readFirewallRule(r *reading, rule plan.Value) {
	word := func(part string) string { return strings.ToLower(first(r.part(rule, part)).Plain()) }
	if word("disabled") == "true" || slices.Contains([]string{"egress", "outbound", "true"}, word("direction")) {
		return
	}
	layers, effect := []plan.Value{rule}, word("effect")
	if paths := r.parts["layers"]; paths != nil {
		layers = gather(rule, paths...)
		if paths[0] == "deny" {
			effect = "deny"
		}
	}
	if effect != "" && effect != "deny" && !strings.HasSuffix(effect, "allow") {
		return // it hands the decision on
	}
	priority, _ := strconv.Atoi(word("priority"))
	targets := setOf(termsOf(r.part(rule, "on"), termOf)...)
	for _, who := range r.sources(rule) {
		for _, layer := range layers {
			for _, t := range r.trafficOf(layer) {
				t.addresses, t.priority = sourceAddresses(who.text), priority
				r.add(grant{deny: effect == "deny", who: who, can: setOf(), on: targets, traffic: &t})
			}
		}
	}
}

func (r *reading) sources(rule plan.Value) (sources []principal) {
	addresses, peers := r.part(rule, "who"), r.part(rule, "peers")
	switch r.resource.Type {
	case "aws_lightsail_instance_public_ports":
		// All three are unknown unless they are set.
		addresses, peers = slices.DeleteFunc(addresses, plan.Value.Unknown), slices.DeleteFunc(peers, plan.Value.Unknown)
		fallthrough
	case "google_compute_firewall":
		if len(addresses)+len(peers) == 0 {
			return []principal{{term: term{text: "0.0.0.0/0", label: "any address"}, audience: public}}
		}
	}
	for _, v := range addresses {
		sources = append(sources, principal{term: foldedTerm(v), audience: public})
	}
	for _, v := range peers {
		// The source's group is unknown in a rule that has addresses instead.
		if !v.Unknown() || len(addresses) == 0 {
			sources = append(sources, principal{term: termOf(v), audience: named})
		}
	}
	return sources
}

func sourceAddresses(text string) addresses {
	if slices.Contains([]string{"*", "any", "internet", "/0", "0.0.0.0"}, text) {
		return allAddresses
	}
	return parseAddresses(text)
}

func (r *reading) trafficOf(layer plan.Value) (all []traffic) {
	protocol := first(r.part(layer, "protocol"))
	add := func(from, to string, numbers ...plan.Value) {
		t := traffic{protocol: protocol, ports: portsOf(strings.ToLower(protocol.Plain()), from, to)}
		if from != "" {
			t.numbers = numbers
		}
		if !protocol.Known() || layer.Unknown() || slices.ContainsFunc(numbers, plan.Value.Unknown) {
			t.ports, t.numbers = nil, numbers
		}
		all = append(all, t)
	}
	for _, listed := range r.part(layer, "ports") {
		from, to, isRange := strings.Cut(listed.Plain(), "-")
		if !isRange {
			to = from
		}
		add(from, to, listed)
	}
	if len(all) > 0 {
		return all
	}
	// In AWS, a rule for all protocols is for all ports, whichever it names.
	if from, to := first(r.part(layer, "from")), first(r.part(layer, "to")); protocol.Plain() != "-1" && protocol.Plain() != "all" {
		add(from.Plain(), to.Plain(), from, to)
	} else {
		add("", "")
	}
	return all
}

func portsOf(protocol, from, to string) []ports {
	low, lowErr := strconv.Atoi(strings.TrimSpace(from))
	high, highErr := strconv.Atoi(strings.TrimSpace(to))
	isAll := lowErr != nil || highErr != nil || low < 0
	if isAll {
		low, high = 0, portCount-1
	}
	tcp, udp := ports{tcpStart + low, tcpStart + high}, ports{udpStart + low, udpStart + high}
	switch protocol {
	case "tcp", "6":
		return []ports{tcp}
	case "udp", "17":
		return []ports{udp}
	case "icmp", "1", "icmpv6", "ipv6-icmp", "58":
		return []ports{{icmpPlace, icmpPlace}}
	case "-1", "all", "*", "any":
		if isAll {
			return []ports{{0, lastPlace}}
		}
		return []ports{tcp, udp}
	}
	number, err := strconv.Atoi(protocol)
	if err != nil {
		number = protocolNumbers[protocol]
	}
	return []ports{{icmpPlace + 1 + number, icmpPlace + 1 + number}}
}

var protocolNumbers = map[string]int{"ipip": 4, "gre": 47, "esp": 50, "ah": 51, "sctp": 132}

func readAddressRange(r *reading, rule plan.Value) {
	from, to := first(r.part(rule, "from")), first(r.part(rule, "to"))
	t := &traffic{
		addresses: addresses{parseAddresses(from.Plain()).first, parseAddresses(to.Plain()).last},
		ports:     []ports{{0, lastPlace}}, lastAddress: to,
		allOfAzure: from.Plain() == "0.0.0.0" && to.Plain() == "0.0.0.0",
	}
	r.add(grant{who: principal{term: termOf(from), audience: public}, can: setOf(), on: setOf(), traffic: t})
}
