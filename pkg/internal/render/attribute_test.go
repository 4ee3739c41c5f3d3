package render

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

func TestChangedLinesOfAText(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"one line":          {"a\nb\nc\n", "a\nB\nc\n", []string{"# a", "- b", "+ B", "# c"}},
		"a line is added":   {"a\nb", "a\nb\nc", []string{"# a", "# b", "+ c"}},
		"the final newline": {"a\nb\n", "a\nb", []string{"# a", "# b", "- "}},
		"two places":        {"a\nb\nc\nd\n", "A\nb\nc\nD\n", []string{"- a", "+ A", "# b", "# c", "- d", "+ D"}},
		"a line moves":      {"a\nb\nc\n", "b\nc\na\n", []string{"- a", "# b", "# c", "+ a"}},
	} {
		testbed.Equal(t, name, hunks(strings.Split(c.before, "\n"), strings.Split(c.after, "\n"), " "), c.want)
	}
}

func TestALongValueThatBecomesUnknownIsCut(t *testing.T) {
	steps := strings.Repeat(`step\n`, 100)
	long := report.Attribute{Path: "output", Before: `"` + steps + "middle" + steps + `"`, After: plan.Unknown}
	lines := attributeLines(long, report.Update)
	testbed.Equal(t, "lines", len(lines), 1)
	testbed.Equal(t, "the middle is shown", strings.Contains(lines[0], "middle"), false)
}

var updateDiffs = flag.Bool("update-diffs", false, "rewrite the diff.txt files of testdata/diffs")

func TestEachKindOfDiff(t *testing.T) {
	files, err := filepath.Glob(testbed.ProjectPath("testdata", "diffs", "*", "plan.json"))
	testbed.Must(t, err)
	testbed.Equal(t, "there are cases", len(files) > 0, true)
	for _, file := range files {
		plans, err := plan.Parse(strings.NewReader(testbed.ReadFile(t, file)), plan.Options{Secrets: &secret.Set{}})
		testbed.Must(t, err)
		var lines []string
		for _, change := range plans[0].Changes() {
			lines = append(lines, change.Address)
			for _, attribute := range change.Attributes {
				lines = append(lines, attributeLines(attribute, change.Action)...)
			}
		}
		got, golden := strings.Join(lines, "\n")+"\n", filepath.Join(filepath.Dir(file), "diff.txt")
		if *updateDiffs {
			testbed.Must(t, os.WriteFile(golden, []byte(got), 0o644))
		}
		testbed.Equal(t, golden, got, testbed.ReadFile(t, golden))
		testbed.Equal(t, "a secret is shown", strings.Contains(got, "canary"), false)
	}
}

func TestADocumentThatIsOnlyFormattedAnewSaysSo(t *testing.T) {
	for value, want := range map[string]bool{`{"a":1}`: true, `"a (sensitive)"`: false} {
		line := attributeLines(report.Attribute{Path: "policy", Before: value, After: value}, report.Update)[0]
		testbed.Equal(t, line, strings.Contains(line, "only its formatting"), want)
	}
}
