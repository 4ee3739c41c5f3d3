package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xeipuuv/gojsonschema"
	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

type schemaNode struct {
	Ref                     string `json:"$ref"`
	Description             string
	Properties, Definitions map[string]schemaNode
	AnyOf                   []schemaNode
	AdditionalProperties    json.RawMessage
}

func schemaText(t *testing.T) string {
	return testbed.ReadFile(t, testbed.ProjectPath("schemas", "settings.schema.json"))
}

// The parser names its keys wherever it finds a plain value in place of a mapping.
func TestSchemaHasTheParsersKeys(t *testing.T) {
	var top schemaNode
	testbed.Must(t, json.Unmarshal([]byte(schemaText(t)), &top))
	var visit func(node schemaNode, document string)
	visit = func(node schemaNode, document string) {
		if node.Description == "" && node.Ref == "" {
			t.Errorf("%s has no description", document)
		}
		if len(node.AnyOf) > 0 {
			node = node.AnyOf[0]
		}
		if node.Ref != "" {
			node = top.Definitions[strings.TrimPrefix(node.Ref, "#/definitions/")]
		}
		var named schemaNode
		if json.Unmarshal(node.AdditionalProperties, &named) == nil && node.Properties == nil {
			visit(named, fmt.Sprintf(document, "{name: %s}"))
		}
		var parsers, schemas string
		if _, err := Parse("f", fmt.Appendf(nil, document, "x")); err != nil {
			if keys, ok := strings.CutPrefix(fail.Problems(err)[0].Fix, "The keys are "); ok {
				parsers, _, _ = strings.Cut(keys, ", each followed")
			}
		}
		schemas = prose.Codes(slices.Sorted(maps.Keys(node.Properties)), len(node.Properties))
		testbed.Equal(t, "the keys at "+document, schemas, parsers)
		for key, child := range node.Properties {
			visit(child, fmt.Sprintf(document, "{"+key+": %s}"))
		}
	}
	visit(top, "%s")
}

// datesAsText reads YAML as editors do.
func datesAsText(node *yaml.Node) {
	if node.Tag == "!!timestamp" {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		datesAsText(child)
	}
}

func TestSchemaAndParserAgree(t *testing.T) {
	schema, err := gojsonschema.NewSchema(gojsonschema.NewStringLoader(schemaText(t)))
	testbed.Must(t, err)
	verdicts := func(text string) (parser, bySchema bool) {
		var node yaml.Node
		var document any
		testbed.Must(t, yaml.Unmarshal([]byte(text), &node))
		datesAsText(&node)
		testbed.Must(t, node.Decode(&document))
		result, err := schema.Validate(gojsonschema.NewGoLoader(document))
		testbed.Must(t, err)
		_, err = Parse("f", []byte(text))
		return err == nil, result.Valid()
	}
	valid := []string{
		"", "rules:", strings.Replace(sample, "Block", "block", 1), "accept: {by: ['@a', org/team], people: 2, self: true, codeowners: false}", "timeout: 1h30m",
		"roots: {dir: a, tool-version: 1.11, environments: {b: {accept: {by: []}}}}", "custom-rules: {id: a, message: m, severity: off, match: {action: '*'}}",
	}
	examples, err := filepath.Glob(testbed.ProjectPath("examples", "rules", "*.yml"))
	testbed.Must(t, err)
	for _, example := range examples {
		valid = append(valid, testbed.ReadFile(t, example))
	}
	for _, page := range []string{"settings.md", "apply.md"} {
		// A block that starts with a dash is a workflow's steps.
		for _, block := range regexp.MustCompile("(?s)```yaml\n([^-].*?)```").FindAllStringSubmatch(testbed.ReadFile(t, testbed.ProjectPath("docs", page)), -1) {
			valid = append(valid, block[1])
		}
	}
	invalid := []string{
		"rule: {}", "rules: {destroy: error}", "rules: [destroy]", "mass-destroy: {count: 0}", "mass-destroy: {percent: 101}", "mass-destroy: {percent: 0%}",
		"show-values: maybe", "timeout: 30", "mirror: {url: example.invalid}", "holds-data: [{a: b}]", "accept: {people: 6}", "accept: {by: [a b]}",
		"roots: [{tool: tofu}]", "roots: [{dir: a, tool: pulumi}]", "roots: [{dir: a, vars: [a]}]", "roots: [{dir: a, environments: {b: {dir: c}}}]",
		"custom-rules: [{id: a}]", "custom-rules: [{id: A, message: m}]", "custom-rules: [{id: a, message: '${x}'}]", "custom-rules: [{id: a, message: m, match: {type: []}}]",
		"custom-rules: [{id: a, message: m, match: {action: destroy}}]", "exceptions: [{rule: destroy}]", "exceptions: [{rule: destroy, reason: ' '}]",
		"exceptions: [{rule: destroy, reason: r, expires: 2027-02-30}]",
		"roots: {dir: a, ready: {timeout: 5}}", "roots: {dir: a, ready: {http: {path: /}}}", "roots: {dir: a, ready: {http: {url: 'https://a.test', output: b}}}",
		"roots: {dir: a, ready: {http: {url: 'https://a.test', path: /}}}", "roots: {dir: a, ready: {http: {url: a.test}}}", "roots: {dir: a, ready: {http: {output: b, status: 2xx}}}",
	}
	var either []string
	for _, action := range rules.Actions {
		valid = append(valid, "custom-rules: [{id: a, message: m, match: {action: "+action+"}}]")
	}
	for _, id := range rules.IDs() {
		if namesake := "custom-rules: [{id: " + id + ", message: m}]"; slices.Contains(rules.Reserved, id) {
			invalid = append(invalid, namesake)
		} else {
			valid = append(valid, namesake)
		}
		either = append(either, "exceptions: [{rule: "+id+", reason: r}]", "exceptions: [{rule: "+id+", reason: r, address: a.b}]")
	}
	for _, text := range slices.Concat(valid, invalid, either) {
		parser, bySchema := verdicts(text)
		testbed.Equal(t, "the schema accepts "+text, bySchema, parser)
		if !slices.Contains(either, text) {
			testbed.Equal(t, "the parser accepts "+text, parser, slices.Contains(valid, text))
		}
	}
}
