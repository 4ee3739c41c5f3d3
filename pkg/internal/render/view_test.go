package render

import (
	"fmt"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func entriesOf(severity report.Severity, ruleIDs ...string) (list []entry) {
	for i, rule := range ruleIDs {
		list = append(list, findingEntry(report.Finding{Rule: rule, Severity: severity, Summary: fmt.Sprint(rule, i)}, report.Root{}, nil))
	}
	return list
}

func TestOneRuleDoesNotFillTheView(t *testing.T) {
	list := entriesOf(report.SeverityWarn, "exposure", "exposure", "exposure", "exposure", "exposure", "data-expiry", "data-expiry", "downtime")
	shown, folded := inView(append(list, entriesOf(report.SeverityNote, "overwrite")...))
	var summaries []string
	for _, e := range shown {
		summaries = append(summaries, e.Summary)
	}
	testbed.Equal(t, "in view", summaries, []string{"exposure0", "exposure1", "exposure2", "data-expiry5", "downtime7"})
	testbed.Equal(t, "the fold", foldedTitle(folded), "4 more findings: 3 warnings and 1 note")
}

func TestAWarningNeverTakesABlocksPlaceInTheView(t *testing.T) {
	blocks := entriesOf(report.SeverityBlock, "data-loss", "data-loss", "data-loss", "data-loss", "data-loss", "data-loss")
	_, folded := inView(append(blocks, entriesOf(report.SeverityWarn, "downtime")...))
	testbed.Equal(t, "the fold", foldedTitle(folded), "2 more findings: 1 block and 1 warning")
	testbed.Equal(t, "a fold of one kind", foldedTitle(folded[:1]), "1 more block")
}
