package render

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata/folding")

// folding reviews a folder of testdata/folding, in which each JSON file is the plan of a root.
func folding(t *testing.T, dir string) *report.Report {
	files, err := filepath.Glob(filepath.Join(dir, "*.json"))
	testbed.Must(t, err)
	var roots []report.Root
	for _, file := range files {
		root := reviewed(t, testbed.ReadFile(t, file)).Roots[0]
		root.Dir = strings.TrimSuffix(filepath.Base(file), ".json")
		roots = append(roots, root)
	}
	return decided(roots...)
}

func TestFoldingGolden(t *testing.T) {
	dirs, err := filepath.Glob(testbed.ProjectPath("testdata", "folding", "*"))
	testbed.Must(t, err)
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			r := folding(t, dir)
			for name, got := range map[string]string{
				"comment.md":   Markdown(r, Page{FailOn: gate.OnBlock, Limit: CommentLimit}),
				"terminal.txt": Terminal{}.Report(r, gate.OnBlock),
			} {
				if *update {
					testbed.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(got), 0o600))
				}
				testbed.Equal(t, name, got, testbed.ReadFile(t, filepath.Join(dir, name)))
			}
		})
	}
}

func TestARoutineDeployTakesTenLines(t *testing.T) {
	closed := regexp.MustCompile(`(?s)</summary>.*?</details>`)
	for _, r := range []*report.Report{
		folding(t, testbed.ProjectPath("testdata", "folding", "deploy")),
		reviewed(t, testbed.ReadFile(t, testbed.ProjectPath("testdata", "scenarios", "routine", "plan.json"))),
	} {
		inView := closed.ReplaceAllString(Markdown(r, page), "")
		lines := strings.FieldsFunc(inView, func(r rune) bool { return r == '\n' })
		if r.Verdict != report.Pass || len(lines) > 10 {
			t.Errorf("%s, in %d lines:\n%s", r.Verdict, len(lines), inView)
		}
	}
}

func TestTheRareChangeOutlastsTheRepeatedOnesAndTheRoomIsUsed(t *testing.T) {
	root := report.Root{Dir: "."}
	for i := range 3000 {
		root.Changes = append(root.Changes, report.Change{Address: fmt.Sprint("a.many", i), Action: report.Update,
			Attributes: []report.Attribute{{Path: "hash", Before: `"a"`, After: fmt.Sprintf(`"b%d"`, i)}}})
	}
	root.Changes = append(root.Changes, report.Change{Address: "a.odd", Action: report.Update,
		Attributes: []report.Attribute{{Path: "retention", Before: "400", After: "1"}}})
	for _, limit := range []int{2000, 30000, CommentLimit, 100000} {
		text := Markdown(decided(root), Page{Limit: limit})
		testbed.Contains(t, text, "```diff\n! update a.odd\n!     retention: 400 → 1\n", "3000 resources change only `hash`.", "To fit")
		if spare := limit - len(text); spare < 0 || spare > 100 {
			t.Errorf("%d of %d bytes are left", spare, limit)
		}
	}
}

func TestAHugeChangeIsCutAndNotDropped(t *testing.T) {
	change := report.Change{Address: "a.huge", Action: report.Create}
	for i := range 5000 {
		change.Attributes = append(change.Attributes, report.Attribute{Path: fmt.Sprint("entries.key", i), After: "true"})
	}
	text := Markdown(decided(report.Root{Dir: ".", Changes: []report.Change{change}}), page)
	testbed.Contains(t, text, "entries.key2000: true", " more lines\n```")
	testbed.Equal(t, "fits", len(text) <= CommentLimit, true)
}

func TestAnnotationsTellOneThingOnce(t *testing.T) {
	telling := Telling([]report.Finding{
		{Rule: "irreversible", Severity: report.SeverityWarn, Addresses: []string{"a.b"}, Summary: "`a. b` goes. For good.", Fix: "Wait."},
		{Rule: "data-loss", Severity: report.SeverityBlock, Addresses: []string{"a.b"}, Summary: "`a. b` goes. With its data.", Fix: "Copy."},
		{Rule: "drift", Severity: report.SeverityWarn, Addresses: []string{"a.b"}, Summary: "`a. b` drifted."},
	})
	testbed.Equal(t, "findings", len(telling), 2)
	testbed.Equal(t, "the block", telling[0], report.Finding{
		Rule: "data-loss", Severity: report.SeverityBlock, Addresses: []string{"a.b"},
		Summary: "`a. b` goes. With its data. For good.", Fix: "Copy. Wait.",
	})
}

// BenchmarkMarkdown should take about ten times as long for each step.
func BenchmarkMarkdown(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		root := report.Root{Dir: "."}
		for i := range count {
			root.Changes = append(root.Changes, report.Change{Address: fmt.Sprintf(`a.b["k%d"]`, i), Action: report.Replace, Attributes: []report.Attribute{
				{Path: "name", Before: fmt.Sprintf(`"old-k%d"`, i), After: fmt.Sprintf(`"new%d"`, i%(count/2)), ForcesReplacement: true},
			}})
		}
		r := decided(root)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				Markdown(r, page)
			}
		})
	}
}
