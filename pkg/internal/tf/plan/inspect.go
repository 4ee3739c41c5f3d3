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
