package session

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/reads"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// State is where a root keeps its state.
type State struct {
	// Place is what other roots name to read the state's outputs.
	Place roots.State
	// Location names the state without credentials, and Digest stands for it in reports. Both are empty if it is not known.
	Location, Digest string
}

// UseBackend takes a backend for the root's, and learns its credentials and where its state is.
func (s *Session) UseBackend(backend lock.Backend) {
	s.readTap()
	backend.Overrides = s.overrides
	backend.LearnSecrets(s.Secrets)
	s.Backend = backend
	place := roots.State{Dir: s.Target.Dir, Backend: backend.Type, Workspace: s.Target.Workspace, Config: backend.Strings()}
	if file := backend.StateFile(); file != "" {
		place.Config["path"] = file
	}
	where := lock.Locate(backend.Type, place.Config, s.Target.Workspace, environ.Getter(s.Env))
	// The checkout lies elsewhere in another job.
	s.State = State{Place: place, Location: where, Digest: lock.Digest(strings.TrimPrefix(where, s.checkout.Top))}
}

// StateIsCached reports whether a unit's local state lies in Terragrunt's cache.
func (s *Session) StateIsCached() bool { return s.cachedState != "" }

// BackendFromFiles spares an `init` that could write an empty state, if the files say all that it would.
func (s *Session) BackendFromFiles() bool {
	kind, settings := s.Module.Backend, s.DeclaredSettings(s.Module)
	if _, initialised := s.UserBackend(); initialised || s.Unit != nil {
		return false
	}
	if !lock.TraitsOf(kind).ReadWithoutInit || len(settings.Lacking(kind)) > 0 {
		return false
	}
	config, err := json.Marshal(settings)
	s.Backend = lock.Backend{Type: kind, Config: config, Dir: s.Dir, Workspace: s.Target.Workspace, Overrides: s.overrides}
	s.Backend.LearnSecrets(s.Secrets)
	return err == nil
}

// DeclaredSettings includes those in TF_CLI_ARGS, which come first on the engine's command line.
func (s *Session) DeclaredSettings(module *source.Module) Settings {
	var configs []string
	for _, item := range reads.FromEnvironment(s.Env, "init").BackendConfig {
		if !strings.Contains(item, "=") {
			item = fspath.Absolute(s.Dir, item)
		}
		configs = append(configs, item)
	}
	return module.DeclaredBackend(append(configs, s.BackendConfig...))
}

// UserBackend is the backend that the user's own `init` set up, if they ran one.
func (s *Session) UserBackend() (lock.Backend, bool) {
	if _, err := os.Stat(s.UserDataDir()); err != nil && !s.needsNoDataDir() {
		return lock.Backend{}, false
	}
	backend, err := lock.LoadBackend(s.UserDataDir(), s.Dir, s.Target.Workspace)
	if err != nil {
		return lock.Backend{Type: "unreadable"}, true
	}
	backend.Overrides = s.overrides
	backend.LearnSecrets(s.Secrets)
	// After `init -backend=false` there is no record, but the state is not local either.
	return backend, !backend.Traits().Local || lock.TraitsOf(s.Module.Backend).Local
}

// needsNoDataDir reports whether a root has its state beside it, and no backend or provider for `init` to set up.
func (s *Session) needsNoDataDir() bool {
	isUnit := s.Target.Root != nil && s.Target.Root.Unit != nil
	downloaded := func(provider string) bool { return provider != "terraform" }
	if isUnit || s.Module.Backend != "" || s.Module.Doubtful || slices.ContainsFunc(s.Module.Providers(), downloaded) {
		return false
	}
	_, err := os.Stat(lock.Backend{Type: lock.DefaultType, Dir: s.Dir, Workspace: s.Target.Workspace}.StateFile())
	return err == nil
}
