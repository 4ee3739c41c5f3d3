package explain

import (
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// LocateCheck finds the assertion that fails or, in a downloaded module, the call that leads to it.
func (e *Explanation) LocateCheck(check plan.FailedCheck) Location {
	steps := address.Parse(check.Address)
	if len(steps) < 2 || e.in.Module == nil {
		return Location{}
	}
	calls, module := steps[:len(steps)-2], e.in.Module
	for i := 1; i < len(calls); i += 2 {
		module = module.Call(calls[i].Name)
	}
	if where := module.Assertion(steps[len(steps)-1].Name, check.Messages); e.shows(where.Filename) {
		return Location{Place: e.place(where)}
	}
	return Location{Place: e.place(e.block(calls))}
}
