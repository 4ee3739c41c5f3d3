package plan

import (
	"bytes"
	"errors"
	"hash/maphash"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Checking for repeated names costs a fifth of the time, and no engine writes them.
var tolerant = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// A decoder turns JSON into Values. Plans repeat themselves, so it shares
// the strings and key lists that it has lately seen.
type decoder struct {
	options json.Options
	in      jsontext.Decoder
	strings [1 << 11]string
	shapes  [1 << 9][]string
	commons [1 << 8]common
	// keys and items are a stack of the members of the collections being read.
	keys  []string
	items []Value
}

var decoders = sync.Pool{New: func() any {
	d := &decoder{}
	readValue := json.UnmarshalFromFunc(func(in *jsontext.Decoder, into *Value) (err error) {
		*into, err = d.read(in)
		return err
	})
	d.options = json.JoinOptions(tolerant, json.WithUnmarshalers(json.JoinUnmarshalers(readValue, json.UnmarshalFunc(d.readCommon))))
	return d
}}

// A common value is mostly the same in all resources of a type, as their marks are. They share it, so it must not be changed.
type common struct {
	Value
	json string
}

func (d *decoder) readCommon(raw []byte, into *common) error {
	seen := &d.commons[maphash.Bytes(digestSeed, raw)%uint64(len(d.commons))]
	if seen.json != string(raw) {
		v, err := d.parse(raw)
		if err != nil {
			return err
		}
		*seen = common{v, string(raw)}
	}
	*into = *seen
	return nil
}

func (d *decoder) parse(data []byte) (Value, error) {
	d.in.Reset(bytes.NewBuffer(data), tolerant)
	v, err := d.read(&d.in)
	if _, end := d.in.ReadToken(); err == nil && !errors.Is(end, io.EOF) {
		return Value{}, errBroken
	}
	return v, err
}

func (d *decoder) read(in *jsontext.Decoder) (Value, error) {
	if next := in.PeekKind(); next == '{' || next == '[' {
		return d.readCollection(in, next == '{')
	}
	raw, err := in.ReadValue()
	switch {
	case err != nil, raw[0] == 'n':
		return Value{}, err
	case raw[0] == '"':
		return Value{kind: text, text: d.unquote(raw)}, nil
	}
	// A number stays text: as float64, 2^53 and 2^53+1 are equal.
	return Value{kind: literal, text: d.share(raw)}, nil
}

func (d *decoder) readCollection(in *jsontext.Decoder, isObject bool) (Value, error) {
	if in.StackDepth() >= maxDepth {
		return Value{}, errTooDeep
	}
	firstKey, firstItem := len(d.keys), len(d.items)
	defer func() { d.keys, d.items = d.keys[:firstKey], d.items[:firstItem] }()
	if _, err := in.ReadToken(); err != nil {
		return Value{}, err
	}
	for next := in.PeekKind(); next != '}' && next != ']'; next = in.PeekKind() {
		if isObject {
			name, err := in.ReadValue()
			if err != nil {
				return Value{}, err
			}
			d.keys = append(d.keys, d.unquote(name))
		}
		item, err := d.read(in)
		if err != nil {
			return Value{}, err
		}
		d.items = append(d.items, item)
	}
	_, err := in.ReadToken()
	if isObject {
		return d.object(d.keys[firstKey:], d.items[firstItem:]), err
	}
	return collection(list, nil, slices.Clone(d.items[firstItem:])), err
}

// object copies its arguments. Of two fields with one name, the later counts.
func (d *decoder) object(keys []string, items []Value) Value {
	var sum uint64
	for _, key := range keys {
		sum = sum*31 + uint64(len(key)) // a clash only costs a copy
	}
	shape := &d.shapes[sum%uint64(len(d.shapes))]
	if !slices.Equal(*shape, keys) {
		for i := 1; i < len(keys); i++ {
			if keys[i-1] >= keys[i] {
				return d.object(sorted(keys, items))
			}
		}
		*shape = slices.Clip(slices.Clone(keys))
	}
	return collection(object, *shape, slices.Clone(items))
}

// sorted orders fields by name. Of those with one name, the last is kept.
func sorted(keys []string, items []Value) (sortedKeys []string, sortedItems []Value) {
	order := make([]int, len(keys))
	for i := range order {
		order[i] = len(order) - 1 - i
	}
	slices.SortStableFunc(order, func(a, b int) int { return strings.Compare(keys[a], keys[b]) })
	for _, i := range slices.CompactFunc(order, func(a, b int) bool { return keys[a] == keys[b] }) {
		sortedKeys = append(sortedKeys, keys[i])
		sortedItems = append(sortedItems, items[i])
	}
	return sortedKeys, sortedItems
}

func (d *decoder) unquote(raw []byte) string {
	if bytes.IndexByte(raw, '\\') < 0 && utf8.Valid(raw) {
		return d.share(raw[1 : len(raw)-1])
	}
	plain, _ := jsontext.AppendUnquote(nil, raw) // what is not UTF-8 is replaced
	return d.share(plain)
}

func (d *decoder) share(raw []byte) string {
	seen := &d.strings[maphash.Bytes(digestSeed, raw)%uint64(len(d.strings))]
	if *seen != string(raw) {
		*seen = string(raw)
	}
	return *seen
}

func (d *decoder) push(key string, item Value) {
	d.keys = append(d.keys, key)
	d.items = append(d.items, item)
}

// withUnknowns joins a value with its after_unknown tree.
func (d *decoder) withUnknowns(v, unknowns Value) Value {
	switch {
	case unknowns.isTrue():
		return Value{kind: unknown}
	case !unknowns.anyTrue():
	case unknowns.kind == list && v.kind == list:
		for i := range min(len(v.items()), len(unknowns.items())) {
			v.items()[i] = d.withUnknowns(v.items()[i], unknowns.items()[i])
		}
	case unknowns.kind == object && (v.kind == object || v.kind == null):
		// An unknown field is absent from the value itself.
		firstKey, firstItem := len(d.keys), len(d.items)
		next := 0
		for key, flags := range unknowns.fields() {
			for ; next < len(v.keys()) && v.keys()[next] < key; next++ {
				d.push(v.keys()[next], v.items()[next])
			}
			if flags.anyTrue() {
				d.push(key, d.withUnknowns(v.field(key), flags))
				if next < len(v.keys()) && v.keys()[next] == key {
					next++
				}
			}
		}
		d.keys = append(d.keys, v.keys()[next:]...)
		d.items = append(d.items, v.items()[next:]...)
		v = d.object(d.keys[firstKey:], d.items[firstItem:])
		d.keys, d.items = d.keys[:firstKey], d.items[:firstItem]
	}
	return v
}
