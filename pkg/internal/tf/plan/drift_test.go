package plan

import (
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestAChangedDefaultTagIsNoDrift(t *testing.T) {
	tags := func(own, all string) string { return `{"tags":` + own + `,"tags_all":` + all + `}` }
	const old, fresh = `{"Team":"a"}`, `{"Team":"b"}`
	for name, c := range map[string]struct{ applied, actual, planned, lost string }{
		"a new value":       {tags(`null`, old), tags(old, old), tags(`{}`, fresh), ""},
		"a removed default": {tags(`{}`, old), tags(old, old), tags(`null`, `{}`), ""},
		"beside a tag that was added by hand": {
			tags(`{}`, old), tags(`{"By":"me","Team":"a"}`, `{"By":"me","Team":"a"}`), tags(`{}`, fresh), `tags.By "me"`,
		},
		"a default that was changed by hand": {tags(`{}`, old), tags(fresh, fresh), tags(`{}`, old), `tags.Team "b"tags_all.Team "b"`},
		"a tag that was changed by hand":     {tags(old, old), tags(fresh, fresh), tags(old, old), `tags.Team "b"`},
		"on a disk": {
			`{"disk":[` + tags(`{}`, old) + `]}`, `{"disk":[` + tags(old, old) + `]}`, `{"disk":[` + tags(`{}`, fresh) + `]}`, "",
		},
	} {
		change := func(before, after string) string {
			return testbed.ChangeJSON("a.b", "update", `"before":`+before+`,"after":`+after)
		}
		lost := ""
		for _, attribute := range parse(t, testbed.WithFields(testbed.PlanJSON(change(c.actual, c.planned)), `"resource_drift":[`+change(c.applied, c.actual)+`]`)).Resources[0].Reverts {
			lost += attribute.Path + " " + attribute.Before
		}
		testbed.Equal(t, name, lost, c.lost)
	}
}

func TestDriftIsWhatThePlanOverwrites(t *testing.T) {
	for name, c := range map[string]struct{ applied, actual, planned, marks, lost string }{
		"reverted":                {`1`, `2`, `1`, "false", "2"},
		"overwritten":             {`1`, `2`, `3`, "false", "2"},
		"adopted":                 {`1`, `2`, `2`, "false", ""},
		"a default was filled in": {`null`, `"gp2"`, `"gp3"`, "false", ""},
		"the case was folded":     {`"Ab"`, `"ab"`, `"cd"`, "false", ""},
		"only the case, by hand":  {`"debug"`, `"DEBUG"`, `"debug"`, "false", `"DEBUG"`},
		"a sensitive map":         {`{"k":"a"}`, `{"k":"b"}`, `{"k":"a"}`, "true", "(sensitive)"},
		"a reworded policy":       {`"{\"do\":[\"get\"]}"`, `"{\"do\":\"get\"}"`, `"{\"do\":[\"get\",\"list\"]}"`, "false", ""},
		"a widened policy":        {`"{\"do\":[\"get\"]}"`, `"{\"do\":[\"get\",\"put\"]}"`, `"{\"do\":[\"get\",\"list\"]}"`, "false", `{"do":["get","put"]}`},
		"a rule edited twice":     {`[{"p":1},{"p":2}]`, `[{"p":1},{"p":9}]`, `[{"p":1},{"p":3}]`, "false", `[{"p":9}]`},
		"a rule filled in":        {`[{"p":1},{"p":2}]`, `[{"p":1,"d":"x"},{"p":2,"d":"x"}]`, `[{"p":1},{"p":3}]`, "false", ""},
	} {
		change := func(before, after string) string {
			return testbed.ChangeJSON("a.b", "update", `"before":{"v":`+before+`},"after":{"v":`+after+`},"after_sensitive":{"v":`+c.marks+`}`)
		}
		lost := ""
		for _, attribute := range parse(t, testbed.WithFields(testbed.PlanJSON(change(c.actual, c.planned)), `"resource_drift":[`+change(c.applied, c.actual)+`]`)).Resources[0].Reverts {
			lost += attribute.Before
		}
		testbed.Equal(t, name, lost, c.lost)
	}
}
