package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/textfile"
	"github.com/plangate/plangate/pkg/report"
)

// maxSize is the limit of a settings file.
const maxSize = 1 << 20

// Parse validates one settings file, and reports all of its mistakes at once.
func Parse(name string, data []byte) (*Settings, error) {
	if len(data) > maxSize {
		return nil, fail.New(
			fmt.Sprintf("%s is larger than %d MiB, which is the most that plangate reads.", prose.Code(name), maxSize>>20),
			"Name roots by patterns, such as `dir: env/*`.")
	}
	data = textfile.UTF8(data)
	if err := textfile.Check(prose.Code(name), data); err != nil {
		return nil, err
	}
	w := &walker{file: name, lines: lineBreak.Split(string(data), -1)}
	s := Defaults()
	if top := w.document(data); top != nil {
		s.policy.Custom = w.customRules(top)
		w.mapping(top, fields{
			"custom-rules": func(*yaml.Node) {}, // read above
			"exceptions": func(n *yaml.Node) {
				for _, item := range w.items(n) {
					s.policy.Exceptions = append(s.policy.Exceptions, w.exception(item))
				}
			},
			"rules":        func(n *yaml.Node) { s.policy.Severities = w.severities(n) },
			"mass-destroy": func(n *yaml.Node) { w.thresholds(n, &s.policy.MassCount, &s.policy.MassPercent) },
			"holds-data":   func(n *yaml.Node) { s.policy.HoldsData = w.list(n) },
			"routine":      func(n *yaml.Node) { s.policy.Routine = w.list(n) },
			"ignore": func(n *yaml.Node) {
				for _, item := range w.items(n) {
					s.ignore = append(s.ignore, w.pattern(item))
				}
			},
			"show-values":  func(n *yaml.Node) { s.HideValues = !w.boolean(n) },
			"timeout":      func(n *yaml.Node) { s.timeout = w.duration(n) },
			"attempt-lock": func(n *yaml.Node) { s.AttemptLock = w.boolean(n) },
			"compare": func(n *yaml.Node) {
				s.Compare = Compare(w.choice(n, string(CompareAuto), string(CompareAlways), string(CompareNever)))
			},
			"rego":   func(n *yaml.Node) { s.policy.Rego = w.rego(n) },
			"accept": func(n *yaml.Node) { s.accept = w.acceptors(n) },
			"mirror": func(n *yaml.Node) {
				w.mapping(n, fields{
					"url": func(n *yaml.Node) { s.Mirror.URL = w.webAddress(n) },
					"key": func(n *yaml.Node) { s.Mirror.Key = w.text(n) },
				})
			},
			"roots": func(n *yaml.Node) {
				for _, item := range w.items(n) {
					s.base = append(s.base, w.rootEntry(item))
				}
			},
		})
	}
	if len(w.problems) > 0 {
		return nil, w.problems
	}
	s.File = name
	s.head, s.headIgnore = s.base, s.ignore
	return s, nil
}

// lineBreak is what YAML counts as one.
var lineBreak = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)

var yamlError = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func (w *walker) document(data []byte) *yaml.Node {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var top *yaml.Node
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return top
		case err != nil:
			w.syntaxError(err, data)
			return nil
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case top != nil:
			w.reject(document.Content[0], "a second YAML document starts here.", "Remove the `---` and merge the two.")
		default:
			top = document.Content[0]
		}
	}
}

func (w *walker) syntaxError(err error, data []byte) {
	place := &yaml.Node{Line: 1}
	message := err.Error()
	if match := yamlError.FindStringSubmatch(message); match != nil {
		line, _ := strconv.Atoi(match[1])
		place.Line = max(line, 1)
		message = message[len(match[0]):]
	}
	fix := "Check the indentation and the quotes. A pattern that starts with `*`, and a text with a placeholder, need quotes."
	if bytes.Contains(data, []byte("condition:")) {
		fix += " A condition is safest on its own lines, below `condition: |`."
	}
	if bytes.Contains(data, []byte("\n\t")) {
		fix = "Indent with spaces: YAML does not allow tabs."
	}
	w.reject(place, "this is not valid YAML: "+prose.Code(message)+".", fix)
}

// entryFields are the keys that a root and each of its environments share.
func (w *walker) entryFields(entry *rootEntry) fields {
	known := fields{
		"rules":        func(n *yaml.Node) { entry.severities = w.severities(n) },
		"mass-destroy": func(n *yaml.Node) { w.thresholds(n, &entry.massCount, &entry.massPercent) },
		"accept":       func(n *yaml.Node) { entry.accept = w.acceptors(n) },
		"watch": func(n *yaml.Node) {
			for _, item := range w.items(n) {
				entry.watch = append(entry.watch, w.pattern(item))
			}
		},
	}
	for _, key := range planningKeys {
		known[key.name] = func(n *yaml.Node) { key.read(w, n, &entry.Planning) }
	}
	return known
}

func (w *walker) tool(node *yaml.Node) string {
	return w.choice(node, "terraform", "tofu", "terragrunt")
}

func (w *walker) rootEntry(node *yaml.Node) rootEntry {
	entry := rootEntry{environments: map[string]rootEntry{}}
	before := len(w.problems)
	known := w.entryFields(&entry)
	known["dir"] = func(n *yaml.Node) { entry.dir = w.pattern(n) }
	known["environments"] = func(n *yaml.Node) {
		if n.Kind == yaml.SequenceNode {
			for _, name := range w.list(n) {
				entry.environments[name] = rootEntry{}
			}
			return
		}
		w.eachPair(n, func(name string, value *yaml.Node) {
			var environment rootEntry
			keys := w.entryFields(&environment)
			delete(keys, environmentsFrom)
			w.mapping(value, keys)
			entry.environments[name] = environment
		})
	}
	w.mapping(node, known)
	if entry.dir == "" && len(w.problems) == before {
		w.reject(node, "this entry of `roots` has no `dir`.", "Add one, such as `dir: env/*`.")
	}
	return entry
}

func (w *walker) pattern(node *yaml.Node) string {
	text := w.text(node)
	pattern := path.Clean(strings.TrimPrefix(strings.ReplaceAll(text, `\`, "/"), "/"))
	if !doublestar.ValidatePattern(pattern) {
		w.reject(node, prose.Code(text)+" is not a valid pattern.", "Close its brackets and braces.")
	}
	return pattern
}

func (w *walker) severities(node *yaml.Node) map[string]report.Severity {
	severities := map[string]report.Severity{}
	known := fields{}
	for _, id := range rules.IDsOf(w.rules) {
		known[id] = func(n *yaml.Node) { severities[id] = w.severity(n) }
	}
	w.mapping(node, known)
	return severities
}

func (w *walker) severity(node *yaml.Node) report.Severity {
	return report.Severity(w.choice(node, "off", "note", "warn", "block"))
}

func (w *walker) thresholds(node *yaml.Node, count, percent *int) {
	w.mapping(node, fields{
		"count":   func(n *yaml.Node) { *count = w.number(n, math.MaxInt32) },
		"percent": func(n *yaml.Node) { *percent = w.number(n, 100) },
	})
}

func (w *walker) webAddress(node *yaml.Node) string {
	text := w.text(node)
	parsed, err := url.Parse(text)
	if err != nil || parsed.Host == "" || !slices.Contains([]string{"https", "http"}, parsed.Scheme) {
		w.reject(node, "this is not a URL.", "Start it with `https://`.")
	}
	return text
}
