package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

// everyTool runs a test with a machine that has Terraform, OpenTofu, or Terragrunt with a unit in app.
func everyTool(t *testing.T, test func(t *testing.T, m *testbed.Machine, tool string)) {
	t.Parallel()
	for tool, programs := range map[string][]func(testing.TB) string{
		"terraform": {testbed.Terraform}, "tofu": {testbed.Tofu}, "terragrunt": {testbed.Terragrunt, testbed.Terraform},
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			var paths []string
			for _, program := range programs {
				paths = append(paths, program(t))
			}
			m := testbed.NewMachine(t, paths...)
			m.Write(".gitignore", ".terra*\n*.tfstate*\nignored\n")
			if tool == "terragrunt" {
				m.Write("app/terragrunt.hcl", "")
			}
			m.Commit()
			test(t, m, tool)
		})
	}
}

// reviewUntouched reviews app, and checks that this leaves nothing behind. It also says if that took the real path.
func reviewUntouched(m *testbed.Machine, code int) (root report.Root, atRealPath bool) {
	m.T.Helper()
	before := testbed.Snapshot(m.T, m.Dir)
	got, result := review(m, code, "app")
	checkNothingIsLeft(m, before)
	return got.Roots[0], strings.Contains(result.Stderr, "the checkout's own path")
}

// gitModule makes a repository in the home directory, and returns a block that calls it.
func gitModule(m *testbed.Machine, files ...string) string {
	library := m.In(fspath.Relative(m.Dir, m.Home+"/library"))
	library.Write(files...)
	library.Commit()
	return fmt.Sprintf("module \"m\" { source = \"git::file://%s\" }\n", library.Dir)
}

func TestRelativePathsAreTheEnginesOwn(t *testing.T) {
	everyTool(t, func(t *testing.T, m *testbed.Machine, tool string) {
		reads := fmt.Sprintf(`[file("%s/ignored/a/b.txt"), fileset("%[1]s", "ign*/**")]`, "${local.up}")
		up := map[bool]string{false: "..", true: "../../../.."}[tool == "terragrunt"]
		m.Write(
			"ignored/a/b.txt", "generated", "app/files/deep/c.txt", "",
			"app/main.tf", gitModule(m, "main.tf", replaceable(`"${path.module}/script.sh"`))+replaceable(reads)+
				data("own", `triggers_replace = fileset(path.module, "files/**")`)+
				fmt.Sprintf("locals { up = %q }", up),
		)
		m.In("app").Apply(tool)
		root, atRealPath := reviewUntouched(m, 0)
		testbed.Equal(t, "counts", root.Counts, report.Counts{})
		testbed.Equal(t, "at the real path", atRealPath, false)
	})
}

func TestAbsolutePathsAreTheEnginesOwn(t *testing.T) {
	everyTool(t, func(t *testing.T, m *testbed.Machine, tool string) {
		module := gitModule(m, "script.sh", "text", "main.tf",
			replaceable(`[md5(abspath(path.module)), path.cwd, file(abspath("${path.module}/script.sh"))]`))
		configuration := func(version string) string {
			return module + replaceable(version) +
				data("each", `for_each = toset([for f in fileset(path.module, "p/*") : abspath(f)])`) +
				data("build", "triggers_replace = abspath(path.module)") +
				data("db", "count = 12\ntriggers_replace = [terraform_data.build.id, terraform_data.app.id]")
		}
		m.Write("app/main.tf", configuration("1"), "app/p/1", "", "app/p/2", "")
		m.In("app").Apply(tool)
		root, _ := reviewUntouched(m, 0)
		testbed.Equal(t, "unchanged", root.Counts, report.Counts{})

		m.Write("app/main.tf", configuration("2"), ".plangate.yml", "holds-data: [terraform_data.db]")
		root, _ = reviewUntouched(m, 2)
		testbed.Equal(t, "a real loss", root.Counts, report.Counts{Replace: 13})
		testbed.Equal(t, "its severity", finding(t, root, "data-loss").Severity, report.SeverityBlock)
	})
}

func TestTerragruntsPathsAreItsOwn(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terragrunt(t), testbed.Terraform(t))
	m.Write(
		"root.hcl", `inputs = { places = md5("${get_repo_root()} ${get_terragrunt_dir()}") }`,
		"app/terragrunt.hcl", `include { path = find_in_parent_folders("root.hcl") }
terraform { source = "../modules//app" }`,
		"modules/app/main.tf", "variable \"places\" {}\n"+replaceable("var.places"),
	)
	m.Commit()
	m.In("app").Apply("terragrunt")
	root, _ := reviewUntouched(m, 0)
	testbed.Equal(t, "counts", root.Counts, report.Counts{})
}

func TestTerragruntSeesADependencysStateInItsCache(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terragrunt(t), testbed.Terraform(t))
	m.Write(
		"db/terragrunt.hcl", "", "db/main.tf", `output "n" { value = 3 }`,
		"app/main.tf", "variable \"n\" {}\n"+data("x", "count = var.n"),
		"app/terragrunt.hcl", `dependency "db" {
  config_path  = "../db"
  mock_outputs = { n = 0 }
}
inputs = { n = dependency.db.outputs.n }`,
	)
	m.Commit()
	m.In("db").Apply("terragrunt")
	m.In("app").Apply("terragrunt")
	for _, extra := range []string{"", "locals { needs_the_real_path = path.cwd }"} {
		m.Write("app/extra.tf", extra)
		root, _ := reviewUntouched(m, 0)
		testbed.Equal(t, "counts", root.Counts, report.Counts{})
	}
}

func TestAbsolutePathInATemplateAndARename(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	const body = `input = templatefile("where.tpl", {})`
	m.Write("app/where.tpl", `${abspath(".")}`, "app/main.tf", data("old", body))
	m.In("app").Apply("terraform")
	m.Write("app/main.tf", data("new", body))
	root, _ := reviewUntouched(m, 0)
	testbed.Equal(t, "moves", len(root.Moves), 1)
	testbed.Equal(t, "confirmed", root.Moves[0].Verified, true)
}

func TestPathThroughTheShellsSymlink(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.Write("app/main.tf", replaceable("path.cwd"))
	m.Commit()
	alias := m.Home + "/alias"
	testbed.Must(t, os.Symlink(m.Dir, alias))
	m.In("app").With("PWD=" + alias + "/app").Apply("terraform")
	testbed.Contains(t, testbed.ReadFile(t, m.Path("app/terraform.tfstate")), alias)
	root, _ := reviewUntouched(m.With("PWD="+alias), 0)
	testbed.Equal(t, "counts", root.Counts, report.Counts{})
}

func archives(paths ...string) string {
	text := `terraform {
  required_providers {
    archive = { source = "registry.terraform.io/hashicorp/archive" }
  }
}
variable "dist" {}
`
	for i, path := range paths {
		text += fmt.Sprintf(`data "archive_file" "z%d" {
  type                    = "zip"
  source_content          = "code"
  source_content_filename = "a.py"
  output_path             = "%s"
}
`, i, path)
	}
	return text
}

func TestArchivesNeverReachTheCheckout(t *testing.T) {
	everyTool(t, func(t *testing.T, m *testbed.Machine, tool string) {
		m.UseArchiveProvider()
		m.Write("dist/app.zip", "committed", "ignored/app.zip", "ignored", "app/.terraform/notes", "the user's")
		up := map[bool]string{false: "..", true: "../../../.."}[tool == "terragrunt"]
		paths := []string{"${var.dist}/dist/app.zip", "${var.dist}/ignored/app.zip", "${var.dist}/new/deep/app.zip"}
		m.Write("app/main.tf", archives(paths...), "app/terraform.tfvars", fmt.Sprintf("dist = %q", up))
		m.Commit()
		_, atRealPath := reviewUntouched(m, 0)
		testbed.Equal(t, "at the real path", atRealPath, false)

		// The last one has another name in the copy, so the first plan does not foresee it.
		m.Write("app/main.tf", archives(append(paths, "${abspath(var.dist)}/dist/${md5(path.cwd)}.zip")...))
		_, atRealPath = reviewUntouched(m, 0)
		testbed.Equal(t, "at the real path", atRealPath, true)
	})
}

func TestArchiveAtAPathThatIsSpeltOut(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.UseArchiveProvider()
	m.Write("dist/app.zip", "committed", "app/main.tf", archives("${var.dist}/app.zip", m.Path("dist/b.zip")))
	m.Commit()
	reviewUntouched(m.With("TF_VAR_dist="+m.Path("dist")), 0)
}

func TestBulkIsCopiedOnlyIfItIsNamed(t *testing.T) {
	t.Parallel()
	engine := testbed.Terraform(t)
	m := testbed.NewMachine(t)
	m.UseArchiveProvider()
	spy(m, engine, `[ "$1" = plan ] && [ -L node_modules ] && echo linked >>"$HOME/commands"`)
	for i := range 2001 {
		m.Write(fmt.Sprintf("app/node_modules/%d.js", i), "")
	}
	const whole = `data "archive_file" "all" {
  type        = "zip"
  source_dir  = "."
  excludes    = [".terraform*", ".terraform/**", "*.tfstate*", ".*.info"]
  output_path = "../all.zip"
}
`
	m.Write(".gitignore", "node_modules", "app/terraform.tfvars", `dist = ""`,
		"app/main.tf", archives()+whole+replaceable("data.archive_file.all.output_sha"))
	m.Commit()
	m.In("app").Apply(engine)
	root, _ := reviewUntouched(m, 0)
	testbed.Equal(t, "counts with an archive of the linked files", root.Counts, report.Counts{})
	testbed.Contains(t, testbed.ReadFile(t, m.Home+"/commands"), "linked")

	m.Write("app/terraform.tfvars", `dist = "node_modules"`, "app/main.tf", archives("${var.dist}/1.js"))
	reviewUntouched(m, 0)
}

func TestWorkspacesOfOneDirectoryPlanSideBySide(t *testing.T) {
	t.Parallel()
	engine := testbed.Terraform(t)
	m := testbed.NewMachine(t)
	// Neither plan starts until both are about to.
	spy(m, engine, `if [ "$1" = plan ]; then
  touch "$HOME/$TF_WORKSPACE" ".terraform/of-$TF_WORKSPACE"
  until [ -e "$HOME/a" ] && [ -e "$HOME/b" ]; do sleep 0.05; done
  [ -e .terraform/of-a ] && [ -e .terraform/of-b ] && exit 1
fi`)
	m.Write("app/main.tf", gitModule(m, "main.tf", replaceable("[path.module, terraform.workspace]")),
		".plangate.yml", "timeout: 2m\nroots:\n  - dir: app\n    workspaces: [a, b]\n")
	for _, workspace := range []string{"a", "b"} {
		m.In("app").Run(engine, "workspace", "new", workspace)
		m.In("app").Apply(engine)
	}
	for _, extra := range []string{"", "locals { needs_the_real_path = path.cwd }"} {
		m.Write("app/extra.tf", extra)
		got, _ := review(m, 0, "--parallel=2", "app")
		testbed.Equal(t, "counts", []report.Counts{got.Roots[0].Counts, got.Roots[1].Counts}, make([]report.Counts, 2))
	}
}

func TestKillEndsTheEngineAndLeavesNothing(t *testing.T) {
	everyTool(t, func(t *testing.T, m *testbed.Machine, _ string) {
		configuration, providerPID := hangingProvider(m)
		m.Write("app/main.tf", configuration)
		before := testbed.Snapshot(t, m.Dir)
		running := m.Start(plangate, "review", "app")
		group, err := syscall.Getpgid(providerPID())
		testbed.Must(t, err)
		testbed.Must(t, running.Process.Kill())
		testbed.Eventually(t, "the engine and its provider are gone", func() bool {
			return gone(providerPID()) && groupIsGone(group)
		})
		awaitNoCopy(m)
		testbed.Equal(t, "checkout", testbed.Snapshot(t, m.Dir), before)
	})
}

func groupIsGone(group int) bool {
	processes, _ := os.ReadDir("/proc")
	return !slices.ContainsFunc(processes, func(process os.DirEntry) bool {
		pid, _ := strconv.Atoi(process.Name())
		its, _ := syscall.Getpgid(pid)
		return its == group && !gone(pid)
	})
}

func awaitNoCopy(m *testbed.Machine) {
	testbed.Eventually(m.T, "the copy is gone", func() bool {
		left, _ := filepath.Glob(m.Temp + "/plangate-*")
		return len(left) == 0
	})
}

func TestKillDuringAPlanInTheCheckout(t *testing.T) {
	t.Parallel()
	engine := testbed.Terraform(t)
	m := testbed.NewMachine(t)
	m.UseArchiveProvider()
	spy(m, engine, `if [ "$1 $PWD" = "plan `+m.Path("app")+`" ]; then
  `+engine+` "$@"; touch "$HOME/planned"; sleep 300
fi`)
	m.Write("dist/app.zip", "committed", "app/.terraform/modules/own", "", "app/terraform.tfvars", `dist = "../dist"`,
		"app/main.tf", archives("${abspath(var.dist)}/app.zip"))
	m.Commit()
	before := testbed.Snapshot(t, m.Dir)
	running := m.Start(plangate, "review", "app")
	testbed.Eventually(t, "the plan is made", func() bool {
		_, err := os.Stat(m.Home + "/planned")
		return err == nil
	})
	testbed.Contains(t, testbed.ReadFile(t, m.Path("dist/app.zip")), "a.py")
	testbed.Must(t, running.Process.Kill())
	awaitNoCopy(m)
	testbed.Equal(t, "checkout", testbed.Snapshot(t, m.Dir), before)
}

func TestKillDuringALockAttemptLeavesNoLock(t *testing.T) {
	bothEngines(t, func(t *testing.T, engine string) {
		m := testbed.NewMachine(t, engine)
		var held atomic.Bool
		taken, killed := make(chan bool, 2), make(chan bool)
		useHTTPBackend(m, lockServer(&held, func() { taken <- true; <-killed }))
		m.Write(".plangate.yml", "attempt-lock: true")
		running := m.Start(plangate, "review")
		testbed.Eventually(t, "the lock is taken", func() bool { return len(taken) > 0 })
		testbed.Must(t, running.Process.Kill())
		running.Finish()
		close(killed)
		awaitNoCopy(m)
		testbed.Equal(t, "locked", held.Load(), false)
	})
}
