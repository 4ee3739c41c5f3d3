package testbed

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// FrontFaults are the WireFaults that a Front can bring about. Its cancel comes once the request is sent, so that
// may or may not take effect.
var FrontFaults = slices.DeleteFunc(slices.Clone(WireFaults), func(f WireFault) bool { return f.Cancels && f.Applied })

// A Front stands before a real server. It spoils calls that the test's own process makes, and none of an engine.
type Front struct {
	// Name gives a call's name, which must be the same in each run.
	Name func(*http.Request) string

	// due is set from the moment that this process connects until its request arrives.
	due atomic.Pointer[Strike]
}

// Serve answers one request.
func (f *Front) Serve(w http.ResponseWriter, r *http.Request, server http.Handler) {
	if strike := f.due.Swap(nil); strike == nil || !strike.Hits(f.Name(r)) {
		server.ServeHTTP(w, r)
	} else if !strike.Serve(server, w, r) {
		panic(http.ErrAbortHandler)
	}
}

// Before puts the front before a server on loopback, and gives its own address.
func (f *Front) Before(t testing.TB, address string) string {
	target, err := url.Parse(address)
	Must(t, err)
	server := httputil.NewSingleHostReverseProxy(target)
	server.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { f.Serve(w, r, server) }))
	front.Config.SetKeepAlivesEnabled(false)
	front.Start()
	t.Cleanup(front.Close)
	return front.URL
}

// Under does work on a clock that skips every wait. An open socket keeps it from skipping, so each call must have
// a connection of its own, and a call hangs before it has one. Without a time limit that is a deadlock, and fails the test.
func (f *Front) Under(t *testing.T, strike *Strike, work func(context.Context)) {
	defer f.due.Store(nil)
	now := time.Now()
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(now)) // the clock starts long before any certificate is valid
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		over := make(chan struct{})
		var cancelling atomic.Bool
		work(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
			ConnectStart: func(string, string) {
				if !strike.Hangs && !strike.Cancels {
					f.due.Store(strike)
				} else if hit := strike.Hits("any"); hit && strike.Hangs {
					<-over
				} else {
					cancelling.Store(hit)
				}
			},
			WroteHeaders: func() {
				if cancelling.Load() {
					cancel()
				}
			},
		}))
		time.Sleep(time.Hour)
		close(over)
	})
}

// replaying runs the real engine for force-unlock, and once for each other command.
const replaying = `#!/bin/sh
[ "$1" = force-unlock ] && exec "$ENGINE" "$@"
kept=$HOME/kept-$1$2
if [ ! -e "$kept" ]; then
  "$ENGINE" "$@" >"$kept" || exit
  [ "$1" != init ] || cat "$TF_DATA_DIR/terraform.tfstate" >"$kept"
fi
[ "$1" = init ] && exec >"$TF_DATA_DIR/terraform.tfstate"
exec cat "$kept"
`

// ReplayTerraform gives a Terraform that repeats its first answers, for a root whose state never changes.
func (m *Machine) ReplayTerraform() string {
	m.Env = append(m.Env, "ENGINE="+Terraform(m.T))
	WriteFiles(m.T, m.Bin, "terraform", replaying)
	return m.Bin + "/terraform"
}

// Adopt gives the test's own process the machine's variables, except for its PATH.
func (m *Machine) Adopt() {
	for _, entry := range m.Env {
		if name, value, _ := strings.Cut(entry, "="); name != "PATH" {
			m.T.Setenv(name, value)
		}
	}
}

// TrustGateway gives settings by which the root trusts the gateway. This process may have read its certificates already.
func (m *Machine) TrustGateway() string {
	file := ""
	for _, entry := range m.Env {
		if value, found := strings.CutPrefix(entry, "SSL_CERT_FILE="); found {
			file = value
		}
	}
	return "roots: [{dir: ., env: {SSL_CERT_FILE: '" + file + "'}}]\n"
}

// CheckNoCopyIsLeft fails the test if plangate has left something in the machine's TMPDIR.
func (m *Machine) CheckNoCopyIsLeft(t testing.TB) {
	left, err := os.ReadDir(m.Temp)
	Must(t, err)
	Equal(t, "a scratch copy is left", slices.ContainsFunc(left, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), "plangate") }), false)
}
