package plan

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/tf/address"
)

// Unknown is how a value that only the apply decides is shown.
const Unknown = "(known after apply)"

// A masker turns one resource's values into text that is safe to show.
type masker struct {
	Options
	// own has this resource's secrets, however short. They match as whole values only.
	own map[string]bool
	// pinned is set for the view that is digested instead of shown.
	pinned bool
	// departed is set once something may be shown otherwise than it is pinned. Until then, one view does for both.
	departed *bool
}

func newMasker(options Options, values sides) masker { return maskerOf(options, values, false) }

func maskerOf(options Options, values sides, pinned bool) masker {
	m := masker{Options: options, own: map[string]bool{}, pinned: pinned, departed: new(options.Secrets.Spares())}
	m.collect(values.before)
	m.collect(values.after)
	return m
}

func (m masker) collect(v Value) { m.collectIn(v, open, false) }

func (m masker) collectIn(v Value, inherited secrecy, isBlock bool) {
	level := max(v.secrecy, inherited)
	if level == marked || v.look == harmless {
		*m.departed = true
	}
	if v.text != "" && (level == marked || level == named && (m.pinned || v.look != harmless)) {
		m.own[v.text] = true
	}
	for i, item := range v.items() {
		if level == marked && v.kind == object && (m.pinned || !isBlock || !fieldName.MatchString(v.keys()[i])) {
			m.own[v.keys()[i]] = true
		}
		m.collectIn(item, level, v.kind == list)
	}
}

// fieldName matches the names in a provider's schema. A sensitive block shares those with the blocks beside it.
var fieldName = regexp.MustCompile(`^[a-z_]+$`)

func (m masker) conceals(v Value) bool {
	if v.look == harmless {
		*m.departed = true // in a document, which collect does not open
	}
	return v.concealed() || m.pinned && v.secrecy != open
}

func (m masker) text(raw string) string {
	// That one switch is sensitive says nothing of the others.
	if m.own[raw] && (m.pinned || raw != "true" && raw != "false") {
		return secret.Placeholder
	}
	return m.Secrets.Scrub(raw)
}

// address masks instance keys. The names in an address come from the code, which reviewers can read anyway.
func (m masker) address(raw string) string {
	return address.MapKeys(raw, m.text)
}

// show renders a value as JSON, with placeholders for what is secret or unknown.
func (m masker) show(v Value) string {
	switch {
	case v.kind == null:
		return "null"
	case v.kind == unknown:
		return Unknown
	case m.conceals(v):
		return secret.Placeholder
	case v.kind == literal:
		return m.text(v.text)
	case v.kind == text:
		if doc, ok := m.document(v); ok {
			return m.show(doc)
		}
		return m.quoted(v.text)
	}
	items := make([]string, 0, len(v.items()))
	for i, item := range v.items() {
		switch {
		case v.kind == list:
			items = append(items, m.show(item))
		case !item.Empty():
			items = append(items, m.quoted(v.keys()[i])+":"+m.show(item))
		}
	}
	if v.kind == list {
		return "[" + strings.Join(items, ",") + "]"
	}
	return "{" + strings.Join(items, ",") + "}"
}

func (m masker) quoted(raw string) string {
	masked := m.text(raw)
	if masked == secret.Placeholder {
		return masked
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(masked) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

// document opens a JSON string so that it can be masked and compared field by field.
// A document that a secret spans is kept closed, as the pieces would not be recognised.
func (m masker) document(v Value) (Value, bool) {
	if v.secrecy != open || m.own[v.text] {
		return Value{}, false
	}
	doc, ok := v.embedded()
	if !ok {
		return Value{}, false
	}
	classify(&doc, place{})
	if m.Secrets.Spans(v.text) {
		doc.secrecy = withheld
	}
	return doc, true
}
