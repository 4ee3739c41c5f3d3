package plan

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// Known reports whether no part of the value waits for the apply.
func (v Value) Known() bool {
	return v.kind != unknown && every(v.items(), Value.Known)
}

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// Blank reports whether the value is empty, false or 0, or holds only such values.
// Providers put these where the configuration says nothing.
func (v Value) Blank() bool {
	if v.kind == literal {
		return v.text == "false" || v.text == "0"
	}
	return v.kind != unknown && v.text == "" && every(v.items(), Value.Blank)
}

// Fits reports whether a planned value could be this existing one. What the
// plan leaves unknown or unset fits anything, as providers fill it in, and order does not count.
func (v Value) Fits(existing Value) bool {
	switch {
	case v.kind == unknown, v.Empty():
		return true
	case v.kind == object:
		for i, key := range v.keys() {
			if !v.items()[i].Fits(existing.field(key)) {
				return false
			}
		}
		return true
	case v.kind == list && len(existing.items()) > 0:
		fitsOne := func(item Value) bool { return slices.ContainsFunc(existing.items(), item.Fits) }
		return len(v.items()) == len(existing.items()) && every(v.items(), fitsOne)
	}
	return v.alike(existing)
}

// alike is Equal up to what providers rewrite on refresh: blanks, the order of sets and the layout of JSON.
func (v Value) alike(other Value) bool {
	switch {
	case v.Equal(other), v.Blank() && other.Blank():
		return true
	case v.kind == object && other.kind == object:
		alikeAt := func(key string) bool { return v.field(key).alike(other.field(key)) }
		return every(slices.Concat(v.keys(), other.keys()), alikeAt)
	case v.kind == list && other.kind == list:
		return len(v.without(other)) == 0 && len(other.without(v)) == 0
	}
	doc, isDoc := v.embedded()
	otherDoc, otherIsDoc := other.embedded()
	return isDoc && otherIsDoc && doc.alike(otherDoc)
}

// without lists the elements that another list lacks.
func (v Value) without(other Value) []Value {
	// Nearly all elements that are alike have one digest, which spares long lists the search.
	likely := make(map[uint64]Value, len(other.items()))
	for _, item := range other.items() {
		likely[item.settingsDigest()] = item
	}
	return slices.DeleteFunc(slices.Clone(v.items()), func(item Value) bool {
		twin, found := likely[item.settingsDigest()]
		if !found && item.members == nil && !item.mayBeDocument() {
			return false
		}
		return found && item.alike(twin) || slices.ContainsFunc(other.items(), item.alike)
	})
}

// Mentions reports whether some text in the value is, or is built from, some text in the other.
func (v Value) Mentions(other Value) bool {
	if other.text == "" {
		return slices.ContainsFunc(other.items(), v.Mentions)
	}
	return v.Has(other.text)
}

// Has reports whether the value holds a text, on its own or set off by punctuation.
func (v Value) Has(part string) bool {
	for from := 0; part != ""; {
		at := strings.Index(v.text[from:], part)
		if at < 0 {
			break
		}
		start := from + at
		if !prose.SplitsWord(v.text, start) && !prose.SplitsWord(v.text, start+len(part)) {
			return true
		}
		from = start + 1
	}
	return slices.ContainsFunc(v.items(), func(item Value) bool { return item.Has(part) })
}

// Contains is Has without regard to where words end.
func (v Value) Contains(part string) bool {
	if part != "" && strings.Contains(v.text, part) {
		return true
	}
	return slices.ContainsFunc(v.items(), func(item Value) bool { return item.Contains(part) })
}

var digestSeed = maphash.MakeSeed()

// Digest is equal for equal values, within one process.
func (v Value) Digest() uint64 {
	sum := maphash.String(digestSeed, strconv.Itoa(int(v.kind))+v.text)
	for _, item := range v.items() {
		sum = sum*31 + item.Digest()
	}
	return sum
}

// HostDigest is equal for texts that name one host, however DNS spells it.
func (v Value) HostDigest() uint64 {
	return maphash.String(digestSeed, strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(v.text, "dualstack."), ".")))
}
