package doctor

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"golang.org/x/mod/sumdb/dirhash"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/internal/tf/syntax"
)

// installPaths is where `init` leaves its results.
type installPaths struct {
	LockFile, DataDir string
}

// localInstall is the user's own install of a root, to be compared with a fresh one.
type localInstall struct {
	installPaths
	// Fresh is what `init` made of a copy, as far as it came.
	Fresh  installPaths
	Module *source.Module
	// Tool is the engine's command name, and Platform the one it installs providers for.
	Tool, Platform string
}

func (l localInstall) command(args string) string { return prose.Code(l.Tool + " " + args) }

type pin struct {
	Address string   `hcl:"address,label"`
	Version string   `hcl:"version"`
	Hashes  []string `hcl:"hashes,optional"`
	Rest    hcl.Body `hcl:",remain"`
}

// readPins gives nil for a lock file that does not exist.
func readPins(path string) (map[string]pin, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var content struct {
		Providers []pin    `hcl:"provider,block"`
		Rest      hcl.Body `hcl:",remain"`
	}
	file, diags := syntax.File(source.LockFileName, data)
	if !diags.HasErrors() {
		diags = gohcl.DecodeBody(file.Body, nil, &content)
	}
	if diags.HasErrors() {
		return nil, diags
	}
	pins := map[string]pin{}
	for _, provider := range content.Providers {
		pins[provider.Address] = provider
	}
	return pins, nil
}

func (p pin) dir(dataDir, platform string) string {
	return filepath.Join(dataDir, "providers", p.Address, p.Version, platform)
}

// accepts reports whether an unpacked package has one of the pinned checksums.
func (p pin) accepts(dir string) (bool, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return false, err
	}
	sum, err := dirhash.HashDir(dir, "", dirhash.Hash1)
	return slices.Contains(p.Hashes, sum), err
}

// hashes finds what a fresh `init`, which must have succeeded, had to add to the lock file.
// The file does not say which platform a checksum is for, so only the package itself can tell.
func (l localInstall) hashes() (checks []Check) {
	own, ownErr := readPins(l.LockFile)
	fresh, err := readPins(l.Fresh.LockFile)
	if err := errors.Join(ownErr, err); err != nil {
		return []Check{LockFile.Result(Unknown, "The lock file could not be read.", "").with(err.Error())}
	}
	var unpinned, unhashed []string
	for _, address := range slices.Sorted(maps.Keys(fresh)) {
		pinned, ok := own[address]
		if !ok {
			unpinned = append(unpinned, address)
			continue
		}
		if len(pinned.Hashes) > 0 && slices.Equal(pinned.Hashes, fresh[address].Hashes) {
			continue
		}
		accepted, err := pinned.accepts(fresh[address].dir(l.Fresh.DataDir, l.Platform))
		if err != nil {
			summary := "The package of " + prose.Code(address) + " could not be read."
			checks = append(checks, LockFile.Result(Unknown, summary, "").with(err.Error()))
		} else if !accepted {
			unhashed = append(unhashed, address)
		}
	}
	fix := "Run " + l.command("providers lock -platform="+l.Platform) +
		", with a `-platform` for each other one that you use, and commit `" + source.LockFileName + "`."
	if len(unpinned) > 0 {
		checks = append(checks, LockFile.Result(Warn,
			"No lock file pins "+prose.Codes(unpinned, 3)+", so each `init` may take another version.", fix))
	}
	if len(unhashed) > 0 {
		checks = append(checks, LockFile.Result(Warn, "The lock file has no `h1:` checksum of "+prose.Codes(unhashed, 3)+
			" for "+prose.Code(l.Platform)+", which a plugin cache or a mirror needs.", fix))
	}
	if len(checks) == 0 && len(fresh) > 0 {
		checks = append(checks, LockFile.ok("The lock file has each provider's checksum for "+prose.Code(l.Platform)+"."))
	}
	return checks
}
