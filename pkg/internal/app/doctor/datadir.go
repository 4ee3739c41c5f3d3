package doctor

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// installed checks the providers and modules in the user's .terraform.
func (l localInstall) installed() []Check {
	fits := DataDir.ok("`.terraform` fits the configuration and the lock file.")
	return slices.Concat(l.providers(), l.modules(), []Check{fits})
}

func (l localInstall) providers() (checks []Check) {
	pins, err := readPins(l.LockFile)
	if err != nil {
		const summary = "The providers in `.terraform` were not compared with the lock file, which could not be read."
		return []Check{DataDir.Result(Unknown, summary, "").with(err.Error())}
	}
	needed, _ := readPins(l.Fresh.LockFile) // without it, all that are pinned count
	var stale []string
	for _, address := range slices.Sorted(maps.Keys(pins)) {
		pinned := pins[address]
		if _, ok := needed[address]; !ok && needed != nil {
			continue
		}
		dir := pinned.dir(l.DataDir, l.Platform)
		platforms, versions := otherNames(dir), otherNames(filepath.Dir(dir))
		accepted, err := pinned.accepts(dir)
		missing := errors.Is(err, fs.ErrNotExist)
		name := prose.Code(address)
		switch {
		case missing && len(platforms) > 0:
			stale = append(stale, "has "+name+" for "+prose.Codes(platforms, 2)+", not for "+prose.Code(l.Platform))
		case missing && len(versions) > 0:
			stale = append(stale, "has "+name+" "+prose.Codes(versions, 2)+" where the lock file pins "+prose.Code(pinned.Version))
		case missing:
			stale = append(stale, "lacks "+name)
		case err != nil:
			checks = append(checks, DataDir.Result(Unknown, "The installed "+name+" could not be read.", "").with(err.Error()))
		case !accepted && len(pinned.Hashes) > 0:
			stale = append(stale, "has a package of "+name+" that matches no checksum in the lock file")
		}
	}
	for _, address := range slices.Sorted(maps.Keys(needed)) {
		_, pinned := pins[address]
		if _, err := os.Stat(filepath.Join(l.DataDir, "providers", address)); !pinned && err != nil {
			stale = append(stale, "lacks "+prose.Code(address))
		}
	}
	if len(stale) > 0 {
		checks = append(checks, DataDir.Result(Fail, "`.terraform` "+prose.List(stale, 3)+".",
			"Delete `.terraform/providers` and run "+l.command("init")+"."))
	}
	return checks
}

// otherNames lists what lies beside a path.
func otherNames(path string) (names []string) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // nothing lies in a missing directory
	for _, entry := range entries {
		if entry.Name() != filepath.Base(path) && !strings.HasSuffix(entry.Name(), ".lock") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// modules takes the wanted sources from the fresh install, where the engine has spelt them its own way.
func (l localInstall) modules() (checks []Check) {
	own, err := source.ReadInstalled(l.DataDir)
	if err != nil {
		return []Check{DataDir.Result(Fail, "The list of modules in `.terraform` cannot be read.",
			"Delete `.terraform/modules` and run "+l.command("init")+".").with(err.Error())}
	}
	fresh, _ := source.ReadInstalled(l.Fresh.DataDir) // what it lacks is reported below
	var stale, unchecked []string
	var visit func(prefix string, callers []*source.Module)
	visit = func(prefix string, callers []*source.Module) {
		module := callers[len(callers)-1]
		calls := module.CallConstraints()
		for _, name := range slices.Sorted(maps.Keys(calls)) {
			key := prefix + name
			have, installed := own[key]
			want, known := fresh[key]
			otherSource := known && have.Source != want.Source
			switch {
			case !installed || otherSource || !allows(calls[name], have.Version):
				stale = append(stale, key)
			case !known:
				unchecked = append(unchecked, key)
			case module.Call(name) != nil && !slices.Contains(callers, module.Call(name)):
				visit(key+".", append(slices.Clip(callers), module.Call(name)))
			}
		}
	}
	visit("", []*source.Module{l.Module})
	if len(stale) > 0 {
		modules := prose.Pick(len(stale), "module ", "modules ") + prose.Codes(stale, 3)
		checks = append(checks, DataDir.Result(Fail, "`.terraform` lacks the configured source or version of the "+modules+".",
			"Run "+l.command("init")+"."))
	}
	if len(unchecked) > 0 {
		checks = append(checks, DataDir.Result(Unknown,
			"`init` did not get as far as "+prose.Codes(unchecked, 3)+", so the installed modules were not compared.", ""))
	}
	return checks
}

// allows leaves a constraint that cannot be read to the engine.
func allows(constraint, installed string) bool {
	constraints, err := version.NewConstraint(constraint)
	have, _ := version.NewVersion(installed)
	return err != nil || have != nil && constraints.Check(have)
}
