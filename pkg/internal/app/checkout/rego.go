package checkout

import (
	"github.com/plangate/plangate/pkg/internal/repo/policies"
	"github.com/plangate/plangate/pkg/internal/run/conftest"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// RegoSuite finds conftest, and reads the policies that the settings name. They are the base branch's, if there is one.
func (c *Checkout) RegoSuite() (suite conftest.Suite, err error) {
	suite.Env = c.Env
	if suite.Program, err = conftest.Find(c.Env, c.WorkDir); err != nil {
		return suite, err
	}
	if fspath.Within(c.Top, suite.Program) && (c.Untrusted || c.Changes.File(c.Relative(suite.Program)) != nil) {
		return suite, fail.New("The program "+prose.Code(c.Relative(suite.Program))+" is the pull request's to change, so it cannot judge it.",
			"Install conftest outside the checkout.")
	}
	wanted := c.Settings.Rego()
	for _, name := range wanted.Policies {
		dir, err := policies.Read(c.Top, c.BaseFiles, name, policies.Code)
		if err != nil {
			return suite, err
		}
		if len(dir.Files) == 0 {
			return suite, fail.New("The Rego directory "+prose.Code(name)+" has no `.rego` file.",
				"Add a policy, or take the directory out of `rego.policies`. A pull request is judged by its base branch's.")
		}
		suite.Policies = append(suite.Policies, dir)
	}
	for _, name := range wanted.Data {
		dir, err := policies.Read(c.Top, c.BaseFiles, name, policies.Data)
		if err != nil {
			return suite, err
		}
		suite.Data = append(suite.Data, dir)
	}
	return suite, nil
}
