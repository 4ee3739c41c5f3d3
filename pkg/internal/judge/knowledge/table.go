// Package knowledge reads the text tables in which rules keep what they know of resource types, and tells Google's
// IAM types by their names.
//
// A line is a resource type and some words about it, a "[heading]" for the lines below, or a "# comment".
// Each table says at its top what its headings and words mean.
package knowledge

import "strings"

// Entry is one line of a table.
type Entry struct {
	Heading string
	Type    string
	Words   []string
}

// Parse lists a table's entries in their order.
func Parse(table string) []Entry {
	var entries []Entry
	heading := ""
	for line := range strings.Lines(table) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || line[0] == '#':
		case line[0] == '[':
			heading = strings.Trim(line, "[]\r\n")
		default:
			entries = append(entries, Entry{Heading: heading, Type: words[0], Words: words[1:]})
		}
	}
	return entries
}
