package record

import (
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func TestAHazardIsDigestedAsPinned(t *testing.T) {
	hazards := Hazards(report.Root{
		Findings: []report.Finding{{Rule: "r", Danger: "d", Addresses: []string{`a.b["db"]`}, Attributes: []string{"route"}}},
		Changes: []report.Change{{
			Address: `a.b["db"]`, Action: report.Update, Attributes: []report.Attribute{{Path: "route[0]", Before: `{"to":1}`}},
			Pinned: &report.Pinned{Address: `a.b["(sensitive)#2"]`, Attributes: []report.Attribute{{Path: "route[0].to", Before: "1"}}},
		}},
	})
	testbed.Equal(t, "address", hazards[0].Address, `a.b["db"]`)
	testbed.Equal(t, "keys", keys(hazards), []string{`"r" "a.b[\"(sensitive)\"]" update "route.to" "was 1"`})
}
