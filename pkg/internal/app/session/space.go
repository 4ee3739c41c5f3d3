package session

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/github/actions"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/run/scratch"
	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

const defaultDataDir = ".terraform"

// openSpace gives the engine a place to work.
func (s *Session) openSpace(ctx context.Context) (err error) {
	s.spec = s.spaceSpec()
	if s.atRealPath {
		s.space, err = scratch.NewAtRealPath(ctx, s.spec, s.foreseen)
	} else {
		s.space, err = scratch.New(ctx, s.spec)
	}
	// Terragrunt writes in every dependency, and runs hooks, from its first command on.
	if err == nil && s.Unit != nil {
		if err = s.completeCopy(ctx, s.terragruntFiles); err != nil {
			err = errors.Join(err, s.space.Close())
		}
	}
	return s.spaceProblem(err)
}

func (s *Session) spaceProblem(err error) error {
	if _, explained := errors.AsType[fail.Error](err); explained || err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if s.atRealPath {
		return fail.Wrap(err, "This root uses absolute paths, and could not be planned at the checkout's own path.",
			"Check that plangate may write to the checkout, or make the plan yourself and pass it with `--plan`.")
	}
	return fail.Wrap(err, "The root could not be copied to a temporary directory.",
		"Check the free space and permissions of `TMPDIR`.")
}

func (s *Session) spaceSpec() scratch.Spec {
	spec := scratch.Spec{
		Top: s.checkout.Top, Root: s.Dir, Terragrunt: s.Unit != nil, Keep: s.checkout.CacheDir(),
		Recovered: func(dir string) {
			s.Announce("put back the files that a killed run had set aside; what was in their place is in " + dir)
		},
	}
	if !fspath.Within(spec.Top, s.Dir) {
		spec.Top = s.Dir
	}
	spec.DataDir = filepath.Join(s.Dir, s.dataDirName(spec.Top))
	switch outside := actions.RunnersWorkspace(s.checkout.Getenv); {
	case outside == "" || !fspath.Within(actions.ContainerWorkspace, spec.Top):
		spec.Alias = s.alias(spec.Top)
	case sameDirectory(outside, actions.ContainerWorkspace):
		// The workspace is mounted at the runner's path too, so that is not vacant.
		spec.Alias = filepath.Join(outside, fspath.Relative(actions.ContainerWorkspace, spec.Top))
	default:
		spec.Mount = scratch.Mount{Inside: actions.ContainerWorkspace, Outside: outside}
	}
	for _, dir := range []string{s.checkout.CacheDir(), os.TempDir()} {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			spec.Shared = append(spec.Shared, resolved)
		}
	}
	for _, module := range s.Module.Tree() {
		spec.Modules = append(spec.Modules, module.Dir)
	}
	if !lock.TraitsOf(s.Module.Backend).Local {
		// `init` would want to move a leftover local state into the backend.
		spec.Hide = []string{filepath.Join(s.Dir, "terraform.tfstate"), filepath.Join(s.Dir, "terraform.tfstate.d")}
	}
	return spec
}

func sameDirectory(a, b string) bool {
	first, _ := os.Stat(a) // what is missing is nil, and the same as nothing
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// dataDirName is the engine's TF_DATA_DIR, with which path.module of a downloaded module begins.
// The user's own is taken if it is relative and stays in the checkout. Each of Terragrunt's dependencies needs its own.
func (s *Session) dataDirName(top string) string {
	name := environ.Get(s.Env, "TF_DATA_DIR")
	dir := filepath.Join(s.Dir, name)
	if s.Unit != nil || filepath.IsAbs(name) || !fspath.Within(top, dir) || fspath.Within(dir, s.Dir) {
		return defaultDataDir
	}
	return name
}

// alias is the checkout's path as the user's shell has it in PWD. The engine takes that over the real one.
func (s *Session) alias(top string) string {
	for dir := s.checkout.Getenv("PWD"); filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved == top && dir != top {
			return dir
		}
	}
	return ""
}

// readOnlyProviders write no file during a plan. Any other may, as archive and external do.
var readOnlyProviders = []string{
	"hashicorp/aws", "hashicorp/awscc", "hashicorp/azuread", "hashicorp/azurerm", "hashicorp/cloudinit",
	"hashicorp/google", "hashicorp/google-beta", "hashicorp/http", "hashicorp/local", "hashicorp/null",
	"hashicorp/random", "hashicorp/time", "hashicorp/tls",
}

// mayWrite reports whether an initialised root's plan may write files.
func (s *Session) mayWrite() bool {
	installed, _ := source.ProvidersIn(filepath.Join(s.WorkDir(), source.LockFileName))
	return s.Unit != nil || slices.ContainsFunc(installed, func(provider string) bool {
		return !slices.Contains(readOnlyProviders, provider)
	})
}

// Put gives the engine other contents for a file of the checkout, or a new file. With nil it takes one away.
// The user's own file is as it was after Close.
func (s *Session) Put(path string, data []byte) error { return s.space.Put(path, data) }

// InCheckoutTerms turns the engine's paths in a JSON document into the checkout's.
func (s *Session) InCheckoutTerms(document []byte) []byte {
	pairs := s.space.Translation()
	for i, path := range pairs {
		quoted, _ := json.Marshal(path) // a string always encodes
		pairs[i] = string(quoted[1 : len(quoted)-1])
	}
	return []byte(strings.NewReplacer(pairs...).Replace(string(document)))
}

// inCheckoutTerms is InCheckoutTerms for plain text.
func (s *Session) inCheckoutTerms(text string) string {
	if s.space == nil {
		return text
	}
	return strings.NewReplacer(s.space.Translation()...).Replace(text)
}
