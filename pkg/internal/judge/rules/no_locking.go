package rules

import (
	"cmp"

	"github.com/plangate/plangate/pkg/report"
)

var noLocking = Rule{
	ID: "no-locking", Default: report.SeverityWarn, check: checkLocking,
	Fires:  "The backend could lock, but is not set to.",
	Detail: "The engine itself gives no warning of this.",
	Traits: Traits{Headline: afterTally("with a state that is never locked"), AboutSetUp: true},
}

func checkLocking(in *Input) []report.Finding {
	if in.Lock == nil || in.Lock.State != report.LockNone {
		return nil
	}
	return []report.Finding{in.atBackend(report.Finding{
		Summary: "This state is never locked, so two applies at once can overwrite each other's work.",
		Fix:     cmp.Or(in.Lock.Fix, "Switch locking on in the backend."),
	})}
}
