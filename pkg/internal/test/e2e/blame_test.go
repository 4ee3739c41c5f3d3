package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

// appliedFiles has a configuration applied and committed.
func appliedFiles(t *testing.T, files ...string) *testbed.Machine {
	t.Helper()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.Write(append(files, ".gitignore", leftovers)...)
	m.Apply("terraform")
	m.Commit()
	return m
}

func TestMovesAndImportsAreNotTakenForPendingWork(t *testing.T) {
	t.Parallel()
	const part = `variable "name" {}
data "terraform_remote_state" "peer" {
  backend = "local"
  config  = { path = "peer.json" }
}
resource "terraform_data" "table" {
  for_each         = toset(["a<b"])
  triggers_replace = var.name
}
output "id" { value = terraform_data.table["a<b"].id }
`
	const root = `module "CALL" {
  source = "./part"
  name   = trimspace(file("name.txt"))
}
resource "terraform_data" "alarm" { triggers_replace = module.CALL.id }
`
	m := appliedFiles(t, "main.tf", strings.ReplaceAll(root, "CALL", "old"), "part/main.tf", part, "name.txt", "one\n",
		"peer.json", `{"version": 4}`, "counted.tf", data("counted", ""))
	m.Write("main.tf", strings.ReplaceAll(root, "CALL", "new")+"moved {\n  from = module.old\n  to   = module.new\n}\n",
		"name.txt", "two\n", "counted.tf", data("counted", "count = 1"),
		"adopt.tf", data("adopted", "")+"import {\n  to = terraform_data.adopted\n  id = \"x\"\n}\n")

	got, _ := review(m, 0, "--base=HEAD")
	testbed.Equal(t, "pending", pendingIn(got.Roots[0]), nil)
	testbed.Equal(t, "notices", got.Roots[0].Notices, nil)
	testbed.Contains(t, finding(t, got.Roots[0], "forced-replacement").Summary, "Without the edit at `name.txt:1`, neither is replaced.")
}

func TestAHarmlessEditIsNotNamedBesideASureCause(t *testing.T) {
	t.Parallel()
	m := appliedFiles(t, "a.tf", data("harmless", "input = 1"), "b.tf", "locals { name = 1 }\n"+data("table", "\ntriggers_replace = local.name\n"))
	m.Write("a.tf", data("harmless", "input = 2"), "b.tf", "locals { name = 2 }\n"+data("table", "\ntriggers_replace = local.name\n"))
	got, _ := review(m, 0, "--base=HEAD")
	found := finding(t, got.Roots[0], "forced-replacement")
	testbed.Equal(t, "the origin", found.Origin, &report.Place{File: "b.tf", Line: 1})
	testbed.Lacks(t, found.Summary, "a.tf", "No second plan")
}

func TestAdviceWhenOneUndoIsNotEnough(t *testing.T) {
	t.Parallel()
	const table = "locals {\n  stage = %d\n  name  = %d\n}\n" + `resource "terraform_data" "table" { triggers_replace = "${local.stage}-${local.name}" }`
	m := appliedFiles(t, "main.tf", fmt.Sprintf(table, 1, 1))
	m.Write("main.tf", fmt.Sprintf(table, 2, 2))
	got, _ := review(m, 0, "--base=HEAD")
	testbed.Contains(t, finding(t, got.Roots[0], "forced-replacement").Fix, "undo those edits together")

	m.Write("main.tf", fmt.Sprintf(table, 2, 1))
	m.Commit()
	m.Write("main.tf", fmt.Sprintf(table, 2, 2))
	got, _ = review(m, 0, "--base=HEAD")
	found := finding(t, got.Roots[0], "forced-replacement")
	testbed.Contains(t, found.Summary+found.Fix, "It is destroyed or replaced without this pull request too.", "is not enough")
	testbed.Equal(t, "pending", found.Pending, false)
}

func TestAModuleThatIsSwitchedOffKeepsItsInstances(t *testing.T) {
	t.Parallel()
	const call = "module \"app\" {\n  source   = \"./part\"\n  for_each = toset([\"x\"])\n  on       = %t\n}\n"
	m := appliedFiles(t, "main.tf", fmt.Sprintf(call, true), "part/main.tf", "variable \"on\" {}\n"+data("a", "count = var.on ? 1 : 0"))
	m.Write("main.tf", fmt.Sprintf(call, false))
	got, _ := review(m, 0, "--base=HEAD")
	testbed.Contains(t, finding(t, got.Roots[0], "destroy").Summary, "it turns the `count` of `module.app[\"x\"].terraform_data.a` to zero")

	// The key comes from a file, so no input has a name to advise by.
	m.Write("main.tf", strings.Replace(fmt.Sprintf(call, true), `"x"`, `file("key.txt")`, 1), "key.txt", "x")
	m.Commit()
	m.Write("key.txt", "y", "part/main.tf", "variable \"on\" {}\n"+data("a", "\ncount = var.on ? 1 : 0\ninput = 1\n"))
	got, _ = review(m, 0, "--base=HEAD")
	testbed.Equal(t, "the advice for a lost key", finding(t, got.Roots[0], "destroy").Fix, "To keep it, undo that change.")
}

func TestEveryShiftedInstanceIsPutDownToTheListsEdit(t *testing.T) {
	t.Parallel()
	const list = "locals {\n  names = [\n%s    \"b\",\n    \"c\",\n  ]\n}\n"
	nets := data("net", "\ncount = length(local.names)\ntriggers_replace = local.names[count.index]\n")
	m := appliedFiles(t, "main.tf", fmt.Sprintf(list, "")+nets, "more.tf", data("filler", "count = 4"))
	m.Write("main.tf", fmt.Sprintf(list, "    \"a\",\n")+nets)
	got, _ := review(m, 0, "--base=HEAD")
	testbed.Equal(t, "causes", len(got.Roots[0].Causes), 2)
	for _, cause := range got.Roots[0].Causes {
		testbed.Equal(t, "the origin of "+cause.Address, cause.Origin, &report.Place{File: "main.tf", Line: 3})
	}
	testbed.Lacks(t, finding(t, got.Roots[0], "forced-replacement").Fix, "`moved`")
}
