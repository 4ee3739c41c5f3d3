package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// Terragrunt is what that program's help says about it.
type Terragrunt struct {
	// Version is nil for a build without a number, as conda-forge's are.
	Version *version.Version
	HasRun  bool
}

var (
	terragruntVersion = regexp.MustCompile(`(?i)\bversion:\s+v?(\d+\.\d+\.\d+)`)
	runCommand        = regexp.MustCompile(`(?m)^ +run +\S`)
)

// IdentifyTerragrunt runs in dir, where a version manager's shim looks for its version file.
func IdentifyTerragrunt(ctx context.Context, path, dir string, environ []string) (Terragrunt, error) {
	var help bytes.Buffer
	run := &Run{Dir: dir, Env: environ}
	if _, err := run.start(ctx, &help, "--help", path, []string{"--help"}); err != nil {
		return Terragrunt{}, fail.Wrap(err, prose.Code(path)+" does not run.", "Install Terragrunt again.")
	}
	found := Terragrunt{HasRun: runCommand.Match(help.Bytes())}
	if match := terragruntVersion.FindStringSubmatch(help.String()); match != nil {
		found.Version, _ = version.NewVersion(match[1]) // one that overflows is no number
	}
	return found, nil
}

// TerragruntDir is the directory in which Terragrunt runs the engine.
func (r *Run) TerragruntDir(ctx context.Context) (string, error) {
	var out bytes.Buffer
	if _, err := r.start(ctx, &out, "info", r.Terragrunt, []string{"info", "print"}); err != nil {
		return "", err
	}
	var info struct {
		Dir string `json:"working_dir"`
	}
	start := max(bytes.IndexByte(out.Bytes(), '{'), 0)
	if err := json.NewDecoder(bytes.NewReader(out.Bytes()[start:])).Decode(&info); err != nil || !filepath.IsAbs(info.Dir) {
		return "", errors.New("`terragrunt info print` names no working directory")
	}
	return info.Dir, nil
}

// initUnit runs `init` for a unit. Terragrunt refuses that where a dependency has no outputs yet, and its mocks are
// allowed only for `plan`. The way round is the user's own: the `init` that Terragrunt runs before a plan.
func (r *Run) initUnit(ctx context.Context, stdout io.Writer, flags []string) error {
	if err := r.Tap.addToInit(flags); err != nil {
		return err
	}
	if r.Tap.onlyPlans {
		// Terragrunt would see no need for a second `init`, so the first is repeated without it.
		_, err := r.bare().execute(ctx, stdout, slices.Concat(r.Tap.read(initNote), flags)...)
		return err
	}
	r.Tap.forget(variablesNote)
	_, err := r.execute(ctx, stdout, append([]string{"init"}, flags...)...)
	refused := err != nil && len(r.Tap.Variables()) == 0
	if !refused || !r.Tap.unit.HasDependencies || ctx.Err() != nil {
		return err
	}
	return r.initBeforePlan(ctx)
}

// initBeforePlan asks Terragrunt for a plan. The tap lets the `init` before it run, and skips the plan itself.
func (r *Run) initBeforePlan(ctx context.Context) error {
	if err := r.Tap.write(skipNote, ""); err != nil {
		return err
	}
	defer r.Tap.forget(skipNote)
	r.Tap.forget(argumentsNote)
	planning := *r
	planning.Env = append(slices.Clip(r.Env), "TG_NO_AUTO_INIT=false")
	_, err := planning.execute(ctx, io.Discard, "plan", "-input=false", "-no-color", "-lock=false")
	r.Tap.onlyPlans = len(r.Tap.read(initNote)) > 0
	if failure, ok := errors.AsType[*Failure](err); ok {
		failure.Step = "init"
	}
	switch latest := r.Tap.read(argumentsNote); {
	case len(latest) > 0 && latest[0] == "plan" && r.Tap.onlyPlans:
		return ctx.Err() // a hook may have failed for want of the plan
	case err != nil:
		return err
	}
	if len(r.Tap.read(argumentsNote)) == 0 {
		return errNoEngineRun
	}
	return fail.New("Terragrunt refuses `init` for this unit, and ran none before `plan`.",
		"Add `init` to `mock_outputs_allowed_terraform_commands`.")
}

var errNoEngineRun = fail.New("Terragrunt ended without planning this unit, as it does for an `exclude` block with `no_run`.",
	"If the unit is not meant to be applied, add its directory to `ignore` on the base branch.")

// bare is the engine by itself, in the directory and with the variables that Terragrunt last gave it.
func (r *Run) bare() *Run {
	bare := *r
	bare.Terragrunt, bare.Tap = "", nil
	bare.Dir = environ.Get(r.Tap.Variables(), "PWD")
	bare.Env = slices.Concat(r.Env, r.Tap.added())
	bare.unitVariables = variableFlags(r.Tap.read(argumentsNote), bare.Dir)
	return &bare
}

// variableFlags picks -var and -var-file from a command line. It leaves out a file that a hook has since removed.
func variableFlags(args []string, dir string) (flags []string) {
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		name = strings.Replace(name, "--", "-", 1)
		if name != "-var" && name != "-var-file" {
			continue
		}
		if !joined && i+1 < len(args) {
			i++
			value = args[i]
		}
		if _, err := os.Stat(fspath.Absolute(dir, value)); name == "-var" || err == nil {
			flags = append(flags, name+"="+value)
		}
	}
	return flags
}
