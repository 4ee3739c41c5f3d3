package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

const storeModule = `variable "name" {}
variable "note" { default = "" }
variable "zones" { default = [] }
module "label" {
  source = "./label"
  parts  = { name = var.name, note = var.note }
}
resource "terraform_data" "bucket" { triggers_replace = module.label.id }
resource "terraform_data" "zone" {
  count            = length(var.zones)
  triggers_replace = var.zones[count.index]
}
`

const labelModule = `variable "parts" {}
locals { clean = { for k, v in var.parts : k => replace(v, "/[^a-z]/", "") } }
output "id" { value = "%s-${local.clean.name}" }
output "first" { value = var.parts.name == "broken" ? local.clean.absent : "" }
output "second" { value = var.parts.name == "broken" ? local.clean.absent : "" }
`

// publishStore makes a repository of a module. Its v2 names the bucket in another way, and has no "old" resource.
func publishStore(t *testing.T, engine string) (source string) {
	m := testbed.NewMachine(t, engine)
	m.Write("main.tf", storeModule, "old.tf", data("old", ""), "label/main.tf", fmt.Sprintf(labelModule, "one"))
	m.Commit()
	m.Run("git", "tag", "v1")
	m.Write("old.tf", "", "label/main.tf", fmt.Sprintf(labelModule, "two"))
	m.Commit()
	m.Run("git", "tag", "v2")
	return "git::file://" + filepath.ToSlash(m.Dir)
}

func TestCausesInDownloadedModules(t *testing.T) {
	bothEngines(t, func(t *testing.T, engine string) {
		before := `module "store" {
  source = "` + publishStore(t, engine) + `?ref=v1"
  note   = "first"
  name   = local.name
  zones  = ["a", "b", "c"]
}
locals { name = "shop" }
`
		m := testbed.NewMachine(t, engine)
		m.Write(".gitignore", leftovers, "main.tf", before, ".plangate.yml", "compare: never")
		m.Apply(engine)
		m.Commit()
		edit := func(pairs ...string) { m.Write("main.tf", strings.NewReplacer(pairs...).Replace(before)) }
		reviewed := func(code int, args ...string) report.Root {
			got, _ := review(m, code, append(args, "--base=HEAD")...)
			text, err := json.Marshal(got)
			testbed.Must(t, err)
			testbed.Lacks(t, string(text), ".terraform/", "create_before_destroy", "for_each")
			return got.Roots[0]
		}
		lines := func(f report.Finding) string { return fmt.Sprint(f.File, ":", f.Line, " ", f.Origin) }

		edit("shop", "Store!", "first", "second")
		testbed.Equal(t, "the argument and its origin", lines(finding(t, reviewed(0), "forced-replacement")), "main.tf:4 &{main.tf 7}")
		m.Run(engine, "plan", "-out=saved")
		m.Write("plan.json", m.Run(engine, "show", "-json", "saved"))
		testbed.Equal(t, "from a plan file", lines(finding(t, reviewed(0, "--plan=plan.json", "."), "forced-replacement")), "main.tf:4 &{main.tf 7}")
		m.Run("git", "clean", "--force", "--quiet", "saved", "plan.json")

		edit(`"a", `, "")
		shift := finding(t, reviewed(2), "index-shift")
		testbed.Equal(t, "a list", []any{shift.Line, shift.Snippet}, []any{5, ""})

		edit("shop", "broken")
		problem := reviewed(1).Errors[0]
		testbed.Equal(t, "an error", report.Place{File: problem.File, Line: problem.Line}, report.Place{File: "main.tf", Line: 1})
		testbed.Contains(t, problem.Detail, "At <module.store>/label/main.tf:4.")
		testbed.Equal(t, "its cause, with no edit in the call", problem.Cause, "")

		edit("= local.name", `= "broken"`)
		problems := reviewed(1).Errors
		testbed.Equal(t, "errors that differ only in their line inside", len(problems), 1)
		testbed.Contains(t, problems[0].Cause, "The edit at `main.tf:4`")

		edit("ref=v1", "ref=v2", "first", "second")
		upgraded := reviewed(0)
		testbed.Equal(t, "an upgrade", upgraded.Causes[0].Origin, &report.Place{File: "main.tf", Line: 2})
		testbed.Contains(t, finding(t, upgraded, "destroy").Fix, "`from = module.store.terraform_data.old`")
		m.Write("keep.tf", "removed {\n  from = module.store.terraform_data.old\n  lifecycle { destroy = false }\n}\n")
		testbed.Equal(t, "the advice, followed", named(reviewed(0), "forgotten"), []string{"module.store.terraform_data.old"})
	})
}

func TestAUnitWithARemoteSource(t *testing.T) {
	t.Parallel()
	engine := testbed.Terraform(t)
	unit := "terraform { source = \"" + publishStore(t, engine) + "?ref=v1\" }\ninputs = { name = \"broken\" }\n"
	m := testbed.NewMachine(t, engine, testbed.Terragrunt(t))
	m.Write(".gitignore", leftovers, "terragrunt.hcl", unit)
	m.Commit()
	got, _ := review(m, 1, ".")
	problem := got.Roots[0].Errors[0]
	testbed.Equal(t, "the file", problem.File, "terragrunt.hcl")
	testbed.Contains(t, problem.Detail, "At label/main.tf:4 of the unit's source.")
}
