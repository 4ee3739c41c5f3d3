package ready

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/merge"
	"github.com/plangate/plangate/pkg/internal/app/problem"
	"github.com/plangate/plangate/pkg/internal/app/session"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/run/awsauth"
	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Options say what Run waits for.
type Options struct {
	// StateFile, if set, is read instead of asking the engine. "-" is Stdin.
	StateFile string
	// Reports, if any, narrow the wait to what they changed.
	Reports []string
	// Timeout is 0 to go by the settings.
	Timeout time.Duration
}

// NotChecked is the result of a wait that reached no root.
func NotChecked(err error, secrets *secret.Set) Result {
	return withErrors(problem.Masked(err, secrets))
}

// Run waits until one root's resources can serve. What goes wrong is part of the result.
func Run(ctx context.Context, c *checkout.Checkout, options Options) Result {
	target, err := appliedTarget(c, options)
	if err != nil {
		return NotChecked(err, c.Secrets)
	}
	s := session.New(c, target)
	result, err := await(ctx, c, s, options)
	if ctx.Err() != nil {
		err = fail.New("The wait was cancelled.", "Run it again.")
	}
	if err != nil {
		result = withErrors(s.Problems(err))
	}
	result.Root = target.Name()
	return result
}

func appliedTarget(c *checkout.Checkout, options Options) (targets.Target, error) {
	switch {
	case c.Untrusted:
		return targets.Target{}, fail.New(
			"`ready` does not run on a fork's code: its engine and settings could read this workflow's secrets.",
			"Run it after the merge, on a checkout of your own branch.")
	case len(c.Choice.Dirs) > 1:
		return targets.Target{}, fail.New("`ready` waits for one root, but several are given.",
			"Use a step for each, with its own `header`.")
	case options.StateFile == "":
		return c.Selector().Only()
	}
	dir, err := c.Directory(c.Choice.Searched()[0])
	if err != nil {
		return targets.Target{}, err
	}
	return c.Selector().OnlyIn(dir)
}

func await(ctx context.Context, c *checkout.Checkout, s *session.Session, options Options) (_ Result, err error) {
	reports := make([]*report.Report, len(options.Reports))
	for i, name := range options.Reports {
		reports[i], err = merge.Read(name, fspath.Absolute(c.WorkDir, name))
		if err != nil {
			return Result{}, err
		}
	}
	var data []byte
	if options.StateFile == "" {
		data, err = showState(ctx, s)
	} else {
		s.Progress("reading the state")
		data, err = readStateFile(ctx, c, options.StateFile)
	}
	if err != nil {
		return Result{}, err
	}
	settings := s.Target.Settings
	check := Check{
		Ready: settings.Ready, Secrets: s.Secrets, Progress: s.Progress, Getenv: environ.Getter(s.Env),
		AWS: func() (aws.Config, error) { return awsauth.Config(ctx, settings.Role, settings.Env) },
	}
	check.Timeout = cmp.Or(options.Timeout, check.Timeout)
	check.State, err = readState(data, s.Secrets)
	if err == nil && len(reports) > 0 {
		check.Only, err = changed(reports, identity(s))
	}
	if err != nil {
		return Result{}, err
	}
	return check.Run(ctx)
}

// identity is what the root is found by in a report.
func identity(s *session.Session) report.Root {
	root := report.Root{Dir: s.Target.Dir, Workspace: s.Target.Workspace, Environment: s.Target.Environment}
	// The first apply puts a unit's local state in Terragrunt's cache, so its review saw another place.
	if !s.StateIsCached() {
		root.State = s.State.Digest
	}
	return root
}

func readStateFile(ctx context.Context, c *checkout.Checkout, file string) (data []byte, err error) {
	in, err := c.Open(ctx, file)
	if err == nil {
		defer in.Close()
		data, err = io.ReadAll(plan.Limited(in))
	}
	if err != nil {
		return nil, fail.Wrap(err, "The state file "+prose.Code(file)+" could not be read.",
			"Check the path, and that the step that writes it ran.")
	}
	return data, nil
}

func showState(ctx context.Context, s *session.Session) (data []byte, err error) {
	limit := s.Target.Settings.Timeout
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err = s.Started(ctx, func() (err error) {
		// On these backends, `init` would write an empty state where there is none.
		if s.BackendFromFiles() {
			if reading := s.Backend.Read(ctx); reading.State == report.LockFree && !reading.HasState() {
				return errNoState
			}
		}
		if err := s.Initialise(ctx); err != nil {
			return err
		}
		if err := s.RefreshState(); err != nil {
			return err
		}
		s.Progress("reading the state")
		data, err = s.Run.ShowState(ctx)
		return err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fail.New("The state was not read within "+limit.String()+".",
			"Check that the backend can be reached, or raise `timeout` in the settings.")
	}
	return data, err
}
