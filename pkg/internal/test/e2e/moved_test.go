package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func moduleCall(name, source string) string {
	return fmt.Sprintf("module %q {\n  source = %q\n}\n", name, source)
}

// paste puts each block that a comment prints where the comment says.
func paste(m *testbed.Machine, comment string) {
	files := map[string]string{}
	for _, found := range regexp.MustCompile(`(?ms)(?:^# in ([^\n]+)\n)?(^moved \{.*?^\}\n)`).FindAllStringSubmatch(comment, -1) {
		files[strings.TrimSuffix(found[1], "the root module")] += found[2]
	}
	for dir, text := range files {
		m.In(dir).Write("pasted.tf", text)
	}
}

func TestPrintedMovedBlocksWorkAsPasted(t *testing.T) {
	bothEngines(t, func(t *testing.T, engine string) {
		m := testbed.NewMachine(t, engine)
		named := func(name, value string) string { return data(name, `input = "`+value+`"`) }
		library := m.In("../library")
		for version, text := range []string{
			named("old", "within downloaded") + named("leaves", "out of downloaded"),
			named("new", "within downloaded") + named("enters", "into downloaded"),
		} {
			testbed.WriteFiles(t, library.Dir, "main.tf", text)
			library.Commit()
			library.Run("git", "tag", fmt.Sprint("v", version))
		}
		calls := func(version string) string {
			return moduleCall("near", "./near") + moduleCall("far", "git::file://"+library.Dir+"?ref="+version) +
				"locals { keys = [\"a\\\"b\", \"$${c}\", \"%%{d}\", \"e\\\\f\", \"g\\nh\", \"\\u202ei\", \"```\", \"##[j]\"] }\n"
		}
		m.Write("near/main.tf", named("old", "within local")+named("leaves", "out of local"),
			"main.tf", calls("v0")+named("a", "into local")+named("b", "into downloaded")+
				data("listed", "count = 8; input = local.keys[count.index]"))
		m.Apply(engine)
		m.Write("near/main.tf", named("new", "within local")+named("enters", "into local"),
			"main.tf", calls("v1")+named("c", "out of local")+named("d", "out of downloaded")+
				data("listed", "for_each = toset(local.keys); input = each.key"))

		comment := m.Expect(2, plangate, "review", "--format=markdown").Stdout
		testbed.Contains(t, comment, "### 🛑 Blocked: a rename would destroy 14 resources. 14 `moved` blocks prevent it\n",
			"<details><summary>These blocks also cure 1 finding</summary>\n\n🛑 14 of 14 resources")
		testbed.Equal(t, "blocks in a module", strings.Count(comment, "# in ")-strings.Count(comment, "# in the root module"), 1)
		paste(m, comment)
		got, _ := review(m, 0)
		testbed.Equal(t, "counts", got.Roots[0].Counts, report.Counts{Move: 14})
	})
}

func TestMovesCureOnlyWhatTheSecondPlanSpares(t *testing.T) {
	t.Parallel()
	kept := data("a", `input = "first"`) + data("b", `input = "second"`)
	const secretKey = "variable \"password\" {\n  default   = \"canary-key-7731\"\n  sensitive = true\n}\n"
	masked := func(version string) string {
		return data("keyed", "for_each = toset([nonsensitive(var.password)]); input = var.password; triggers_replace = "+version)
	}
	for name, c := range map[string]struct{ module, before, after, goes string }{
		"what a module's block takes along": {module: data("gone", `input = "third"`), goes: "module.old.terraform_data.gone"},
		"an instance with a masked key": {
			before: secretKey + masked("1"), after: secretKey + masked("2"), goes: `terraform_data.keyed["(sensitive)"]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := testbed.NewMachine(t, testbed.Terraform(t))
			m.Write("app/main.tf", kept+c.module, "main.tf", moduleCall("old", "./app")+c.before)
			m.Apply("terraform")
			m.Write("app/main.tf", kept, "main.tf", moduleCall("new", "./app")+c.after)
			got, result := review(m, 2)
			root := got.Roots[0]
			testbed.Contains(t, finding(t, root, "missing-moved").Summary, "with this block, 3 destroys become 1")
			mass := finding(t, root, "mass-destroy")
			testbed.Contains(t, strings.Join(mass.Addresses, " "), c.goes)
			testbed.Equal(t, "cured", []bool{finding(t, root, "missing-moved").Cured, mass.Cured}, []bool{true, false})
			testbed.Lacks(t, result.Output(), "canary-key")
		})
	}
}
