package session

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/plangate/plangate/pkg/internal/run/backend"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// OtherWorkspaces asks an initialised backend which workspaces it has besides the default one.
func (s *Session) OtherWorkspaces(ctx context.Context) ([]string, error) {
	if traits := s.Backend.Traits(); traits.Hosted || traits.NoWorkspaces {
		return nil, nil
	}
	names, err := s.workspaces(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == lock.DefaultWorkspace }), nil
}

// workspaces hides the copy's lock file from the engine meanwhile. The engine would hash every provider that it
// names, which takes a second for AWS, although listing workspaces runs none.
func (s *Session) workspaces(ctx context.Context) ([]string, error) {
	lockFile, aside := filepath.Join(s.WorkDir(), source.LockFileName), s.space.File("providers.lock")
	// Terragrunt would run `init` again, and a backend that we cannot read may be one that a provider brings.
	if s.Unit != nil || s.space.InPlace() || !s.Backend.Readable() || os.Rename(lockFile, aside) != nil {
		return s.Run.Workspaces(ctx)
	}
	names, err := s.Run.Workspaces(ctx)
	if lost := os.Rename(aside, lockFile); lost != nil {
		return nil, errors.Join(err, lost)
	}
	return names, err
}

// StateIsFilled reports whether the selected workspace's state has any resource or output.
func (s *Session) StateIsFilled(ctx context.Context) (bool, error) {
	if s.Backend.Traits().Hosted {
		return true, nil // it was set up for this root, and a merge may well start its first apply
	}
	if err := s.RefreshState(); err != nil {
		return false, err
	}
	data, err := s.Run.PullState(ctx)
	if err != nil {
		return false, err
	}
	// The engine prints nothing where there is no state, but so does one that broke off.
	if len(bytes.TrimSpace(data)) == 0 {
		return !s.hasNoState(ctx), nil
	}
	var state struct {
		Resources []struct{}
		Outputs   map[string]struct{}
	}
	understood := json.Unmarshal(data, &state) == nil
	return !understood || len(state.Resources)+len(state.Outputs) > 0, nil
}

// hasNoState looks for itself, and is false if it cannot tell.
func (s *Session) hasNoState(ctx context.Context) bool {
	file := s.Backend.StateFile()
	if file == "" {
		return s.Backend.Read(ctx).Revision == backend.NoState
	}
	info, err := os.Stat(s.space.Users(file))
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0
}
