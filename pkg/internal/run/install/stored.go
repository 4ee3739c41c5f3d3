package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/mod/sumdb/dirhash"
)

// checksumSuffix names the file beside a downloaded engine's directory that has the directory's checksum.
const checksumSuffix = ".checksum"

func noteChecksum(staging, dir string) error {
	sum, err := dirhash.HashDir(staging, "", dirhash.Hash1)
	if err != nil {
		return err
	}
	return os.WriteFile(dir+checksumSuffix, []byte(sum), 0o644)
}

// Stored gives the directories of the engines that were downloaded to a cache.
func Stored(cacheDir string) (dirs []string) {
	names, _ := fs.Glob(os.DirFS(cacheDir), "engines/*/*"+checksumSuffix) // the pattern is valid
	for _, name := range names {
		dirs = append(dirs, filepath.Join(cacheDir, name[:len(name)-len(checksumSuffix)]))
	}
	return dirs
}

// Intact reports whether an engine's directory holds exactly what was downloaded. It also names the file that says so.
func Intact(dir string) (checksumFile string, intact bool) {
	noted, readErr := os.ReadFile(dir + checksumSuffix)
	sum, hashErr := dirhash.HashDir(dir, "", dirhash.Hash1)
	return dir + checksumSuffix, errors.Join(readErr, hashErr) == nil && sum == string(noted)
}
