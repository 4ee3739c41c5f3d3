package hazard

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A clause is conditions that must all hold. The first is its subject: the others are asked of the same block.
type clause struct {
	text       string
	conditions []condition
}

// A condition is written "PATH|PATH VERB [not] ARGUMENT...". It holds if it does for one of the paths.
type condition struct {
	paths     [][]string
	verb      string
	negated   bool
	arguments []argument
}

// An argument is a word, a /pattern/, or a comparison such as ">0". "@name" is that attribute's value in the state.
type argument struct {
	word    string
	pattern *regexp.Regexp
	// sign is 1 for ">" and -1 for "<".
	sign int
}

type clauses []clause

// UnmarshalYAML reads one clause or a list of them.
func (c *clauses) UnmarshalYAML(node *yaml.Node) error {
	texts := []string{node.Value}
	if node.Kind != yaml.ScalarNode {
		if err := node.Decode(&texts); err != nil {
			return err
		}
	}
	for _, text := range texts {
		parsed, err := parseClause(text)
		if err != nil {
			return fmt.Errorf("line %d, %q: %w", node.Line, text, err)
		}
		*c = append(*c, parsed)
	}
	return nil
}

func parseClause(text string) (clause, error) {
	parsed := clause{text: strings.Join(strings.Fields(text), " ")}
	for part := range strings.SplitSeq(parsed.text, " and ") {
		one, err := parseCondition(strings.Fields(strings.ReplaceAll(part, " | ", "|")))
		if err != nil {
			return clause{}, err
		}
		parsed.conditions = append(parsed.conditions, one)
	}
	return parsed, nil
}

func parseCondition(words []string) (condition, error) {
	if len(words) < 2 {
		return condition{}, errors.New("a condition needs a path and a verb")
	}
	parsed := condition{verb: words[1]}
	for path := range strings.SplitSeq(words[0], "|") {
		parsed.paths = append(parsed.paths, strings.Split(path, "."))
	}
	words = words[2:]
	if len(words) > 0 && words[0] == "not" {
		parsed.negated, words = true, words[1:]
	}
	known, exists := verbs[parsed.verb]
	switch {
	case !exists:
		return condition{}, fmt.Errorf("%q is no verb", parsed.verb)
	case known.needsArguments && len(words) == 0:
		return condition{}, fmt.Errorf("%q needs an argument", parsed.verb)
	case parsed.negated && !known.standing:
		return condition{}, fmt.Errorf("%q cannot take not", parsed.verb)
	}
	for _, word := range words {
		one, err := parseArgument(word)
		if err != nil {
			return condition{}, err
		}
		parsed.arguments = append(parsed.arguments, one)
	}
	return parsed, nil
}

func parseArgument(word string) (argument, error) {
	switch {
	case len(word) > 2 && word[0] == '/' && word[len(word)-1] == '/':
		pattern, err := regexp.Compile("(?i)" + word[1:len(word)-1])
		return argument{pattern: pattern}, err
	case word[0] == '>':
		return argument{word: word[1:], sign: 1}, nil
	case word[0] == '<':
		return argument{word: word[1:], sign: -1}, nil
	}
	return argument{word: word}, nil
}
