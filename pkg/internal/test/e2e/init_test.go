package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/app/doctor"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

const (
	reviewWorkflow   = ".github/workflows/plangate.yml"
	commandsWorkflow = ".github/workflows/plangate-commands.yml"
	onS3             = "terraform {\n  backend \"s3\" { region = \"us-east-1\" }\n}\n"
)

func backendRoot(kind string) string {
	return "terraform {\n  backend \"" + kind + "\" {}\n}\n" + replaceable("1")
}

func manyRoots(text string) (files []string) {
	for i := range 13 {
		files = append(files, fmt.Sprintf("env/%d/main.tf", i), text)
	}
	return files
}

// initialised runs init on the files, and checks what it wrote with actionlint and doctor.
func initialised(m *testbed.Machine, files []string, args ...string) (workflow, advice string) {
	m.T.Helper()
	m.Write(files...)
	m.Commit()
	advice = m.Run(plangate, append([]string{"init"}, args...)...)
	m.Run(testbed.Tool(m.T, "lint", "actionlint"), "-shellcheck", testbed.Tool(m.T, "lint", "shellcheck"), reviewWorkflow, commandsWorkflow)
	checks := doctor.CheckWorkflows(m.Dir)
	if len(checks) != 1 || checks[0].Status != doctor.OK {
		m.T.Errorf("doctor found %+v", checks)
	}
	return testbed.ReadFile(m.T, m.Path(reviewWorkflow)), strings.ReplaceAll(advice, "`", "")
}

func TestInitFitsTheRepository(t *testing.T) {
	t.Parallel()
	const unit = "remote_state {\n  backend = \"s3\"\n  config = { region = \"eu-west-1\" }\n}\nterraform { source = \"tfr:///acme/app/aws\" }\n"
	for name, layout := range map[string]struct{ files, args, has, lacks []string }{
		"no cloud": {
			files: []string{"main.tf", replaceable("1")},
			has:   []string{"1 root in one job", "local file", "Add a rule for main", "status check plangate"}, lacks: []string{"id-token", "Secrets and variables", "tool:"},
		},
		"AWS in a module": {
			files: []string{"app/main.tf", `module "m" { source = "../modules/m" }`, "modules/m/main.tf", `resource "aws_vpc" "a" {}` + "\n" + `resource "cloudflare_zone" "a" {}`},
			has:   []string{"aws-region: ${{ vars.AWS_REGION }}", "Variable AWS_REGION", "id-token: write", "credentials for cloudflare."},
		},
		"Google with Helm": {
			files: []string{"main.tf", backendRoot("gcs") + `provider "helm" {}`},
			has:   []string{"google-github-actions/auth", "Variable GCP_PLAN_ACCOUNT", "plangate/native@"}, lacks: []string{"aws"},
		},
		"Azure in a matrix": {
			files: append(manyRoots(backendRoot("azurerm")), "gate.yml", ""), args: []string{"env", "--config", "gate.yml"},
			has: []string{"13 roots in a job matrix", "a plan's code may reach the cache\n          config: \"gate.yml\"", "reach the cache\n          working-directory: \"env\"", "ARM_USE_OIDC", "id-token: write}"},
		},
		"tokens": {
			files: []string{"a/main.tf", "terraform {\n  cloud { hostname = \"tfe-1.example.com\" }\n}\n", "b/main.tf", backendRoot("pg"), "c/main.tf", backendRoot("consul"), "d/main.tf", backendRoot("http")},
			has:   []string{"TF_TOKEN_tfe__1_example_com: ${{ secrets.", "Secret PG_CONN_STR", "Secret CONSUL_HTTP_TOKEN", "credentials for http."}, lacks: []string{"id-token"},
		},
		"Terragrunt": {
			files: []string{"live/app/terragrunt.hcl", unit, ".terragrunt-version", "1.0.2\n"},
			has:   []string{"download/v1.0.2", "plangate/native@", "aws-region: eu-west-1"}, lacks: []string{"stack generate"},
		},
		"a stack among many": {
			files: append(manyRoots(onS3), "live/terragrunt.stack.hcl", "unit \"app\" {\n  source = \"git::https://example.invalid/app\"\n  path = \"app\"\n}\n"),
			has:   []string{"stack generate\n        working-directory: \"live\"", "in one job"},
		},
		"an expression for a region": {
			files: []string{"main.tf", strings.Replace(onS3, "us-east-1", "$${{ secrets.X }}", 1)},
			has:   []string{"vars.AWS_REGION"}, lacks: []string{"secrets.X"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			workflow, advice := initialised(testbed.NewMachine(t), layout.files, layout.args...)
			testbed.Contains(t, workflow+advice, layout.has...)
			testbed.Lacks(t, workflow+advice, layout.lacks...)
		})
	}
}

func TestInitNamesOpenTofuOnlyIfTheFilesDoNot(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]bool{"main.tf": true, "main.tofu": false} {
		workflow, _ := initialised(testbed.NewMachine(t, testbed.Tofu(t)), []string{file, onS3})
		testbed.Equal(t, file, strings.Contains(workflow, "tool: tofu"), want)
	}
}

func TestInitKeepsPathsText(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t)
	dirs := []string{`a: "b" #c\`, "*ü <env>", "true", "${{ secrets.KEY }}"}
	var files []string
	for _, dir := range append(dirs, "two\nlines") {
		files = append(files, dir+"/main.tf", replaceable("1"))
	}
	text, _ := initialised(m, files, dirs...)
	var workflow struct {
		Jobs map[string]struct {
			Steps []struct{ With map[string]string }
		}
	}
	testbed.Must(t, yaml.Unmarshal([]byte(text), &workflow))
	testbed.Equal(t, "the input", strings.Split(workflow.Jobs["review"].Steps[1].With["working-directory"], "\n"), slices.Concat(dirs[:3], []string{"${{ '$' }}{{ secrets.KEY }}"}))
	testbed.Contains(t, m.Expect(1, plangate, "init", "--force", "two\nlines").Stderr, "control character")
}

func TestInitOverwritesOnlyByForce(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t)
	testbed.Contains(t, m.Expect(1, plangate, "init").Stderr, "not in a git repository")
	m.Write(commandsWorkflow, "mine")
	m.Commit()
	testbed.Contains(t, m.Expect(1, plangate, "init").Stderr, "no root module")
	m.Write("a/main.tf", onS3, "b/main.tf", onS3)
	m.Run("git", "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")

	before := testbed.Snapshot(t, m.Dir)
	testbed.Contains(t, m.Expect(1, plangate, "init").Stderr, commandsWorkflow, "--force")
	printed := m.In("a").Expect(0, plangate, "init", "--print")
	testbed.Contains(t, printed.Stderr, "2 roots", "Add a rule for `trunk`")
	testbed.Equal(t, "the files", testbed.Snapshot(t, m.Dir), before)

	m.In("a").Run(plangate, "init", "--force")
	testbed.Contains(t, printed.Stdout, testbed.ReadFile(t, m.Path(reviewWorkflow)), testbed.ReadFile(t, m.Path(commandsWorkflow)))
}

func TestDocsHaveTheWorkflowsOfInit(t *testing.T) {
	t.Parallel()
	one, many := testbed.NewMachine(t), testbed.NewMachine(t)
	initialised(one, []string{"main.tf", onS3})
	initialised(many, manyRoots(onS3))
	// A build of a tag names that tag.
	onMain := strings.NewReplacer("native@"+strings.TrimPrefix(one.Run(plangate, "version"), "plangate version "), "native@main").Replace
	for name, written := range map[string]string{"review.yml": one.Path(reviewWorkflow), "commands.yml": one.Path(commandsWorkflow), "matrix.yml": many.Path(reviewWorkflow)} {
		path, want := testbed.ProjectPath(filepath.Join("examples", "workflows", name)), onMain(testbed.ReadFile(t, written))
		if *update {
			testbed.Must(t, os.WriteFile(path, []byte(want), 0o644))
		}
		testbed.Equal(t, name+", which -update rewrites from setup/workflows", testbed.ReadFile(t, path), want)
	}
}

func TestInitWritesSettingsOnce(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t)
	const modules = "module \"a\" { source = \"git@example.invalid:a/b\" }\nmodule \"b\" { source = \"example.invalid/a/b/c\" }\n"
	m.Write("app/main.tf", replaceable("1")+modules, "atlantis.yaml", "projects: [{dir: app, workspace: blue}, {dir: app, workspace: green}]")
	m.Commit()
	printed := m.Expect(0, plangate, "init", "--print")
	testbed.Contains(t, printed.Stderr, "--- # .plangate.yml\n", "workspaces: [blue, green]")
	testbed.Equal(t, "documents on stdout", strings.Count(printed.Stdout, "--- # "), 2)

	workflow, advice := initialised(m, nil)
	testbed.Contains(t, workflow+advice, "and .plangate.yml.", "ssh-key:", "registry-tokens:")
	testbed.Contains(t, m.Run(plangate, "roots"), "blue", "green")

	m.Write(".plangate.yml", "# mine\n")
	m.Run(plangate, "init", "--force")
	testbed.Equal(t, "the settings", testbed.ReadFile(t, m.Path(".plangate.yml")), "# mine\n")
}
