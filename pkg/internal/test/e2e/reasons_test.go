package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// TestTheRealReasonIsNamed reviews each edit twice: with experiments, and from a plan file, which has only the trace.
func TestTheRealReasonIsNamed(t *testing.T) {
	moved := func(from, to string) string { return "moved {\n  from = " + from + "\n  to   = " + to + "\n}\n" }
	call := func(name, arguments string) string {
		return "module \"" + name + "\" {\n  source = \"./part\"\n  " + arguments + "\n}\n"
	}
	lookup := func(arguments string) string {
		return "data \"terraform_remote_state\" \"peer\" {\n  " + arguments + "\n  backend = \"local\"\n  config  = { path = \"peer.json\" }\n}\n" +
			data("named", "triggers_replace = data.terraform_remote_state.peer.outputs.name")
	}
	zones := func(list string) string {
		return "locals { zones = split(\",\", \"" + list + "\") }\n" + data("net", "\ncount = length(local.zones)\ntriggers_replace = local.zones[count.index]\ninput = \"10.0.${count.index}.0\"\n")
	}
	const peer = `{"version": 4, "outputs": {"name": {"value": "shop", "type": "string"}}}`
	const waits = "depends_on = [terraform_data.settings]"
	optional := "variable \"on\" { default = true }\n" + data("a", "count = var.on ? 1 : 0")
	keyed := "variable \"names\" { default = [] }\n" + data("a", "for_each = toset(var.names)")

	for name, c := range map[string]struct {
		before, edit []string
		rule         string
		says         []string
	}{
		"a typo in to": {
			[]string{"main.tf", data("orders", "input = 1")},
			[]string{"main.tf", moved("terraform_data.orders", "terraform_data.sale") + data("sales", "input = 1")},
			"destroy", []string{"block at `main.tf:3` has `to = terraform_data.sale`", "correct that to `to = terraform_data.sales`"},
		},
		"a typo in a module's from": {
			[]string{"main.tf", call("old", ""), "part/main.tf", optional},
			[]string{"main.tf", moved("module.odl", "module.new") + call("new", "")},
			"destroy", []string{"block at `main.tf:2` has `from = module.odl`", "correct that to `from = module.old`"},
		},
		"a module's argument": {
			[]string{"main.tf", call("app", ""), "part/main.tf", optional},
			[]string{"main.tf", call("app", "on = false")},
			"destroy", []string{"argument `on` of `module.app`", "at `main.tf:3`", "it turns the `count` of `module.app.terraform_data.a` to zero"},
		},
		"a variable that is no longer set": {
			[]string{"main.tf", keyed, "terraform.tfvars", "names = [\"x\"]\n"},
			[]string{"terraform.tfvars", "\n"},
			"destroy", []string{"`var.names`, which is no longer set: it empties the `for_each` of `terraform_data.a`"},
		},
		"a module's depends_on": {
			[]string{"main.tf", call("app", waits), "part/main.tf", lookup(""), "peer.json", peer, "settings.tf", data("settings", "input = 1")},
			[]string{"settings.tf", data("settings", "input = 2")},
			"forced-replacement", []string{"`depends_on` at `main.tf:3` makes `module.app.data.terraform_remote_state.peer` wait", "pass the module a value"},
		},
		"a data source's depends_on": {
			[]string{"main.tf", lookup(""), "peer.json", peer},
			[]string{"main.tf", lookup(waits), "settings.tf", data("settings", "")},
			"forced-replacement", []string{"`depends_on` at `main.tf:2`", "the change to `terraform_data.settings`", "Remove that `depends_on`"},
		},
		"an inserted element": {
			[]string{"main.tf", zones("a,c,d")}, []string{"main.tf", zones("a,b,c,d")},
			"index-shift", []string{"gains `terraform_data.net[1]` (`b`)", "every old element stays", "at the end of the list"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := testbed.NewMachine(t, testbed.Terraform(t))
			m.Write(append(c.before, ".gitignore", leftovers)...)
			m.Apply("terraform")
			m.Commit()
			m.Write(c.edit...)
			for _, said := range saidLiveAndFromAFile(t, m, c.rule) {
				testbed.Contains(t, said, c.says...)
				testbed.Lacks(t, said, "changes nothing that leads to it", "does not cause it")
			}
		})
	}
}

func saidLiveAndFromAFile(t *testing.T, m *testbed.Machine, rule string) (said []string) {
	t.Helper()
	m.Run("terraform", "init", "-input=false")
	m.Run("terraform", "plan", "-out=../saved")
	m.Write("../plan.json", m.Run("terraform", "show", "-json", "../saved"))
	for _, arguments := range [][]string{{"--base=HEAD"}, {"--base=HEAD", "--plan=../plan.json", "."}} {
		got, _ := review(m, 0, arguments...)
		found := finding(t, got.Roots[0], rule)
		said = append(said, found.Summary+" "+found.Fix)
	}
	return said
}

func TestAMoveCancelsNoPendingWork(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.Write(".gitignore", leftovers, "main.tf", data("old", "")+data("gone", ""))
	m.Apply("terraform")
	m.Commit()
	m.Write("main.tf", data("new", "")+"moved {\n  from = terraform_data.old\n  to   = terraform_data.new\n}\n")
	got, result := review(m, 0, "--base=HEAD")
	testbed.Contains(t, result.Stderr, "planning the base commit")
	testbed.Equal(t, "notices", got.Roots[0].Notices, nil)
}

func TestAModuleUpgradeIsNamedWithBothVersions(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	library := m.In("../library")
	for _, version := range []string{"v1.0.0", "v2.0.0"} {
		testbed.WriteFiles(t, library.Dir, "main.tf", data("named", fmt.Sprintf("triggers_replace = %q", strings.ToUpper(version))))
		library.Commit()
		library.Run("git", "tag", version)
	}
	const call = "module \"app\" {\n  source = \"git::file://%s?ref=%s\"\n}\n"
	m.Write(".gitignore", leftovers, "main.tf", fmt.Sprintf(call, library.Dir, "v1.0.0"))
	m.Apply("terraform")
	m.Commit()
	m.Write("main.tf", fmt.Sprintf(call, library.Dir, "v2.0.0"))
	for _, said := range saidLiveAndFromAFile(t, m, "forced-replacement") {
		testbed.Contains(t, said, "the upgrade of `module.app` from `v1.0.0` to `v2.0.0`.")
	}
}
