package source

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/syntax"
)

// Installed is what `init` recorded of a module call. Key joins the names of the calls that lead to it with dots.
type Installed struct{ Key, Source, Version, Dir string }

// ReadInstalled gives the records in a .terraform by their keys. Without modules there are none.
func ReadInstalled(dataDir string) (map[string]Installed, error) {
	var manifest struct{ Modules []Installed }
	data, err := os.ReadFile(filepath.Join(dataDir, "modules", "modules.json"))
	if err == nil {
		err = json.Unmarshal(data, &manifest)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	modules := map[string]Installed{}
	for _, module := range manifest.Modules {
		modules[module.Key] = module
	}
	return modules, err
}

// Downloads holds the text of the modules that `init` fetched, and parses each when it is first asked for.
// Such a module has no Dir and its ranges have no file name, so none of its places can be shown or written to.
// It is not for concurrent use.
type Downloads struct {
	records map[string]Installed
	byKey   map[string]*download
}

type download struct {
	names  []string
	texts  [][]byte
	module *Module
}

// ReadDownloads reads the modules below a .terraform, for an engine that ran in workDir.
func ReadDownloads(dataDir, workDir string, dialect Dialect) *Downloads {
	records, _ := ReadInstalled(dataDir) // a damaged list only ends the trace sooner
	d := &Downloads{records: records, byKey: map[string]*download{}}
	store, _ := filetree.Resolve(filetree.Disk, filepath.Join(dataDir, "modules"))
	// Every call has a copy of its own, and large roots call one module dozens of times.
	copies := map[string]*download{}
	for key, record := range records {
		dir, _ := filetree.Resolve(filetree.Disk, fspath.Absolute(workDir, record.Dir))
		if !fspath.Within(store, dir) {
			continue
		}
		if read, digest := readDownload(dir, dialect); read != nil {
			if copies[digest] == nil {
				copies[digest] = read
			}
			d.byKey[key] = copies[digest]
		}
	}
	return d
}

func readDownload(dir string, dialect Dialect) (read *download, digest string) {
	read = &download{names: configFiles(filetree.Disk, dir, dialect)}
	sum := sha256.New()
	for _, name := range read.names {
		text, err := filetree.Disk.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, ""
		}
		read.texts = append(read.texts, text)
		fmt.Fprintf(sum, "%q %d %s", name, len(text), text)
	}
	if len(read.names) == 0 {
		return nil, ""
	}
	return read, string(sum.Sum(nil))
}

// Module is the one that a caller's block has fetched, or nil if that is not at hand as a whole.
func (d *Downloads) Module(key string, caller *Module) *Module {
	if d == nil || caller == nil || d.byKey[key] == nil {
		return nil
	}
	if !d.records[key].fits(caller, "module."+key[strings.LastIndex(key, ".")+1:]) {
		return nil
	}
	read := d.byKey[key]
	if read.module == nil {
		read.module = newModule("", nil)
		for i, name := range read.names {
			if file, diags := syntax.NamelessFile(name, read.texts[i]); diags.HasErrors() {
				read.module.Doubtful = true
			} else {
				read.module.add(file)
			}
		}
	}
	if read.module.Doubtful {
		return nil
	}
	return read.module
}

// fits is false for what an earlier `init` left of another version. The engine spells the rest of a source its own way.
func (i Installed) fits(caller *Module, block string) bool {
	written := constantString(caller.Attribute(block, "source"))
	if len(caller.Blocks(block)) == 0 || written != "" && refOf(written) != refOf(i.Source) {
		return false
	}
	wanted, err := version.NewConstraint(constantString(caller.Attribute(block, "version")))
	if err != nil {
		return true // any version will do
	}
	installed, err := version.NewVersion(i.Version)
	return err == nil && wanted.Check(installed)
}

func refOf(address string) string {
	_, query, _ := strings.Cut(address, "?")
	values, _ := url.ParseQuery(query) // it keeps the pairs that are sound
	return values.Get("ref")
}

// IsLocal reports whether a module's source is a path from its caller.
func IsLocal(address string) bool {
	address = strings.ReplaceAll(address, `\`, "/")
	return strings.HasPrefix(address, "./") || strings.HasPrefix(address, "../")
}
