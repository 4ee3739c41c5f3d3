package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/render"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

func (a *app) rulesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "rules [ID]",
		Short:   "List the rules, or explain one",
		Example: "  plangate rules\n  plangate rules data-loss",
		Args:    cobra.MaximumNArgs(1),
	}
	output := formatFlag(command, "terminal", "markdown", "json")
	var flags rootFlags
	command.Flags().StringVar(&flags.config, "config", "", "the settings `file` with the custom rules (default: .plangate.yml at the repository's top)")
	command.ValidArgsFunction = func(command *cobra.Command, ids []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(ids) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		known := rules.All
		if c, err := a.checkout(command.Context(), &flags); err == nil {
			known = c.Settings.Rules()
		}
		return rules.IDsOf(known), cobra.ShellCompDirectiveNoFileComp
	}
	command.RunE = func(command *cobra.Command, ids []string) error {
		chosen := rules.All
		// A built-in rule can be looked up even while the settings are broken.
		if len(ids) == 0 || !slices.Contains(rules.IDs(), strings.ToLower(ids[0])) {
			c, err := a.checkout(command.Context(), &flags)
			if err != nil {
				return err
			}
			chosen = c.Settings.Rules()
		}
		if len(ids) > 0 {
			at := slices.Index(rules.IDsOf(chosen), strings.ToLower(ids[0]))
			if at < 0 {
				return fail.New("There is no rule "+prose.Code(ids[0])+".", "The rules are "+prose.Codes(rules.IDsOf(chosen), len(chosen))+".")
			}
			chosen = chosen[at : at+1]
		}
		switch {
		case output.value == "json":
			return printJSON(a, map[string][]rules.Rule{"rules": chosen})
		case output.value == "markdown":
			return a.print(render.Manual(chosen))
		case len(ids) > 0:
			return a.print(a.terminal(a.stdout).Rule(chosen[0]))
		}
		return a.print(a.terminal(a.stdout).RuleList(chosen))
	}
	return command
}
