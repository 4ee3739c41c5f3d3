// Package address takes resource addresses apart. Instance keys can hold any
// character, dots and brackets included, so splitting on "." is not enough.
package address

import (
	"slices"
	"strconv"
	"strings"
)

// Step is one name of an address with its instance key, such as `service["auth"]`.
type Step struct {
	Name string
	// Key is the text between the brackets, quotes included, or empty.
	Key string
}

// Address is a resource or module address, split at its dots.
type Address []Step

// Parse never fails: text that is no address becomes steps all the same.
func Parse(text string) Address {
	steps := slices.Grow(Address(nil), min(len(text), strings.Count(text, ".")+1))
	for text != "" {
		end := endOfName(text)
		if end == len(text) {
			return append(steps, Step{Name: text})
		}
		step := Step{Name: text[:end]}
		text = text[end:]
		if text[0] == '[' {
			step.Key, text = cutKey(text[1:])
		}
		steps = append(steps, step)
		text = strings.TrimPrefix(text, ".")
	}
	return steps
}

func endOfName(text string) (end int) {
	for end < len(text) && text[end] != '.' && text[end] != '[' {
		end++
	}
	return end
}

func cutKey(text string) (key, rest string) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch {
		case quoted && text[i] == '\\':
			i++
		case text[i] == '"':
			quoted = !quoted
		case !quoted && text[i] == ']':
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}

func (a Address) String() string {
	var out strings.Builder
	out.Grow(a.size())
	for i, step := range a {
		if i > 0 {
			out.WriteByte('.')
		}
		out.WriteString(step.Name)
		if step.Key != "" {
			out.WriteByte('[')
			out.WriteString(step.Key)
			out.WriteByte(']')
		}
	}
	return out.String()
}

// size is enough room for the address as text.
func (a Address) size() (size int) {
	for _, step := range a {
		size += len(step.Name) + len(step.Key) + len(".[]")
	}
	return size
}

// Block is the address without instance keys.
func (a Address) Block() string {
	names := make([]string, 0, 8) // on the stack, unless modules nest deeply
	for _, step := range a {
		names = append(names, step.Name)
	}
	return strings.Join(names, ".")
}

// Split separates the module instance from the resource inside it.
func (a Address) Split() (module, resource Address) {
	end := 0
	for end+1 < len(a) && a[end].Name == "module" {
		end += 2
	}
	return a[:end:end], a[end:]
}

// Type is the resource type, or empty.
func (a Address) Type() string {
	if _, resource := a.Split(); len(resource) >= 2 {
		return resource[len(resource)-2].Name
	}
	return ""
}

// MapKeys rewrites the string keys of an address, and leaves it as it is if none changes.
func MapKeys(text string, rewrite func(key string) string) string {
	if !strings.Contains(text, `["`) {
		return text
	}
	steps := Parse(text)
	changed := false
	for i, step := range steps {
		if key, ok := step.StringKey(); ok {
			if rewritten := rewrite(key); rewritten != key {
				steps[i].Key = strconv.Quote(rewritten)
				changed = true
			}
		}
	}
	if !changed {
		return text
	}
	return steps.String()
}

// HasIndex reports whether the key is that of a count.
func (s Step) HasIndex() bool {
	return s.Key != "" && strings.Trim(s.Key, "0123456789") == ""
}

var templateEscapes = strings.NewReplacer("$${", "${", "%%{", "%{")

// StringKey is the key of a for_each instance, unquoted.
func (s Step) StringKey() (string, bool) {
	if !strings.HasPrefix(s.Key, `"`) {
		return "", false
	}
	key, err := strconv.Unquote(s.Key)
	if err != nil {
		key = strings.Trim(s.Key, `"`)
	}
	if strings.Contains(key, "{") {
		key = templateEscapes.Replace(key)
	}
	return key, true
}

// Keyless is the address without its last instance key.
func (a Address) Keyless() Address {
	if len(a) == 0 {
		return a
	}
	return append(a[:len(a)-1:len(a)-1], Step{Name: a[len(a)-1].Name})
}
