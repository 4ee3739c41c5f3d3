package cli

import (
	"github.com/spf13/cobra"

	"github.com/plangate/plangate/pkg/internal/app/problem"
	"github.com/plangate/plangate/pkg/internal/app/review"
	"github.com/plangate/plangate/pkg/internal/app/verify"
	"github.com/plangate/plangate/pkg/internal/support/fail"
)

func (a *app) verifyCommand() *cobra.Command {
	var flags rootFlags
	var options review.Options
	var reports []string
	var lockTimeout string
	var strict bool
	command := &cobra.Command{
		Use:   "verify --report FILE [--plan FILE] [DIR]",
		Short: "Check that the plan about to be applied is no riskier than the reviewed one",
		Long: "Check that the plan about to be applied is no riskier than the reviewed one.\n\n" +
			"Exit codes: 0 may apply, 2 riskier or locked, 1 could not tell.",
		Example: "  terraform plan -out=tfplan && plangate verify --report review.json --plan tfplan . && terraform apply tfplan",
		Args:    cobra.MaximumNArgs(1),
	}
	flags.register(command)
	output, failOn := reportFlags(command)
	command.Flags().StringArrayVar(&reports, "report", nil, "the review's JSON report `file`; repeat for more")
	command.Flags().StringVar(&options.PlanFile, "plan", "", "the plan `file` that will be applied (default: plan now)")
	command.Flags().BoolVar(&strict, "strict", false, "also stop at any create or update that differs from the reviewed one")
	command.Flags().StringVar(&lockTimeout, "lock-timeout", "0", "without --plan, the `duration` to wait for a held lock")
	command.RunE = func(command *cobra.Command, dirs []string) (err error) {
		flags.Dirs = dirs
		if len(reports) == 0 {
			return fail.New("`verify` needs `--report`.", "Give it what `review --format json` printed, or the Action's `report-file`.")
		}
		if err := parseReviewFlags(command, &options, *failOn, lockTimeout); err != nil {
			return err
		}
		reviews := make([]verify.Review, len(reports))
		for i, name := range reports {
			if reviews[i], err = verify.ReadReview(a.workDir, name); err != nil {
				return a.conclude(problem.Report(err, a.secrets), output.value, options.FailOn)
			}
		}
		c, err := a.checkout(command.Context(), &flags)
		if err != nil {
			return a.conclude(problem.Report(err, a.secrets), output.value, options.FailOn)
		}
		result := verify.Run(command.Context(), c, verify.Options{Reviews: reviews, Plan: options, Strict: strict})
		return a.conclude(result, output.value, options.FailOn)
	}
	return command
}
