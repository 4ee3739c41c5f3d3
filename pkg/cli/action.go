package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/plangate/plangate/pkg/internal/app/bot"
	"github.com/plangate/plangate/pkg/internal/app/pack"
	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
)

func (a *app) actionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "action",
		Short:   "Run as the GitHub Action, from INPUT_* variables",
		Example: "  INPUT_COMMAND=drift plangate action   # in a workflow's step, with INPUT_TOKEN set",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			workspace, err := filepath.EvalSymlinks(fspath.Absolute(a.workDir, environ.Get(a.environ, "GITHUB_WORKSPACE")))
			if err == nil {
				a.exitCode = bot.Run(command.Context(), a.environ, workspace, a.stdout)
			}
			return err
		},
	}
}

// packCommand is for native/cache alone.
func (a *app) packCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "pack-downloads CACHE PARCEL DIGEST",
		Hidden: true,
		Args:   cobra.ExactArgs(3),
		RunE: func(_ *cobra.Command, args []string) error {
			digest, err := pack.Downloads(args[0], args[1], args[2])
			fmt.Fprint(a.stdout, digest)
			return err
		},
	}
}
