package e2e

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/render"
	"github.com/plangate/plangate/pkg/internal/run/backend/s3"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

var update = flag.Bool("update", false, "rewrite the examples in the docs")

var generated = regexp.MustCompile(`(?s)<!-- (\w+): (\S+) -->\n.*?<!-- end -->`)

func TestDocsShowRealOutput(t *testing.T) {
	t.Parallel()
	for _, page := range manualPages(t) {
		text := testbed.ReadFile(t, page)
		want := generated.ReplaceAllStringFunc(text, func(section string) string {
			match := generated.FindStringSubmatch(section)
			return "<!-- " + match[1] + ": " + match[2] + " -->\n" + example(t, match[1], match[2]) + "<!-- end -->"
		})
		if *update && want != text { // other tests rewrite other pages meanwhile
			testbed.Must(t, os.WriteFile(page, []byte(want), 0o644))
		} else {
			testbed.Equal(t, filepath.Base(page)+", which -update rewrites", text, want)
		}
	}
}

func example(t *testing.T, kind, name string) string {
	if generate, found := references[kind]; found {
		return generate(t, name)
	}
	m, args := scenarioMachine(t, name)
	if kind == "report" {
		text := m.Start(plangate, append(args, "--format=json")...).Finish().Stdout
		// The digests for a strict verify would be half of the example, and the page says that they are left out.
		return "```json\n" + regexp.MustCompile(`(?s)\n {6}"planned": \[.*?\n {6}\],`).ReplaceAllString(text, "") + "```\n"
	}
	var quoted strings.Builder
	comment := m.Start(plangate, append(args, "--format=markdown")...).Finish().Stdout
	for line := range strings.Lines(regexp.MustCompile(`(?s)<details><summary>Changes: .*</details>\n\n`).ReplaceAllString(comment, "")) {
		quoted.WriteString(strings.TrimSpace("> "+line) + "\n")
	}
	return quoted.String()
}

// Each rule's example is its first finding in the scenario that it names.
// The rules that no plan file can raise get their input directly.
func TestDocsHaveARealExampleOfEachRule(t *testing.T) {
	t.Parallel()
	examples := map[string]report.Finding{}
	for _, rule := range rules.All {
		if rule.Scenario != "" {
			m, args := scenarioChange(t, rule.Scenario)
			got, _ := review(m, 0, append(args[1:], "--fail-on=never")...)
			examples[rule.ID] = finding(t, got.Roots[0], rule.ID)
		}
	}
	now := time.Now()
	creating := &plan.Plan{Resources: slices.Repeat([]*plan.Resource{{Change: report.Change{Action: report.Create}}}, 42)}
	for _, reading := range []report.Lock{
		{State: report.LockHeld, Who: "runner@runnervm1", Operation: "apply", Created: now.Add(-4 * time.Minute), ID: "8d5c7e1a-42f0-b3a9-6c1d-97e0f2a4b6c8"},
		lock.Backend{Type: "http"}.Read(t.Context()).Lock,
		{State: report.LockNone, Backend: "s3", Fix: s3.Driver.ReviewLockingFix},
		{State: report.LockFree, Backend: "local"},
	} {
		in := &rules.Input{
			Plan: creating, Why: explain.New(explain.Input{Plan: creating}), Lock: &reading, Now: now, Policy: rules.DefaultPolicy(), Tool: "terraform",
			Replanned: []string{"var-files"}, Removed: true,
			Objections: []rules.Objection{{Denies: true, Rule: "main.deny_region", Remark: plan.Remark{Words: []string{"only eu-west-1 is allowed"}}}},
			Gaps:       []rules.Gap{{Files: []string{"vars/prod/db.tfvars"}, Dirs: []string{"db"}, Detail: "prod"}},
			State: rules.State{
				RootArguments: []string{"env/prod"}, InCI: true, Past: rules.Established, StateFiles: []string{"env/prod/terraform.tfstate"},
				Unconstrained: []string{"hashicorp/aws"},
			},
		}
		around := rules.Surroundings{
			Policy: in.Policy, Sharers: []string{"env/stg"}, Location: "s3://states/stg.tfstate",
			Rivals: []rules.Rival{{Number: 12, URL: testbed.Site + "/pull/12", Both: []string{"aws_instance.web"}}},
		}
		for _, found := range rules.CheckAcross(around, rules.Check(in)) {
			examples[found.Rule] = found
		}
	}
	for _, rule := range rules.All {
		example := examples[rule.ID]
		example.Addresses = nil
		examples[rule.ID] = example
		testbed.Equal(t, "the example's rule", example.Rule, rule.ID)
		if !*update {
			testbed.Equal(t, "the example of "+rule.ID+", which -update rewrites", rule.Example(), example)
		}
	}
	if data, err := render.JSON(examples); *update {
		testbed.Must(t, cmp.Or(err, os.WriteFile(testbed.ProjectPath("pkg", "internal", "judge", "rules", "data", "examples.json"), data, 0o644)))
	}
}

// The settings schema is written by hand, but for the values that list rules.
func TestDocsListEachRuleInTheSettingsSchema(t *testing.T) {
	var severities, reserved, wholeRoot, never []string
	for _, rule := range rules.All {
		id := strconv.Quote(rule.ID)
		if slices.Contains(rules.Reserved, rule.ID) {
			reserved = append(reserved, id)
		}
		severities = append(severities, id+": "+jsonBlock("{}",
			`"description": `+strconv.Quote(rule.Fires+" Default: "+string(rule.Default)+"."),
			`"allOf": [{"$ref": "#/definitions/severity"}]`))
		if exceptable, byAddress := rule.Exceptable(); !exceptable {
			never = append(never, id)
		} else if !byAddress {
			wholeRoot = append(wholeRoot, id)
		}
	}
	path := testbed.ProjectPath("schemas", "settings.schema.json")
	text := testbed.ReadFile(t, path)
	want := text
	for pointer, value := range map[jsontext.Pointer]string{
		"/definitions/rules/properties":                   jsonBlock("{}", severities...),
		"/definitions/custom-rule/properties/id/not/enum": jsonBlock("[]", reserved...),
		"/definitions/exception/not/properties/rule/enum": jsonBlock("[]", wholeRoot...),
		"/definitions/exception/properties/rule/not":      `{"enum": [` + strings.Join(never, ", ") + "]}",
	} {
		want = replaceJSONValue(t, want, pointer, value)
	}
	if *update {
		testbed.Must(t, os.WriteFile(path, []byte(want), 0o644))
	} else {
		testbed.Equal(t, "the schema, which -update rewrites", text, want)
	}
}

// jsonBlock puts members between a pair of brackets, one a line.
func jsonBlock(brackets string, members ...string) string {
	return brackets[:1] + strings.ReplaceAll("\n"+strings.Join(members, ",\n"), "\n", "\n  ") + "\n" + brackets[1:]
}

// replaceJSONValue replaces the value of one member, and leaves the layout of the rest of the document alone.
func replaceJSONValue(t *testing.T, document string, member jsontext.Pointer, value string) string {
	decoder := jsontext.NewDecoder(strings.NewReader(document))
	for decoder.StackPointer() != member {
		if _, err := decoder.ReadToken(); err != nil {
			t.Fatalf("looking for %s: %v", member, err)
		}
	}
	old, err := decoder.ReadValue()
	testbed.Must(t, err)
	end := int(decoder.InputOffset())
	indent := "\n" + strings.Repeat("  ", decoder.StackDepth())
	return document[:end-len(old)] + strings.ReplaceAll(value, "\n", indent) + document[end:]
}
