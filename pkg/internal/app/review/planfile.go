package review

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/session"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

// reviewPlanFile reviews a plan that exists. It does not wait for a lock: the plan would be stale afterwards.
func reviewPlanFile(ctx context.Context, c *checkout.Checkout, selector *targets.Selector, name string) ([]reviewed, error) {
	if len(c.Choice.Dirs) > 1 {
		return nil, fail.New("A plan file belongs to one directory, but several are given.", "Name at most one.")
	}
	dir, err := c.Directory(c.Choice.Searched()[0])
	if err != nil {
		return nil, err
	}
	file, err := c.Open(ctx, name)
	if err != nil {
		return nil, unreadablePlan(name, err)
	}
	defer file.Close()
	in, data, err := sniff(file)
	if err != nil {
		return nil, unreadablePlan(name, err)
	}
	saved := plan.Saved(data)
	if beside := filepath.Dir(fspath.Absolute(c.WorkDir, name)); saved && len(c.Choice.Dirs) == 0 && source.IsModule(filetree.Disk, beside) {
		if dir, err = c.Directory(beside); err != nil {
			return nil, err
		}
	}
	candidates, err := selector.In(dir)
	if err != nil {
		return nil, err
	}
	targets.ClaimStates(candidates[:1], selector.CommittedStates())
	ambiguous := len(candidates) > 1
	if ambiguous {
		candidates[0].Environment = "" // it is not known
	}
	s := session.New(c, candidates[0])
	s.Unit = nil // the plan is made, so Terragrunt has no part in this
	if len(c.Choice.Dirs) > 0 || saved {
		s.ReadConfiguration()
	}
	if saved {
		data, err = showSaved(ctx, c, s, data)
		in = bytes.NewReader(data)
	}
	var plans []*plan.Plan
	rego := newRegoCheck(c)
	if err == nil {
		options := s.PlanFileOptions(ctx, saved)
		options.KeepJSON = rego.covers(s)
		plans, err = plan.Parse(in, options)
	}
	if err != nil {
		return []reviewed{judged(observation(c, s, sighting{ofFile: true}, err))}, nil
	}
	var reading *lock.Reading
	if s.Module != nil && !c.Untrusted {
		reading = readUserLock(ctx, s, ambiguous)
	}
	parts := make([]sighting, len(plans))
	for i, planned := range plans {
		parts[i] = sighting{plan: planned, reading: reading, ofFile: true, ruling: rego.judge(ctx, s, planned)}
	}
	return reviewParts(c, s, parts), ctx.Err()
}

// reviewParts judges each plan of a file, which has several after `terragrunt run --all`.
func reviewParts(c *checkout.Checkout, s *session.Session, plans []sighting) (parts []reviewed) {
	for i, part := range plans {
		planned := part.plan
		part.warnings = engine.LoggedWarnings(planned.Log)
		seen := observation(c, s, part, nil)
		if len(plans) > 1 {
			seen.Part = i + 1
		}
		if seen.Engine == "" && planned.EngineVersion != "" {
			seen.Engine = cmp.Or(planned.EngineName, "engine") + " " + planned.EngineVersion
		}
		parts = append(parts, judged(seen))
	}
	return parts
}

// readUserLock reads the lock of the backend that the user's own `init` set up. It gives nil if they ran none.
func readUserLock(ctx context.Context, s *session.Session, ambiguous bool) *lock.Reading {
	backend, initialised := s.UserBackend()
	switch {
	case !initialised:
		return nil
	case ambiguous:
		const reason = "the root has several states, and neither --workspace nor --environment says which the plan is of"
		return &lock.Reading{Lock: report.Lock{State: report.LockUnknown, Reason: reason}}
	}
	s.UseBackend(backend)
	return new(s.Examined(backend.Read)(ctx))
}

// sniff reads a file whole only if it may be a binary plan. The reader starts from the beginning either way.
func sniff(file io.Reader) (in io.Reader, whole []byte, err error) {
	buffered := bufio.NewReader(file)
	if head, err := buffered.Peek(32); err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	} else if !plan.MayBeSaved(head) {
		return buffered, nil, nil
	}
	whole, err = io.ReadAll(plan.Limited(buffered))
	return bytes.NewReader(whole), whole, err
}

func unreadablePlan(name string, err error) error {
	if _, explained := errors.AsType[fail.Error](err); explained {
		return err
	}
	return fail.Wrap(err, "The plan file "+prose.Code(name)+" could not be read.", "Check the path, and that the step that writes it ran.")
}
