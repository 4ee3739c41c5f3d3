package unlock

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/problem"
	"github.com/plangate/plangate/pkg/internal/app/review"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

// lockedRoot has nothing to change, so only its lock stands between it and a pass.
type lockedRoot struct {
	*testbed.Machine
	store
	front  *testbed.Front
	engine string
}

var (
	backupSuffix = regexp.MustCompile(`\.backup-\w+-\w+`)
	sessionID    = regexp.MustCompile(`[0-9a-f-]{36}`)
)

func callName(r *http.Request) string {
	name := cmp.Or(r.Header.Get("X-Amz-Target"), r.Method+" "+r.URL.Path)
	return sessionID.ReplaceAllString(backupSuffix.ReplaceAllString(name, ".backup"), "ID")
}

func newLockedRoot(t *testing.T, start func(*testbed.Machine, *testbed.Front) store) lockedRoot {
	l := lockedRoot{Machine: testbed.NewMachine(t).With("CI=true"), front: &testbed.Front{Name: callName}}
	l.store = start(l.Machine, l.front)
	l.Write("main.tf", l.block+`resource "terraform_data" "kept" {}`)
	l.With("TF_DATA_DIR=" + l.Home + "/data").Apply(testbed.Terraform(t))
	l.engine = l.ReplayTerraform()
	l.With(l.viaFront...).Adopt()
	return l
}

func (l lockedRoot) under(t *testing.T, strike *testbed.Strike, work func(context.Context, *checkout.Checkout)) {
	settings, err := config.Load(config.Source{Top: l.Dir})
	testbed.Must(t, err)
	before := testbed.Snapshot(t, l.Dir)
	l.front.Under(t, strike, func(ctx context.Context) {
		work(ctx, &checkout.Checkout{
			Repository: targets.Repository{Settings: settings, WorkDir: l.Dir, Top: l.Dir, Env: l.Env},
			Choice:     targets.Choice{Tool: l.engine},
			Secrets:    secret.FromEnvironment(nil), Progress: func(string) {},
		})
	})
	testbed.Equal(t, "calls are made", len(strike.Calls) > 0, true)
	testbed.Equal(t, "the checkout", testbed.Snapshot(t, l.Dir), before)
	l.CheckNoCopyIsLeft(t)
}

func sweep(t *testing.T, name string, extent testbed.Sweeper, run func(*testing.T, *testbed.Strike)) {
	t.Run(name, func(t *testing.T) { extent(t, testbed.FrontFaults, []testbed.Spell{testbed.Lasting}, run) })
}

func (l lockedRoot) status(t *testing.T, strike *testbed.Strike) {
	var got report.Lock
	var err error
	l.under(t, strike, func(ctx context.Context, c *checkout.Checkout) { got, err = Status(ctx, c) })
	if got.State != report.LockHeld && (strike.Name == "" || err == nil && got.State != report.LockUnknown) {
		t.Errorf("a held lock reads as %+v: %v", got, err)
	}
}

func (l lockedRoot) review(t *testing.T, strike *testbed.Strike) {
	var got *report.Report
	l.under(t, strike, func(ctx context.Context, c *checkout.Checkout) {
		got = review.Run(ctx, c, review.Options{FailOn: gate.OnBlock})
	})
	// A lock that was never seen is lock-unknown, which warns.
	unseen := strike.Spell == testbed.Lasting && got.Verdict == report.Warn && got.Roots[0].Lock.State == report.LockUnknown
	if got.Verdict != report.Block && !unseen && (got.Verdict != report.Error || !strike.Cancels) {
		t.Errorf("the verdict is %s: %+v", got.Verdict, got.Roots)
	}
}

// release leaves out the review that follows a release, which is swept by itself. It reports whether the lock is gone.
func (l lockedRoot) release(t *testing.T, strike *testbed.Strike, id, state string) bool {
	var said string
	var err error
	l.under(t, strike, func(ctx context.Context, c *checkout.Checkout) {
		var target targets.Target
		target, err = c.Selector().Only()
		testbed.Must(t, err)
		if said, err = releaseOn(ctx, c, target, Options{ID: id, Force: true, Confirm: func() bool { return true }}); err != nil {
			said = fmt.Sprint(problem.Report(err, c.Secrets).Errors)
		}
	})
	testbed.Equal(t, "the state", l.fetch(t, ""), state)
	if l.locked(t) {
		if err == nil || strike.Name == "" {
			t.Errorf("the lock is still there: %s", said)
		}
		testbed.Lacks(t, said, "alive", "was released", "changed hands")
		return false
	}
	if suffix := backupSuffix.FindString(said); suffix == "" || l.fetch(t, suffix) != state {
		t.Errorf("the lock was released without naming a true backup: %s", said)
	}
	return true
}

func TestFaultAtEachBackendCall(t *testing.T) {
	t.Run("s3 with a lock file", func(t *testing.T) {
		l := newLockedRoot(t, s3WithFile)
		l.lock(t)
		sweep(t, "status", testbed.Sweep, l.status)
	})
	for name, start := range map[string]func(*testbed.Machine, *testbed.Front) store{
		"s3": s3WithTable, "gcs": gcs, "azurerm": azure, "consul": consul,
	} {
		t.Run(name, func(t *testing.T) {
			l := newLockedRoot(t, start)
			id, state := l.lock(t), l.fetch(t, "")
			sweep(t, "status", testbed.Sweep, l.status)
			// A review knows a backend only by the readings that `status` shows.
			if name == "s3" {
				sweep(t, "review", testbed.Sweep, l.review)
			}
			sweep(t, "release", testbed.SweepSample, func(t *testing.T, strike *testbed.Strike) {
				if l.release(t, strike, id, state) {
					id = l.lock(t)
				}
			})
		})
	}
}
