// Package session puts an engine to work on one target, in a private copy. Every use case that runs one goes through it.
package session

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/run/moduleauth"
	"github.com/plangate/plangate/pkg/internal/run/providers"
	"github.com/plangate/plangate/pkg/internal/run/scratch"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/internal/tf/terragrunt"
)

// Session is the work on one target. New only describes it; Start finds the engine and makes the copy.
// What it has learnt can still be read after Close.
type Session struct {
	Target targets.Target
	// Dir is the target's directory in the checkout.
	Dir string
	// Unit is nil unless Terragrunt plans the root.
	Unit *terragrunt.Unit
	// Secrets are the checkout's, and those learnt from this root.
	Secrets *secret.Set
	// Env is the checkout's environment with the root's own variables.
	Env []string
	// Unshared does without the shared provider cache.
	Unshared bool

	// Start fills these in. Engine is its name and version, and DataDir its .terraform.
	Tool                    engine.Kind
	Engine                  string
	Module                  *source.Module
	VarFiles, BackendConfig []string
	Run                     *engine.Run
	DataDir                 string

	// Initialise fills these in.
	Backend lock.Backend
	State   State

	checkout *checkout.Checkout
	store    *providers.Store
	log      Log
	// overrides are the root's own variables.
	overrides map[string]string
	// credentials open private modules.
	credentials moduleauth.Credentials
	// terragrunt is that program's path, for a unit.
	terragrunt string
	space      *scratch.Space
	spec       scratch.Spec
	// atRealPath is set for a second session, after the first was misplaced: its copy's path could show in the plan.
	atRealPath, misplaced bool
	// foreseen are the paths that were written in the first session's copy.
	foreseen []string
	// shown is the saved plan as JSON, once it has been converted.
	shown []byte
	// lease is nil when the shared provider cache is not used.
	lease *providers.Lease
	// stateDir is where a relative local state really is.
	stateDir string
	// cachedState is where a state from the user's Terragrunt cache goes in ours.
	cachedState string
	notes       unitNotes
	// remote is set by PreparePlan if the plan is made by HCP Terraform or Terraform Enterprise.
	remote *remoteRuns
}

// Log receives a session's masked lines. An urgent one is shown at once, even among other roots.
type Log func(line string, urgent bool)

// Group makes sessions that share downloaded providers.
type Group struct {
	checkout *checkout.Checkout
	store    *providers.Store
}

const limitVariable = "PLANGATE_PROVIDER_CACHE_MIB"

// NewGroup is for a use case that works on several targets.
func NewGroup(c *checkout.Checkout) Group {
	store := &providers.Store{Dir: filepath.Join(c.CacheDir(), "providers")}
	if text := c.Getenv(limitVariable); text != "" {
		if mebibytes, err := strconv.ParseInt(text, 10, 32); err == nil && mebibytes > 0 {
			store.Limit = mebibytes << 20
		} else {
			c.Progress(limitVariable + " is ignored, as it is not a whole number from 1")
		}
	}
	return Group{c, store}
}

// New is for a use case that works on one target.
func New(c *checkout.Checkout, t targets.Target) *Session {
	return NewGroup(c).New(t, func(line string, _ bool) { c.Progress(line) })
}

// New describes the work on a target, and does none of it.
func (g Group) New(t targets.Target, log Log) *Session {
	dir := g.checkout.Absolute(t.Dir)
	s := &Session{
		Target: t, Dir: dir, Secrets: g.checkout.Secrets.Clone(), Env: g.checkout.Env, Tool: engine.Terraform,
		checkout: g.checkout, store: g.store, log: log, overrides: map[string]string{}, stateDir: dir,
	}
	if t.Root != nil {
		s.Unit = t.Root.Unit
	}
	// The Action's registry tokens are not in the process's environment, where a backend's driver looks.
	for _, entry := range s.Env {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "TF_TOKEN_") {
			s.overrides[name] = value
		}
	}
	s.override(t.Settings.Env)
	for _, value := range t.Settings.FromJob {
		s.Secrets.Add(value)
	}
	s.credentials = moduleauth.Read(s.Env, g.checkout.Getenv("GITHUB_SERVER_URL"))
	s.credentials.LearnSecrets(s.Secrets)
	return s
}

func (s *Session) override(variables map[string]string) {
	for name, value := range variables {
		s.overrides[name] = value
		s.Env = append(slices.Clip(s.Env), name+"="+value)
		s.Secrets.AddNamed(name, value)
	}
}

// Progress logs a line under the target's name.
func (s *Session) Progress(line string) { s.log(s.logLine(line), false) }

// Announce is Progress that is shown at once.
func (s *Session) Announce(line string) { s.log(s.logLine(line), true) }

func (s *Session) logLine(line string) string {
	return prose.OneLine(s.Secrets.Scrub(s.Target.Name() + ": " + line))
}

// ModuleDir is where the root's configuration is: in its directory, or in a Terragrunt unit's local source.
func (s *Session) ModuleDir() string {
	if s.Unit != nil && s.Unit.Module != "" {
		return s.Unit.Module
	}
	return s.Dir
}

// UserDataDir is the user's own .terraform, which is only read.
func (s *Session) UserDataDir() string { return s.checkout.DataDir(s.Dir) }

// Started does work between Start and Close.
func (s *Session) Started(ctx context.Context, work func() error) (err error) {
	if err := s.Start(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	return work()
}

// Initialised is Started, with Initialise before the work.
func (s *Session) Initialised(ctx context.Context, work func() error) error {
	return s.Started(ctx, func() error {
		if err := s.Initialise(ctx); err != nil {
			return err
		}
		return work()
	})
}

// InTime holds work other than a plan to the root's time limit.
func (s *Session) InTime(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, s.Target.Settings.Timeout)
	defer cancel()
	err := work(ctx)
	if err == nil || !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return err
	}
	late := fail.New("This took longer than "+s.Target.Settings.Timeout.String()+", and was stopped.", "Check that the backend can be reached, or raise `timeout` in the settings.")
	// What was explained already says what became of the lock.
	explained, _ := errors.AsType[fail.Error](err)
	return fail.Error(append(fail.Problems(late), explained...))
}
