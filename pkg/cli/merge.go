package cli

import (
	"github.com/spf13/cobra"

	"github.com/plangate/plangate/pkg/internal/app/cost"
	"github.com/plangate/plangate/pkg/internal/app/merge"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
)

func (a *app) mergeCommand() *cobra.Command {
	var commit, costFile string
	command := &cobra.Command{
		Use:     "merge REPORT...",
		Short:   "Join the JSON reports of several jobs",
		Long:    "Join the JSON reports of several jobs, given as files or directories of them.\nA missing, doubled or other-commit report is an error.",
		Example: "  plangate merge reports/ --format markdown",
		Args:    cobra.MinimumNArgs(1),
	}
	output, failOn := reportFlags(command)
	command.Flags().StringVar(&commit, "commit", "", "the `commit` that every report must be of (default: that of the first)")
	command.Flags().StringVar(&costFile, "cost", "", costUsage)
	command.RunE = func(_ *cobra.Command, paths []string) error {
		threshold, err := gate.ParseFailOn(*failOn)
		if err != nil {
			return err
		}
		merged := merge.Reports(a.workDir, paths, commit, threshold)
		cost.Source{File: costFile, WorkDir: a.workDir, Top: a.workDir, Secrets: a.secrets}.AddTo(merged, threshold)
		return a.conclude(merged, output.value, threshold)
	}
	return command
}
