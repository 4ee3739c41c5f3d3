package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agext/levenshtein"
	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/typed"
	"github.com/plangate/plangate/pkg/report"
)

// A walker reads YAML nodes as typed values, and collects each mistake with its line.
type walker struct {
	file  string
	lines []string
	// rules are the built-in ones and the file's own.
	rules    []rules.Rule
	problems fail.Error
}

// fields has a reader for each valid key of a mapping.
type fields map[string]func(value *yaml.Node)

func (w *walker) reject(node *yaml.Node, why, fix string) {
	w.problems = append(w.problems, report.Problem{
		Summary: fmt.Sprintf("In %s, line %d: %s", prose.Code(w.file), node.Line, why),
		Fix:     fix,
		File:    w.file,
		Line:    node.Line,
	})
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

func (w *walker) mapping(node *yaml.Node, known fields) {
	valid := slices.Sorted(maps.Keys(known))
	if node.Kind != yaml.MappingNode && !isNull(node) {
		w.reject(node, "keys and values are expected here.",
			"The keys are "+prose.Codes(valid, len(valid))+", each followed by a colon and a space.")
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := resolve(pair[0]), resolve(pair[1])
		switch read := known[key.Value]; {
		case read == nil:
			w.reject(key, "the key "+prose.Code(key.Value)+" is unknown.",
				"The nearest valid key is "+prose.Code(nearest(key.Value, valid))+".")
		case seen[key.Value]:
			w.reject(key, "the key "+prose.Code(key.Value)+" is set twice.", "Keep one of them.")
		default:
			read(value)
		}
		seen[key.Value] = true
	}
}

func nearest(typed string, valid []string) string {
	typed = strings.ToLower(typed)
	return slices.MinFunc(valid, func(a, b string) int {
		return levenshtein.Distance(typed, a, nil) - levenshtein.Distance(typed, b, nil)
	})
}

// items takes one value for a list of one.
func (w *walker) items(node *yaml.Node) []*yaml.Node {
	if node.Kind != yaml.SequenceNode && !isNull(node) {
		return []*yaml.Node{node}
	}
	items := make([]*yaml.Node, len(node.Content))
	for i, item := range node.Content {
		items[i] = resolve(item)
	}
	return items
}

func (w *walker) list(node *yaml.Node) []string {
	list := []string{}
	for _, item := range w.items(node) {
		list = append(list, w.text(item))
	}
	return list
}

func (w *walker) text(node *yaml.Node) string {
	text := strings.TrimSpace(node.Value)
	if node.Kind != yaml.ScalarNode || isNull(node) || text == "" {
		w.reject(node, "a single value is expected here.", "If it has a colon or brackets, put it in quotes.")
	}
	return text
}

func (w *walker) choice(node *yaml.Node, valid ...string) string {
	text := strings.ToLower(strings.TrimSpace(node.Value))
	if !slices.Contains(valid, text) {
		w.reject(node, prose.Code(node.Value)+" is not a valid value.", "The values are "+prose.Codes(valid, len(valid))+".")
	}
	return text
}

func (w *walker) boolean(node *yaml.Node) bool {
	switch strings.ToLower(node.Value) {
	case "yes", "on":
		return true
	case "no", "off":
		return false
	}
	return w.choice(node, "true", "false") == "true"
}

func (w *walker) number(node *yaml.Node, most int) int {
	text := strings.TrimSpace(node.Value)
	fix := "Use a whole number from 1. To switch a rule off, set it to `off` under `rules`."
	if most == 100 {
		text = strings.TrimSpace(strings.TrimSuffix(text, "%"))
	}
	if most <= 100 {
		fix = fmt.Sprintf("Use a whole number from 1 to %d.", most)
	}
	number, err := strconv.Atoi(text)
	if err != nil || number < 1 || number > most {
		w.reject(node, prose.Code(node.Value)+" is not a valid number.", fix)
	}
	return number
}

// eachPair reads a mapping whose keys the user chooses.
func (w *walker) eachPair(node *yaml.Node, read func(key string, value *yaml.Node)) {
	if node.Kind != yaml.MappingNode && !isNull(node) {
		w.reject(node, "names and values are expected here.", "Write each as `name: value`.")
		return
	}
	known := fields{}
	for pair := range slices.Chunk(node.Content, 2) {
		name := w.text(resolve(pair[0]))
		known[name] = func(value *yaml.Node) { read(name, value) }
	}
	w.mapping(node, known)
}

// pairs gives lists and mappings as JSON, which the engines read as HCL.
func (w *walker) pairs(node *yaml.Node) map[string]string {
	pairs := map[string]string{}
	w.eachPair(node, func(name string, value *yaml.Node) {
		if value.Kind == yaml.ScalarNode {
			pairs[name] = value.Value
			return
		}
		if w.refuseUnquoted(value) {
			return
		}
		var structure any
		decodeErr := value.Decode(&structure)
		text, encodeErr := json.Marshal(structure) // this fails if a key is no string
		if decodeErr != nil || encodeErr != nil {
			w.reject(value, "this value cannot be handed to the engine.", "Put its keys in quotes.")
		}
		pairs[name] = string(text)
	})
	return pairs
}

func (w *walker) duration(node *yaml.Node) time.Duration {
	duration, err := typed.Duration(node.Value)
	if err != nil || duration <= 0 {
		w.reject(node, prose.Code(node.Value)+" is not a duration.", "Give it with its unit, such as `45m`.")
	}
	return duration
}
