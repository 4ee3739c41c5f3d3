// Package cliargs reads the arguments that TF_CLI_ARGS adds to an engine's commands.
package cliargs

import (
	"slices"
	"strings"
	"unicode"
)

// Reshaping are the flags that make another plan of the same configuration and variables.
var Reshaping = []string{"target", "exclude", "replace", "destroy", "refresh-only"}

// For gives the words that are added to a command, in the engine's order.
func For(command string, getenv func(string) string) []string {
	return slices.Concat(split(getenv("TF_CLI_ARGS_"+command)), split(getenv("TF_CLI_ARGS")))
}

// Find gives the first of the words' flags that has one of some names, or "". Names have no dashes in front.
func Find(words []string, names ...string) string {
	for _, word := range words {
		name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if strings.HasPrefix(word, "-") && slices.Contains(names, name) {
			return name
		}
	}
	return ""
}

// split follows quotes and backslashes as a shell does. Like the engines, it expands nothing.
func split(line string) (words []string) {
	var word strings.Builder
	var quote rune
	started, escaped := false, false
	for _, c := range line + " " {
		switch {
		case escaped:
			word.WriteRune(c)
			escaped = false
		case c == '\\' && quote != '\'':
			escaped = true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && unicode.IsSpace(c):
			if started {
				words = append(words, word.String())
			}
			word.Reset()
			started = false
			continue
		default:
			word.WriteRune(c)
		}
		started = true
	}
	return words
}
