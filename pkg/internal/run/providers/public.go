package providers

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/dirhash"
)

// publicHosts serve only what anyone may download.
var publicHosts = []string{"registry.terraform.io", "registry.opentofu.org"}

// Public gives the directories of the most recently used packages from public registries, up to limit bytes in all.
func (s *Store) Public(limit int64) (dirs []string) {
	all := s.list()
	// Going by the day keeps jobs that use more than fits from choosing differently each time.
	const day = 24 * time.Hour
	slices.SortFunc(all, func(a, b entry) int {
		return cmp.Or(b.used.Truncate(day).Compare(a.used.Truncate(day)), cmp.Compare(b.name, a.name))
	})
	for _, entry := range all {
		host, _, _ := strings.Cut(entry.name, "/")
		if slices.Contains(publicHosts, host) && path.Base(path.Dir(entry.name)) == platform && entry.size <= limit {
			limit -= entry.size
			dirs = append(dirs, s.path(entry.name))
		}
	}
	return dirs
}

// Intact reports whether a package's directory holds exactly what was downloaded.
func Intact(dir string) bool {
	sum, err := dirhash.HashDir(dir, "", dirhash.Hash1)
	return err == nil && strings.HasSuffix(dir, digest(sum))
}
