package e2e

import (
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

const encrypted = `variable "phrase" { sensitive = true }
terraform {
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase = var.phrase
      iterations = 200000
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    state { method = method.aes_gcm.m }
    plan { method = method.aes_gcm.m }
  }
}
`

const passphrase = `phrase = "canary-horse-battery-staple"`

func TestEncryptionChoosesOpenTofuAndGetsItsVariables(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t), testbed.Tofu(t))
	m.Write("main.tf", encrypted+replaceable("1"), "keys.tfvars", passphrase)
	got, result := review(m, 0, "--var-file=keys.tfvars")
	testbed.Equal(t, "roots", outline(got), ". OpenTofu pass {1 0 0 0 0 0 0}")
	testbed.Lacks(t, result.Output(), "canary")
}

func TestTerraformGetsTheVariablesOfModuleSources(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.Write("app/main.tf", "variable \"from\" { const = true }\nmodule \"m\" { source = var.from }",
		"app/m/main.tf", replaceable("1"), "values.tfvars", `from = "./m"`)
	got, _ := review(m, 0, "--var-file=values.tfvars", "app")
	testbed.Equal(t, "roots", outline(got), "app Terraform pass {1 0 0 0 0 0 0}")
}

const mockedForPlan = `dependency "net" {
  config_path                             = "../net"
  mock_outputs                            = { id = "mock" }
  mock_outputs_allowed_terraform_commands = ["plan"]
}
inputs = { id = dependency.net.outputs.id }
`

func TestMocksThatOnlyPlanMayUse(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t), testbed.Terragrunt(t))
	const backend = "terraform {\n backend \"local\" {}\n}\nvariable \"id\" {}\n"
	states := m.Home + "/states"
	m.Write("net/terragrunt.hcl", "", "net/main.tf", `output "id" { value = "real" }`,
		"app/main.tf", backend+replaceable("var.id"),
		"app/terragrunt.hcl", mockedForPlan+`
remote_state {
  backend = "local"
  config  = { path = "`+states+`/default.tfstate" }
}
terraform {
  after_hook "needs_a_real_plan" {
    commands = ["plan"]
    execute  = ["sh", "-c", "case '${join(" ", get_terraform_cli_args())}' in *-out=*) ;; *) exit 1 ;; esac"]
  }
}`)
	testbed.WriteFiles(t, states, "blue/terraform.tfstate", `{"version": 4, "serial": 1, "lineage": "a", "resources": [
  {"mode": "managed", "type": "terraform_data", "name": "old", "instances": [{"attributes": {"id": "1"}}],
   "provider": "provider[\"terraform.io/builtin/terraform\"]"}]}`)
	before := testbed.Snapshot(t, states)
	args := []string{"app", "--backend-config=workspace_dir=" + states}

	got, _ := review(m, 0, append(args, "--workspace=blue")...)
	testbed.Equal(t, "counts", got.Roots[0].Counts, report.Counts{Create: 1, Delete: 1})
	testbed.Contains(t, strings.Join(got.Roots[0].Notices, " "), "`mock_outputs` in place of the outputs of `net`.")

	// The unit's `init` is also told from the dependency's where they share a cache.
	_, result := review(m.With("TG_DOWNLOAD_DIR="+m.Home+"/cache"), 1, append(args, "--workspace=green")...)
	testbed.Contains(t, result.Output(), "The workspace `green` does not exist", "`blue`")
	testbed.Equal(t, "states", testbed.Snapshot(t, states), before)
}

func TestRealOutputsGetNoNoticeOfMocks(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t), testbed.Terragrunt(t))
	m.Write("net/terragrunt.hcl", "remote_state {\n backend = \"local\"\n config = { path = \""+m.Home+"/net.tfstate\" }\n}",
		"net/main.tf", "terraform {\n backend \"local\" {}\n}",
		"app/main.tf", "variable \"id\" {}\n"+replaceable("var.id"), "app/terragrunt.hcl", mockedForPlan)
	testbed.WriteFiles(t, m.Home, "net.tfstate",
		`{"version": 4, "serial": 1, "lineage": "a", "outputs": {"id": {"value": "real", "type": "string"}}}`)
	got, _ := review(m, 0, "app")
	testbed.Equal(t, "notices", len(got.Roots[0].Notices), 0)
}

func TestAUnitsOwnVarFilesReachShow(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Tofu(t), testbed.Terragrunt(t))
	testbed.WriteFiles(t, m.Home, "keys.tfvars", passphrase)
	m.Write("app/main.tf", encrypted+replaceable("1"), "app/terragrunt.hcl", `terraform {
  extra_arguments "keys" {
    commands  = ["init", "plan"]
    arguments = ["-var-file", "`+m.Home+`/keys.tfvars"]
  }
}`)
	got, result := review(m, 0, "app")
	testbed.Equal(t, "roots", outline(got), "app OpenTofu pass {1 0 0 0 0 0 0}")
	testbed.Lacks(t, result.Output(), "canary")
}

func TestTerragruntCreatesNoBucketOrLockTable(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t), testbed.Terragrunt(t))
	aws := record(t, m.StartMoto().URL)
	m.Write("net/terragrunt.hcl", "", "net/main.tf", "", "app/main.tf", "", "app/terragrunt.hcl", mockedForPlan+`
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config = {
    bucket                      = "states"
    key                         = "app"
    region                      = "us-east-1"
    dynamodb_table              = "missing"
    force_path_style            = true
    skip_credentials_validation = true
    skip_metadata_api_check     = true
    skip_requesting_account_id  = true
  }
}`)
	_, result := review(m.With("AWS_ENDPOINT_URL="+aws.url, "TG_BACKEND_BOOTSTRAP=true"), 0, "app")
	testbed.Contains(t, result.Output(), "the table does not exist")
	testbed.Equal(t, "writes to AWS", aws.writes(), nil)
}

func TestVarsOfAPatternSpareARootThatDoesNotDeclareThem(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	const backend = "terraform {\n backend \"local\" {}\n}\n"
	m.Write("a/main.tf", backend+"variable \"id\" {}\n"+replaceable("var.id"), "b/main.tf", backend+replaceable("1"),
		".plangate.yml", "roots: [{dir: '*', vars: {id: x}}]")
	got, _ := review(m, 0)
	testbed.Equal(t, "counts", []report.Counts{got.Roots[0].Counts, got.Roots[1].Counts}, []report.Counts{{Create: 1}, {Create: 1}})
}
