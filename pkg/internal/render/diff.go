package render

import (
	"cmp"
	"iter"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// depth is how much of a change is listed.
type depth int

const (
	omitted depth = iota
	addressOnly
	forcingOnly
	everything
)

// maxDiffValue keeps one huge value from crowding out every other change.
const maxDiffValue = 2000

// The signs are those that a diff fence colours.
var actionWords = map[report.Action]struct{ sign, word string }{
	report.Create:          {"+", "create"},
	report.Update:          {"!", "update"},
	report.Replace:         {"-", "replace"},
	report.Delete:          {"-", "destroy"},
	report.Forget:          {"!", "forget"},
	report.ForgetAndCreate: {"!", "forget and create"},
	report.Read:            {"#", "read"},
	report.Invoke:          {"!", "invoke"},
	report.Keep:            {"#", "keep"},
}

func destructive(change report.Change) bool {
	return (change.Action == report.Delete || change.Action == report.Replace) && !strings.HasPrefix(change.Address, "output.")
}

// destructiveFirst keeps the plan's order otherwise.
func destructiveFirst(changes []report.Change) iter.Seq[report.Change] {
	return func(yield func(report.Change) bool) {
		for _, wanted := range []bool{true, false} {
			for _, change := range changes {
				if destructive(change) == wanted && !yield(change) {
					return
				}
			}
		}
	}
}

// diffLines gives one change as lines, each of which starts with a sign.
func diffLines(change report.Change, depth depth) []string {
	action := actionWords[change.Action]
	var remarks []string
	for _, remark := range []struct {
		applies bool
		text    string
	}{
		{change.CreateFirst, "new one first"},
		{change.Reason == "replace_because_tainted", "tainted"},
		{change.Reason == "replace_by_triggers", "triggered"},
		{change.Deposed != "", "deposed object " + change.Deposed},
		{change.Imported, "imported"},
		{change.MovedFrom != "", "moved from " + change.MovedFrom},
		{change.Deferred, "deferred"},
		{change.Drift, "drift"},
	} {
		if remark.applies {
			remarks = append(remarks, remark.text)
		}
	}
	title := cmp.Or(action.sign, "!") + " " + cmp.Or(action.word, string(change.Action)) + " " + change.Address
	if len(remarks) > 0 {
		title += "  (" + strings.Join(remarks, ", ") + ")"
	}
	lines := []string{title}
	for _, attribute := range change.Attributes {
		if depth == everything || depth == forcingOnly && attribute.ForcesReplacement {
			lines = append(lines, attributeLines(attribute, change.Action)...)
		}
	}
	for i, line := range lines {
		lines[i] = prose.Shorten(prose.OneLine(line), 2*maxDiffValue+200)
	}
	return lines
}
