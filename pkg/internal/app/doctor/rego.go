package doctor

import (
	"context"
	"errors"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/problem"
	"github.com/plangate/plangate/pkg/internal/run/conftest"
	"github.com/plangate/plangate/pkg/internal/support/fail"
)

// checkRego runs the policies on a plan with nothing in it, which shows whether they load.
func checkRego(ctx context.Context, c *checkout.Checkout) []Check {
	if len(c.Settings.Rego().Policies) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, c.Settings.For(".", "").Timeout)
	defer cancel()
	suite, err := c.RegoSuite()
	if err == nil {
		_, err = suite.Test(ctx, []byte(`{"format_version":"1.2","resource_changes":[]}`))
	}
	if failure, failed := errors.AsType[*conftest.Failure](err); failed {
		err = fail.Wrap(errors.New(failure.Words), "`conftest` could not run the Rego policies.", "Correct the policy, or its data.")
	}
	if err != nil {
		return Rego.From(Fail, problem.Masked(err, c.Secrets))
	}
	return []Check{Rego.ok("`conftest` runs the Rego policies.")}
}
