package session

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// OtherWorkspaces asks an initialised backend which workspaces it has besides the default one.
func (s *Session) OtherWorkspaces(ctx context.Context) ([]string, error) {
	if traits := s.Backend.Traits(); traits.Hosted || traits.NoWorkspaces {
		return nil, nil
	}
	names, err := s.workspaces(ctx)
	return slices.DeleteFunc(names, func(name string) bool { return name == lock.DefaultWorkspace }), err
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
	return names, errors.Join(err, os.Rename(aside, lockFile))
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
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return false, err
	}
	var state struct {
		Resources []struct{}
		Outputs   map[string]struct{}
	}
	understood := json.Unmarshal(data, &state) == nil
	return !understood || len(state.Resources)+len(state.Outputs) > 0, nil
}
