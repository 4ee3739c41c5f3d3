package pack

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/run/install"
	"github.com/plangate/plangate/pkg/internal/run/providers"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// downloaded is a cache directory in use, in which each program holds its own name.
func downloaded(t *testing.T) string {
	m := testbed.NewMachine(t)
	from := testbed.StartMirror(t, testbed.StandInEngine, "1.9.1")
	_, err := install.Find(t.Context(), install.Request{
		Dir: m.Dir, Top: m.Dir, Mirror: config.Mirror{URL: from.URL, Key: from.Key},
		CacheDir: m.Temp, Env: m.Env, Progress: func(string) {},
	})
	testbed.Must(t, err)

	store := providers.Store{Dir: m.Temp + "/providers"}
	lease, err := store.Lease(t.Context(), m.Path("no lock file"))
	testbed.Must(t, err)
	t.Cleanup(func() { testbed.Must(t, lease.Close(m.Dir)) })
	_, private, _ := strings.Cut(lease.Env()[0], "=")
	testbed.Must(t, lease.Init(t.Context(), func() error {
		for _, name := range []string{"registry.terraform.io/acme/public", "tfe.example.com/acme/private"} {
			testbed.WriteFiles(t, private, name+"/1.0.0/"+runtime.GOOS+"_"+runtime.GOARCH+"/"+filepath.Base(name), name)
		}
		return nil
	}))
	return m.Temp
}

// packed gives the digest, and the names of the parcel's files.
func packed(t *testing.T, cacheDir, known string) (digest, names string) {
	parcel := t.TempDir()
	digest, err := Downloads(cacheDir, parcel, known)
	testbed.Must(t, err)
	testbed.Must(t, fs.WalkDir(os.DirFS(parcel), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names += " " + entry.Name()
		}
		return err
	}))
	return digest, strings.TrimSpace(names)
}

func TestOnlyIntactPublicDownloadsArePacked(t *testing.T) {
	testbed.SkipIfShort(t, "its engine is a shell script")
	const engine, provider = "engines/*/1.9.1", "providers/packages/*/*/public/*/*/*"
	for name, c := range map[string]struct{ dir, file, want string }{
		"a set-aside state":          {".", "aside-1/0", "terraform 1.9.1.checksum public"},
		"a file in a lease":          {"providers/leases/*", "secret", "terraform 1.9.1.checksum public"},
		"a file among the packages":  {"providers/packages/*/*/public/*/*", "secret", "terraform 1.9.1.checksum public"},
		"a file among the engines":   {"engines/*", "secret.checksum", "terraform 1.9.1.checksum public"},
		"a file beside the provider": {provider, "secret", "terraform 1.9.1.checksum"},
		"a changed provider":         {provider, "public", "terraform 1.9.1.checksum"},
		"a file beside the engine":   {engine, "secret", "public"},
		"a changed engine":           {engine, "terraform", "public"},
	} {
		cacheDir := downloaded(t)
		dirs, err := filepath.Glob(filepath.Join(cacheDir, c.dir))
		testbed.Must(t, err)
		testbed.WriteFiles(t, dirs[0], c.file, "hunter2")
		digest, names := packed(t, cacheDir, "")
		testbed.Equal(t, name, names, c.want)

		again, names := packed(t, cacheDir, digest)
		testbed.Equal(t, name+", once that is saved", again+names, "")
	}
}

func TestAnEmptyCacheIsNotPacked(t *testing.T) {
	digest, names := packed(t, t.TempDir(), "")
	testbed.Equal(t, "the digest and the files", digest+names, "")
}
