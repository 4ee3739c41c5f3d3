package targets

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/tf/cliargs"
)

// withBackendConfig is a root's state with just some backend files.
func (s *Selector) withBackendConfig(root *roots.Root, files []string) state {
	t := Target{Dir: root.Dir, Root: root, Workspace: defaultWorkspace}
	t.Settings.BackendConfig = files
	return s.stateOf(t)
}

// locates reports whether the backend block and some files say all about where a state is.
func (s *Selector) locates(root *roots.Root, files []string) bool {
	return s.location(s.withBackendConfig(root, files), defaultWorkspace) != ""
}

// namesItsState reports whether the backend block says it all. One that is empty is left for files to fill in.
func (s *Selector) namesItsState(root *roots.Root) bool {
	return (root.Module.Backend == "" || !root.Module.BareBackend()) && s.locates(root, nil)
}

// initialisedOtherwise reports whether TF_CLI_ARGS or the user's own `init` gives a root other
// settings than a file has.
func (s *Selector) initialisedOtherwise(root *roots.Root, file string) bool {
	if file == "" {
		return false
	}
	if cliargs.Find(cliargs.For("init", s.repo.Getenv), "backend-config") != "" {
		return true
	}
	same, initialised := s.initialisedAs(s.withBackendConfig(root, []string{file}))
	return initialised && !same
}

// initialisedAs holds a state against the one that the user's own `init` recorded, if they ran one.
func (s *Selector) initialisedAs(st state) (same, initialised bool) {
	var record struct {
		Backend *struct{ Config map[string]json.RawMessage }
	}
	data, _ := filetree.Disk.ReadFile(filepath.Join(s.repo.DataDir(s.repo.Absolute(st.Dir)), "terraform.tfstate"))
	if json.Unmarshal(data, &record) != nil || record.Backend == nil {
		return false, false
	}
	return !slices.ContainsFunc(slices.Concat(roots.StateNames, roots.StatePlaces), func(name string) bool {
		var recorded string
		_ = json.Unmarshal(record.Backend.Config[name], &recorded) // one that is absent is empty
		return st.backend.Settings[name] != "" && st.backend.Settings[name] != recorded
	}), true
}
