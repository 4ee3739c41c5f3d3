package plan

import "strings"

// Plain is a string, number or bool as it is written, secret or not, for reading its meaning. It must never be shown.
func (v Value) Plain() string {
	return v.text
}

// Unknown reports whether the whole value waits for the apply.
func (v Value) Unknown() bool {
	return v.kind == unknown
}

// IsList reports whether the value is a list or a set.
func (v Value) IsList() bool {
	return v.kind == list
}

// Elements lists a list's elements, each as secret as the list. Any other value is its own element, unless it is empty.
func (v Value) Elements() []Value {
	switch {
	case v.Empty():
		return nil
	case v.kind != list:
		return []Value{v}
	case v.secrecy == open:
		return v.items()
	}
	elements := make([]Value, len(v.items()))
	for i, item := range v.items() {
		elements[i] = item.under(v)
	}
	return elements
}

// FieldName is the name of an object's field as a value, which is as secret as the object.
func (v Value) FieldName(name string) Value {
	return Value{kind: text, secrecy: v.secrecy, text: name}
}

// Open is Document for a text of this resource whose parts may be given to Show.
func (r *Resource) Open(v Value) Value {
	doc, ok := v.embedded()
	if !ok {
		return Value{}
	}
	classify(&doc, place{})
	doc.secrecy = v.secrecy
	if r.options.Secrets.Widest().Spans(v.text) {
		doc.secrecy = max(doc.secrecy, withheld)
	}
	return doc
}

// Collect follows a dotted path of field names through every element of the lists on its way, and at its end.
func (v Value) Collect(path string) (found []Value) {
	name, rest, more := strings.Cut(path, ".")
	for _, element := range v.Field(name).Elements() {
		if more && !element.Unknown() {
			found = append(found, element.Collect(rest)...)
		} else {
			found = append(found, element)
		}
	}
	return found
}

// Fields lists an object's field names.
func (v Value) Fields() []string {
	return v.keys()
}

// Field is one field of an object, whatever characters its name has.
func (v Value) Field(name string) Value {
	return v.field(name).under(v)
}

// Items lists a list's elements without the list's own secrecy. What is to be shown must come from Elements.
func (v Value) Items() []Value {
	if v.kind != list {
		return nil
	}
	return v.items()
}

// Scalars lists the strings in a value, without the secrecy of what they lie in. They must not be shown.
func (v Value) Scalars() []Value {
	if v.kind == text && v.text != "" {
		return []Value{v}
	}
	var all []Value
	for _, item := range v.items() {
		all = append(all, item.Scalars()...)
	}
	return all
}

// Document opens a text that holds JSON, such as a policy. It is null for any other value.
func (v Value) Document() Value {
	doc, _ := v.embedded()
	doc.secrecy = v.secrecy
	return doc
}

// Pieces splits each text in the value at any of the separators. A piece is as secret as all that it lies in.
func (v Value) Pieces(separators string) (pieces []Value) {
	if v.kind == text {
		separates := func(r rune) bool { return strings.ContainsRune(separators, r) }
		for piece := range strings.FieldsFuncSeq(v.text, separates) {
			pieces = append(pieces, Value{kind: text, secrecy: v.secrecy, text: piece})
		}
	}
	for _, item := range v.items() {
		pieces = append(pieces, item.under(v).Pieces(separators)...)
	}
	return pieces
}
