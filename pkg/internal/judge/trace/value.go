package trace

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// A value is an expression's result as far as we can tell, with what it depends on.
type value struct {
	// scalar is set for a string, number, bool or null that we know.
	scalar *cty.Value
	// member is set for a collection or an object, and keys if we can list its members.
	member func(key string) value
	keys   []string
	listed bool
	isList bool
	// isSet is for a list whose keys are its elements, and unordered for one whose positions we do not know.
	isSet, unordered bool
	// partial is set for an object that has more members than we can name.
	partial bool
	// narrowed is set for the part of an argument that a path has picked.
	narrowed bool
	// sources go into every member; whole go only into the collection as such.
	sources, whole []Source
}

var blind = value{sources: []Source{{Kind: Blind}}}

func opaque(values ...value) value {
	lists := make([][]Source, len(values))
	for i, part := range values {
		lists[i] = part.all()
	}
	return value{sources: joined(lists...)}
}

// joined hands a list on as it is where the others are empty, so that instances can share a long one.
func joined(lists ...[]Source) []Source {
	lists = slices.DeleteFunc(lists, func(list []Source) bool { return len(list) == 0 })
	if len(lists) == 1 {
		return lists[0]
	}
	return distinct(slices.Concat(lists...))
}

// distinct keeps values that build on each other from doubling their sources at each step. Short lists are not worth it.
func distinct(sources []Source) []Source {
	if len(sources) < Many {
		return sources
	}
	seen := make(map[Source]bool, len(sources))
	return slices.DeleteFunc(slices.Clone(sources), func(s Source) bool {
		repeated := seen[s]
		seen[s] = true
		return repeated
	})
}

func collection(keys []string, member func(string) value) value {
	return value{keys: keys, listed: true, member: member}
}

func listOf(items []value) value {
	keys := make([]string, len(items))
	for i := range items {
		keys[i] = strconv.Itoa(i)
	}
	v := collection(keys, func(key string) value {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(items) {
			return items[i]
		}
		return value{}
	})
	v.isList = true
	return v
}

func objectOf(fields map[string]value) value {
	return collection(slices.Sorted(maps.Keys(fields)), func(key string) value { return fields[key] })
}

// fromCty wraps a value that depends on nothing.
func fromCty(c cty.Value) value {
	switch {
	case !c.IsKnown():
		return value{}
	case c.IsNull() || !c.CanIterateElements():
		return value{scalar: &c}
	}
	var items []value
	fields := map[string]value{}
	for key, item := range c.Elements() {
		if c.Type().IsObjectType() || c.Type().IsMapType() {
			fields[key.AsString()] = fromCty(item)
		} else {
			items = append(items, fromCty(item))
		}
	}
	if c.Type().IsObjectType() || c.Type().IsMapType() {
		return objectOf(fields)
	}
	return listOf(items)
}

// toCty gives the value if all of it is known.
func (v value) toCty() (cty.Value, bool) {
	if v.scalar != nil {
		return *v.scalar, true
	}
	items := []cty.Value{}
	fields := map[string]cty.Value{}
	for _, key := range v.keys {
		item, ok := v.member(key).toCty()
		if !ok {
			return cty.NilVal, false
		}
		items = append(items, item)
		fields[key] = item
	}
	if v.isList {
		return cty.TupleVal(items), v.listed && !v.unordered
	}
	return cty.ObjectVal(fields), v.listed
}

func (v value) text() (string, bool) {
	if v.scalar == nil || v.scalar.IsNull() {
		return "", false
	}
	text, err := convert.Convert(*v.scalar, cty.String)
	if err != nil {
		return "", false
	}
	return text.AsString(), true
}

func (v value) isNull() bool {
	return v.scalar != nil && v.scalar.IsNull()
}

// via puts sources in front of the value's own.
func (v value) via(sources ...Source) value {
	v.sources = joined(sources, v.sources)
	return v
}

func (v value) get(key string) value {
	if v.member == nil {
		return value{sources: v.sources}
	}
	return v.member(key).via(v.sources...)
}

func (v value) items() []value {
	items := make([]value, len(v.keys))
	for i, key := range v.keys {
		items[i] = v.get(key)
	}
	return items
}

// index chooses a member. With a key that we do not know, it may be any.
func (v value) index(key value) value {
	if text, known := key.text(); known && !v.unordered {
		return v.get(text).via(key.all()...)
	}
	return oneOf(v.items(), v).via(key.all()...)
}

// oneOf is any of some values. Members stay apart, so that `pick(subnets).id` still means the IDs.
func oneOf(choices []value, fallback value) value {
	if len(choices) == 0 {
		return maybe(fallback)
	}
	v := value{member: func(key string) value {
		members := make([]value, len(choices))
		for i, choice := range choices {
			members[i] = choice.get(key)
		}
		return oneOf(members, value{})
	}}
	v.whole = maybe(opaque(choices...)).sources
	return v
}

func maybe(v value) value {
	sources := v.all()
	if !slices.ContainsFunc(sources, func(s Source) bool { return !s.Maybe }) {
		return value{sources: sources}
	}
	sources = slices.Clone(sources)
	for i := range sources {
		sources[i].Maybe = true
	}
	return value{sources: sources}
}

// mostAround bounds what each member of a collection carries, which would otherwise grow with the square of its size.
const mostAround = 32

// around marks lines as deciding only which member is which. Many become one stretch in each file.
func around(sources []Source) (marked []Source) {
	for _, s := range sources {
		if s.Range.Filename == "" || s.Kind == Pin {
			continue
		}
		at := slices.IndexFunc(marked, func(other Source) bool {
			return other.Range == s.Range || len(sources) > mostAround && other.Range.Filename == s.Range.Filename
		})
		if at < 0 {
			marked = append(marked, Source{Kind: Around, Range: s.Range})
		} else {
			marked[at].Range = hcl.RangeOver(marked[at].Range, s.Range)
		}
	}
	return marked
}

// all is everything that the value or any part of it depends on.
func (v value) all() []Source {
	if len(v.whole)+len(v.keys) == 0 {
		return v.sources
	}
	sources := slices.Concat(v.sources, v.whole)
	for _, key := range v.keys {
		sources = append(sources, v.member(key).all()...)
	}
	return distinct(sources)
}

// shape is what decides which members there are, leaving out what they hold.
func (v value) shape() []Source {
	return slices.Concat(v.sources, v.whole)
}
