package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"slices"

	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// PlanOptions say how the session's own plan is masked.
func (s *Session) PlanOptions(ctx context.Context) plan.Options {
	s.readTap()
	return plan.Options{
		Secrets: s.Secrets, HideValues: s.checkout.Settings.HideValues || s.remote.hidesValues(),
		Redacted:           s.remote != nil && s.remote.latest.Redacted,
		Dependencies:       s.notes.dependencies,
		UnseenDependencies: len(s.notes.dependencies) == 0 && s.hasDependencies(),
		AskState:           func(states []plan.RemoteState) []plan.Outputs { return s.outputsOf(ctx, states) },
	}
}

// PlanFileOptions say how a plan is masked that was made elsewhere. Saved says that an engine has just converted it.
func (s *Session) PlanFileOptions(ctx context.Context, saved bool) plan.Options {
	options := plan.Options{
		Secrets: s.Secrets, HideValues: s.checkout.Settings.HideValues, UnseenDependencies: s.hasDependencies(),
	}
	if s.Module != nil && !s.checkout.Untrusted {
		options.AskState = func(states []plan.RemoteState) []plan.Outputs { return s.outputsAfresh(ctx, states, saved) }
	}
	return options
}

// outputsAfresh is outputsOf outside Start and Close. It starts an engine only for a state that is no local file,
// and only where one is at hand: it has converted the plan, or the user has run `init`.
func (s *Session) outputsAfresh(ctx context.Context, states []plan.RemoteState, saved bool) []plan.Outputs {
	answers := make([]plan.Outputs, len(states))
	allLocal := true
	for i, state := range states {
		file := s.backendOf(state, s.Dir).StateFile()
		answers[i] = outputsInFile(file)
		allLocal = allLocal && file != ""
	}
	if _, uninitialised := os.Stat(s.UserDataDir()); allLocal || !saved && uninitialised != nil {
		return answers
	}
	asking := Group{s.checkout, s.store}.New(s.Target, s.log)
	asking.Unit = nil
	// Without an answer, the outputs are judged by their look.
	_ = asking.InTime(ctx, func(ctx context.Context) error {
		return asking.Started(ctx, func() error {
			answers = asking.outputsOf(ctx, states)
			return nil
		})
	})
	return answers
}

func (s *Session) backendOf(state plan.RemoteState, dir string) lock.Backend {
	return lock.Backend{
		Type: state.Backend, Config: state.Config, Workspace: cmp.Or(state.Workspace, lock.DefaultWorkspace),
		Dir: dir, Overrides: s.overrides,
	}
}

func outputsInFile(file string) plan.Outputs {
	state, _ := os.ReadFile(file) // what cannot be read gives no outputs
	return plan.OutputsOfState(state)
}

func (s *Session) hasDependencies() bool {
	root := s.Target.Root
	return root != nil && root.Unit != nil && len(root.Unit.Dependencies) > 0
}

// statesAtOnce bounds the engines that read other roots' outputs side by side.
const statesAtOnce = 4

// outputsOf reads the outputs of other roots' states. One that cannot be read gives none.
func (s *Session) outputsOf(ctx context.Context, states []plan.RemoteState) []plan.Outputs {
	s.Progress("asking which outputs of " + prose.Count(len(states), "other state") + " are sensitive")
	answers := make([]plan.Outputs, len(states))
	var readers crash.Group
	readers.SetLimit(statesAtOnce)
	for i, state := range states {
		readers.Go(func() error {
			answers[i] = s.outputsIn(ctx, s.backendOf(state, s.WorkDir()))
			return nil
		})
	}
	_ = readers.Wait() // none fails
	return answers
}

func (s *Session) outputsIn(ctx context.Context, other lock.Backend) plan.Outputs {
	if file := other.StateFile(); file != "" {
		return outputsInFile(file)
	}
	// Where there is no state, `init` can write one.
	onlyReads := other.Traits().InitOnlyReads && other.Workspace == lock.DefaultWorkspace
	if !onlyReads && !other.Read(ctx).HasState() {
		return plan.Outputs{}
	}
	var settings map[string]any
	if json.Unmarshal(other.Config, &settings) != nil || settings == nil {
		settings = map[string]any{}
	}
	if other.Traits().IgnoresLockFlag {
		settings["lock"] = false
	}
	run := *s.Run
	run.Env = slices.Clone(run.Env)
	for name, value := range s.overrides {
		run.Env = append(run.Env, name+"="+value)
	}
	printed, err := run.OutputsOf(ctx, s.space.File("state-"+rand.Text()), other.Type, settings, other.Workspace)
	if err != nil {
		return plan.Outputs{}
	}
	return plan.ReadOutputs(printed)
}
