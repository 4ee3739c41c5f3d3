package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func TestEveryKindOfChange(t *testing.T) {
	p := parse(t, testbed.WithFields(testbed.PlanJSON(
		testbed.ChangeJSON("a.first", "create,delete"),
		testbed.WithFields(testbed.ChangeJSON("a.first", "delete"), `"deposed":"1a2b"`),
		testbed.WithFields(testbed.ChangeJSON("a.moved", "delete,create"), `"previous_address":"a.old"`),
		testbed.ChangeJSON("a.imported", "update", `"importing":{"id":"i-1"}`),
		testbed.ChangeJSON("a.left", "create,forget"),
		testbed.ChangeJSON("a.left2", "forget,create"),
		testbed.ChangeJSON("a.same", "no-op"),
		`{"address":"data.a.read","mode":"data","change":{"actions":["read"]}}`,
		`{"address":"data.a.gone","mode":"data","change":{"actions":["delete"]}}`,
		`{"address":"ephemeral.a.b","mode":"ephemeral","change":{"actions":["open"]}}`,
	), `"deferred_changes":[{"resource_change":`+testbed.ChangeJSON("a.later", "delete")+`}]`, `"action_invocations":[{"address":"action.a.run"}]`,
		`"output_changes":{"same":{"actions":["no-op"]},"url":{"actions":["update"],"before":"a","after_unknown":true}}`))

	testbed.Equal(t, "counts", p.Counts(), report.Counts{Create: 2, Update: 1, Replace: 2, Delete: 1, Import: 1, Move: 1, Forget: 2})
	testbed.Equal(t, "changes", p.Changes(), []report.Change{
		{Address: "a.first", Action: report.Replace, CreateFirst: true},
		{Address: "a.first", Action: report.Delete, Deposed: "1a2b"},
		{Address: "a.moved", Action: report.Replace, MovedFrom: "a.old"},
		{Address: "a.imported", Action: report.Update, Imported: true},
		{Address: "a.left", Action: report.ForgetAndCreate},
		{Address: "a.left2", Action: report.ForgetAndCreate},
		{Address: "a.later", Action: report.Delete, Deferred: true},
		{Address: "data.a.read", Action: report.Read},
		{Address: "action.a.run", Action: report.Invoke},
		{Address: "output.url", Action: report.Update, Attributes: []report.Attribute{{Path: "value", Before: `"a"`, After: Unknown}}},
	})
}

// shown gives a plan's attributes one a line, with a * on those that force replacement.
func shown(p *Plan) string {
	var lines []string
	for _, change := range p.Changes() {
		for _, a := range change.Attributes {
			lines = append(lines, fmt.Sprintf("%s%s %s>%s", map[bool]string{true: "*"}[a.ForcesReplacement], a.Path, a.Before, a.After))
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "(sensitive)", "§")
}

func TestDiff(t *testing.T) {
	for name, c := range map[string]struct{ actions, fields, want string }{
		"only what changes": {"update", `"before":{"a":1,"same":"x","tags":null},"after":{"a":2,"same":"x","tags":{}}`, "a 1>2"},
		"big numbers":       {"update", `"before":{"n":9007199254740992},"after":{"n":9007199254740993}`, "n 9007199254740992>9007199254740993"},
		"odd keys":          {"update", `"before":{"tags":{"a.b":"1"}},"after":{"tags":{}}`, `tags["a.b"] "1">`},
		"one rule added":    {"update", `"before":{"rule":[{"p":2},{"p":3}]},"after":{"rule":[{"p":1},{"p":2},{"p":3}]}`, `rule[0] >{"p":1}`},
		"only the order":    {"update", `"before":{"r":[{"p":1},{"p":2}]},"after":{"r":[{"p":2},{"p":1}]}`, `r [{"p":1},{"p":2}]>[{"p":2},{"p":1}]`},
		"inside JSON":       {"update", `"before":{"policy":"{\"a\":1,\"b\":1}"},"after":{"policy":"{\"a\":1,\"b\":2}"}`, "policy.b 1>2"},
		"computed on a replacement": {"delete,create", `"before":{"id":"i","n":"a","v":"x"},"after":{"n":"b"},"after_unknown":{"id":true,"v":true},"replace_paths":[["v"]]`,
			"n \"a\">\"b\"\n*v \"x\">" + Unknown},
		"nested path": {"delete,create", `"before":{"d":[{"size":1,"type":"a"}]},"after":{"d":[{"size":2,"type":"b"}]},"replace_paths":[["d",0,"type"]]`,
			"d[0].size 1>2\n*d[0].type \"a\">\"b\""},
		"write-only": {"delete,create", `"before":{"key_wo":null},"after":{"key_wo":null},"replace_paths":[["key_wo"]]`, "*key_wo >"},
	} {
		t.Run(name, func(t *testing.T) {
			testbed.Equal(t, "diff", shown(parse(t, testbed.PlanJSON(testbed.ChangeJSON("a.b", c.actions, c.fields)))), c.want)
		})
	}
}

func TestAnElementThatChangesAndMoves(t *testing.T) {
	for name, c := range map[string]struct {
		attribute, after string
		reordered        bool
	}{
		"in a list":           {"rule", `[{"age":3,"name":"b"},{"age":1,"name":"a"}]`, true},
		"in a set":            {"rule", `[{"age":0,"name":"b"},{"age":1,"name":"a"}]`, false},
		"in an ordered block": {"ordered_rule", `[{"age":0,"name":"b"},{"age":1,"name":"a"}]`, true},
		"that stays in place": {"ordered_rule", `[{"age":1,"name":"a"},{"age":0,"name":"b"}]`, false},
	} {
		fields := fmt.Sprintf(`"before":{%q:[{"age":1,"name":"a"},{"age":2,"name":"b"}]},"after":{%[1]q:%s}`, c.attribute, c.after)
		attributes := parse(t, testbed.PlanJSON(testbed.ChangeJSON("a.b", "update", fields))).Changes()[0].Attributes
		testbed.Equal(t, name, attributes[len(attributes)-1].Reordered, c.reordered)
	}
}
