package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/plangate/plangate/pkg/internal/run/process"
	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/internal/support/fail"
)

const (
	// A cancelled job is killed after about 10 s, and we still have to clean up and set the status.
	stopGrace = 6 * time.Second
	// An engine that may hold a lock gets time to release it.
	lockingStopGrace = 2 * time.Minute
	// After plangate was killed, nobody waits for the result of a plan that holds no lock.
	locklessOrphanGrace = 500 * time.Millisecond
)

// Run is an engine at work in one directory.
type Run struct {
	Engine
	Dir string
	// Terragrunt, if set, is the program through which the engine runs.
	Terragrunt string
	// Tap is set where Terragrunt starts the engine through one.
	Tap *Tap
	// VarFiles and Vars, which are NAME=VALUE, go to each command that takes variables.
	VarFiles, Vars []string
	// Env is the whole environment. Later entries win.
	Env []string
	// Progress receives one line at a time. The lines hold no values and no instance keys.
	Progress func(line string)
	// Lifeline, if set, stays open as long as the engine runs, even after plangate was killed.
	Lifeline *os.File

	// unitVariables are the flags for variables of a unit's latest `init` or plan, with Terragrunt's own.
	unitVariables []string
	// initWarnings are those of the latest `init`.
	initWarnings Warnings
	// stderr, if set, keeps the end of what the commands write there.
	stderr *tail
}

// Init runs `init`, with -backend-config values or files.
func (r *Run) Init(ctx context.Context, backendConfig []string) error {
	// The explicit "false" overrides TF_CLI_ARGS: a review must never copy a state.
	flags := []string{"-force-copy=false", "-migrate-state=false"}
	for _, item := range backendConfig {
		flags = append(flags, "-backend-config="+item)
	}
	return r.initWith(ctx, flags...)
}

// InitProviders runs `init` without touching the backend.
func (r *Run) InitProviders(ctx context.Context) error {
	return r.initWith(ctx, "-force-copy=false", "-backend=false")
}

func (r *Run) initWith(ctx context.Context, flags ...string) error {
	flags = slices.Concat([]string{"-input=false", "-no-color"}, flags, r.earlyVariables("init"))
	var printed tail
	defer func() { r.initWarnings = textWarnings(string(printed)) }()
	if r.Tap != nil {
		return r.initUnit(ctx, &printed, flags)
	}
	_, err := r.execute(ctx, &printed, append([]string{"init"}, flags...)...)
	return err
}

var errListCut = fail.New("`workspace list` reported success, but its list is empty or cut short.",
	"Try again, and point `--tool` at the engine itself, not at a wrapper.")

// Workspaces lists the workspaces that exist. With an error, it may still give some of them.
func (r *Run) Workspaces(ctx context.Context) ([]string, error) {
	out, err := r.ask(ctx, "workspace list", "-no-color")
	if err != nil {
		return nil, err
	}
	var names []string
	for line := range strings.Lines(string(out)) {
		switch fields := strings.Fields(strings.TrimPrefix(line, "*")); {
		case !strings.HasSuffix(line, "\n"):
		case len(fields) == 1 && (line[0] == '*' || line[0] == ' '):
			names = append(names, fields[0])
		case len(fields) == 0 && len(names) > 0:
			return names, nil // every engine ends its list with an empty line
		}
	}
	return names, errListCut
}

// Show converts a saved plan to JSON, which holds every secret in clear.
func (r *Run) Show(ctx context.Context, planFile string) ([]byte, error) {
	return r.ask(ctx, "show", "-json", "-no-color", planFile)
}

// ask runs a command in an initialised directory, and returns what it prints. For a unit, the engine is asked directly
// first: Terragrunt would read every dependency again, and refuses where mocks are not allowed for the command.
func (r *Run) ask(ctx context.Context, command string, args ...string) ([]byte, error) {
	if r.Tap == nil || len(r.Tap.Variables()) == 0 {
		return r.printed(ctx, command, args)
	}
	out, err := r.bare().printed(ctx, command, args)
	if err != nil && ctx.Err() == nil {
		// The command may need one of its own hooks, or fresh credentials.
		if out, err := r.printed(ctx, command, args); err == nil {
			return out, nil
		}
	}
	return out, err
}

func (r *Run) printed(ctx context.Context, command string, args []string) ([]byte, error) {
	var out bytes.Buffer
	_, err := r.execute(ctx, &out, slices.Concat(strings.Fields(command), r.earlyVariables(command), args)...)
	return out.Bytes(), err
}

// execute runs one command to its end. Exit code 2 is no failure when it was asked for.
func (r *Run) execute(ctx context.Context, stdout io.Writer, args ...string) (int, error) {
	if r.Tap != nil && (args[0] == "init" || args[0] == "plan") {
		r.Tap.given = slices.Clone(r.Env)
	}
	if r.Terragrunt != "" {
		return r.start(ctx, stdout, args[0], r.Terragrunt, append([]string{"run", "--"}, args...))
	}
	return r.start(ctx, stdout, args[0], r.Path, args)
}

func (r *Run) start(ctx context.Context, stdout io.Writer, step, program string, args []string) (int, error) {
	if _, direct := stdout.(*os.File); stdout != nil && !direct {
		guarded := &crash.Writer{To: stdout}
		defer guarded.Resume()
		stdout = guarded
	}
	stderr := cmp.Or(r.stderr, &tail{})
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.Dir, stdout, stderr
	cmd.Env = slices.Concat([]string{"CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "GIT_TERMINAL_PROMPT=0"}, r.Env, []string{"PWD=" + r.Dir})
	cmd.WaitDelay = stopGrace
	if slices.Contains(args, "-lock=true") {
		cmd.WaitDelay = lockingStopGrace
	}
	orphanGrace := cmd.WaitDelay
	if slices.Contains(args, "-lock=false") {
		orphanGrace = locklessOrphanGrace
	}
	err := process.Run(ctx, cmd, orphanGrace, r.Lifeline)
	if cmd.ProcessState == nil {
		return -1, err
	}
	code := cmd.ProcessState.ExitCode()
	switch {
	case ctx.Err() != nil:
		return code, ctx.Err()
	case err == nil, errors.Is(err, exec.ErrWaitDelay), code == 2 && slices.Contains(args, "-detailed-exitcode"):
		return code, nil
	}
	return code, &Failure{Step: step, Exit: cmd.ProcessState.String(), Diagnostics: textDiagnostics(string(*stderr))}
}

// tail keeps the end of a stream. With TF_LOG set, stderr can run to gigabytes.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const keep = 256 << 10
	if *t = append(*t, data...); len(*t) > 2*keep {
		// Whole lines only, so that no secret is cut in two.
		_, rest, _ := bytes.Cut((*t)[len(*t)-keep:], []byte("\n"))
		*t = slices.Clone(rest)
	}
	return len(data), nil
}
