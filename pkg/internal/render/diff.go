package render

import (
	"cmp"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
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
	return (change.Action == report.Delete || change.Action == report.Replace) && !isOutput(&change)
}

// nounOf says what a change is to.
func nounOf(change *report.Change) string {
	switch {
	case isOutput(change):
		return "output"
	case change.Action == report.Invoke:
		return "action"
	case change.Action == report.Read:
		return "data source"
	}
	return "resource"
}

func isOutput(change *report.Change) bool { return strings.HasPrefix(change.Address, "output.") }

func isResource(change *report.Change) bool { return nounOf(change) == "resource" }

func changeRemarks(change report.Change) []string {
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
	return remarks
}

// changeTitle is the line that says what happens to a subject. Like every line of a diff, it starts with a sign.
func changeTitle(change report.Change, subject string) string {
	action := actionWords[change.Action]
	title := cmp.Or(action.sign, "!") + " " + cmp.Or(action.word, string(change.Action)) + " " + subject
	if remarks := changeRemarks(change); len(remarks) > 0 {
		title += "  (" + strings.Join(remarks, ", ") + ")"
	}
	return diffLine(title)
}

func diffLine(line string) string {
	return prose.Shorten(prose.OneLine(line), 2*maxDiffValue+200)
}
