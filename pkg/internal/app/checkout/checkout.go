// Package checkout is what every use case starts from: a repository, the user's choice of roots, and a log.
package checkout

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/repo/policies"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/run/holder"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/secret"
)

// Checkout is made once by the command line or the Action, and only read after that.
type Checkout struct {
	targets.Repository
	Choice targets.Choice
	// BaseFiles is the base branch as it is now. It is nil off a pull request.
	BaseFiles *policies.Branch
	// Secrets are those known before any root is read.
	Secrets *secret.Set
	// Untrusted forbids running, or acting on, anything in the checkout.
	Untrusted bool
	Stdin     io.Reader
	// Runs is nil when GitHub is not at hand.
	Runs *holder.Runs
	// Progress receives masked lines.
	Progress func(line string)
	// Group receives the lines of one root of several, when that is done.
	Group func(title string, lines []string)
}

// ErrUntrusted refuses work in an Untrusted checkout.
var ErrUntrusted = fail.New(
	"plangate does not run an engine on a fork's code under a privileged event: `init` and `plan` could read this workflow's secrets.",
	"Review forks on the `pull_request` event, or pass a JSON plan from an unprivileged job as `plan-file`.")

// Selector finds the targets that the user chose.
func (c *Checkout) Selector() *targets.Selector {
	return targets.NewSelector(c.Repository, c.Choice, lock.Locate)
}

// InCI reports whether this is a runner rather than someone's own machine.
func (c *Checkout) InCI() bool {
	ci := strings.ToLower(c.Getenv("CI"))
	return !slices.Contains([]string{"", "false", "0"}, ci) || c.Getenv("GITHUB_ACTIONS") == "true"
}

// CacheDir keeps engines and providers between runs.
func (c *Checkout) CacheDir() string {
	userCache, err := os.UserCacheDir()
	if err != nil {
		userCache = filepath.Join(os.TempDir(), "plangate-cache")
	}
	return fspath.Absolute(c.WorkDir, cmp.Or(c.Getenv("PLANGATE_CACHE_DIR"), filepath.Join(userCache, "plangate")))
}
