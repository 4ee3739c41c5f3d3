package providers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// filled is a store with packages of 10 bytes, one for each letter, which were last used in that order.
func filled(t *testing.T, letters string) *Store {
	store := &Store{Dir: t.TempDir()}
	l := lease(t, store, "")
	testbed.Must(t, l.Init(t.Context(), func() error {
		for _, letter := range letters {
			testbed.WriteFiles(t, l.dir, named(letter)+"/program", contents(letter))
		}
		return nil
	}))
	testbed.Must(t, l.Close(t.TempDir()))
	for i, entry := range store.list() {
		testbed.Must(t, os.Chtimes(store.path(entry.name), time.Time{}, time.Now().Add(time.Duration(i-9)*time.Hour)))
	}
	return store
}

func named(letter rune) string { return strings.Replace(provider, "thing", string(letter), 1) }

func contents(letter rune) string { return strings.Repeat(string(letter), 10) }

func kept(store *Store) (letters string) {
	for _, entry := range store.list() {
		letters += strings.Split(entry.name, "/")[2]
	}
	return letters
}

// started is a root that is initialised, in a process of its own as far as the store can tell.
func started(t *testing.T, dir string, limit int64, lockFile string) *Lease {
	l := lease(t, &Store{Dir: dir, Limit: limit}, lockFile)
	testbed.Must(t, l.Init(t.Context(), func() error { return nil }))
	return l
}

func TestTheLeastRecentlyUsedPackagesGo(t *testing.T) {
	for name, c := range map[string]struct {
		limit              int64
		lockFile, installs string
		want               string
	}{
		"at the limit":                 {limit: 40, want: "abcd"},
		"a byte over":                  {limit: 39, want: "bcd"},
		"room for none":                {limit: 9, want: ""},
		"the lock file names it":       {limit: 20, lockFile: lockFileFor(t, contents('a')), want: "ad"},
		"installed without a lockfile": {limit: 20, installs: "b", want: "bd"},
	} {
		store, dataDir := filled(t, "abcd"), t.TempDir()
		for _, letter := range c.installs {
			testbed.WriteFiles(t, dataDir, "providers/"+named(letter)+"/program", "")
		}
		testbed.Must(t, started(t, store.Dir, c.limit, c.lockFile).Close(dataDir))
		testbed.Equal(t, name, kept(store), c.want)
		testbed.Equal(t, name+": leases", testbed.Snapshot(t, store.Dir+"/leases"), nil)
	}
}

func TestAPackageStaysForAsLongAsItsLeaseIsHeld(t *testing.T) {
	store := filled(t, "abc")
	running := started(t, store.Dir, 1, lockFileFor(t, contents('a')))
	testbed.Must(t, started(t, store.Dir, 1, "").Close(t.TempDir()))
	testbed.Equal(t, "while it runs", kept(store), "a")
	testbed.Equal(t, "its program", testbed.ReadFile(t, filepath.Join(running.dir, named('a'), "program")), contents('a'))

	testbed.Must(t, running.held.Close()) // which is all that happens to a lease at a kill
	testbed.Must(t, started(t, store.Dir, 1, "").Close(t.TempDir()))
	testbed.Equal(t, "after a kill", kept(store), "")
	testbed.Equal(t, "leases", testbed.Snapshot(t, store.Dir+"/leases"), nil)
}

func TestNothingGoesWhileALeaseTakesItsPackages(t *testing.T) {
	store := filled(t, "a")
	defer store.hold(t.Context()).Close()
	testbed.Must(t, started(t, store.Dir, 1, "").Close(t.TempDir()))
	testbed.Equal(t, "packages", kept(store), "a")
}

func TestALeaseOfAnEarlierReleaseGoesAfterADay(t *testing.T) {
	for age, want := range map[time.Duration]string{23 * time.Hour: "a", 25 * time.Hour: ""} {
		store := filled(t, "a")
		old := started(t, store.Dir, 1, "")
		testbed.Must(t, old.held.Close())
		testbed.Must(t, os.Remove(filepath.Join(old.dir, lockName)))
		testbed.Must(t, os.Chtimes(old.dir, time.Time{}, time.Now().Add(-age)))
		testbed.Must(t, started(t, store.Dir, 1, "").Close(t.TempDir()))
		testbed.Equal(t, age.String(), kept(store), want)
	}
}
