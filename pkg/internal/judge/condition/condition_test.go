package condition

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

func evaluate(t *testing.T, source, password string) Outcome {
	t.Helper()
	plans, err := plan.Parse(strings.NewReader(testbed.PlanJSON(testbed.ChangeJSON("a.b", "create",
		`"after":{"name":"web","size":2,"none":null,"tags":{"A":"x"},"ports":[22,null],"user_data":"curl x","password":"`+password+`","pin":4711,"vault":{"k":"`+password+`"}}`,
		`"after_unknown":{"id":true,"tags":{"B":true},"ports":[false,true]}`, `"after_sensitive":{"pin":true,"vault":true}`))), plan.Options{Secrets: &secret.Set{}})
	testbed.Must(t, err)
	parsed, mistakes := Parse(source)
	if len(mistakes) > 0 {
		t.Fatalf("%s: %v", source, mistakes)
	}
	return parsed.Evaluate(plans[0].Resources[0], func(attribute string) bool { return attribute == "name" })
}

func TestDecidedConditions(t *testing.T) {
	for _, source := range []string{
		`address == "a.b" && type == "a" && action == "create" && before == null`, `after["size"] > 1`, `after.id == "x" || after.size == 2`,
		`try(after.missing, before.name, 1) == 1`, `!can(after.missing)`, `can(after.tags)`, `try(after.tags, {}).A == "x"`, `try(length(after.none), 0) == 0`,
		`alltrue([for k in ["C"] : !can(after.tags[k])])`, `lookup(after.tags, "A", "") == "x"`, `lookup(after.none, "A", 1) == 1`, `contains(keys(after.tags), "B")`,
		`contains(after.ports, 22)`, `!contains(["a"], after.none)`, `length(after.ports) == 2`, `anytrue([after.id == "", true])`, `!alltrue([after.id == "", false])`,
		`coalesce(after.none, "", after.name) == "web"`, `merge(after.none, after.tags).A == "x"`, `configured("name") && !configured("id")`,
		`replace(after.name, "/e./", "x") == "wx" && replace(after.name, "e", "") == "wb"`, `sum([1, after.size]) == 3 && one([]) == null && max([1, 2]...) == 2`,
		`length(setsubtract(["A", "C"], keys(after.tags))) == 1`, `can(regex("^w", after.name)) && !can(regex("^x", after.name))`, `tonumber("2") == after.size`,
		`{ for k in ["a"] : k => { n = after.size * 2 } }.a.n == 4`, `jsondecode("{\"a\":1}").a == 1`, `"a-${after.id}" != "b-c"`, `after != null`,
		`element([after.password, after.id], 2) == "canary-9Zq4"`,
		`length(after.password) == 11`, `after.password == "canary-9Zq4"`, `contains(values(after.vault), after.password)`, `strcontains(after.user_data, "curl")`,
	} {
		testbed.Equal(t, source, evaluate(t, source, "canary-9Zq4"), Outcome{Decided: true, Holds: true})
		testbed.Equal(t, "not "+source, evaluate(t, "!("+source+")", "canary-9Zq4"), Outcome{Decided: true})
	}
}

// Each must say the same whatever the secret is.
func TestUndecidedConditions(t *testing.T) {
	for why, sources := range map[string][]string{
		"not known in full": {
			`after.id == "x"`, `try(after.id, "") == "x"`, `can(after.id.x)`, `try(after.tags.B == "x", false)`, `can(regex("x", after.id))`,
			`try(after.missing || after.id == "x", false)`, `can(lower(after.missing) == after.id)`, `contains(after.ports, 80)`, `lookup(after.id, "a", "") == "x"`,
			`coalesce(after.id, "y") == "x"`, `length([for p in after.ports : p if p == 80]) > 0`, `length(toset(after.ports)) == 1`, `length(after.id) > 0`,
			`anytrue([for p in flatten([after.id]) : p == 1])`, `anytrue(after.id[*].open)`,
			`"canary-${after.id}" == after.password`, `["canary-${after.id}"] != [after.password]`, `contains(["canary-${after.id}"], after.password)`,
			`(after.id == "" ? 0 : 4000) == after.pin`,
		},
		"looks inside a secret": {
			`startswith(after.password, "c")`, `can(regex("^c", after.password))`, `after.pin < 5000`, `try(substr("${after.password}!", 0, 1), "") == "c"`,
			`anytrue([for s in flatten([values(after.vault)]) : startswith(s, "c")])`, `anytrue([for k, v in { (after.password) = 1 } : startswith(k, "c")])`,
			`anytrue([for k, v in { for s in after.vault : s => 1 } : startswith(k, "c")])`, `tonumber(after.password) == 1`,
			`element([true, false], after.pin)`,
		},
		"fails at `after.missing` (unsupported attribute)": {`after.missing == 1`},
		"reads `before.name`, but there is no `before`":    {`before.name == "x"`},
		"fails at":               {`{ a = 1 }[after.password] == 1`, `after.password && true`, `one(after.ports) == 1`, `after.name > 1`},
		"neither true nor false": {`after.none`, `after.password`},
	} {
		for _, source := range sources {
			outcome := evaluate(t, source, "canary-9Zq4")
			testbed.Equal(t, source+" is decided", outcome.Decided, false)
			testbed.Contains(t, source+": "+outcome.Why, why)
			testbed.Equal(t, source+" with another secret", evaluate(t, source, "other-7Hk2"), outcome)
		}
	}
}

func TestTheManualHasEveryFunction(t *testing.T) {
	page := testbed.ReadFile(t, testbed.ProjectPath("docs", "settings.md"))
	_, row, _ := strings.Cut(page, "| Collections |")
	row, _, _ = strings.Cut(row, "\n")
	for name, f := range definitions {
		testbed.Contains(t, page, "`"+name+"`")
		testbed.Equal(t, name+" takes unknown and secret members", strings.Contains(row, "`"+name+"`"), f.shallow)
	}
}

func FuzzCondition(f *testing.F) {
	f.Add(`alltrue([for k, v in merge(after.tags, after.vault) : can(regex("^a", lower(v))) || tonumber(after.password) > 1])`)
	f.Add(`{ (after.password) = 1 }[after.id] == try(lookup(after.vault, "k", ""), format("%s", after.pin))`)
	f.Fuzz(func(t *testing.T, source string) {
		if _, mistakes := Parse(source); len(mistakes) == 0 && !strings.Contains(source, "canary") {
			testbed.Lacks(t, fmt.Sprint(evaluate(t, source, "canary-9Zq4")), "canary")
		}
	})
}

func TestStandInsOfARedactedPlanDecideNothing(t *testing.T) {
	change := testbed.ChangeJSON("a.b", "create",
		`"after":{"name":"web","pin":"redacted","gone":null,"rules":[{"port":22,"cidr":"redacted"}]}`,
		`"after_sensitive":{"pin":true,"gone":true,"rules":[{"cidr":true}]}`)
	plans, err := plan.Parse(strings.NewReader(testbed.PlanJSON(change)),
		plan.Options{Secrets: &secret.Set{}, Redacted: true})
	testbed.Must(t, err)
	outcomeOf := func(source string) Outcome {
		parsed, _ := Parse(source)
		return parsed.Evaluate(plans[0].Resources[0], nil)
	}
	for _, source := range []string{
		`after.pin == "1234"`, `length(after.pin) < 8`, `try(after.pin, "") == "1234"`, `after.gone != null`,
		`anytrue([for rule in after.rules : rule.cidr == "0.0.0.0/0"])`,
	} {
		outcome := outcomeOf(source)
		testbed.Equal(t, source+" is decided", outcome.Decided, false)
		testbed.Contains(t, outcome.Why, "leaves out what is sensitive")
	}
	testbed.Equal(t, "what is not sensitive", outcomeOf(`before == null && after.rules[0].port == 22`),
		Outcome{Decided: true, Holds: true})
}
