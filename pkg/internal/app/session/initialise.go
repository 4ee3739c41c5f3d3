package session

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/run/scratch"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/estimate"
)

// Initialise runs `init` and selects the workspace, without ever creating one.
func (s *Session) Initialise(ctx context.Context) error {
	s.Progress("initialising with " + s.Run.String())
	if err := s.SeedDataDir(); err != nil {
		return err
	}
	// In the checkout itself, the stand-ins of the caches have those states already.
	if s.Unit != nil && !s.space.InPlace() {
		if err := s.copyDependencyStates(ctx, s.Unit, map[string]bool{}); err != nil {
			return err
		}
	}
	if err := s.checkHostedWorkspace(ctx); err != nil {
		return err
	}
	if err := s.Init(ctx); err != nil {
		return err
	}
	if err := s.LoadBackend(ctx); err != nil {
		return err
	}
	declared := s.Module.Backend
	if s.Unit != nil {
		declared = s.Unit.Backend.Type
	}
	noneRecorded := s.Backend.Traits().Local && len(s.Backend.Config) == 0
	if noneRecorded && !lock.TraitsOf(declared).Local && declared != estimate.Anything {
		// A local state that does not exist would read as free and empty.
		return fail.New("`init` reported success, but did not set up the "+prose.Code(declared)+" backend.", "Take `-backend=false` out of `TF_CLI_ARGS_init`, and point `--tool` at the engine itself.")
	}
	workspace := s.Target.Workspace
	if workspace == lock.DefaultWorkspace || s.hosted() {
		return nil
	}
	// With TF_WORKSPACE naming one that is missing, even `plan -lock=false` creates it.
	if existing, err := s.workspaces(ctx); !slices.Contains(existing, workspace) {
		if err != nil {
			return err
		}
		return fail.New("The workspace "+prose.Code(workspace)+" does not exist, and a review creates none. There is "+prose.Codes(existing, 8)+".",
			"Check its name and the right to list workspaces, or run "+prose.Code(string(s.Tool)+" workspace new "+workspace)+".")
	}
	if err := s.stopLocking(); err != nil {
		return err
	}
	s.Run.Env = append(s.Run.Env, "TF_WORKSPACE="+workspace)
	// This workspace's state may need a provider that the configuration no longer names.
	return s.Init(ctx)
}

// LoadBackend reads the backend that `init` recorded.
func (s *Session) LoadBackend(ctx context.Context) (err error) {
	if s.terragrunt != "" {
		if err := s.FindWorkingDir(ctx); err != nil {
			return err
		}
	}
	if s.Backend, err = lock.LoadBackend(s.DataDir, s.stateDir, s.Target.Workspace); err != nil {
		return err
	}
	// Terragrunt writes absolute paths, and the lock is on the real file.
	s.Backend.Config = s.InCheckoutTerms(s.Backend.Config)
	s.UseBackend(s.Backend)
	return nil
}

// hosted backends have no default workspace, so theirs must be selected before `init`.
func (s *Session) hosted() bool {
	return lock.TraitsOf(s.Module.Backend).Hosted
}

// SeedDataDir carries over the backend settings of an `init` that the user ran earlier.
func (s *Session) SeedDataDir() error {
	if err := os.MkdirAll(s.DataDir, 0o700); err != nil {
		return err
	}
	if s.hosted() && s.Target.Workspace != lock.DefaultWorkspace {
		s.Run.Env = append(s.Run.Env, "TF_WORKSPACE="+s.Target.Workspace)
	}
	users := s.space.Users(s.UserDataDir())
	earlier, err := lock.LoadBackend(users, s.Dir, s.Target.Workspace)
	if err != nil || earlier.Type != s.Module.Backend || len(s.BackendConfig) > 0 || s.Unit != nil {
		return nil //nolint:nilerr // a record that is damaged or of another backend is of no use
	}
	earlier.LearnSecrets(s.Secrets)
	const record = "terraform.tfstate"
	if err := scratch.CopyFile(filepath.Join(users, record), filepath.Join(s.DataDir, record)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Init runs `init` with the backend.
func (s *Session) Init(ctx context.Context) error {
	return s.withProviders(ctx, func() error { return s.Run.Init(ctx, s.BackendConfig) })
}

// InitProviders runs `init` without the backend.
func (s *Session) InitProviders(ctx context.Context) error {
	return s.withProviders(ctx, func() error { return s.Run.InitProviders(ctx) })
}

func (s *Session) withProviders(ctx context.Context, init func() error) error {
	if s.lease == nil {
		return init()
	}
	return s.lease.Init(ctx, init)
}
