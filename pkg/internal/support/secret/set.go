// Package secret recognises secrets and removes them from text.
package secret

import (
	"encoding/base64"
	"encoding/json"
	"hash/maphash"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Placeholder stands where a secret was.
const Placeholder = "(sensitive)"

const (
	// A secret below minLength, or a single word below minWordLength, is too
	// likely to occur by chance to be searched for in other text.
	minLength     = 6
	minWordLength = 8
	// Lines of a multi-line secret count from this length on.
	minLineLength = 16
	// Each stem of a secret is so many times as long as the one before.
	stemGrowth = 4
)

// Standing says how sure it is that a value is a secret. Of two claims, the later in this list holds.
type Standing uint8

const (
	// Descriptive is a host, a chart or the like in a secret-like place. Only the widest set hides it.
	Descriptive Standing = iota + 1
	// Listed is a plain name in a list that is called `secrets`. It is hidden unless it is an instance's key.
	Listed
	// instanceKey is a Listed name that has turned out to be such a key.
	instanceKey
	// Certain is hidden whatever else is known of it.
	Certain
)

// Set holds known secrets. The zero value is empty and ready for use.
type Set struct {
	// Secrets are lower-cased, as providers fold case.
	known map[string]Standing
	// stems has the hashes of the first 6, 24, 96 and so on bytes of each secret. The longest stem has the bit for the
	// secret's length. A search so takes a few steps, however many secrets start alike.
	stems map[uint64]uint64
	// lengths are those of the secrets, by the size of their longest stem.
	lengths map[int][]int
	short   map[string]bool
	// starts has a bit for each pair of bytes that a secret may start with, which spares most look-ups.
	starts *[256]uint64
	// spares is set once a value has had a standing that is not hidden.
	spares bool
	widest bool
}

// Clone returns a set that can learn more without changing this one.
func (s *Set) Clone() *Set {
	clone := &Set{short: maps.Clone(s.short)}
	for value, standing := range s.known {
		clone.index(value, standing)
	}
	return clone
}

// Widest is a view that hides values of every standing, as the first release did. It must not learn.
func (s *Set) Widest() *Set {
	view := *s
	view.widest = true
	return &view
}

// Spares reports whether the set may show something that its widest view hides.
func (s *Set) Spares() bool { return s.spares }

// NoteKey says that a text is an instance's key. If it is only Listed, it is a name, and is shown from now on.
func (s *Set) NoteKey(key string) {
	if s.known[lowerASCII(key)] == Listed {
		s.AddAs(key, instanceKey)
	}
}

// Add learns a secret, and the spellings that it takes in JSON, URLs and base64.
func (s *Set) Add(value string) { s.AddAs(value, Certain) }

// AddAs is Add for a value that may not be a secret.
func (s *Set) AddAs(value string, standing Standing) {
	value = strings.TrimSpace(value)
	if !distinctive(value) {
		if s.short == nil {
			s.short = map[string]bool{}
		}
		s.short[value] = value != ""
		return
	}
	if s.known[lowerASCII(value)] >= standing {
		return
	}
	asJSON, _ := json.Marshal(value) // a string always encodes
	asGo := strconv.Quote(value)
	for _, spelling := range []string{
		value, strings.ToUpper(value), strings.ToLower(value), string(asJSON[1 : len(asJSON)-1]), asGo[1 : len(asGo)-1],
		url.QueryEscape(value), url.PathEscape(value), base64.RawStdEncoding.EncodeToString([]byte(value)),
	} {
		s.index(lowerASCII(spelling), standing)
	}
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(line)
		if len(line) >= minLineLength {
			s.index(lowerASCII(line), standing)
		}
	}
}

// AddFound learns the secrets that a text gives away by their shape.
func (s *Set) AddFound(text string) {
	for _, found := range Found(text) {
		s.Add(found)
	}
}

// Found lists the secrets that a text gives away by their shape.
func Found(text string) (secrets []string) {
	for _, found := range findShapes(text) {
		secrets = append(secrets, text[found.start:found.end])
	}
	return secrets
}

func (s *Set) index(value string, standing Standing) {
	if s.known[value] >= standing || len(value) < minLength {
		return
	}
	if s.known == nil {
		s.known, s.stems, s.lengths, s.starts = map[string]Standing{}, map[uint64]uint64{}, map[int][]int{}, &[256]uint64{}
	}
	s.known[value] = standing
	s.spares = s.spares || !s.hides(value)
	s.starts[value[0]|caseBit] |= startBit(value[1])
	size := minLength
	for ; stemGrowth*size <= len(value); size *= stemGrowth {
		s.stems[stemOf(value[:size])] |= 0 // no secret need end here
	}
	s.stems[stemOf(value[:size])] |= lengthBit(len(value))
	if !slices.Contains(s.lengths[size], len(value)) {
		s.lengths[size] = append(s.lengths[size], len(value))
	}
}

var stemSeed = maphash.MakeSeed()

// Two stems with one hash, or two lengths with one bit, only cost a look-up.
func stemOf(text string) uint64   { return maphash.String(stemSeed, text) }
func lengthBit(length int) uint64 { return 1 << (length % 64) }

func (s *Set) hides(value string) bool {
	standing := s.known[value]
	return standing == Certain || standing == Listed || s.widest && standing != 0
}

// caseBit is all that differs between an ASCII letter's two cases.
const caseBit = 'a' - 'A'

func startBit(second byte) uint64 { return 1 << ((second | caseBit) % 64) }

func (s *Set) mayStartWith(first, second byte) bool {
	return s.starts != nil && s.starts[first|caseBit]&startBit(second) != 0
}

// Holds reports whether a text has a known secret in it, in clear or in base64.
func (s *Set) Holds(text string) bool {
	return len(s.known) > 0 && len(s.find(text))+len(s.findEncoded(text, 0)) > 0
}

// Scrub replaces known secrets, anything in the shape of a credential, and base64 that holds either.
func (s *Set) Scrub(text string) string {
	found := slices.Concat(s.find(text), findShapes(text), s.findEncoded(text, 0))
	if len(found) == 0 {
		return text
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for i, secret := range found {
		if i == 0 || secret.start > done {
			out.WriteString(text[done:secret.start])
			out.WriteString(Placeholder)
		}
		done = max(done, secret.end)
	}
	out.WriteString(text[done:])
	return out.String()
}

// shortValue matches where a message gives a whole short value: in quotes, or as a word that has a digit.
var shortValue = regexp.MustCompile(`"([^"\s]{1,7})"|'([^'\s]{1,7})'|\b(\w*\d\w*)\b`)

// ScrubMessage is Scrub for another program's message, which belongs to no
// one resource. It also hides short secrets where they stand as whole values.
func (s *Set) ScrubMessage(message string) string {
	return shortValue.ReplaceAllStringFunc(s.Scrub(message), func(match string) string {
		value := strings.Trim(match, `"'`)
		quoted := value != match
		if s.short[value] && (quoted || len(value) >= 4) {
			return Placeholder
		}
		return match
	})
}

// Spans reports whether a known secret in a JSON text reaches beyond one string of it.
func (s *Set) Spans(document string) bool {
	return slices.ContainsFunc(s.find(document), func(found span) bool {
		match := document[found.start:found.end]
		return len(match) == len(strings.TrimSpace(document)) || strings.Count(match, `"`) > strings.Count(match, `\"`)
	})
}

type span struct{ start, end int }

func (s *Set) find(text string) []span {
	if len(s.known) == 0 {
		return nil
	}
	var found []span
	text = lowerASCII(text)
	for at := 0; at+minLength <= len(text); at++ {
		if !s.mayStartWith(text[at], text[at+1]) {
			continue
		}
		for size := minLength; at+size <= len(text); size *= stemGrowth {
			bits, isStem := s.stems[stemOf(text[at:at+size])]
			if !isStem {
				break
			}
			for _, length := range s.lengths[size] {
				if bits&lengthBit(length) != 0 && at+length <= len(text) && s.hides(text[at:at+length]) {
					found = append(found, span{at, at + length})
				}
			}
		}
	}
	return found
}

// occursIn is find for bytes that are most likely noise, and so are not worth copying.
func (s *Set) occursIn(data []byte) bool {
	for at := 0; at+minLength <= len(data); at++ {
		if !s.mayStartWith(data[at], data[at+1]) {
			continue
		}
		if _, isStem := s.stems[stemOf(lowerASCII(string(data[at:at+minLength])))]; isStem {
			return len(s.find(string(data[at:]))) > 0
		}
	}
	return false
}

func distinctive(value string) bool {
	if len(value) >= minWordLength {
		return true
	}
	return len(value) >= minLength && strings.ContainsFunc(value, unicode.IsLetter) &&
		strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
}

// lowerASCII keeps byte offsets, which strings.ToLower does not.
func lowerASCII(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return 'A' <= r && r <= 'Z' }) {
		return text
	}
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}
