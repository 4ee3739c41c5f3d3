package providers

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

const provider = "registry.test/acme/thing/1.0.0/" + platform

// lockFileFor pins the package that download makes.
func lockFileFor(t *testing.T, program string) string {
	dir := t.TempDir()
	testbed.WriteFiles(t, dir, "program", program)
	sum, err := dirhash.HashDir(dir, "", dirhash.Hash1)
	testbed.Must(t, err)
	return `hashes = ["` + sum + `", "zh:0123"]`
}

// lease is for a root with this lock file, or with none if the text is empty.
func lease(t *testing.T, store *Store, lockFile string) *Lease {
	root := t.TempDir()
	if lockFile != "" {
		testbed.WriteFiles(t, root, "lock.hcl", lockFile)
	}
	l, err := store.Lease(t.Context(), filepath.Join(root, "lock.hcl"))
	testbed.Must(t, err)
	return l
}

// download does what an engine's `init` does to its cache.
func download(t *testing.T, l *Lease, program string) {
	testbed.WriteFiles(t, l.dir, provider+"/program", program)
}

// cached says what an engine finds in its cache.
func cached(l *Lease) string {
	program, err := os.ReadFile(filepath.Join(l.dir, provider, "program"))
	switch {
	case err != nil:
		return "nothing"
	case l.downloaded(provider):
		return "a copy of " + string(program)
	}
	return "a link to " + string(program)
}

func TestWhatALaterRootIsOffered(t *testing.T) {
	for name, c := range map[string]struct {
		lockFile string
		copies   bool
		want     string
	}{
		"no lock file":                  {want: "a link to v1"},
		"the same checksum":             {lockFile: lockFileFor(t, "v1"), want: "a link to v1"},
		"another checksum":              {lockFile: lockFileFor(t, "v2"), want: "nothing"},
		"no checksum of this kind":      {lockFile: `hashes = ["zh:0123"]`, want: "nothing"},
		"copies, with the checksum":     {lockFile: lockFileFor(t, "v1"), copies: true, want: "a copy of v1"},
		"copies, but with no lock file": {copies: true, want: "nothing"},
	} {
		store := &Store{Dir: t.TempDir()}
		first := lease(t, store, "")
		testbed.Must(t, first.Init(t.Context(), func() error {
			download(t, first, "v1")
			return nil
		}))
		testbed.Must(t, first.Close(t.TempDir()))

		later := lease(t, store, c.lockFile)
		later.Copy = c.copies
		var got string
		testbed.Must(t, later.Init(t.Context(), func() error {
			got = cached(later)
			return nil
		}))
		testbed.Equal(t, name, got, c.want)
	}
}

func TestWhatBecomesOfADownload(t *testing.T) {
	for name, c := range map[string]struct {
		copies  bool
		initErr error
		stored  int
		want    string
	}{
		"links":         {stored: 1, want: "a link to v1"},
		"copies":        {copies: true, stored: 1, want: "a copy of v1"},
		"a failed init": {initErr: errors.New("cut short"), stored: 0, want: "a copy of v1"},
	} {
		store := &Store{Dir: t.TempDir()}
		l := lease(t, store, "")
		l.Copy = c.copies
		err := l.Init(t.Context(), func() error {
			download(t, l, "v1")
			return c.initErr
		})
		testbed.Equal(t, name+": the error is init's", errors.Is(err, c.initErr), true)
		testbed.Equal(t, name+": in the store", len(packages(filepath.Join(store.Dir, "packages"), "/*")), c.stored)
		testbed.Equal(t, name+": in the root's cache", cached(l), c.want)
	}
}

func TestTheCacheIsTrustedOnlyWithoutALockFile(t *testing.T) {
	for lockFile, trust := range map[string]string{"": "1", "# pins nothing": "0", lockFileFor(t, "v1"): "0"} {
		l := lease(t, &Store{Dir: t.TempDir()}, lockFile)
		want := []string{"TF_PLUGIN_CACHE_DIR=" + l.dir, "TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE=" + trust}
		testbed.Equal(t, lockFile, l.Env(), want)
	}
}
