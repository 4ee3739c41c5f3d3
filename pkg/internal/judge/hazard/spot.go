package hazard

import (
	"slices"
	"strconv"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// A spot is one place in a resource, before and after the change.
type spot struct {
	before, after plan.Value
	// parent is the block that holds it, or nil for the resource itself.
	parent *spot
	name   string
	// index is its place in its list, or -1.
	index int
}

// path is the spot's path as a report has it.
func (s *spot) path() string {
	path := s.name
	if s.index >= 0 {
		path += "[" + strconv.Itoa(s.index) + "]"
	}
	if s.parent.parent == nil {
		return path
	}
	return s.parent.path() + "." + path
}

// trail lists the spots on the way here, from the resource itself on.
func (s *spot) trail() []*spot {
	if s.parent == nil {
		return []*spot{s}
	}
	return append(s.parent.trail(), s)
}

// nearest gives the innermost block on the way here that a path also leads through, and the rest of that path.
func (s *spot) nearest(steps []string) (*spot, []string) {
	trail := s.trail()
	shared := 0
	for shared < len(steps)-1 && shared < len(trail)-2 && trail[shared+1].name == steps[shared] {
		shared++
	}
	return trail[shared], steps[shared:]
}

// below follows a path through every element of the lists, and into JSON texts. Where a block is missing, the spot
// is there all the same, with no value.
func (s *spot) below(r *plan.Resource, steps []string) []*spot {
	field := &spot{before: fieldOf(s.before, steps[0]), after: fieldOf(s.after, steps[0]), parent: s, name: steps[0], index: -1}
	if len(steps) == 1 {
		return []*spot{field}
	}
	field.before, field.after = opened(r, field.before), opened(r, field.after)
	var found []*spot
	for _, element := range field.elements() {
		found = append(found, element.below(r, steps[1:])...)
	}
	return found
}

func fieldOf(v plan.Value, name string) plan.Value {
	if v.Unknown() {
		return v
	}
	return v.Field(name)
}

func opened(r *plan.Resource, v plan.Value) plan.Value {
	if v.Plain() == "" {
		return v
	}
	return r.Open(v)
}

// elements pairs the blocks of a list with what they become. One that comes or goes is paired with nothing.
func (s *spot) elements() []*spot {
	before, after := s.before.Elements(), s.after.Elements()
	if len(before)+len(after) == 0 || !s.before.IsList() && !s.after.IsList() {
		return []*spot{s}
	}
	var pairs []*spot
	add := func(old, now plan.Value, index int) {
		pairs = append(pairs, &spot{before: old, after: now, parent: s.parent, name: s.name, index: index})
	}
	if s.after.Unknown() {
		for i, old := range before {
			add(old, s.after, i)
		}
		return pairs
	}
	origins, taken := match(before, after)
	for i, now := range after {
		if origins[i] >= 0 {
			add(before[origins[i]], now, i)
		} else {
			add(plan.Value{}, now, i)
		}
	}
	for i, old := range before {
		if !taken[i] {
			add(old, plan.Value{}, i)
		}
	}
	return pairs
}

// namingFields say which block of a list is which.
var namingFields = []string{"id", "name", "rule_name", "key", "family", "device_name", "region_name", "location", "rulePriority"}

// match gives, for each new block, the index of the old one that it continues, or -1. A set has no order, so it goes
// by equality, then by name, then by likeness.
func match(before, after []plan.Value) (origins []int, taken []bool) {
	if len(before) == 1 && len(after) == 1 {
		return []int{0}, []bool{true}
	}
	origins, taken = slices.Repeat([]int{-1}, len(after)), make([]bool, len(before))
	for _, keyOf := range []func(plan.Value) (uint64, bool){wholeKey, nameKey} {
		waiting := map[uint64][]int{}
		for i, old := range before {
			if key, has := keyOf(old); has && !taken[i] {
				waiting[key] = append(waiting[key], i)
			}
		}
		for i, now := range after {
			if key, has := keyOf(now); has && origins[i] < 0 && len(waiting[key]) > 0 {
				origins[i], waiting[key] = waiting[key][0], waiting[key][1:]
				taken[origins[i]] = true
			}
		}
	}
	matchByLikeness(before, after, origins, taken)
	return origins, taken
}

func wholeKey(block plan.Value) (uint64, bool) { return block.Digest(), true }

func nameKey(block plan.Value) (uint64, bool) {
	for _, name := range namingFields {
		if field := block.Field(name); field.Plain() != "" {
			return field.Digest(), true
		}
	}
	return 0, false
}

// matchByLikeness pairs what is left, the most alike first.
func matchByLikeness(before, after []plan.Value, origins []int, taken []bool) {
	// Beyond so many, the rest counts as gone and new, which errs towards a warning.
	const mostCandidates = 4096
	type candidate struct{ old, now, shared int }
	var candidates []candidate
	for now := range after {
		for old := 0; origins[now] < 0 && old < len(before) && len(candidates) < mostCandidates; old++ {
			if !taken[old] {
				candidates = append(candidates, candidate{old, now, sharedValues(before[old], after[now])})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.shared - a.shared })
	for _, c := range candidates {
		if origins[c.now] < 0 && !taken[c.old] {
			origins[c.now], taken[c.old] = c.old, true
		}
	}
}

// sharedValues counts the values that two blocks have in the same place, blanks aside.
func sharedValues(a, b plan.Value) (count int) {
	if a.Plain() != "" && !a.Blank() && a.Equal(b) {
		return 1
	}
	for _, name := range a.Fields() {
		count += sharedValues(a.Field(name), b.Field(name))
	}
	for i := range min(len(a.Items()), len(b.Items())) {
		count += sharedValues(a.Items()[i], b.Items()[i])
	}
	return count
}
