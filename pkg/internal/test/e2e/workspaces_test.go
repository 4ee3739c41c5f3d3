package e2e

import (
	"fmt"
	"os"
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func workspaceOutline(r report.Report) (lines []string) {
	for _, root := range r.Roots {
		lines = append(lines, fmt.Sprintf("%s %s +%d -%d", root.Workspace, root.Verdict, root.Counts.Create, root.Counts.Delete))
	}
	return lines
}

func TestWorkspacesThatNothingNamesArePlanned(t *testing.T) {
	bothEngines(t, func(t *testing.T, engine string) {
		m := testbed.NewMachine(t, engine)
		m.StartMoto()
		m.Write(".gitignore", leftovers, "vars/prod.tfvars", "size = 12", "vars/stg.tfvars", "size = 1", "vars/new.tfvars", "size = 1",
			"main.tf", testbed.S3Backend("app", "use_lockfile = true")+"variable \"size\" {}\n"+data("n", "count = var.size"))
		m.Run(engine, "init", "-input=false")
		for _, name := range []string{"prod", "stg"} {
			m.Run(engine, "workspace", "new", name)
			m.Run(engine, "apply", "-auto-approve", "-var-file=vars/"+name+".tfvars")
		}
		m.Run(engine, "workspace", "new", "new")
		testbed.Must(t, os.RemoveAll(m.Path(".terraform")))
		m.Commit()

		m.Write("vars/prod.tfvars", "size = 0", "note.tf", "#")
		got, result := review(m, 2, "--base=HEAD", "--shard=1/1")
		testbed.Equal(t, "those with a state", workspaceOutline(got), []string{"prod block +0 -12", "stg pass +0 -0"})
		testbed.Equal(t, "unplanned", fired(got.Roots[0], "unplanned"), false)
		testbed.WriteFiles(t, m.Home, "report.json", result.Stdout)
		m.Expect(2, plangate, "merge", m.Home+"/report.json")

		testbed.Must(t, os.Remove(m.Path("note.tf")))
		m.Write("vars/prod.tfvars", "size = 12", "vars/new.tfvars", "size = 2", "vars/other.tfvars", "size = 2")
		got, _ = review(m, 2, "--base=HEAD")
		testbed.Equal(t, "with a vacant one's var file", workspaceOutline(got), []string{"new block +2 -0"})
		testbed.Equal(t, "the file of no workspace", named(got.Roots[0], "unplanned"), []string{"vars/other.tfvars"})
		testbed.Equal(t, "its empty state", finding(t, got.Roots[0], "empty-state").Severity, report.SeverityNote)
	})
}

func TestManyWorkspacesAreNotPlanned(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.Write("main.tf", replaceable("1"))
	add := func(from, to int) {
		for i := from; i < to; i++ {
			testbed.Must(t, os.MkdirAll(m.Path(fmt.Sprint("terraform.tfstate.d/w", i)), 0o755))
		}
	}
	add(0, 1)
	got, _ := review(m, 0)
	testbed.Equal(t, "when all are vacant", workspaceOutline(got), []string{"default pass +1 -0"})
	add(1, rules.MaxWorkspaces+1)
	got, _ = review(m, 2)
	testbed.Contains(t, finding(t, got.Roots[0], "unplanned").Summary, "more than 20 workspaces")
	review(m, 0, "--workspace=default")
}

func TestUnitsWorkspacesArePlanned(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t), testbed.Terragrunt(t))
	m.Write(".gitignore", leftovers, "net/terragrunt.hcl", "", "net/main.tf", "", "app/main.tf", data("n", "count = 12"),
		"app/terragrunt.hcl", `remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_terragrunt_dir()}/a.tfstate", workspace_dir = "${get_terragrunt_dir()}/a.tfstate.d" }
}`)
	app := m.In("app")
	app.Run("terragrunt", "run", "--", "workspace", "new", "prod")
	app.Run("terragrunt", "apply", "-auto-approve")
	testbed.Must(t, os.RemoveAll(m.Path("app/.terragrunt-cache")))
	m.Write("app/main.tf", data("n", "count = 0"), "app/terragrunt.hcl", testbed.ReadFile(t, m.Path("app/terragrunt.hcl"))+`
dependency "net" {
  config_path                             = "../net"
  mock_outputs                            = { id = "x" }
  mock_outputs_allowed_terraform_commands = ["init", "plan", "show"]
}
inputs = { id = dependency.net.outputs.id }`)
	got, _ := review(m, 2, "app")
	testbed.Equal(t, "workspaces", workspaceOutline(got), []string{"prod block +0 -12"})
	testbed.Equal(t, "the state", got.Roots[0].State, lock.Digest("/app/a.tfstate.d/prod/terraform.tfstate"))
}

func TestWorkspacesAreListedWithoutHashingProviders(t *testing.T) {
	bothEngines(t, func(t *testing.T, engine string) {
		m := testbed.NewMachine(t)
		m.UseArchiveProvider()
		spy(m, engine, `[ -e .terraform.lock.hcl ] && echo "pinned $1" >>"$HOME/pinned"`)
		m.Write("main.tf", archives("app.zip")+replaceable("1"), "terraform.tfvars", `dist = ""`)
		review(m, 0)
		testbed.Contains(t, testbed.ReadFile(t, m.Home+"/commands"), "workspace")
		testbed.Equal(t, "commands with the lock file", testbed.ReadFile(t, m.Home+"/pinned"), "pinned plan\npinned show\n")
	})
}
