package plan

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Reports and records store these digests, so the bytes that this file makes must never change.
const (
	addressBytes = 3
	sealBytes    = 6
	hintBytes    = 2
)

// addressDigest only finds the candidates for an object. Their seals decide.
func (r *Resource) addressDigest() string {
	sum := sha256.Sum256([]byte(Unnumbered(r.Address)))
	return string(sum[:addressBytes])
}

// A sealer digests real values, but for their gaps. Given a review's gaps, it does not depend on what is masked now.
type sealer struct {
	data []byte
	// skipped is set once a secret that changes was left out.
	skipped bool
	// guesses say which members of sets are taken for those that were unknown. Used counts those of this attempt.
	guesses []guess
	used    int
}

type guess struct{ pick, among int }

// sealed is an object's change, digested.
type sealed struct {
	seal, hints string
	// uncompared are the attributes in which a secret changes.
	uncompared []string
}

func (s *sealer) seal(r *Resource, attributes []string, left *gaps) (result sealed) {
	s.used = 0
	whole := appendText(appendText(nil, Unnumbered(r.Address)), string(r.Action))
	hints := make([]byte, 0, len(attributes)*hintBytes)
	for _, name := range attributes {
		s.data, s.skipped = appendText(s.data[:0], name), false
		s.write(r.before.field(name), r.after.field(name), left.at(name))
		sum := sha256.Sum256(s.data)
		whole, hints = append(whole, sum[:]...), append(hints, sum[:hintBytes]...)
		if s.skipped {
			result.uncompared = append(result.uncompared, name)
		}
	}
	sum := sha256.Sum256(whole)
	result.seal, result.hints = string(sum[:sealBytes]), string(hints)
	return result
}

func appendText(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

func (s *sealer) write(before, after Value, left *gaps) {
	if left != nil && left.why != noGap {
		s.writeGap(before, after, left.why)
		return
	}
	if left != nil {
		if doc, ok := after.embedded(); ok {
			before, _ = before.embedded()
			after = doc
			s.data = append(s.data, 'j')
		}
	}
	s.data = append(s.data, kindTags[after.kind])
	switch after.kind {
	case text, literal:
		s.data = appendText(s.data, after.text)
	case list:
		for i, item := range s.inReviewedOrder(after.items(), left) {
			s.write(before.part(strconv.Itoa(i)), item, left.at(strconv.Itoa(i)))
		}
		s.data = append(s.data, ']')
	case object:
		keys := after.keys()
		if left != nil {
			// What was unknown may have turned out to be nothing.
			keys = slices.AppendSeq(slices.Clone(keys), maps.Keys(left.below))
			slices.Sort(keys)
			keys = slices.Compact(keys)
		}
		for _, key := range keys {
			s.data = appendText(append(s.data, ':'), key)
			s.write(before.field(key), after.field(key), left.at(key))
		}
		s.data = append(s.data, '}')
	}
}

// A number or a bool is the same as its text: a variable without a type is a number from a file, and a string from a flag.
var kindTags = [...]byte{null: '0', unknown: 'u', literal: 't', text: 't', list: '[', object: '{'}

func (s *sealer) writeGap(before, after Value, why gap) {
	switch {
	case why == unknownValue:
		s.data = append(s.data, '?')
	case after.kind == null || after.kind == unknown:
		s.data = append(s.data, kindTags[after.kind])
	case why == keptSecret && before.Equal(after):
		s.data = append(s.data, '=')
	default:
		s.data = append(s.data, '*')
		s.skipped = true
	}
}

// inReviewedOrder allows for a set of strings, which is sorted but has its unknown members last. Once they are
// known, they may be anywhere in it.
func (s *sealer) inReviewedOrder(items []Value, left *gaps) []Value {
	known := len(items)
	for ; known > 0; known-- {
		if last := left.at(strconv.Itoa(known - 1)); last == nil || last.why != unknownValue {
			break
		}
	}
	present := len(items)
	for present > known && items[present-1].kind == unknown {
		present--
	}
	byText := func(a, b Value) int { return strings.Compare(a.text, b.text) }
	if known == present || known == 0 ||
		slices.ContainsFunc(items[:present], func(v Value) bool { return v.kind != text }) || !slices.IsSortedFunc(items[:present], byText) {
		return items
	}
	items = slices.Clone(items)
	for ; present > known; present-- {
		at := present - 1 - s.guess(present)
		taken := items[at]
		copy(items[at:], items[at+1:present])
		items[present-1] = taken
	}
	return items
}

func (s *sealer) guess(among int) int {
	if s.used == len(s.guesses) {
		s.guesses = append(s.guesses, guess{among: among})
	}
	s.used++
	return s.guesses[s.used-1].pick
}

// guessAgain moves on to the next guesses, and reports whether there are any.
func (s *sealer) guessAgain() bool {
	for i := range s.guesses {
		if s.guesses[i].pick++; s.guesses[i].pick < s.guesses[i].among {
			return true
		}
		s.guesses[i].pick = 0
	}
	return false
}
