package testbed

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// A WireFault is one way in which an HTTP call goes wrong.
type WireFault struct {
	Name string
	// Applied makes the request take effect first.
	Applied bool
	// Hangs and Cancels are for the test to bring about: no reply comes, and with Cancels the job is stopped.
	Hangs, Cancels bool
	// Reply, given the real reply of a fault that is applied, writes the spoilt one. Without it the connection is cut.
	Reply func(w http.ResponseWriter, whole *httptest.ResponseRecorder)
}

// WireFaults are those that each call is tried with.
var WireFaults = []WireFault{
	{Name: "500", Reply: answering(http.StatusInternalServerError, `{"message":"Server Error"}`)},
	{Name: "429", Reply: answering(http.StatusTooManyRequests, `{"message":"Too Many Requests"}`)},
	{Name: "lost reply", Applied: true},
	{Name: "200 with a page", Reply: answering(http.StatusOK, "<html>Sign in to this network")},
	{Name: "200 with nothing", Reply: answering(http.StatusOK, "")},
	{Name: "half a reply", Applied: true, Reply: func(w http.ResponseWriter, whole *httptest.ResponseRecorder) {
		maps.Copy(w.Header(), whole.Header())
		w.Header().Del("Content-Length")
		w.WriteHeader(whole.Code)
		_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
	}},
	{Name: "hang", Hangs: true},
	{Name: "cancel", Cancels: true},
	{Name: "cancel too late", Cancels: true, Applied: true},
}

func answering(status int, body string) func(http.ResponseWriter, *httptest.ResponseRecorder) {
	return func(w http.ResponseWriter, _ *httptest.ResponseRecorder) {
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

// Serve answers in place of a server, and reports whether there is a reply.
func (f WireFault) Serve(server http.Handler, w http.ResponseWriter, r *http.Request) bool {
	whole := httptest.NewRecorder()
	if f.Applied {
		server.ServeHTTP(whole, r)
	}
	if f.Reply != nil {
		f.Reply(w, whole)
	}
	return f.Reply != nil
}

// Spell is how long a fault lasts, as in a spell of bad weather.
type Spell string

// The spells.
const (
	Once Spell = "once"
	// Lasting spoils every repetition of the call too, and Outage every later call.
	Lasting Spell = "lasting"
	Outage  Spell = "outage"
)

// A Strike is one fault at one call of one run. The zero value spoils nothing.
type Strike struct {
	WireFault
	Spell Spell
	// Calls are those that were made, and Call the first that was spoilt.
	Calls []string
	Call  string

	at int
	mu sync.Mutex
}

// Hits notes a call, and reports whether it is to be spoilt.
func (s *Strike) Hits(call string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Calls = append(s.Calls, call)
	if len(s.Calls) == s.at {
		s.Call = call
		return true
	}
	if s.Call == "" {
		return false
	}
	return s.Spell == Outage || (s.Spell == Lasting && call == s.Call)
}

// Sweep runs a flow once to learn its calls, and again for each fault at each of them: once, and for each
// longer spell that would differ. Under -short it runs only the flow without a fault.
func Sweep(t *testing.T, faults []WireFault, longer []Spell, run func(*testing.T, *Strike)) {
	sweep(t, faults, longer, func() bool { return true }, run)
}

// A Sweeper is Sweep or SweepSample.
type Sweeper func(t *testing.T, faults []WireFault, longer []Spell, run func(*testing.T, *Strike))

// SweepSample is Sweep for a flow that starts engines, of whose cases it takes a Sample.
func SweepSample(t *testing.T, faults []WireFault, longer []Spell, run func(*testing.T, *Strike)) {
	sweep(t, faults, longer, NewSample(t).Takes, run)
}

func sweep(t *testing.T, faults []WireFault, longer []Spell, takes func() bool, run func(*testing.T, *Strike)) {
	clean := &Strike{}
	passed := t.Run("no fault", func(t *testing.T) { run(t, clean) })
	if !passed || testing.Short() {
		return
	}
	runs := 0
	for i, call := range clean.Calls {
		for _, fault := range faults {
			if !takes() {
				continue
			}
			try := func(spell Spell) *Strike {
				strike := &Strike{WireFault: fault, Spell: spell, at: i + 1}
				t.Run(fmt.Sprintf("%d %s,%s,%s", i+1, call, fault.Name, spell), func(t *testing.T) {
					runs++
					run(t, strike)
					Equal(t, "the fault was injected", strike.Call != "", true)
				})
				return strike
			}
			once := try(Once)
			later := once.Calls[min(i+1, len(once.Calls)):]
			for _, spell := range longer {
				differs := slices.Contains(later, once.Call) || (spell == Outage && len(later) > 0)
				if differs && !fault.Cancels {
					try(spell)
				}
			}
		}
	}
	t.Logf("%d faults at %d calls", runs, len(clean.Calls))
}
