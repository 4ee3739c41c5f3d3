package render

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

var page = Page{FailOn: gate.OnBlock, Limit: CommentLimit, RunURL: "https://github.example/run", RepositoryURL: "https://github.example/a/b"}

// parsed gives a document's elements, leaving out what is only text, and its text outside code.
func parsed(markdown string) (structure, prose string) {
	source := []byte(markdown)
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.CodeSpan:
			prose += " "
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			if entering {
				prose += string(node.Value(source))
			}
		case *ast.RawHTML:
			structure += string(node.Segments.Value(source))
		case *ast.HTMLBlock:
			structure += string(node.Lines().Value(source))
		default:
			structure += fmt.Sprint(node.Kind(), entering, "\n")
		}
		return ast.WalkContinue, nil
	})
	return structure, prose
}

func reviewed(t *testing.T, planJSON string) *report.Report {
	plans, err := plan.Parse(strings.NewReader(planJSON), plan.Options{Secrets: &secret.Set{}})
	testbed.Must(t, err)
	findings := rules.Check(&rules.Input{Plan: plans[0], Policy: rules.DefaultPolicy(), Why: explain.New(explain.Input{Plan: plans[0]})})
	r := &report.Report{Roots: []report.Root{{Dir: "env", Counts: plans[0].Counts(), Changes: plans[0].Changes(), Findings: findings}}}
	gate.Decide(r, gate.OnBlock)
	return r
}

var notifies = regexp.MustCompile(`@\w|#\d|GH-\d`)

func TestMarkupScenarioStaysText(t *testing.T) {
	hostile := testbed.ReadFile(t, testbed.ProjectPath("testdata", "scenarios", "markup", "plan.json"))
	markdown := Markdown(reviewed(t, hostile), page)
	structure, outsideCode := parsed(markdown)
	tame, _ := parsed(Markdown(reviewed(t, testbed.PlanJSON(testbed.ChangeJSON("a.b", "delete,create", `"replace_paths":[["x"]]`))), page))
	testbed.Equal(t, "structure", structure, strings.ReplaceAll(tame, "Changes: 1 to replace", "Changes: 9 to replace"))
	testbed.Equal(t, "mentions", notifies.FindAllString(outsideCode, -1), nil)
	testbed.Contains(t, markdown, "</details><h1>x</h1>", "@octo-org/everyone #1", "주문 서비스")
}

// everywhere puts a text into every string of a report, quoted as the rules do and also bare.
func everywhere(s string) *report.Report {
	sentence := "x" + s + " and " + prose.Code(s) + prose.Code(s) + s + "x"
	root := report.Root{
		Dir: "x" + s, Workspace: "x" + s, Engine: "x" + s + "x", Lock: &report.Lock{State: report.LockState(s)}, Notices: []string{sentence},
		Findings: []report.Finding{{Rule: "x" + s, Severity: report.SeverityBlock, Summary: sentence, Fix: sentence, Snippet: "x" + strings.ReplaceAll(s, "\n", ""), Origin: &report.Place{File: "x" + s + "x"}, File: "x" + s + "x", Line: 1}},
		Access:   &report.Access{Changes: []report.AccessChange{{Address: s, Change: report.AccessDirection(sentence), Who: sentence, What: sentence, On: sentence, If: sentence}}},
		Changes:  []report.Change{{Address: s, Action: report.Action(s), MovedFrom: s, Attributes: []report.Attribute{{Path: s, Before: s, After: s}}}},
	}
	r := &report.Report{Commit: "abc", Roots: []report.Root{root, root}, Errors: []report.Problem{{Summary: sentence, Detail: "x" + s, Cause: sentence, Fix: "y" + sentence}}}
	gate.Decide(r, gate.OnBlock)
	return r
}

func TestNoTextChangesTheStructure(t *testing.T) {
	want, _ := parsed(Markdown(everywhere("x"), page))
	pieces := []string{
		"`", "``", "```", "~~~", "|", `\`, "\n", "\r", "\n\n", " ", "a", "*", "_", "[a](b)", "![", "]", "(", ")", "<b>", "</details>", "<!--", "-->", "# ", "- ", "> ",
		"@team", "a@b.io", "#1", "GH-1", "https://a.io", "www.a.io", "&#64;a", "::error::", "##[", "\x1b[31m", "\u202e", "\xff", "$a$",
	}
	testbed.Property(t, func(t *rapid.T) {
		r := everywhere(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, "text"), ""))
		markdown := Markdown(r, page)
		structure, outsideCode := parsed(markdown)
		if structure != want || notifies.MatchString(outsideCode) {
			t.Fatalf("markup got through:\n%s", markdown)
		}
		all := markdown + Terminal{}.Report(r, gate.OnBlock) + Terminal{}.Problems(r)
		if regexp.MustCompile(`(?m)^\s*::|##\[|[\x1b\r\x{202e}]`).MatchString(all) || !utf8.ValidString(all) {
			t.Fatalf("a command or control character got through:\n%q", all)
		}
	})
}

func TestLikeCreatesTakeNoRoom(t *testing.T) {
	for creates, c := range map[int]struct{ has, lacks string }{
		10:    {"+ create 10 instances of a.new\n+     name: \"value\"\n#     a.new[0…9]", "To fit"},
		20000: {"Changes: 20000 to create, 1 to replace", "To fit"},
	} {
		var changes []string
		for i := range creates {
			changes = append(changes, testbed.ChangeJSON(fmt.Sprintf("a.new[%d]", i), "create", `"after":{"name":"value"}`))
		}
		changes = append(changes, testbed.ChangeJSON("aws_db_instance.last", "delete,create", `"before":{"e":1},"after":{"e":2},"replace_paths":[["e"]]`))
		markdown := Markdown(reviewed(t, testbed.PlanJSON(changes...)), page)
		testbed.Equal(t, "fits", len(markdown) <= CommentLimit, true)
		testbed.Contains(t, markdown, c.has, "🛑 `aws_db_instance.last`", "e: 1 → 2  # forces replacement")
		testbed.Lacks(t, markdown, c.lacks)
	}
}

func TestAnyReportFits(t *testing.T) {
	huge := everywhere(strings.Repeat("주문🛑<`\n", 300))
	for range 9 {
		huge.Roots = append(huge.Roots, huge.Roots...)
	}
	huge.Errors = append(huge.Errors, huge.Errors[0], huge.Errors[0])
	markdown := Markdown(huge, page)
	testbed.Equal(t, "fits", len(markdown) <= CommentLimit, true)
	testbed.Contains(t, markdown, "Could not review", "To fit", "</sub>\n")
}

func TestColourOnlyWhenAskedFor(t *testing.T) {
	r := reviewed(t, testbed.PlanJSON(testbed.ChangeJSON("a.b", "delete")))
	testbed.Contains(t, Terminal{Colour: true}.Report(r, gate.OnBlock), "\x1b[31m- destroy a.b\x1b[0m")
	testbed.Lacks(t, Terminal{}.Report(r, gate.OnBlock), "\x1b")
}
