package plan

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

type kind uint8

const (
	null kind = iota
	unknown
	literal // a number or a bool
	text
	list
	object
)

// secrecy says why a value is not shown.
type secrecy uint8

const (
	open secrecy = iota
	// withheld values sit where secrets often do, but are not searched for elsewhere.
	withheld
	// named values have a secret-like name.
	named
	// marked values are sensitive by the engine's word, with all that is below them.
	marked
)

// look is what a value in a secret-like place turns out to be.
type look uint8

const (
	doubtful look = iota
	// listed is a name in a list of secrets. It is hidden, but may be an instance's key.
	listed
	// harmless is a host, an image, an algorithm or the like.
	harmless
)

// Value is an attribute's value. The zero value is null.
type Value struct {
	kind    kind
	secrecy secrecy
	// look can excuse a value that its place alone would hide. Rules go by secrecy, so that what is shown decides nothing.
	look look
	text string
	// members is nil for a collection with nothing in it. Plans hold millions of values, so these are kept small.
	members *members
}

type members struct {
	// keys are an object's sorted field names, in step with items. Like objects share them.
	keys  []string
	items []Value
}

// sides are an object before and after its change.
type sides struct{ before, after Value }

func collection(k kind, keys []string, items []Value) Value {
	if len(items) == 0 {
		return Value{kind: k}
	}
	return Value{kind: k, members: &members{keys, items}}
}

func (v Value) keys() []string {
	if v.members == nil {
		return nil
	}
	return v.members.keys
}

func (v Value) items() []Value {
	if v.members == nil {
		return nil
	}
	return v.members.items
}

func (v Value) fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i, key := range v.keys() {
			if !yield(key, v.members.items[i]) {
				return
			}
		}
	}
}

func (v Value) isTrue() bool { return v.kind == literal && v.text == "true" }

func (v Value) anyTrue() bool { return v.isTrue() || slices.ContainsFunc(v.items(), Value.anyTrue) }

// mark applies a tree of sensitivity marks.
func (v *Value) mark(marks Value) {
	switch {
	case !marks.anyTrue():
	case marks.isTrue(), marks.kind != v.kind && v.kind != null && v.kind != unknown:
		v.secrecy = marked // also where a value changed its type, so that the other side's marks do not line up
	case v.kind == list:
		for i := range min(len(v.items()), len(marks.items())) {
			v.items()[i].mark(marks.items()[i])
		}
	default:
		for i, key := range v.keys() {
			v.items()[i].mark(marks.field(key))
		}
	}
}

func (v Value) mayBeDocument() bool {
	trimmed := strings.TrimSpace(v.text)
	return v.kind == text && trimmed != "" && (trimmed[0] == '{' || trimmed[0] == '[')
}

// embedded decodes a string that holds a JSON document, such as a policy.
func (v Value) embedded() (Value, bool) {
	if !v.mayBeDocument() {
		return Value{}, false
	}
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	doc, err := d.parse([]byte(strings.TrimSpace(v.text)))
	return doc, err == nil
}

func (v Value) field(key string) Value {
	// Among a resource's few names, most are told apart by their length alone.
	const few = 64
	if keys := v.keys(); len(keys) <= few {
		if i := slices.Index(keys, key); i >= 0 {
			return v.members.items[i]
		}
	} else if i, found := slices.BinarySearch(keys, key); found {
		return v.members.items[i]
	}
	return Value{}
}

// keysOfBoth is the field names of two objects, in order. It must not be changed.
func keysOfBoth(a, b Value) []string {
	if slices.Equal(a.keys(), b.keys()) {
		return a.keys()
	}
	keys := slices.Concat(a.keys(), b.keys())
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Get follows a dotted path of field names and list indexes, and gives null where there is nothing.
func (v Value) Get(path string) Value {
	for step := range strings.SplitSeq(path, ".") {
		v = v.part(step).under(v)
	}
	return v
}

// concealed reports whether a reader is kept from seeing the value.
func (v Value) concealed() bool {
	return v.secrecy == marked || v.secrecy != open && v.look != harmless
}

// under makes a part as secret as the whole.
func (v Value) under(whole Value) Value {
	if whole.concealed() {
		v.look = doubtful
	}
	v.secrecy = max(v.secrecy, whole.secrecy)
	return v
}

// Is reports whether the value is this string, number or bool. A secret is never anything.
func (v Value) Is(want string) bool {
	return v.secrecy == open && (v.kind == text || v.kind == literal) && v.text == want
}

// Empty reports whether the value is null, "" or a collection with nothing in it.
// Providers swap these for each other freely.
func (v Value) Empty() bool {
	return v.kind != unknown && v.text == "" && len(v.items()) == 0
}

// Equal compares the real values, secret or not. An unknown value equals nothing.
func (v Value) Equal(other Value) bool {
	return v.kind == other.kind && v.kind != unknown && v.text == other.text &&
		slices.Equal(v.keys(), other.keys()) && slices.EqualFunc(v.items(), other.items(), Value.Equal)
}

// Hidden reports whether the value is kept secret.
func (v Value) Hidden() bool {
	return v.secrecy != open
}

// part is the item that a field's name or a list's index leads to, or null.
func (v Value) part(step string) Value {
	if v.kind != list {
		return v.field(step)
	}
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(v.items()) {
		return v.items()[i]
	}
	return Value{}
}
