package unlock

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func TestRefusal(t *testing.T) {
	const allowed = "<nil>"
	now := time.Date(2026, 3, 4, 22, 0, 0, 0, time.UTC)
	young, old := now.Add(-time.Minute), now.Add(-youngLock)
	for name, c := range map[string]struct {
		held  report.Lock
		force bool
		want  string
	}{
		"old":             {report.Lock{Backend: "s3", ID: "1", Created: old}, false, allowed},
		"young":           {report.Lock{Backend: "s3", ID: "1", Created: young}, false, "2 hours"},
		"of unknown age":  {report.Lock{Backend: "s3", ID: "1"}, false, "2 hours"},
		"young, by force": {report.Lock{Backend: "s3", ID: "1", Created: young}, true, allowed},
		"likely dead":     {report.Lock{Backend: "s3", ID: "1", Holder: report.LikelyDead}, false, allowed},
		"likely alive":    {report.Lock{Backend: "s3", ID: "1", Holder: report.LikelyAlive}, true, "likely alive"},
		"another ID":      {report.Lock{Backend: "s3", ID: "2", Created: old}, true, "ID is `2`"},
		"no ID":           {report.Lock{Backend: "s3", Created: old}, true, "does not say who"},
		"a process's":     {report.Lock{Backend: "local", ID: "1", Created: old}, true, "cannot be released"},
		"a connection's":  {report.Lock{Backend: "pg", Created: old}, true, "cannot be released"},
	} {
		t.Run(name, func(t *testing.T) {
			testbed.Contains(t, fmt.Sprint(refusal(c.held, Options{ID: "1", Force: c.force}, now)), c.want)
		})
	}
}

func TestOnlyALockThatIsSeenToOutlastItsExpiryHasALiveHolder(t *testing.T) {
	held := report.Lock{State: report.LockHeld, ID: "first"}
	for then, want := range map[report.Lock]string{
		{State: report.LockFree}:               "<nil>",
		{State: report.LockNone}:               "<nil>",
		{State: report.LockUnknown}:            "could not be read",
		{State: report.LockHeld, ID: "second"}: "changed hands",
		held:                                   "keeps renewing",
	} {
		now := held
		guard := lock.Guard{
			Read:    func(context.Context) lock.Reading { return lock.Reading{Lock: now} },
			Waiting: func(report.Lock, time.Duration) { now = then },
			Timeout: time.Minute, Poll: time.Second,
		}
		synctest.Test(t, func(t *testing.T) {
			testbed.Contains(t, fmt.Sprint(awaitExpiry(t.Context(), guard, held.ID)), want)
		})
	}
}
