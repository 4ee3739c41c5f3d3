package plan

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strconv"
)

// A plan has no schema, so nothing says whether a list is a set, or what names its elements. Both are
// worked out from the values.

// A listPair is an element that differs. One side is null if it came or went.
type listPair struct {
	index, oldIndex int
	before, after   Value
}

// An alignment finds which old element each new one is.
type alignment struct {
	before, after []Value
	// went and came are the indexes that have no partner yet.
	went, came []int
	pairs      []listPair
	// oldIndexes has the old place of each new element that has one, and -1 for the others.
	oldIndexes []int
	// reordered is set when the elements that are the same on both sides are in another order.
	reordered bool
}

// element is the new one, or the one that went.
func (p listPair) element() Value {
	if p.after.kind == null {
		return p.before
	}
	return p.after
}

// setAsideEqual starts an alignment, so that one rule added to a set does not show as a change to every later one.
func setAsideEqual(before, after []Value) *alignment {
	a := &alignment{before: before, after: after, oldIndexes: slices.Repeat([]int{-1}, len(after))}
	unmatched := map[uint64][]int{}
	for i, item := range before {
		sum := item.Digest()
		unmatched[sum] = append(unmatched[sum], i)
	}
	matched := make([]bool, len(before))
	last := -1
	for i, item := range after {
		sum := item.Digest()
		if same := unmatched[sum]; len(same) > 0 && before[same[0]].Equal(item) {
			matched[same[0]], a.oldIndexes[i] = true, same[0]
			unmatched[sum] = same[1:]
			a.reordered = a.reordered || same[0] < last
			last = same[0]
		} else {
			a.came = append(a.came, i)
		}
	}
	for i := range before {
		if !matched[i] {
			a.went = append(a.went, i)
		}
	}
	return a
}

// alignByMeaning pairs two elements only if one is plainly the other, changed.
func alignByMeaning(before, after []Value) *alignment {
	a := setAsideEqual(before, after)
	if len(before) == 1 && len(after) == 1 && len(a.went) == 1 {
		a.pair(0, 0) // most likely a block that occurs once
		return a
	}
	a.pairWithin(Value.settingsDigest, func(went, came []int) {
		for i := range min(len(went), len(came)) {
			a.pair(went[i], came[i])
		}
	})
	a.pairWithin(Value.identityDigest, a.pairAlike)
	a.pairWithin(Value.nameDigest, a.pairAlike)
	for _, i := range a.went {
		a.pairs = append(a.pairs, listPair{index: i, oldIndex: i, before: before[i]})
	}
	for _, i := range a.came {
		a.pairs = append(a.pairs, listPair{index: i, oldIndex: -1, after: after[i]})
	}
	slices.SortStableFunc(a.pairs, func(x, y listPair) int { return cmp.Compare(x.index, y.index) })
	return a
}

func (a *alignment) pair(old, now int) {
	a.pairs = append(a.pairs, listPair{now, old, a.before[old], a.after[now]})
	a.oldIndexes[now] = old
}

// moved reports whether the elements that stay, changed or not, are in another order. In a set that means nothing,
// as an element's place follows from its values.
func (a *alignment) moved() bool {
	return !slices.IsSorted(slices.DeleteFunc(slices.Clone(a.oldIndexes), func(old int) bool { return old < 0 }))
}

// mayBeSet is false if two objects are not in the order that the engine gives to a set: by their first field that differs.
func mayBeSet(items []Value) bool {
	asSorted := func(v Value) string {
		if v.kind == text {
			return strconv.Quote(v.text)
		}
		return v.text + ";"
	}
	for i := 1; i < len(items); i++ {
		for _, key := range items[i].keys() {
			first, second := items[i-1].field(key), items[i].field(key)
			if first.Equal(second) {
				continue
			}
			if first.text != "" && second.text != "" && asSorted(first) > asSorted(second) {
				return false
			}
			break
		}
	}
	return true
}

// pairWithin groups the elements without a partner by a digest, and lets a function pair those of each group.
func (a *alignment) pairWithin(digest func(Value) uint64, pair func(went, came []int)) {
	if len(a.went) == 0 || len(a.came) == 0 {
		return
	}
	went, came := map[uint64][]int{}, map[uint64][]int{}
	for _, i := range a.went {
		sum := digest(a.before[i])
		went[sum] = append(went[sum], i)
	}
	for _, i := range a.came {
		sum := digest(a.after[i])
		came[sum] = append(came[sum], i)
	}
	for sum := range went {
		pair(went[sum], came[sum])
	}
	oldPaired, newPaired := make([]bool, len(a.before)), make([]bool, len(a.after))
	for _, p := range a.pairs {
		oldPaired[p.oldIndex], newPaired[p.index] = true, true
	}
	a.went = slices.DeleteFunc(a.went, func(i int) bool { return oldPaired[i] })
	a.came = slices.DeleteFunc(a.came, func(i int) bool { return newPaired[i] })
}

// maxCandidates bounds the old elements that each new one is compared with, which keeps long lists linear.
const maxCandidates = 16

// pairAlike takes elements of one identity, or of none. It pairs those that share half of their settings, the closest first.
func (a *alignment) pairAlike(went, came []int) {
	if len(went) == 1 && len(came) == 1 {
		old, now := a.before[went[0]], a.after[came[0]]
		if went[0] == came[0] || old.identity() != nil && old.identityDigest() == now.identityDigest() {
			a.pair(went[0], came[0])
			return
		}
	}
	type candidate struct {
		old, now int
		likeness float64
	}
	var candidates []candidate
	old := make([]map[uint64]bool, len(went))
	for i, index := range went {
		old[i] = a.before[index].settings()
	}
	for i, index := range came {
		now := a.after[index].settings()
		from := max(0, min(i-maxCandidates/2, len(went)-maxCandidates))
		for j := from; j < min(from+maxCandidates, len(went)); j++ {
			if likeness := sharedPart(old[j], now); likeness >= 0.5 {
				candidates = append(candidates, candidate{went[j], index, likeness})
			}
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return cmp.Compare(y.likeness, x.likeness) })
	oldPaired, newPaired := map[int]bool{}, map[int]bool{}
	for _, c := range candidates {
		if !oldPaired[c.old] && !newPaired[c.now] {
			oldPaired[c.old], newPaired[c.now] = true, true
			a.pair(c.old, c.now)
		}
	}
}

// sharedPart is how much two sets have in common, from 0 to 1.
func sharedPart(a, b map[uint64]bool) float64 {
	shared := 0
	for setting := range a {
		if b[setting] {
			shared++
		}
	}
	return float64(2*shared) / float64(max(len(a)+len(b), 1))
}

// settings has a digest of each plain value that is set, with the names on the way to it.
func (v Value) settings() map[uint64]bool {
	found := map[uint64]bool{}
	v.eachSetting(0, func(sum uint64) { found[sum] = true })
	return found
}

// settingsDigest is equal for elements that differ only in order and in blanks, which providers rewrite in sets.
func (v Value) settingsDigest() (total uint64) {
	v.eachSetting(0, func(sum uint64) { total += sum })
	return total
}

func (v Value) eachSetting(place uint64, visit func(uint64)) {
	type step struct {
		place uint64
		text  string
	}
	if v.text != "" && !v.Blank() {
		visit(maphash.Comparable(digestSeed, step{place, v.text}))
	}
	for i, item := range v.items() {
		if v.kind == object {
			item.eachSetting(maphash.Comparable(digestSeed, step{place, v.keys()[i]}), visit)
		} else {
			item.eachSetting(place, visit)
		}
	}
}

// identities are the fields that say which element of a list this is. The first row whose first field is set counts.
var identities = [][]string{
	{"name", "namespace"}, {"Name"}, {"key"}, {"Key"}, {"sid"}, {"Sid"},
	{"device_name"}, {"header_name"}, {"parameter_name"}, {"attribute_name"}, {"container_name", "container_port"},
	{"origin_id"}, {"path_pattern"}, {"rule_no"}, {"rule_number"},
	{"from_port", "to_port", "protocol"}, {"port", "protocol"}, {"containerPort", "protocol"}, {"container_port", "protocol"},
	{"lb_port"}, {"cidr_block"}, {"ipv6_cidr_block"}, {"destination_prefix_list_id"}, {"address_prefix"},
	{"mount_path"}, {"mountPath"}, {"containerPath"}, {"object_id"}, {"role"}, {"region_name"}, {"variable", "test"},
}

// weakIdentities often tell elements apart, but may also be what changes, or be unknown until the apply.
var weakIdentities = []string{
	"id", "ID", "priority", "cluster_id", "host", "region", "location", "category", "family", "log_type",
}

// naming lists the fields that name an element.
func (v Value) naming() []string {
	for _, names := range identities {
		if v.hasText(names[0]) {
			return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !v.hasText(name) })
		}
	}
	return nil
}

// identity is naming, or else a field that is likely to tell the element from the others.
func (v Value) identity() []string {
	if names := v.naming(); names != nil {
		return names
	}
	if at := slices.IndexFunc(weakIdentities, v.hasText); at >= 0 {
		return weakIdentities[at : at+1]
	}
	return nil
}

func (v Value) hasText(name string) bool { return v.field(name).text != "" }

func (v Value) nameDigest() uint64     { return v.digestOf(v.naming()) }
func (v Value) identityDigest() uint64 { return v.digestOf(v.identity()) }

func (v Value) digestOf(fields []string) (sum uint64) {
	for _, name := range fields {
		sum = sum*31 + maphash.String(digestSeed, name+"="+v.field(name).text)
	}
	return sum
}
