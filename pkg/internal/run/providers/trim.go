package providers

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/plangate/plangate/pkg/internal/support/filelock"
)

// An entry is a package, which is a directory of the store. Its time of change says when it was last used.
type entry struct {
	// name is HOST/NAMESPACE/TYPE/VERSION/PLATFORM/DIGEST.
	name string
	size int64
	used time.Time
}

func (s *Store) path(name string) string { return filepath.Join(s.Dir, "packages", name) }

// list has the packages of every platform, as machines may share a store.
func (s *Store) list() (all []entry) {
	files := os.DirFS(s.path(""))
	names, _ := fs.Glob(files, "*/*/*/*/*/*") // the pattern is valid
	for _, name := range names {
		info, err := fs.Stat(files, name)
		if err != nil {
			continue
		}
		found := entry{name: name, used: info.ModTime()}
		_ = fs.WalkDir(files, name, func(_ string, file fs.DirEntry, err error) error {
			if err != nil || file.IsDir() {
				return err
			}
			info, err := file.Info()
			if err == nil {
				found.size += info.Size()
			}
			return err
		})
		all = append(all, found)
	}
	return all
}

func (s *Store) markUsed(name string) {
	_ = os.Chtimes(s.path(name), time.Time{}, time.Now()) // at worst it goes early
}

// trim takes away the leases of dead processes, and the least recently used packages that exceed the limit.
// It only moves them into trash, so that the store is locked briefly and never holds half a package.
// If the store is busy, it leaves the work to the lease that is busy with it.
func (s *Store) trim(trash string) {
	turn, err := filelock.Try(filepath.Join(s.Dir, lockName), true)
	if err != nil {
		return
	}
	defer turn.Close()
	discarded := 0
	discard := func(path string) error {
		discarded++
		return os.Rename(path, filepath.Join(trash, "trash-"+strconv.Itoa(discarded)))
	}

	inUse := map[string]bool{}
	leases, _ := os.ReadDir(filepath.Join(s.Dir, "leases"))
	for _, entry := range leases {
		dir := filepath.Join(s.Dir, "leases", entry.Name())
		switch {
		case dir == trash:
		case abandoned(dir):
			_ = discard(dir)
		default:
			names, _ := fs.Glob(os.DirFS(dir), "*/*/*/*/*") // the pattern is valid
			for _, name := range names {
				if target, err := os.Readlink(filepath.Join(dir, name)); err == nil {
					inUse[name+"/"+filepath.Base(target)] = true
				}
			}
		}
	}

	all := s.list()
	slices.SortFunc(all, func(a, b entry) int { return a.used.Compare(b.used) })
	excess := -cmp.Or(s.Limit, defaultLimit)
	for _, entry := range all {
		excess += entry.size
	}
	for _, entry := range all {
		if excess > 0 && !inUse[entry.name] && discard(s.path(entry.name)) == nil {
			excess -= entry.size
		}
	}
}

// abandoned reports whether a lease's process is gone. Earlier releases took no lock, so their leases go by age.
func abandoned(lease string) bool {
	path := filepath.Join(lease, lockName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		info, err := os.Stat(lease)
		return err == nil && time.Since(info.ModTime()) > 24*time.Hour
	}
	held, err := filelock.Try(path, true)
	if err == nil {
		held.Close()
	}
	return err == nil
}
