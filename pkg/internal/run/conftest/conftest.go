// Package conftest runs the user's conftest on a plan.
package conftest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/plangate/plangate/pkg/internal/repo/policies"
	"github.com/plangate/plangate/pkg/internal/run/process"
	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// Variable names the program where it is not on PATH.
const Variable = "PLANGATE_CONFTEST"

// Find gives the program's absolute path.
func Find(env []string, workDir string) (string, error) {
	if named := environ.Get(env, Variable); named != "" {
		program, err := exec.LookPath(fspath.Absolute(workDir, named))
		if err != nil {
			return "", fail.Wrap(err, prose.Code(Variable)+" does not name a program.",
				"Give it the path of `conftest`. The container action sees `$RUNNER_TEMP` as `/github/runner_temp`.")
		}
		return program, nil
	}
	for _, dir := range filepath.SplitList(environ.Get(env, "PATH")) {
		if program, err := exec.LookPath(filepath.Join(dir, "conftest")); err == nil && filepath.IsAbs(dir) {
			return program, nil
		}
	}
	return "", fail.New("The settings have Rego policies, but `conftest` is not on PATH.",
		"Install it, or give its path as "+prose.Code(Variable)+". The container action does not see the runner's PATH, so there it takes that variable.")
}

// Suite is the program with the policies and data that it runs.
type Suite struct {
	Program        string
	Env            []string
	Policies, Data []policies.Dir
}

// Failure is a run that conftest itself ended with an error. Its words may quote the plan, unless it is OfLoading.
type Failure struct{ Words string }

func (*Failure) Error() string { return "conftest failed" }

// OfLoading reports whether it failed on the policies or their data, before it evaluated anything.
func (f *Failure) OfLoading() bool { return strings.HasPrefix(f.Words, "Error: running test: load:") }

// Test evaluates every namespace. The plan goes through a pipe, and so is never in a file.
func (s Suite) Test(ctx context.Context, plan []byte) (_ []Result, err error) {
	if err := s.checkRules(); err != nil {
		return nil, err
	}
	// conftest reads a conftest.toml from where it runs, so that is a directory with nothing but our copies.
	dir, err := os.MkdirTemp("", "plangate-rego-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	r := run{Suite: s, dir: dir, plan: plan}
	code, err := r.copy("policy", s.Policies)
	if err != nil {
		return nil, err
	}
	if r.data, err = r.copy("data", s.Data); err != nil {
		return nil, err
	}
	results, err := r.inEitherSyntax(ctx, code)
	if failure, failed := errors.AsType[*Failure](err); failed && failure.OfLoading() && len(code) > 1 {
		// One run takes one syntax, but the directories may each have their own.
		if apart, apartErr := r.oneByOne(ctx, code); apartErr == nil {
			return apart, nil
		}
	}
	return results, err
}

// Says reports whether a text stands in the policies as it is.
func (s Suite) Says(text string) bool {
	for _, dir := range s.Policies {
		for _, code := range dir.Files {
			if bytes.Contains(code, []byte(text)) {
				return true
			}
		}
	}
	return false
}

type run struct {
	Suite
	dir  string
	plan []byte
	data []string
	// names has pairs of a copy's name and the user's.
	names []string
}

// copy writes directories under names of our own, and gives the flags for those that have files.
func (r *run) copy(flag string, dirs []policies.Dir) (flags []string, err error) {
	for i, dir := range dirs {
		own := fmt.Sprintf("plangate-%s-%d", flag, i)
		r.names = append(r.names, own+string(filepath.Separator), dir.Name+"/")
		for name, text := range dir.Files {
			file := filepath.Join(r.dir, own, name)
			if !filepath.IsLocal(name) {
				return nil, fmt.Errorf("%q is not a path below %s", name, dir.Name)
			}
			if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, text, 0o600)); err != nil {
				return nil, err
			}
		}
		if len(dir.Files) > 0 {
			flags = append(flags, "--"+flag+"="+own)
		}
	}
	return flags, nil
}

func (r *run) oneByOne(ctx context.Context, code []string) (all []Result, err error) {
	for _, flag := range code {
		results, err := r.inEitherSyntax(ctx, []string{flag})
		if err != nil {
			return nil, err
		}
		all = append(all, results...)
	}
	return all, nil
}

// inEitherSyntax tries the program's own default first, as older ones have no flag to choose with.
func (r *run) inEitherSyntax(ctx context.Context, code []string) ([]Result, error) {
	results, err := r.execute(ctx, code)
	asV1, failed := errors.AsType[*Failure](err)
	if !failed || !asV1.OfLoading() {
		return results, err
	}
	results, err = r.execute(ctx, append(slices.Clip(code), "--rego-version=v0"))
	// If both fail to load, the error to show is that of the syntax which the policy is written in.
	if asV0, failed := errors.AsType[*Failure](err); failed && !strings.Contains(asV1.Words, "keyword is required") &&
		(asV0.OfLoading() || strings.Contains(asV0.Words, "unknown flag")) {
		return nil, asV1
	}
	return results, err
}

// passedOn are the only variables that conftest gets. A policy can read them, and CONFTEST_* would choose what runs.
var passedOn = []string{
	"PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "TMPDIR", "TZ", "SSL_CERT_FILE", "SSL_CERT_DIR", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY",
}

func (r *run) execute(ctx context.Context, flags []string) ([]Result, error) {
	args := []string{"test", "--all-namespaces", "--no-fail", "--no-color", "--output=json", "--parser=json"}
	cmd := exec.CommandContext(ctx, r.Program, slices.Concat(args, r.data, flags, []string{"-"})...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.dir, bytes.NewReader(r.plan), &stdout, &stderr
	cmd.WaitDelay = time.Second
	cmd.Env = []string{}
	for _, entry := range r.Env {
		if name, _, _ := strings.Cut(entry, "="); slices.Contains(passedOn, strings.ToUpper(name)) {
			cmd.Env = append(cmd.Env, entry)
		}
	}
	switch err := process.Run(ctx, cmd, 0, nil); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && stderr.Len() == 0:
		return nil, &Failure{err.Error()}
	case err != nil:
		return nil, &Failure{strings.NewReplacer(r.names...).Replace(strings.TrimSpace(stderr.String()))}
	}
	return parse(stdout.Bytes())
}
