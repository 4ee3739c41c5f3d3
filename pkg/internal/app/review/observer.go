package review

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/session"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// An observer plans the targets of one review.
type observer struct {
	checkout *checkout.Checkout
	options  Options
	sessions session.Group
	rego     *regoCheck
	// alone is held for writing by a root that must have the machine to itself.
	alone sync.RWMutex
	// realPath is held by the root that is planned at the checkout's own path.
	realPath sync.Mutex
}

func newObserver(c *checkout.Checkout, options Options) *observer {
	return &observer{checkout: c, options: options, sessions: session.NewGroup(c), rego: newRegoCheck(c)}
}

// Observe plans one target, and not its base commit, and runs no Rego policy. What goes wrong is part of the observation.
func Observe(ctx context.Context, c *checkout.Checkout, target targets.Target, options Options) Observation {
	target.AnyWorkspace, options.WithoutBase = false, true
	o := newObserver(c, options)
	o.rego = nil
	return o.observe(ctx, target, o.logAtOnce)
}

func (o *observer) logAtOnce(line string, _ bool) { o.checkout.Progress(line) }

// reviewAll plans the targets side by side. One root's log comes as it happens; with more, each comes as
// a group when it is done.
func (o *observer) reviewAll(ctx context.Context, chosen []targets.Target) []reviewed {
	if len(chosen) == 1 {
		return []reviewed{o.review(ctx, chosen[0], o.logAtOnce)}
	}
	all := make([]reviewed, len(chosen))
	var group crash.Group
	group.SetLimit(checkout.Workers(o.options.Parallel))
	var logging sync.Mutex
	done := 0
	for i, target := range chosen {
		group.Go(func() error {
			var lines []string
			log := func(line string, urgent bool) {
				logging.Lock()
				defer logging.Unlock()
				lines = append(lines, line)
				if urgent {
					o.checkout.Progress(line)
				}
			}
			name := prose.OneLine(target.Name())
			log(name+": started", true)
			all[i] = o.review(ctx, target, log)
			logging.Lock()
			defer logging.Unlock()
			done++
			o.checkout.Group(fmt.Sprintf("[%d/%d] %s: %s", done, len(chosen), name, gate.VerdictOf(all[i].result)), lines[1:])
			return nil
		})
	}
	_ = group.Wait() // a failed root is a result
	return all
}

func (o *observer) review(ctx context.Context, target targets.Target, log session.Log) (r reviewed) {
	defer crash.Handle(func(err error) {
		r = judged(observation(o.checkout, o.sessions.New(target, log), sighting{}, err))
	})
	return judged(o.observe(ctx, target, log))
}

func (o *observer) observe(ctx context.Context, target targets.Target, log session.Log) Observation {
	s := o.sessions.New(target, log)
	if !target.Plannable() {
		return observation(o.checkout, s, sighting{untried: true}, nil)
	}
	seen, err := o.planInTime(ctx, s, o.alone.RLocker())
	if s.Transient(err) {
		s.Announce("a provider did not start, so trying once more, alone and from scratch")
		s = o.sessions.New(target, log)
		s.Unshared = true
		seen, err = o.planInTime(ctx, s, &o.alone)
	}
	// The engine may have failed only because of the copy's path.
	if _, failed := errors.AsType[*engine.Failure](err); s.NeedsRealPath() && (err == nil || failed) {
		s.Progress("the configuration uses absolute paths, so planning at the checkout's own path")
		o.realPath.Lock()
		defer o.realPath.Unlock()
		turn := o.alone.RLocker()
		if s.RealPathIsCheckout() {
			turn = &o.alone
		}
		s = s.AtRealPath()
		seen, err = o.planInTime(ctx, s, turn)
	}
	return observation(o.checkout, s, seen, err)
}

func (o *observer) planInTime(ctx context.Context, s *session.Session, turn sync.Locker) (seen sighting, err error) {
	turn.Lock()
	defer turn.Unlock()
	if err := ctx.Err(); err != nil {
		return seen, err
	}
	limit := s.Target.Settings.Timeout
	// Waiting for a lock has a limit of its own.
	ctx, cancel := context.WithTimeout(ctx, limit+o.options.LockTimeout)
	defer cancel()
	err = s.Initialised(ctx, func() (err error) {
		seen, err = o.look(ctx, s)
		return err
	})
	// A hosted backend has no default workspace, in which the others could be asked for.
	if choice, ok := errors.AsType[*session.NoDefaultWorkspace](err); ok && s.Target.AnyWorkspace {
		return sighting{workspaces: choice.Others}, nil
	} else if ok && s.Target.Found {
		return sighting{untried: true}, nil
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fail.New("Planning took longer than "+limit.String()+", and was stopped.", "If the root is just large, raise `timeout` in the settings.")
	}
	return seen, err
}
