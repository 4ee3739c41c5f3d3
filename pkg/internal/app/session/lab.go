package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/experiment"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// Lab plans a session's root with other contents in some of its files, with no refresh and no lock.
// It takes the copy over, so it is the last thing that a session does.
type Lab struct {
	// Refreshed is set if trials start from the state that the session's plan has refreshed, in a private file.
	// Otherwise they read the backend.
	Refreshed bool

	s   *Session
	run engine.Run
	// altered has the files that differ from the checkout's.
	altered experiment.Files
	// providers are those that the session's own plan ran.
	providers []string
}

// programProviders start whatever program a configuration names, while it is planned.
var programProviders = []string{"hashicorp/external", "scottwinkler/shell", "EppO/toolbox"}

// These say why there is no trial, in words that fit after a colon.
var (
	errRemote   = errors.New("the plan is made remotely")
	errInPlace  = errors.New("the root is planned in the checkout itself")
	ErrPrograms = errors.New("it could run other programs than the review did")
)

// OpenLab comes after the session's own plan, which it is given.
func (s *Session) OpenLab(planned *plan.Plan) (*Lab, error) {
	switch {
	case s.remote != nil:
		return nil, errRemote
	case s.space.InPlace():
		return nil, errInPlace
	case slices.ContainsFunc(s.configurationFiles(), s.startsOwnPrograms):
		return nil, ErrPrograms
	}
	l := &Lab{s: s, run: *s.Run, altered: experiment.Files{}}
	l.run.Env = append(slices.Clip(l.run.Env), "TG_NO_AUTO_INIT=true")
	l.providers = l.installed()
	saved, err := os.ReadFile(s.PlanFile())
	// Terragrunt would put its own backend back.
	if state := plan.RefreshedState(saved); err == nil && state != nil && s.Unit == nil {
		if state, err = planned.Rewind(state); err != nil {
			return nil, err
		}
		l.Refreshed = true
		return l, l.useState(state)
	}
	return l, nil
}

// startsOwnPrograms leaves downloaded modules out: Plan sees to it that those stay as they are.
func (s *Session) startsOwnPrograms(file string) bool {
	data, _ := os.ReadFile(file) // what cannot be read is no part of the plan
	return !fspath.Within(s.DataDir, file) && experiment.StartsPrograms(data)
}

func (l *Lab) installed() []string {
	all, _ := source.ProvidersIn(filepath.Join(l.s.WorkDir(), source.LockFileName))
	return all
}

// useState gives the copy a local backend with a state, and records that as `init` would, which saves running it.
// An engine that does not take the record refuses to plan.
func (l *Lab) useState(state []byte) error {
	s := l.s
	selected, _ := os.ReadFile(filepath.Join(s.DataDir, "environment")) // without one, it is the default
	workspace := cmp.Or(environ.Get(l.run.Env, "TF_WORKSPACE"), strings.TrimSpace(string(selected)), lock.DefaultWorkspace)
	dir := s.space.File("refreshed")
	if err := os.MkdirAll(filepath.Join(dir, workspace), 0o700); err != nil {
		return err
	}
	file := filepath.Join(dir, workspace, "terraform.tfstate")
	settings, _ := json.Marshal(map[string]string{"path": file, "workspace_dir": dir}) // strings always encode
	override := fmt.Appendf(nil, `{"terraform": {"backend": {"local": %s}}}`, settings)
	record := fmt.Appendf(nil, `{"version": 3, "backend": {"type": "local", "config": %s}}`, settings)
	return errors.Join(
		os.WriteFile(file, state, 0o600),
		s.Put(filepath.Join(s.Dir, "zzz_plangate_override.tf.json"), override),
		os.WriteFile(filepath.Join(s.DataDir, "terraform.tfstate"), record, 0o600),
	)
}

// Plan tells what the root would do with some files in place of the checkout's.
func (l *Lab) Plan(ctx context.Context, files experiment.Files) (engine.Effects, error) {
	if err := l.arrange(files); err != nil {
		return engine.Effects{}, err
	}
	effects, err := l.run.Rehearse(ctx, "-out="+l.planFile())
	if failure, failed := errors.AsType[*engine.Failure](err); !failed || !failure.WantsInit() {
		return effects, err
	}
	if err := l.install(ctx); err != nil {
		return effects, err
	}
	return l.run.Rehearse(ctx, "-out="+l.planFile())
}

func (l *Lab) planFile() string { return l.s.space.File("trial") }

// Show converts the latest trial to JSON, which holds every secret in clear.
func (l *Lab) Show(ctx context.Context) ([]byte, error) {
	return l.run.Show(ctx, l.planFile())
}

func (l *Lab) arrange(files experiment.Files) error {
	for name := range l.altered {
		if _, staysAltered := files[name]; !staysAltered {
			if err := l.restore(l.s.checkout.Absolute(name)); err != nil {
				return err
			}
		}
	}
	l.altered = files
	for name, data := range files {
		if err := l.s.Put(l.s.checkout.Absolute(name), data); err != nil {
			return err
		}
	}
	// The session's own plan reads var files where they are. One that the trial lacks gave no values.
	l.run.VarFiles = nil
	for i, file := range l.s.VarFiles {
		switch data, altered := files[l.s.checkout.Relative(file)]; {
		case !altered:
			l.run.VarFiles = append(l.run.VarFiles, l.s.Run.VarFiles[i])
		case data != nil:
			l.run.VarFiles = append(l.run.VarFiles, l.s.space.Path(file))
		}
	}
	return nil
}

func (l *Lab) restore(path string) error {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return l.s.Put(path, data)
}

// install fetches the modules and providers that a trial names. It never touches a backend.
func (l *Lab) install(ctx context.Context) error {
	if slices.ContainsFunc(l.providers, func(name string) bool { return slices.Contains(programProviders, name) }) {
		return ErrPrograms
	}
	// A lock file that `init` wrote would hold the trial to the versions of the last one.
	lockFile := filepath.Join(l.s.Dir, source.LockFileName)
	if _, altered := l.altered[l.s.checkout.Relative(lockFile)]; !altered {
		if err := l.restore(lockFile); err != nil {
			return err
		}
	}
	if err := l.s.withProviders(ctx, func() error { return l.run.InitProviders(ctx) }); err != nil {
		return err
	}
	for _, name := range l.installed() {
		if !slices.Contains(l.providers, name) && !slices.Contains(readOnlyProviders, name) {
			return ErrSpoilt
		}
	}
	return nil
}

// ErrSpoilt ends all trials: one has installed a provider that the review did not run, and that may write files or
// start programs.
var ErrSpoilt = errors.New("it needs a provider that the review did not run")
