package session

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/plangate/plangate/pkg/internal/run/awsauth"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/run/install"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// Start finds the engine, assumes the root's role and makes the copy. Close undoes it.
func (s *Session) Start(ctx context.Context) error {
	request, err := s.EngineRequest()
	if err != nil {
		return err
	}
	if s.terragrunt != "" {
		if err := install.CheckTerragrunt(ctx, s.terragrunt, s.Dir, s.Env); err != nil {
			return err
		}
	}
	found, err := s.FindEngine(ctx, request)
	if err != nil {
		return err
	}
	if role := s.Target.Settings.Role; role != "" {
		keys, err := awsauth.AssumeRole(ctx, role, s.Target.Settings.Env)
		if err != nil {
			return fail.Wrap(err, "The role "+prose.Code(role)+" could not be assumed.",
				"Check that it trusts the job's credentials, and that those may call `sts:AssumeRole`.")
		}
		s.override(keys)
	}
	return s.StartWith(ctx, found)
}

// FindEngine finds or downloads an engine that fits a request.
func (s *Session) FindEngine(ctx context.Context, request install.Request) (engine.Engine, error) {
	request.Dir = s.Dir
	request.ModuleDir = s.ModuleDir()
	request.Top = s.checkout.Top
	request.Mirror = s.checkout.Settings.Mirror
	request.CacheDir = s.checkout.CacheDir()
	request.Env = s.Env
	request.Progress = s.Progress
	found, err := install.Find(ctx, request)
	if err == nil {
		s.Tool = found.Kind
		s.Engine = found.String()
	}
	return found, err
}

// StartWith is Start for work that needs a given engine and no role.
func (s *Session) StartWith(ctx context.Context, found engine.Engine) error {
	s.Module = source.Load(s.ModuleDir(), install.Dialect(found.Kind))
	if err := s.resolveInputs(); err != nil {
		return err
	}
	if err := s.openSpace(ctx); err != nil {
		return err
	}
	s.DataDir = s.space.Path(s.spec.DataDir)
	own := []string{"TF_DATA_DIR=" + s.dataDirName(s.spec.Top), forceLocal + "=1"}
	s.Run = &engine.Run{
		Engine: found, Dir: s.space.Path(s.Dir), Terragrunt: s.terragrunt, VarFiles: s.VarFiles,
		Env:      slices.Concat(withoutWorkspace(s.Env), own, s.pluginCache(ctx)),
		Progress: s.Progress, Lifeline: s.space.Lifeline(),
	}
	vars := s.Target.Settings.Vars
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		s.Run.Vars = append(s.Run.Vars, name+"="+vars[name])
	}
	logins, err := s.credentials.Variables(s.space.File("ssh"))
	if err != nil {
		return errors.Join(err, s.Close())
	}
	s.Run.Env = append(s.Run.Env, logins...)
	if s.terragrunt != "" {
		s.Run.Env = append(s.Run.Env, s.terragruntEnv()...)
	}
	return s.tapEngine()
}

// pluginCache never leaves the engine with a cache that another engine writes to.
func (s *Session) pluginCache(ctx context.Context) []string {
	if !s.Unshared {
		if lease, err := s.store.Lease(ctx, filepath.Join(s.Dir, source.LockFileName)); err == nil {
			lease.Copy = s.Unit != nil && len(s.Unit.Dependencies) > 0
			s.lease = lease
			return lease.Env()
		}
	}
	return []string{"TF_PLUGIN_CACHE_DIR=" + s.space.File("")}
}

// Close removes the copy, and leaves the checkout as it was.
func (s *Session) Close() error {
	s.shown = nil
	if s.NeedsRealPath() {
		s.foreseen = append(s.space.Written(), filepath.Join(s.Dir, source.LockFileName))
	}
	s.readTap()
	if s.lease != nil {
		leaseErr := s.lease.Close(s.DataDir)
		return errors.Join(s.space.Close(), leaseErr)
	}
	return s.space.Close()
}

// PlanFile is where the session's saved plan goes.
func (s *Session) PlanFile() string { return s.space.File("plan") }

// WorkDir is where the engine runs, once the backend is loaded. Terragrunt has a directory of its own for that.
func (s *Session) WorkDir() string {
	if s.terragrunt != "" {
		return filepath.Dir(s.DataDir)
	}
	return s.Run.Dir
}
