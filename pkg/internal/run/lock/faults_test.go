package lock

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/pkg/internal/run/backend"
	"github.com/plangate/plangate/pkg/internal/run/backend/hcp"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func checkNotFree(t *testing.T, strike *testbed.Strike, reading Reading) {
	if reading.State != report.LockHeld && (strike.Name == "" || reading.State != report.LockUnknown) {
		t.Errorf("a held lock reads as %+v", reading.Lock)
	}
}

var runNumber = regexp.MustCompile(`-\d+`)

func TestFaultAtEachHostedCall(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t)
	server := m.StartHCP("app-dev", "app-prod")
	front := &testbed.Front{Name: func(r *http.Request) string { return r.Method + " " + runNumber.ReplaceAllString(r.URL.Path, "") }}
	server.Intercept(front.Serve)
	selecting := func(workspaces string) Backend {
		return configured(m, "remote", fmt.Sprintf(`"hostname": %q, "organization": "acme", "workspaces": {%s}`, testbed.HCPHost, workspaces))
	}
	prod := selecting(`"name": "app-prod"`)
	sweep := func(name string, extent testbed.Sweeper, run func(*testing.T, *testbed.Strike)) {
		t.Run(name, func(t *testing.T) { extent(t, testbed.FrontFaults, []testbed.Spell{testbed.Lasting}, run) })
	}

	server.SetState("app-prod", "{}")
	server.Lock("app-prod", "runs", "run-applying")
	sweep("lock", testbed.Sweep, func(t *testing.T, strike *testbed.Strike) {
		var reading Reading
		front.Under(t, strike, func(ctx context.Context) { reading = prod.Read(ctx) })
		checkNotFree(t, strike, reading)
		testbed.Equal(t, "a live holder is taken for dead", reading.Holder.Gone(), false)
	})
	sweep("workspaces", testbed.Sweep, func(t *testing.T, strike *testbed.Strike) {
		front.Under(t, strike, func(ctx context.Context) {
			ctx, cancel := context.WithTimeout(ctx, time.Minute)
			defer cancel()
			if names, err := hcp.Choices(ctx, backend.Backend(selecting(`"prefix": "app-"`))); err == nil || strike.Name == "" {
				testbed.Equal(t, "workspaces", names, []string{"dev", "prod"})
			}
		})
	})
	// Each run starts a watcher. The one that waits is the harder to stop, so that is swept whole.
	for stall, extent := range map[string]testbed.Sweeper{"planning": testbed.SweepSample, "policy_override": testbed.Sweep} {
		server.Set("app-prod", testbed.HCPSettings{Engine: "none", Stall: stall})
		sweep("a run that stays "+stall, extent, func(t *testing.T, strike *testbed.Strike) {
			earlier, warned := len(server.Runs()), false
			front.Under(t, strike, func(ctx context.Context) {
				ctx, cancel := context.WithTimeout(ctx, 400*time.Millisecond)
				defer cancel()
				workspace, err := hcp.Find(ctx, backend.Backend(prod))
				if err == nil {
					_, err = workspace.Plan(ctx, hcp.Request{
						Configuration: hcp.Configuration{Dir: m.Dir}, Progress: func(string) {}, Warn: func(string) { warned = true },
					})
				}
				testbed.Equal(t, "it fails", err != nil, true)
			})
			runs := server.Runs()[earlier:]
			if len(runs) > 1 || len(runs) == 0 && strike.Name == "" {
				t.Errorf("%d runs", len(runs))
			}
			helpless := strike.Spell == testbed.Lasting && (strike.Hangs || strings.Contains(strike.Call, "/actions/"))
			for _, run := range runs {
				if !run.Speculative || run.Status == stall && (!helpless || !warned) {
					t.Errorf("left behind, with a warning %t: %+v\n%s", warned, run, strings.Join(strike.Calls, "\n"))
				}
			}
		})
	}
}

// readyForQuery ends each of PostgreSQL's answers outside a transaction.
const readyForQuery = "Z\x00\x00\x00\x05I"

// relay passes one connection on to PostgreSQL. A call is what the client sends before it waits for an answer.
func relay(listener net.Listener, address string, strike *testbed.Strike, giveUp func()) error {
	client, err := listener.Accept()
	if err != nil {
		return err
	}
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer server.Close()
	buffer := make([]byte, 1<<16)
	for {
		size, err := client.Read(buffer)
		if err != nil || buffer[0] == 'X' {
			return nil // the client has left
		}
		exchange := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, err = server.Write(buffer[:size])
			for answer := ""; err == nil && !strings.HasSuffix(answer, readyForQuery); answer += string(buffer[:size]) {
				size, err = server.Read(buffer)
				_, _ = w.Write(buffer[:size])
			}
		})
		answer, spoilt := httptest.NewRecorder(), strike.Hits("exchange")
		if spoilt {
			strike.Serve(exchange, answer, nil)
		} else {
			exchange(answer, nil)
		}
		if spoilt && strike.Cancels {
			giveUp()
			return err
		}
		if _, unsent := answer.Body.WriteTo(client); spoilt || err != nil || unsent != nil {
			return errors.Join(err, unsent)
		}
	}
}

// Its lock cannot be released, so there is only the reading. To the driver, a time limit that ends a hang is a cancellation.
func TestFaultAtEachPostgresCall(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t)
	server := m.StartPostgres()
	server.Exec(`CREATE SCHEMA terraform_remote_state;
CREATE TABLE terraform_remote_state.states AS SELECT 1 AS id, 'default' AS name, '{}' AS data;
SELECT pg_advisory_lock(1)`)
	faults := slices.DeleteFunc(slices.Clone(testbed.WireFaults), func(f testbed.WireFault) bool { return f.Hangs })
	testbed.Sweep(t, faults, nil, func(t *testing.T, strike *testbed.Strike) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		testbed.Must(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		relayed, returned := make(chan error), make(chan struct{})
		giveUp := func() { cancel(); <-returned }
		go func() { relayed <- relay(listener, fmt.Sprint("127.0.0.1:", server.Port), strike, giveUp) }()
		reading := configured(m, "pg", "", "PG_CONN_STR=postgres://postgres@"+listener.Addr().String()+"/postgres?sslmode=disable").Read(ctx)
		close(returned)
		listener.Close()
		testbed.Must(t, <-relayed)
		if strike.Name == "200 with a page" && len(strike.Calls) == 1 {
			testbed.Contains(t, reading.Reason, "invalid body length")
		}
		checkNotFree(t, strike, reading)
	})
}
