// Package pack gathers the downloads that the native action may put into the runner's cache.
//
// Anyone who can open a pull request can read that cache. plangate's own cache directory also has private providers,
// leases and files set aside from a checkout, and a plan can write to it. So only what is known to be a public download,
// and unchanged since, is taken.
package pack

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/run/install"
	"github.com/plangate/plangate/pkg/internal/run/providers"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
)

// providerLimit has room for the AWS provider and more. It is low because every job restores all that is packed.
const providerLimit = 2 << 30

// Downloads links the engines and providers in cacheDir into parcel, with the same layout, and returns a digest of
// their names. It returns nothing if there are none, or if they are those with the digest known.
func Downloads(cacheDir, parcel, known string) (string, error) {
	engines := install.Stored(cacheDir)
	store := providers.Store{Dir: filepath.Join(cacheDir, "providers")}
	packages := store.Public(providerLimit)
	isNews := func() bool {
		all := slices.Concat(engines, packages)
		return len(all) > 0 && digest(cacheDir, all) != known
	}
	// Reading the files takes seconds, which most jobs can save.
	if !isNews() {
		return "", nil
	}
	var checksums []string
	engines = slices.DeleteFunc(engines, func(dir string) bool {
		checksum, intact := install.Intact(dir)
		if intact {
			checksums = append(checksums, checksum)
		}
		return !intact
	})
	packages = slices.DeleteFunc(packages, func(dir string) bool { return !providers.Intact(dir) })
	if !isNews() {
		return "", nil
	}
	for _, path := range slices.Concat(engines, checksums, packages) {
		if err := link(path, filepath.Join(parcel, fspath.Relative(cacheDir, path))); err != nil {
			return "", err
		}
	}
	return digest(cacheDir, slices.Concat(engines, packages)), nil
}

func digest(cacheDir string, paths []string) string {
	var names []string
	for _, path := range paths {
		names = append(names, fspath.Relative(cacheDir, path))
	}
	slices.Sort(names)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(names, "\n"))))
}

// link repeats a file or a tree with hard links. It keeps the top's time, which says when a provider was last used.
func link(from, to string) error {
	top, err := os.Stat(from)
	if err != nil {
		return err
	}
	err = filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		target := filepath.Join(to, fspath.Relative(from, path))
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		return os.Link(path, target)
	})
	if err != nil {
		return err
	}
	return os.Chtimes(to, top.ModTime(), top.ModTime())
}
