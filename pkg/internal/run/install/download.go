package install

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/support/fail"
)

const downloadTimeout = 10 * time.Minute

var errChecksum = errors.New("the archive is incomplete, or does not match its signed checksum")

// A catalogue lists an engine's releases, each with a function that installs it, signature checked, into a directory.
type catalogue map[string]func(ctx context.Context, dir string) error

func (r Request) fetch(ctx context.Context, kind engine.Kind, wanted *requirement) (string, error) {
	store := filepath.Join(r.CacheDir, "engines", string(kind)+"-"+runtime.GOOS+"-"+runtime.GOARCH)
	if r.Mirror.Key != "" {
		// What one repository's key vouched for must not be run for another.
		store += fmt.Sprintf("-%.8x", sha256.Sum256([]byte(r.Mirror.Key)))
	}
	entries, _ := os.ReadDir(store) // the cache starts out missing
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	if cached := wanted.best(names); cached != nil {
		return filepath.Join(store, cached.String(), binaryName(kind)), nil
	}

	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	failed := func(err error) (string, error) {
		return "", fail.Wrap(err, "No "+kind.Title()+" on PATH fits "+wanted.String()+", and the download failed.",
			"Install it in an earlier step, or set `mirror` in `.plangate.yml`.")
	}
	list := r.terraformReleases
	if kind == engine.OpenTofu {
		list = r.tofuReleases
	}
	available, err := list(ctx)
	if err != nil {
		return failed(err)
	}
	chosen := wanted.best(slices.Collect(maps.Keys(available)))
	if chosen == nil {
		return "", fail.New("No release of "+kind.Title()+" fits "+wanted.String()+".", "Make these agree.")
	}
	r.Progress("downloading " + kind.Title() + " " + chosen.String())
	dir := filepath.Join(store, chosen.String())
	err = installAtomically(dir, func(staging string) error {
		if err := available[chosen.Original()](ctx, staging); err != nil {
			return err
		}
		// hc-install does not report an unpacking that stops half way, so see that the program runs.
		_, err := engine.Identify(ctx, filepath.Join(staging, binaryName(kind)), staging, r.Env)
		return err
	})
	if err != nil {
		return failed(err)
	}
	return filepath.Join(dir, binaryName(kind)), nil
}

// installAtomically never lets the cache hold a half-written or unverified engine.
func installAtomically(dir string, install func(staging string) error) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), "staging-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := install(staging); err != nil {
		return err
	}
	if err := noteChecksum(staging, dir); err != nil {
		return err
	}
	if err := os.Rename(staging, dir); err != nil {
		// Another process may have installed the same version meanwhile.
		if _, statErr := os.Stat(dir); statErr != nil {
			return err
		}
	}
	return nil
}

func binaryName(kind engine.Kind) string {
	if runtime.GOOS == "windows" {
		return string(kind) + ".exe"
	}
	return string(kind)
}
