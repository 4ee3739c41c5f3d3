// Package providers shares downloaded providers between roots, runs and processes.
//
// The engines' own plugin cache is corrupted by parallel runs of `init`. So no
// engine writes to the shared store: each gets a private cache of links into
// it, and what it downloads is moved to the store by one atomic rename.
package providers

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/plangate/plangate/pkg/internal/support/filelock"
)

const (
	platform = runtime.GOOS + "_" + runtime.GOARCH
	// defaultLimit is the store's size in bytes, unless it has a Limit.
	defaultLimit = 5 << 30
	// lockName is a lock file, in the store and in each lease. A lease's is held for as long as the lease is open.
	// The store's is shared while a lease comes to use a package, and is held alone to take packages away.
	lockName = "lock"
)

// Store holds each provider package under HOST/NAMESPACE/TYPE/VERSION/PLATFORM/DIGEST, and never changes one.
type Store struct {
	Dir string
	// Limit is the most bytes of packages to keep, as far as they are not in use.
	Limit int64

	// first has the first lease of each lock file.
	first sync.Map
}

// Lease is one root's private plugin cache.
type Lease struct {
	store *Store
	dir   string
	// held tells other processes that the lease is open. It is nil on a file system without locks.
	held *os.File
	// pinned has the digests that the lock file accepts. It is nil without a lock file.
	pinned []string
	// Copy gives the engine copies, not links, where other configurations share its cache and may overwrite them.
	Copy        bool
	initialised atomic.Bool
}

var checksum = regexp.MustCompile(`"(h1:[^"]+)"`)

func digest(checksum string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(checksum)))
}

// Lease makes a private cache for the root that has the given lock file.
func (s *Store) Lease(ctx context.Context, lockFile string) (*Lease, error) {
	// Beside the store, so that a rename reaches it.
	leases := filepath.Join(s.Dir, "leases")
	if err := os.MkdirAll(leases, 0o700); err != nil {
		return nil, err
	}
	defer s.hold(ctx).Close()
	dir, err := os.MkdirTemp(leases, "")
	if err != nil {
		return nil, err
	}
	lease := &Lease{store: s, dir: dir}
	lease.held, _ = filelock.Try(filepath.Join(dir, lockName), true) // without locks, nothing is trimmed either
	if text, err := os.ReadFile(lockFile); !errors.Is(err, fs.ErrNotExist) {
		lease.pinned = []string{}
		for _, match := range checksum.FindAllSubmatch(text, -1) {
			lease.pinned = append(lease.pinned, digest(string(match[1])))
		}
	}
	return lease, nil
}

// hold keeps the store from being trimmed until the result is closed. That is nil if the store cannot be locked.
func (s *Store) hold(ctx context.Context) *os.File {
	turn, _ := filelock.Wait(ctx, filepath.Join(s.Dir, lockName), false)
	return turn
}

// Env points an engine at the private cache.
func (l *Lease) Env() []string {
	// Without a lock file the engine would download over a cached package; with one, it must check what it takes.
	trust := "0"
	if l.pinned == nil {
		trust = "1"
	}
	return []string{"TF_PLUGIN_CACHE_DIR=" + l.dir, "TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE=" + trust}
}

// Close removes the private cache, and trims the store. What the engine installed in its dataDir counts as used.
func (l *Lease) Close(dataDir string) error {
	for _, name := range packages(filepath.Join(dataDir, "providers"), "") {
		if target, err := os.Readlink(filepath.Join(l.dir, name)); err == nil {
			l.store.markUsed(filepath.Join(name, filepath.Base(target)))
		}
	}
	l.store.trim(l.dir)
	// Once its lock ends, a lease looks abandoned to others. But Windows cannot remove a file that is open.
	_ = os.RemoveAll(l.dir)
	l.held.Close()
	return os.RemoveAll(l.dir)
}

// Init runs an engine's `init` with the store's packages at hand, and stores what it downloads.
// Of roots with the same lock file, one goes first, so that the others need not download too.
func (l *Lease) Init(ctx context.Context, init func() error) error {
	first := l.store.firstWith(l)
	if first == l {
		defer l.initialised.Store(true)
	}
	for first != l && first.mayDownload() && ctx.Err() == nil {
		time.Sleep(20 * time.Millisecond)
	}
	l.offer(ctx)
	if err := init(); err != nil {
		return err
	}
	l.collect(ctx)
	return nil
}

func (s *Store) firstWith(l *Lease) *Lease {
	first, _ := s.first.LoadOrStore(fmt.Sprint(l.pinned), l)
	return first.(*Lease)
}

// mayDownload is true until the lease's `init` ends, or shows that it only links: to the store, or to a mirror.
func (l *Lease) mayDownload() bool {
	found := packages(l.dir, "")
	return !l.initialised.Load() && (len(found) == 0 || slices.ContainsFunc(found, l.downloaded))
}

func (l *Lease) downloaded(name string) bool {
	info, err := os.Lstat(filepath.Join(l.dir, name))
	return err == nil && info.IsDir()
}

// packages lists HOST/NAMESPACE/TYPE/VERSION/PLATFORM below a directory, with more after it.
func packages(dir, more string) []string {
	found, _ := fs.Glob(os.DirFS(dir), "*/*/*/*/"+platform+more) // the pattern is valid
	return found
}

// offer links only packages that the engine is sure to accept: any other it would overwrite.
// The cache is an optimisation, so here and in collect a failure only means a download.
func (l *Lease) offer(ctx context.Context) {
	defer l.store.hold(ctx).Close()
	store := l.store.path("")
	for _, name := range packages(store, "/*") {
		link := filepath.Join(l.dir, filepath.Dir(name))
		if l.pinned != nil && !slices.Contains(l.pinned, filepath.Base(name)) {
			continue
		}
		if _, err := os.Lstat(link); err == nil || os.MkdirAll(filepath.Dir(link), 0o700) != nil {
			continue
		}
		if l.pinned != nil {
			l.store.markUsed(name)
		}
		if !l.Copy {
			_ = os.Symlink(filepath.Join(store, name), link)
		} else if l.pinned == nil || os.CopyFS(link, os.DirFS(filepath.Join(store, name))) != nil {
			_ = os.RemoveAll(link)
		}
	}
}

func (l *Lease) collect(ctx context.Context) {
	defer l.store.hold(ctx).Close()
	for _, name := range packages(l.dir, "") {
		own := filepath.Join(l.dir, name)
		if !l.downloaded(name) {
			continue
		}
		sum, err := dirhash.HashDir(own, "", dirhash.Hash1)
		if err != nil {
			continue
		}
		stored := l.store.path(filepath.Join(name, digest(sum)))
		if _, err := os.Stat(stored); err == nil || os.MkdirAll(filepath.Dir(stored), 0o755) != nil {
			continue
		}
		// The root's data directory links to own, so a link or a copy takes its place.
		spare := own + ".next"
		if l.Copy {
			err = os.CopyFS(spare, os.DirFS(own))
		} else {
			err = os.Symlink(stored, spare)
		}
		// If another process was first, the rename fails and this root keeps its own.
		if err == nil && os.Rename(own, stored) == nil {
			_ = os.Rename(spare, own)
		}
		_ = os.RemoveAll(spare)
	}
}
