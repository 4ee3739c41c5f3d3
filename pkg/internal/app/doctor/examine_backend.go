package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

var backendChanged = regexp.MustCompile(`Backend configuration (block has )?changed|Backend initialization required`)

// An initTrial is how `init` fared with the backend. The zero value is one that was not run.
type initTrial struct {
	err       error
	succeeded bool
	// changed is set if the engine refused the backend in the user's .terraform, and accepted if it took it.
	changed, accepted bool
}

// checkBackend runs `init` only where that writes nothing, and gets the settings even where it fails.
func (e *examination) checkBackend(ctx context.Context, installed bool) error {
	if e.configured.Backend == "" && e.configured.Doubtful && !installed {
		return fail.New("The configuration could not be read in full, so its backend is unknown.", "")
	}
	kind := cmp.Or(e.configured.Backend, lock.DefaultType)
	var trial initTrial
	if installed && lock.TraitsOf(kind).InitOnlyReads {
		trial = e.tryInit(ctx)
	}
	settings := e.session.DeclaredSettings(e.configured).Over(e.checkRecord(kind, trial))
	if err := e.session.LoadBackend(ctx); err != nil {
		return err
	}
	unrecorded := e.configured.Backend != "" && len(e.session.Backend.Config) == 0
	if unrecorded || e.session.Backend.Type != kind {
		if lacking := settings.Lacking(kind); len(lacking) > 0 {
			e.addLacking(lacking, trial)
			return nil
		}
		config, err := json.Marshal(settings)
		if err != nil {
			return err
		}
		e.session.Backend.Type = kind
		e.session.Backend.Config = e.session.InCheckoutTerms(config)
		e.session.Backend.LearnSecrets(e.session.Secrets)
		trial.succeeded = false // an `init` that recorded no backend did not reach one
	}
	e.probeBackend(ctx, trial)
	return nil
}

// tryInit stays in the default workspace: in another, the engine can lock, or create a state.
func (e *examination) tryInit(ctx context.Context) (trial initTrial) {
	if err := e.session.SeedDataDir(); err != nil {
		return initTrial{err: err}
	}
	record := filepath.Join(e.session.DataDir, "terraform.tfstate")
	_, err := os.Stat(record)
	seeded := err == nil
	trial.err = e.session.Init(ctx)
	trial.changed = seeded && trial.err != nil && backendChanged.MatchString(trial.err.Error())
	if trial.changed {
		trial.err = os.Remove(record)
		if trial.err == nil {
			trial.err = e.session.Init(ctx)
		}
	}
	trial.succeeded = trial.err == nil
	trial.accepted = seeded && trial.succeeded && !trial.changed
	return trial
}

func (e *examination) probeBackend(ctx context.Context, trial initTrial) {
	// Never the engine's attempt, which takes the lock.
	read := func() report.Lock {
		return *e.session.Masked(e.session.Examined(e.session.Backend.Read)(ctx).Lock)
	}
	checks, err := judgeBackend(ctx, e.session.Backend, read, trial.succeeded)
	if err != nil {
		checks = Backend.From(Unknown, e.session.Problems(err))
	}
	// The engine's own words are needed only where no check has found the cause.
	if trial.err != nil && !trial.changed && !anyFailed(checks, Backend, Permissions, Digest, LockTable) {
		checks = slices.DeleteFunc(checks, func(c Check) bool { return c.ID == Backend })
		checks = append(checks, Backend.From(Fail, e.session.Problems(trial.err))...)
	}
	e.add(checks...)
	if trial.succeeded && !anyFailed(checks, Permissions) {
		e.checkWorkspace(ctx)
	}
}

func (e *examination) checkWorkspace(ctx context.Context) {
	workspace := e.session.Target.Workspace
	if workspace == lock.DefaultWorkspace {
		return
	}
	existing, err := e.session.Run.Workspaces(ctx)
	switch {
	case slices.Contains(existing, workspace):
	case err != nil:
		e.add(Backend.From(Unknown, e.session.Problems(err))...)
	default:
		e.add(Backend.Result(Fail,
			"The workspace "+prose.Code(workspace)+" does not exist. There is "+prose.Codes(existing, 8)+".",
			"Check its name, or run "+e.command("workspace new "+workspace)+"."))
	}
}

// addLacking reports settings that are not known, after the engine's own error if that has a known cause.
func (e *examination) addLacking(names []string, trial initTrial) {
	if trial.err != nil {
		problems := e.session.Problems(trial.err)
		if slices.ContainsFunc(problems, func(p report.Problem) bool { return p.Cause != "" }) {
			e.add(Backend.From(Fail, problems)...)
		}
	}
	subject := "The backend's " + prose.Codes(names, 4) + prose.Pick(len(names), " is", " are")
	e.add(Backend.Result(Unknown, subject+" not known, so the state and its lock were not checked.",
		"Pass the backend's settings with `--backend-config`, or run "+e.command("init")+" first."))
}

func (e *examination) command(args string) string {
	return prose.Code(string(e.session.Tool) + " " + args)
}
