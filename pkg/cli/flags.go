package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/review"
	"github.com/plangate/plangate/pkg/internal/changeset"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/render"
	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/repo/policies"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/run/git"
	"github.com/plangate/plangate/pkg/internal/run/holder"
	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// rootFlags are the flags of every command that works on a root module.
type rootFlags struct {
	targets.Choice
	config, base string
}

func (f *rootFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.Tool, "tool", "", "the `engine`: terraform, tofu, terragrunt or a path (default: chosen from the root's files)")
	flags.StringVar(&f.ToolVersion, "tool-version", "", "the engine's `version` or a constraint; downloaded if none on PATH fits")
	flags.StringVar(&f.Workspace, "workspace", "", "the workspace's `name`; it must exist")
	flags.StringVar(&f.Environment, "environment", "", "only the environment of this `name`, in a directory that has several")
	flags.StringArrayVar(&f.VarFiles, "var-file", nil, "a variables `file`; repeat for more")
	flags.StringArrayVar(&f.BackendConfig, "backend-config", nil, "a backend `setting` as key=value, or a file of them; repeat for more")
	f.registerConfig(command)
}

func (f *rootFlags) registerConfig(command *cobra.Command) {
	command.Flags().StringVar(&f.config, "config", "", "the settings `file` (default: .plangate.yml at the repository's top)")
}

func (f *rootFlags) registerBase(command *cobra.Command) {
	command.Flags().BoolVar(&f.Recursive, "recursive", false, "search below each directory for roots, even if it is one itself")
	command.Flags().StringVar(&f.base, "base", "", "act as a pull request against this git `ref`: only the roots that the changes reach, under its policy")
}

// parseReviewFlags checks the flags that review and verify share.
func parseReviewFlags(command *cobra.Command, options *review.Options, failOn, lockTimeout string) (err error) {
	if command.Flags().Changed("plan") && options.PlanFile == "" {
		return fail.New("`--plan` is empty.", "Give it a file, or leave it out to plan.")
	}
	if options.FailOn, err = gate.ParseFailOn(failOn); err != nil {
		return err
	}
	options.LockTimeout, err = review.ParseLockTimeout(lockTimeout)
	return err
}

// reportFlags are those of every command that prints a report.
func reportFlags(command *cobra.Command) (output *format, failOn *string) {
	return formatFlag(command, render.ReportFormats()...),
		command.Flags().String("fail-on", string(gate.OnBlock), "exit 2 from this `verdict` on: block, warn or never")
}

func (a *app) checkout(ctx context.Context, f *rootFlags) (*checkout.Checkout, error) {
	top, err := git.Top(a.workDir, f.Dirs)
	if err != nil {
		return nil, err
	}
	repo := git.Repo{Top: top, Env: a.environ}
	source := config.Source{Top: repo.Top}
	if f.config != "" {
		source.File = fspath.Absolute(a.workDir, f.config)
	}
	var baseFiles *policies.Branch
	if f.base != "" {
		source.Base = func(path string) ([]byte, error) { return repo.ReadFile(ctx, f.base, path) }
		baseFiles = &policies.Branch{Read: source.Base, List: func(dir string) ([]filetree.Entry, error) { return repo.List(ctx, f.base, dir) }}
	}
	settings, err := config.Load(source)
	var changes *changeset.Set
	if f.base != "" && err == nil {
		changes, err = repo.Changes(ctx, f.base)
	}
	return &checkout.Checkout{
		Repository: targets.Repository{WorkDir: a.workDir, Top: top, Settings: settings, Changes: changes, Env: a.environ, Git: repo.Facts(ctx)},
		Runs:       holder.RunsFromEnvironment(top, environ.Getter(a.environ)),
		Choice:     f.Choice, Secrets: a.secrets, Stdin: a.stdin, BaseFiles: baseFiles,
		Progress: func(line string) { fmt.Fprintln(a.stderr, "plangate: "+line) },
		Group: func(title string, lines []string) {
			fmt.Fprintln(a.stderr, strings.Join(append([]string{"plangate: " + title}, lines...), "\n  | "))
		},
	}, err
}

// format is a --format flag with its valid values, of which the first is the default.
type format struct {
	value string
	valid []string
}

func formatFlag(command *cobra.Command, valid ...string) *format {
	f := &format{value: valid[0], valid: valid}
	command.Flags().Var(f, "format", "the output: "+strings.Join(valid, ", "))
	return f
}

func (f *format) String() string { return f.value }
func (f *format) Type() string   { return "name" }

func (f *format) Set(text string) error {
	if !slices.Contains(f.valid, strings.ToLower(text)) {
		return fail.New("`--format` cannot be "+prose.Code(text)+".", "The formats are "+prose.Codes(f.valid, len(f.valid))+".")
	}
	f.value = strings.ToLower(text)
	return nil
}
