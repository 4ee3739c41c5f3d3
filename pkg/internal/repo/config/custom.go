package config

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/judge/condition"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

var ruleID = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,63}$`)

// customRules reads its key ahead of the others, which may name these rules.
func (w *walker) customRules(top *yaml.Node) (list []rules.Custom) {
	w.rules = slices.Clone(rules.All)
	node := valueOf(top, "custom-rules")
	if node == nil {
		return nil
	}
	for _, item := range w.items(node) {
		rule := rules.Custom{Severity: report.SeverityBlock}
		w.entry(item, "custom-rules", []string{"id", "message"}, fields{
			"id":        func(n *yaml.Node) { rule.ID = w.newRuleID(n) },
			"match":     func(n *yaml.Node) { w.match(n, &rule) },
			"condition": func(n *yaml.Node) { rule.Condition = w.condition(n) },
			"severity":  func(n *yaml.Node) { rule.Severity = w.severity(n) },
			"message":   func(n *yaml.Node) { rule.Message = w.fixedText(n) },
			"fix":       func(n *yaml.Node) { rule.Fix = w.fixedText(n) },
		})
		list = append(list, rule)
		w.rules = append(w.rules, rule.Rule())
	}
	return list
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if mapping.Kind == yaml.MappingNode && resolve(pair[0]).Value == key {
			return resolve(pair[1])
		}
	}
	return nil
}

// entry reads an item of a list, which must have some keys.
func (w *walker) entry(node *yaml.Node, list string, required []string, known fields) {
	before := len(w.problems)
	w.mapping(node, known)
	missing := slices.DeleteFunc(required, func(key string) bool { return valueOf(node, key) != nil })
	if len(missing) > 0 && len(w.problems) == before {
		w.reject(node, "this entry of "+prose.Code(list)+" lacks "+prose.Codes(missing, len(missing))+".",
			"Add "+prose.Pick(len(missing), "it.", "them."))
	}
}

// rule prefers a custom rule to a built-in one of the same name.
func (w *walker) rule(id string) (rules.Rule, bool) {
	for _, rule := range slices.Backward(w.rules) {
		if rule.ID == id {
			return rule, true
		}
	}
	return rules.Rule{}, false
}

func (w *walker) newRuleID(node *yaml.Node) string {
	id := w.text(node)
	other, taken := w.rule(id)
	switch {
	case id == "":
	case !ruleID.MatchString(id):
		w.reject(node, prose.Code(id)+" is not a valid ID.",
			"Start with a lower-case letter, and use up to 64 of those, digits, `-` and `_`.")
	case taken && other.Custom:
		w.reject(node, "two rules have the ID "+prose.Code(id)+".", "Rename one of them.")
	case slices.Contains(rules.Reserved, id):
		w.reject(node, prose.Code(id)+" is a built-in rule.",
			"Choose another ID. To change that rule's severity, set it under `rules`.")
	}
	return id
}

// some reads one value or a list. It refuses an empty list, which could mean all or none.
func (w *walker) some(node *yaml.Node, read func(*yaml.Node) string) (values []string) {
	for _, item := range w.items(node) {
		values = append(values, read(item))
	}
	if len(values) == 0 {
		w.reject(node, "at least one value is expected here.", "Add one, or remove the key.")
	}
	return values
}

func (w *walker) match(node *yaml.Node, rule *rules.Custom) {
	w.mapping(node, fields{
		"root":    func(n *yaml.Node) { rule.Roots = w.some(n, w.pattern) },
		"address": func(n *yaml.Node) { rule.Addresses = w.some(n, w.resourcePattern) },
		"type":    func(n *yaml.Node) { rule.Types = w.some(n, w.resourcePattern) },
		"action": func(n *yaml.Node) {
			rule.Actions = w.some(n, func(item *yaml.Node) string {
				if pattern := strings.ToLower(strings.TrimSpace(item.Value)); rules.IsAction(pattern) {
					return pattern
				}
				return w.choice(item, rules.Actions...)
			})
		},
	})
}

var (
	instanceKey  = regexp.MustCompile(`\[".*"\]`)
	twoAddresses = regexp.MustCompile(`[,;\s]`)
)

// resourcePattern refuses a list without brackets, which would quietly match nothing.
func (w *walker) resourcePattern(node *yaml.Node) string {
	pattern := w.text(node)
	if twoAddresses.MatchString(instanceKey.ReplaceAllString(pattern, "")) {
		w.reject(node, prose.Code(pattern)+" is not one pattern.", "Write several as a list: `[ONE, OTHER]`.")
	}
	return pattern
}

func (w *walker) fixedText(node *yaml.Node) string {
	text := w.text(node)
	if strings.Contains(text, "${") {
		w.reject(node, "this text cannot hold an expression, as a value may be a secret.",
			"Remove the `${...}`. The finding names the resource.")
	}
	return text
}

// tagged reports whether a value starts with "!". YAML drops that as a tag, which would negate a condition.
// Before a space it leaves no trace in the node, so the line itself is read.
func (w *walker) tagged(node *yaml.Node) bool {
	line := []rune(w.lines[min(node.Line, len(w.lines))-1])
	startsWithMark := node.Column <= len(line) && line[node.Column-1] == '!'
	return startsWithMark || node.Style&yaml.TaggedStyle != 0
}

func (w *walker) condition(node *yaml.Node) *condition.Condition {
	if w.tagged(node) {
		w.reject(node, "YAML takes the `!` for a tag.", "Put the condition in single quotes, or below `condition: |`.")
		return nil
	}
	if w.text(node) == "" {
		return nil
	}
	parsed, mistakes := condition.Parse(node.Value)
	for _, mistake := range mistakes {
		place := &yaml.Node{Line: node.Line}
		if node.Style&yaml.LiteralStyle != 0 {
			place.Line += min(mistake.Line, strings.Count(strings.TrimRight(node.Value, "\n"), "\n")+1)
		}
		w.reject(place, mistake.Why, mistake.Fix)
	}
	return parsed
}
