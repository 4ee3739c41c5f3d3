package e2e

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

// faulty is the real program of its name, except at step number $AT, and with $LASTING at each repetition of it.
// There it also leaves a child behind. It reads its orders from a file, as conftest is given few variables.
const faulty = `#!/bin/sh
. "$HOME/fault"
real=$HOME/real/${0##*/}
step="${0##*/} $1 $2 $3 $4 $5"
echo "$step" >>"$HOME/steps"
number=0
while read -r earlier; do
  number=$((number + 1))
  [ $number = "$AT" ] && spoilt=$earlier
done <"$HOME/steps"
[ $number = "$AT" ] || [ "$LASTING$step" = "true$spoilt" ] || exec "$real" "$@"
sleep 300 >/dev/null 2>&1 &
echo $$ $! >>"$HOME/pids"
half() { out=$("$real" "$@" 2>/dev/null); printf "%.$((${#out} / 2))s" "$out"; }
fault "$@"
`

type engineFault struct{ name, script string }

var engineFaults = []engineFault{
	{"exit", `echo "Error: broken" >&2; exit 1`},
	{"kill", `half "$@"; kill -KILL $$`},
	{"half output", `half "$@"; exit 0`},
	{"no output", `exit 0`},
	{"hang", `exec sleep 300`},
	{"cancel", `kill -TERM "$(cat "$HOME/plangate")"; exec "$real" "$@"`},
}

// An engineFlow is a command whose steps get the faults.
type engineFlow struct {
	// programs are those whose runs are the steps. The first is the engine. Without any, it is Terraform alone.
	programs []string
	// prepare fills a new machine, and returns the command line and what to check after it. A review needs
	// --lock-timeout=0, because that time is added to the limit that a hung step waits for.
	prepare  func(m *testbed.Machine) (args []string, check func(testbed.Result))
	settings string
	// code is the exit code without a fault, and shows is part of the output then.
	code  int
	shows string
	// swept picks steps, so that none is paid for in two flows.
	swept func(steps []string, at int) bool
	// always picks cases that no sample may leave out.
	always func(step, fault string) bool
}

// run returns the steps that were started. The orders are shell code that sets what faulty reads.
func (f engineFlow) run(t *testing.T, limit time.Duration, orders string) (steps []string, result testbed.Result) {
	m, programs := testbed.NewMachine(t), f.programs
	if programs == nil {
		programs = []string{testbed.Terraform(t)}
	}
	testbed.WriteFiles(t, m.Home, "fault", orders, "steps", "", "pids", "")
	testbed.Must(t, os.Mkdir(m.Home+"/real", 0o755))
	for _, program := range programs {
		testbed.WriteFiles(t, m.Bin, filepath.Base(program), faulty)
		testbed.Must(t, os.Symlink(program, filepath.Join(m.Home, "real", filepath.Base(program))))
	}
	m.Write(".plangate.yml", fmt.Sprintf("timeout: %s\n%s", limit, f.settings))
	args, check := f.prepare(m)
	before := testbed.Snapshot(t, m.Dir)
	// Naming the engine keeps a failing `version` from starting a download.
	args = append(args, "--format=json", "--tool="+filepath.Join(m.Bin, filepath.Base(programs[0])))
	result = m.Start("sh", append([]string{"-c", `echo $$ >"$HOME/plangate"; exec "$0" "$@"`, plangate}, args...)...).Finish()
	check(result)
	checkAllHaveEnded(m)
	checkNothingIsLeft(m, before)
	return strings.FieldsFunc(testbed.ReadFile(t, m.Home+"/steps"), func(r rune) bool { return r == '\n' }), result
}

func checkAllHaveEnded(m *testbed.Machine) {
	for pid := range strings.FieldsSeq(testbed.ReadFile(m.T, m.Home+"/pids")) {
		number, err := strconv.Atoi(pid)
		testbed.Must(m.T, err)
		testbed.Eventually(m.T, "the program and its child are gone", func() bool { return gone(number) })
	}
}

func checkNothingIsLeft(m *testbed.Machine, checkout map[string]string) {
	m.T.Helper()
	testbed.Equal(m.T, "the checkout", testbed.Snapshot(m.T, m.Dir), checkout)
	testbed.Equal(m.T, "TMPDIR", testbed.Snapshot(m.T, m.Temp), nil)
	leases, _ := os.ReadDir(m.Home + "/.cache/plangate/providers/leases") // there may never have been one
	testbed.Equal(m.T, "private provider caches", len(leases), 0)
}

func (f engineFlow) sweep(t *testing.T) {
	began := time.Now()
	steps, clean := f.run(t, time.Hour, "")
	pace := time.Since(began) / time.Duration(max(len(steps), 1))
	if clean.Code != f.code || !strings.Contains(clean.Output(), f.shows) {
		t.Fatalf("without a fault: exit %d\n%s", clean.Code, clean.Output())
	}
	sample := testbed.NewSample(t)
	for at, step := range steps {
		if f.swept != nil && !f.swept(steps, at) {
			continue
		}
		for _, fault := range engineFaults {
			if !sample.Takes() && (f.always == nil || !f.always(step, fault.name)) {
				continue
			}
			t.Run(fmt.Sprintf("%d %s,%s", at+1, strings.Join(strings.Fields(step)[:2], " "), fault.name), func(t *testing.T) {
				t.Parallel()
				f.strike(t, at, fault, pace)
			})
		}
	}
}

// strike spoils one step, and if that is then repeated, each repetition in a second run. pace is a step's usual time.
func (f engineFlow) strike(t *testing.T, at int, fault engineFault, pace time.Duration) {
	orders, limit := fmt.Sprintf("AT=%d\nfault() { %s; }\n", at+1, fault.script), time.Hour
	if fault.name == "hang" {
		limit = 2 * time.Duration(at+1) * pace
	}
	// On a busy machine the time can be up before the step is reached.
	reach := func(orders string) ([]string, testbed.Result) {
		for ; ; limit *= 2 {
			if started, result := f.run(t, limit, orders); len(started) > at || limit > 5*time.Minute {
				return started, result
			}
		}
	}
	started, result := reach(orders)
	if len(started) <= at {
		t.Fatalf("the step was not reached:\n%s", result.Output())
	}
	if fault.name == "hang" && result.Code != f.code && !stoppedInTime.MatchString(result.Output()) {
		t.Errorf("the time limit is not named:\n%s", result.Output())
	}
	if slices.Contains(started[at+1:], started[at]) {
		reach(orders + "LASTING=true\n")
	}
}

var stoppedInTime = regexp.MustCompile("took longer than|did not finish in time")

func firstStep(steps []string, part string) int {
	return slices.IndexFunc(steps, func(step string) bool { return strings.Contains(step, part) })
}

// stateOf applies a configuration, and returns its local state.
func stateOf(t *testing.T, configuration string) string {
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.Write("main.tf", configuration)
	m.Apply("terraform")
	return testbed.ReadFile(t, m.Path("terraform.tfstate"))
}

func checkNotGreen(t testing.TB, result testbed.Result) report.Report {
	t.Helper()
	got := decode[report.Report](t, result.Stdout)
	if want := map[report.Verdict]int{report.Block: 2, report.Error: 1}[got.Verdict]; want == 0 || result.Code != want {
		t.Errorf("%s with exit %d:\n%s", got.Verdict, result.Code, result.Output())
	}
	return got
}

const holdsData = "holds-data: [terraform_data]\n"

func TestFaultAtEachStepOfAReview(t *testing.T) {
	bothEngines(t, func(t *testing.T, engine string) {
		state := appliedState(t, engine, data("old", `input = "orders"`))
		engineFlow{programs: []string{engine}, code: 2, settings: holdsData, prepare: func(m *testbed.Machine) ([]string, func(testbed.Result)) {
			// The default workspace is empty, so a plan that fell back to it would pass.
			m.Write("main.tf", data("new", `input = "orders"`), "terraform.tfstate.d/prod/terraform.tfstate", state)
			return []string{"review", "--workspace=prod", "--lock-timeout=0"}, func(result testbed.Result) { checkNotGreen(m.T, result) }
		}}.sweep(t)
	})
}

// lockServer is an http backend without a state. It calls locked when the engine has taken the lock.
func lockServer(held *atomic.Bool, locked func()) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodGet:
			w.WriteHeader(http.StatusNotFound)
		case r.Method == "UNLOCK":
			held.Store(false)
		case held.Swap(true):
			http.Error(w, payload("id-1", "kim@laptop", "Apply", 0), http.StatusLocked)
		default:
			locked()
		}
	})
}

func useHTTPBackend(m *testbed.Machine, handler http.Handler) {
	server := httptest.NewServer(handler)
	m.T.Cleanup(server.Close)
	m.Write("main.tf", fmt.Sprintf(`terraform {
  backend "http" {
    address        = %[1]q
    lock_address   = %[1]q
    unlock_address = %[1]q
    retry_wait_min = 0
    retry_wait_max = 0
  }
}`, server.URL))
}

func TestFaultAtEachLockAttempt(t *testing.T) {
	t.Parallel()
	engineFlow{
		code: 2, settings: "attempt-lock: true",
		swept: func(steps []string, at int) bool { return strings.Contains(steps[at], "-lock=true") },
		prepare: func(m *testbed.Machine) ([]string, func(testbed.Result)) {
			var held atomic.Bool
			held.Store(true)
			useHTTPBackend(m, lockServer(&held, func() {}))
			return []string{"review", "--lock-timeout=0", "--fail-on=warn"}, func(result testbed.Result) {
				testbed.Equal(m.T, "the holder keeps the lock", held.Load(), true)
				if lock := decode[report.Report](m.T, result.Stdout).Roots[0].Lock; result.Code == 0 || lock != nil && lock.State == report.LockFree {
					m.T.Errorf("exit %d with the lock %+v", result.Code, lock)
				}
			}
		},
	}.sweep(t)
}

// The engine makes these calls, and a fault can keep it from giving back the lock that it tried. That must never pass.
func TestFaultAtEachCallOfALockAttempt(t *testing.T) {
	t.Parallel()
	// The protocol has only statuses, so no client could tell that a 200 is not the backend's.
	faults := slices.DeleteFunc(slices.Clone(testbed.WireFaults), func(f testbed.WireFault) bool {
		return f.Hangs || f.Cancels || strings.HasPrefix(f.Name, "200")
	})
	testbed.SweepSample(t, faults, []testbed.Spell{testbed.Lasting}, func(t *testing.T, strike *testbed.Strike) {
		m := testbed.NewMachine(t, testbed.Terraform(t))
		var held atomic.Bool
		server := lockServer(&held, func() {})
		useHTTPBackend(m, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet || !strike.Hits(r.Method) {
				server.ServeHTTP(w, r)
			} else if !strike.Serve(server, w, r) {
				panic(http.ErrAbortHandler)
			}
		}))
		m.Write(".plangate.yml", "attempt-lock: true")
		before := testbed.Snapshot(t, m.Dir)
		result := m.Start(plangate, "review", "--format=json", "--lock-timeout=0", "--fail-on=warn").Finish()
		lock := decode[report.Report](t, result.Stdout).Roots[0].Lock
		switch unanswered := strike.Spell == testbed.Lasting || strike.Call == "LOCK" && strike.Name == "lost reply"; {
		case !unanswered && (held.Load() || result.Code != 0):
			t.Errorf("exit %d, and locked is %t:\n%s", result.Code, held.Load(), result.Output())
		case held.Load() && (result.Code == 0 || lock == nil || lock.State == report.LockFree):
			t.Errorf("a lock is left, and it is not said:\n%s", result.Output())
		}
		checkNothingIsLeft(m, before)
	})
}

func TestCancelDuringALockAttemptLeavesNoLock(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	var held atomic.Bool
	taken, cancelled := make(chan bool, 2), make(chan bool)
	useHTTPBackend(m, lockServer(&held, func() { taken <- true; <-cancelled }))
	m.Write(".plangate.yml", "attempt-lock: true")
	running := m.Start(plangate, "review")
	testbed.Eventually(t, "the lock is taken", func() bool { return len(taken) > 0 })
	testbed.Must(t, running.Process.Signal(syscall.SIGTERM))
	close(cancelled)
	testbed.Equal(t, "exit code", running.Finish().Code, 1)
	testbed.Equal(t, "locked", held.Load(), false)
}

// stuckState gives a machine a state of its own in moto, with a dead run's lock. It returns the release, and the check of its outcome.
func stuckState(m *testbed.Machine, moto *testbed.Moto, state string) (args []string, check func(testbed.Result)) {
	t, key := m.T, strings.Trim(m.Home, "/")
	m.Env = append(m.Env, "AWS_ENDPOINT_URL="+moto.URL)
	m.Write("main.tf", testbed.S3Backend(key, "use_lockfile = true"))
	for name, text := range map[string]string{key: state, key + ".tflock": payload("id-1", "runner@elsewhere", "Apply", 24*time.Hour)} {
		_, err := moto.S3.PutObject(t.Context(), &s3.PutObjectInput{Bucket: new("states"), Key: &name, Body: strings.NewReader(text)})
		testbed.Must(t, err)
	}
	return []string{"lock", "release", "--id=id-1", "--yes", "--backup=" + m.Home + "/backup"}, func(result testbed.Result) {
		backup, missing := os.ReadFile(m.Home + "/backup")
		if missing == nil {
			testbed.Equal(t, "the backup", decode[testbed.Object](t, string(backup)), decode[testbed.Object](t, state))
		}
		lock, err := moto.S3.GetObject(t.Context(), &s3.GetObjectInput{Bucket: new("states"), Key: new(key + ".tflock")})
		if err != nil {
			testbed.Contains(t, err.Error(), "NoSuchKey")
			testbed.Must(t, missing)
			return
		}
		defer lock.Body.Close()
		holder, err := io.ReadAll(lock.Body)
		testbed.Contains(t, cmp.Or(string(holder), fmt.Sprint(err)), "id-1")
		testbed.Equal(t, "exit code with the lock in place", result.Code, 1)
		testbed.Lacks(t, result.Output(), "was released")
	}
}

func TestFaultAtEachStepOfARelease(t *testing.T) {
	t.Parallel()
	moto, state := testbed.NewMachine(t).StartMoto(), stateOf(t, data("kept", `input = "orders"`))
	engineFlow{
		swept: func(steps []string, at int) bool {
			return at <= firstStep(steps, " force-unlock ")
		},
		prepare: func(m *testbed.Machine) ([]string, func(testbed.Result)) { return stuckState(m, moto, state) },
	}.sweep(t)
}
