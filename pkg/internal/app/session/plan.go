package session

import (
	"context"
	"errors"

	"github.com/plangate/plangate/pkg/internal/run/engine"
)

// Plan makes the plan that ShowPlan then gives. It comes after PreparePlan.
func (s *Session) Plan(ctx context.Context) (engine.Outcome, error) {
	if s.remote != nil {
		err := s.planRemotely(ctx)
		return engine.Outcome{Warnings: engine.LoggedWarnings(s.remote.latest.Log)}, err
	}
	return s.Run.Plan(ctx, s.PlanFile())
}

// Rehearse tells what a plan would do if the checkout had some more files, which are given by their paths.
func (s *Session) Rehearse(ctx context.Context, files map[string][]byte) (effects engine.Effects, err error) {
	if s.remote != nil {
		return s.rehearseRemotely(ctx, files)
	}
	for file, data := range files {
		defer func() { err = errors.Join(err, s.Put(file, nil)) }()
		if err := s.Put(file, data); err != nil {
			return effects, err
		}
	}
	return s.Run.Rehearse(ctx)
}
