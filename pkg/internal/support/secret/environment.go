package secret

import (
	"encoding/json"
	"strings"
)

// FromEnvironment learns the secrets among NAME=value entries.
func FromEnvironment(environ []string) *Set {
	set := &Set{}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		switch {
		case name == "PWD" || name == "OLDPWD":
		case strings.HasPrefix(name, "TF_TOKEN_"), strings.HasPrefix(name, "TF_VAR_") && Random(value):
			set.Add(value)
		default:
			set.AddNamed(name, value)
		}
	}
	return set
}

// AddNamed learns a value if its name is secret-like, and whatever its shape gives away.
func (s *Set) AddNamed(name, value string) { s.AddWithin(name, name, value) }

// AddWithin is AddNamed for a value that lies deeper, under a name of its own. That is empty in a list.
func (s *Set) AddWithin(name, nearest, value string) {
	s.AddFound(value)
	if Name(name) && !Harmless(value) {
		switch {
		case Locates(name, nearest, value):
			s.AddAs(value, Descriptive)
		case nearest == "" && Lists(name, value):
			s.AddAs(value, Listed)
		default:
			s.Add(value)
		}
		// A JSON key file holds its private key with escaped line breaks.
		var fields map[string]string
		if json.Unmarshal([]byte(value), &fields) == nil {
			for name, value := range fields {
				s.AddNamed(name, value)
			}
		}
	}
}
