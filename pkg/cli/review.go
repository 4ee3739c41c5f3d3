package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/plangate/plangate/pkg/internal/app/problem"
	"github.com/plangate/plangate/pkg/internal/app/review"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/render"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/run/git"
	"github.com/plangate/plangate/pkg/report"
)

const costUsage = "show the monthly cost from this `file`, which is Infracost's JSON"

func (a *app) reviewCommand() *cobra.Command {
	var flags rootFlags
	var options review.Options
	var shard, lockTimeout string
	command := &cobra.Command{
		Use:   "review [DIR...]",
		Short: "Plan and review root modules, or review a plan that exists",
		Example: "  plangate review env/prod\n" +
			"  plangate review --plan plan.json --format markdown\n" +
			"  terraform show -json tfplan | plangate review --plan -",
	}
	flags.register(command)
	flags.registerBase(command)
	output, failOn := reportFlags(command)
	command.Flags().StringVar(&options.PlanFile, "plan", "", "review this `file` instead of planning: show -json output, a binary plan, or - for stdin")
	command.Flags().StringVar(&options.CostFile, "cost", "", costUsage)
	command.Flags().IntVar(&options.Parallel, "parallel", 0, "the most `roots` to plan at once (default: by cores and memory)")
	command.Flags().StringVar(&shard, "shard", "", "review only this `part` of the roots, such as 2/5, for merge")
	command.Flags().StringVar(&lockTimeout, "lock-timeout", review.DefaultLockTimeout.String(), "the `duration` to wait for a held lock")
	command.RunE = func(command *cobra.Command, dirs []string) (err error) {
		flags.Dirs, options.WithoutDigests = dirs, output.value != "json"
		if err := parseReviewFlags(command, &options, *failOn, lockTimeout); err != nil {
			return err
		}
		if options.Shard, err = targets.ParseShard(shard); err != nil {
			return err
		}
		c, err := a.checkout(command.Context(), &flags)
		if err != nil {
			return a.conclude(problem.Report(err, a.secrets), output.value, options.FailOn)
		}
		result := review.Run(command.Context(), c, options)
		result.Commit, _ = git.Repo{Top: c.Top, Env: a.environ}.Resolve(command.Context(), "HEAD") // there may be no repository
		return a.conclude(result, output.value, options.FailOn)
	}
	return command
}

// conclude prints a report and sets the exit code from it.
func (a *app) conclude(result *report.Report, format string, failOn gate.FailOn) error {
	a.exitCode = gate.ExitCode(result.Verdict, failOn)
	fmt.Fprint(a.stderr, a.terminal(a.stderr).Problems(result))
	text, err := render.Output{Format: format, Terminal: a.terminal(a.stdout), FailOn: failOn}.Report(result)
	if err != nil {
		return err
	}
	return a.print(text)
}
