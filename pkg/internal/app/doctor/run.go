package doctor

import (
	"context"
	"slices"
	"sync"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/problem"
	"github.com/plangate/plangate/pkg/internal/app/session"
	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/internal/support/secret"
)

// Options are the doctor's own.
type Options struct {
	// Parallel bounds the roots checked at once. 0 goes by cores and memory.
	Parallel int
}

// Run checks the roots and the workflows. It plans nothing, and writes to neither the checkout nor a backend.
func Run(ctx context.Context, c *checkout.Checkout, options Options) Report {
	if c.Untrusted {
		return NewReport(NotExamined(checkout.ErrUntrusted, c.Secrets))
	}
	workflows := masked(append(checkRego(ctx, c), CheckWorkflows(c.Top)...), c.Secrets)
	selection, err := c.Selector().Select()
	if err != nil {
		return NewReport(append(NotExamined(err, c.Secrets), workflows...))
	}
	var logging sync.Mutex
	log := func(line string, _ bool) {
		logging.Lock()
		defer logging.Unlock()
		c.Progress(line)
	}
	sessions := session.NewGroup(c)
	checks := make([][]Check, len(selection.Targets))
	var group crash.Group
	group.SetLimit(checkout.Workers(options.Parallel))
	for i, target := range selection.Targets {
		group.Go(func() error {
			s := sessions.New(target, log)
			checks[i] = masked(examineInTime(ctx, c, s), s.Secrets)
			for j := range checks[i] {
				checks[i][j].Root = target.Name()
			}
			return nil
		})
	}
	_ = group.Wait() // a failed root is a result
	return NewReport(append(slices.Concat(checks...), workflows...))
}

// NotExamined is the result of a doctor that reached no root.
func NotExamined(err error, secrets *secret.Set) []Check {
	return Setup.From(Unknown, problem.Masked(err, secrets))
}

func masked(checks []Check, secrets *secret.Set) []Check {
	for i, check := range checks {
		checks[i].Problem = problem.Mask(check.Problem, secrets)
	}
	return checks
}

// examineInTime drops the results of an interrupted root, whose failures may only be the interruption.
func examineInTime(ctx context.Context, c *checkout.Checkout, s *session.Session) []Check {
	limited, cancel := context.WithTimeout(ctx, s.Target.Settings.Timeout)
	defer cancel()
	var checks []Check
	if ctx.Err() == nil {
		s.Progress("checking")
		checks = examine(limited, c, s)
	}
	switch {
	case ctx.Err() != nil:
		return []Check{Setup.Result(Unknown, "The checks were cancelled.", "Run them again.")}
	case limited.Err() != nil:
		summary := "The checks took longer than " + s.Target.Settings.Timeout.String() + ", and were stopped."
		return []Check{Setup.Result(Unknown, summary, "Check the network, or raise `timeout` in the settings.")}
	}
	return checks
}
