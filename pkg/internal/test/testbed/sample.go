package testbed

import (
	"flag"
	"hash/fnv"
	"testing"
)

var sweepAll = flag.Bool("sweep-all", false, "try every fault at every step, also in the sweeps that start engines, and run the long tests")

// OnlyInFullSweep skips a long test unless -sweep-all is given. Quicker tests must cover the same decisions.
func OnlyInFullSweep(t testing.TB) {
	t.Helper()
	if !*sweepAll {
		t.Skip("optional: it is long, so only `make test-faults` runs it")
	}
}

// stride shares no factor with the number of faults in any list, so a sample turns through them from step to step.
const stride = 11

// A Sample thins a sweep that starts engines to a fixed share of its cases, unless -sweep-all is given.
type Sample struct{ offset, seen, taken int }

// NewSample starts at a case that follows from the test's name, so that like sweeps take different cases.
func NewSample(t testing.TB) *Sample {
	hash := fnv.New32a()
	hash.Write([]byte(t.Name()))
	// A step has at least six cases, so even a sweep of one step takes one.
	s := &Sample{offset: int(hash.Sum32() % 6)}
	t.Cleanup(func() {
		t.Logf("%d of %d cases", s.taken, s.seen)
		Equal(t, "some case is taken", s.taken > 0 || testing.Short(), true)
	})
	return s
}

// Takes reports whether the next case is to be run.
func (s *Sample) Takes() bool {
	takes := *sweepAll || s.seen%stride == s.offset
	s.seen++
	if takes {
		s.taken++
	}
	return takes
}
