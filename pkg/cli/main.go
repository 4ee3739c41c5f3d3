// Package cli is the plangate command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/plangate/plangate/pkg/internal/app/problem"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/render"
	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/secret"
)

// Main runs plangate with the arguments after the program's name, in the
// process's directory and environment. It returns the exit code: 0 may merge,
// 2 blocked, 1 could not review. Cancelling ctx stops a running engine cleanly.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (code int) {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, environ: os.Environ()}
	defer crash.Handle(func(err error) {
		// As little code as can be, since the fault may lie in any of it.
		fmt.Fprintln(stderr, err)
		code = gate.ExitError
	})
	a.secrets = secret.FromEnvironment(a.environ)
	root := &cobra.Command{
		Use:   "plangate",
		Short: "Review Terraform and OpenTofu plans, and gate the merge",
		Long: "plangate plans a root module, flags what would be destroyed and checks the state's lock.\n\n" +
			"Exit codes: 0 may merge, 2 blocked, 1 could not review.",
		Example:       "  plangate init\n  plangate review --base origin/main",
		Version:       version(),
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return a.findWorkDir() },
	}
	needsSubcommand(root)
	root.AddCommand(a.initCommand(), a.reviewCommand(), a.rootsCommand(), a.mergeCommand(), a.verifyCommand(), a.readyCommand(), a.fixCommand(),
		a.lockCommand(), a.doctorCommand(), a.rulesCommand(), a.actionCommand(), a.packCommand(), a.versionCommand())
	root.SetArgs(append([]string{}, args...)) // nil would make cobra read os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	addBuiltInCommands(root)
	addCompletions(root)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return a.exitCode
	}
	if _, explained := errors.AsType[fail.Error](err); !explained && a.workDir == "" {
		err = fail.New(prose.OneLine(err.Error())+".", "See `"+command.CommandPath()+" --help`.")
	}
	fmt.Fprint(stderr, a.terminal(stderr).Problems(problem.Report(err, a.secrets)))
	return gate.ExitError
}

// needsSubcommand keeps a script with a missing or mistyped command from passing.
func needsSubcommand(command *cobra.Command) {
	command.Args = cobra.ArbitraryArgs
	command.RunE = func(command *cobra.Command, args []string) error {
		var names []string
		for _, sub := range command.Commands() {
			names = append(names, sub.Name())
		}
		summary := prose.Code(command.CommandPath()) + " needs a command."
		if len(args) > 0 {
			summary = prose.Code(command.CommandPath()) + " has no command " + prose.Code(args[0]) + "."
		}
		return fail.New(summary, "The commands are "+prose.Codes(names, len(names))+". See `"+command.CommandPath()+" --help`.")
	}
}

type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	environ        []string
	secrets        *secret.Set
	// workDir is empty until the command line has been accepted.
	workDir  string
	exitCode int
}

func (a *app) findWorkDir() error {
	dir, err := os.Getwd()
	if err == nil {
		a.workDir, err = filepath.EvalSymlinks(dir)
	}
	return err
}

func (a *app) terminal(stream io.Writer) render.Terminal {
	file, isFile := stream.(*os.File)
	plain := environ.Get(a.environ, "NO_COLOR") != "" || environ.Get(a.environ, "TERM") == "dumb"
	return render.Terminal{Colour: isFile && !plain && term.IsTerminal(int(file.Fd()))}
}

func (a *app) print(text string) error {
	if _, err := io.WriteString(a.stdout, text); err != nil {
		return fail.Wrap(err, "The result could not be written.", "Check where the output goes.")
	}
	return nil
}

func printJSON[T any](a *app, value T) error {
	data, err := render.JSON(value)
	if err != nil {
		return err
	}
	return a.print(string(data))
}
