package setup

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/run/git"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

const (
	onS3     = "terraform {\n  backend \"s3\" {\n    bucket = \"b\"\n    key = \"k\"\n  }\n}\n"
	bareS3   = "terraform {\n  backend \"s3\" {}\n}\n"
	password = "variable \"db_password\" { sensitive = true }\nvariable \"env\" {}\n"
)

type surveyed struct {
	*Repository
	workflow, advice string
}

// survey reads a repository of the given files, whose origin is acme's on GitHub.
func survey(t *testing.T, files ...string) surveyed {
	t.Helper()
	m := testbed.NewMachine(t)
	m.Write(files...)
	m.Commit()
	m.Run("git", "remote", "add", "origin", "git@github.com:Acme/infra.git")
	settings, err := config.Load(config.Source{Top: m.Dir})
	testbed.Must(t, err)
	env := m.With("TF_VAR_size=only on this machine").Env
	r, err := Survey(t.Context(), &checkout.Checkout{Repository: targets.Repository{
		WorkDir: m.Dir, Top: m.Dir, Settings: settings, Env: env, Git: git.Repo{Top: m.Dir, Env: env}.Facts(t.Context()),
	}}, "")
	testbed.Must(t, err)
	workflow := r.Workflows("")[0].Text
	testbed.Must(t, yaml.Unmarshal([]byte(workflow), new(any)))
	return surveyed{r, workflow, strings.ReplaceAll(strings.Join(r.Advice(), "\n"), "`", "")}
}

// entries is the settings that would be written, less their heading.
func (s surveyed) entries() string {
	_, text, _ := strings.Cut(s.settings, "roots:\n")
	return text
}

func TestPlansAreListed(t *testing.T) {
	s := survey(t,
		"a/main.tf", bareS3, "a/dev.tfvars", "", "a/dev.tfbackend", "bucket = \"b\"\nkey = \"dev\"\nsecret_key = \"hush\"",
		"a/qa.tfvars", "", "a/qa.tfbackend", "bucket = \"b\"\nkey = \"qa\"",
		"b/main.tf", onS3, "b/eu.tfvars", "", "b/us.tfvars", "")
	testbed.Contains(t, s.advice, "4 roots", "workspace us, var file us.tfvars, backend s3 at b/k",
		"var file dev.tfvars, backend s3 at b/dev from dev.tfbackend")
	testbed.Lacks(t, s.advice, "hush", "Still open", "production")
	testbed.Equal(t, "settings", s.settings, "")
}

func TestABackendThatOnlyTerragruntCanTell(t *testing.T) {
	s := survey(t, "live/terragrunt.stack.hcl", "", ".terragrunt-version", "1.0.6")
	testbed.Contains(t, s.advice, "live: each workspace that has a state, a backend that only Terragrunt can tell")
	testbed.Lacks(t, s.advice, "any credentials for")
}

func TestWhatIsOpen(t *testing.T) {
	s := survey(t, "env/a/main.tf", bareS3, "env/b/main.tf", bareS3, "c/main.tf", onS3+`variable "size" {}`,
		"d/main.tf", onS3+`module "m" { source = "../vendor/shared/m" }`,
		".gitmodules", "[submodule \"x\"]\npath = vendor/shared\n[submodule \"y\"]\npath = themes/docs\n")
	testbed.Contains(t, s.advice, "In env/a and env/b, the backend lacks bucket and key.", "In c, nothing sets size.",
		"The submodule vendor/shared is not checked out")
	testbed.Lacks(t, s.advice, "themes/docs")
	testbed.Contains(t, s.workflow, "submodules: recursive")
	testbed.Contains(t, s.entries(), "  - dir: env/{a,b}\n    # backend-config: [\"bucket=...\", \"key=...\"]")
}

func TestEachEnvironmentGetsItsSecret(t *testing.T) {
	const state = "bucket = \"b\"\nkey = \"k\""
	files := []string{"app/main.tf", bareS3 + password, "app/dev.tfbackend", state, "app/prod-eu.tfbackend", state}
	s := survey(t, files...)
	testbed.Equal(t, "settings", s.entries(), "  - dir: app\n    vars: {db_password: '{env:DB_PASSWORD_{ENVIRONMENT}}', env: '{environment}'}\n")
	testbed.Contains(t, s.workflow, "DB_PASSWORD_DEV: ${{ secrets.DB_PASSWORD_DEV }}", "DB_PASSWORD_PROD_EU: ${{")
	testbed.Lacks(t, s.advice, "Still open")

	again := survey(t, append(files, ".plangate.yaml", s.settings)...)
	testbed.Equal(t, "settings beside the user's", again.settings, "")
	testbed.Equal(t, "the workflow", again.workflow, s.workflow)
}

func TestStricterSeveritiesAreProposed(t *testing.T) {
	const state = "bucket = \"b\"\nkey = \"k\""
	files := []string{
		"prod/db/main.tf", onS3, "prod/web/main.tf", onS3, "non-prod/db/main.tf", onS3, "products/main.tf", onS3,
		"app/main.tf", bareS3, "app/dev.tfbackend", state, "app/prd.tfbackend", state,
	}
	s := survey(t, files...)
	const rules = "rules: {destroy: block, forced-replacement: block}"
	proposed := []string{"{dir: app, environments: {prd: {" + rules + "}}}", "{dir: 'prod/{db,web}', " + rules + "}"}
	testbed.Contains(t, s.advice, ":\n- "+strings.Join(proposed, "\n- ")+"\n\n")

	followed := survey(t, append(files, settingsName, "roots:\n- "+strings.Join(proposed, "\n- "))...)
	testbed.Lacks(t, followed.advice, "production")
	testbed.Equal(t, "plans", followed.listing, s.listing)
}

func TestModulesGetWhatTheyNeed(t *testing.T) {
	for source, want := range map[string]string{
		"cloudposse/label/null":                                            "",
		"registry.opentofu.org/cloudposse/label/null":                      "",
		"github.com/others/vpc?ref=v1":                                     "",
		"https://example.com/vpc.zip":                                      "",
		"github.com/acme/vpc//a/b?ref=v1":                                  "git-token",
		"git::https://me:hush@git.example.com/x/vpc.git":                   "git-token",
		"git@github.com:others/vpc.git//a":                                 "ssh-key",
		"git::ssh://git@git.example.com:2222/x/vpc":                        "ssh-key",
		"app.terraform.io/acme/vpc/aws//modules/a":                         "app.terraform.io=${{ secrets.REGISTRY_TOKEN_APP_TERRAFORM_IO }}",
		"s3::https://s3.amazonaws.com/modules/vpc.zip":                     "role-to-assume",
		"terraform-aws-modules/lambda/aws":                                 "Python",
		"github.com/terraform-aws-modules/terraform-aws-lambda.git?ref=v8": "Python",
	} {
		r := &Repository{remotes: []origin{originOf("https://github.com/Acme/infra")}}
		r.addDownloads([]string{source})
		text := r.Workflows("")[0].Text + strings.Join(r.Advice(), "\n")
		r.remotes = enterprise
		if r.native() {
			text += strings.Join(r.Advice(), "\n")
		}
		testbed.Contains(t, text, want)
		testbed.Lacks(t, text, "hush")
		for _, mark := range []string{"git-token", "ssh-key", "REGISTRY_TOKEN", "role-to-assume", "Python"} {
			testbed.Equal(t, source+" gets "+mark, strings.Contains(text, mark), strings.Contains(want, mark))
		}
	}
	for host, want := range map[string]int{"github.com": 1, "git.example.com": 2} {
		testbed.Equal(t, "the inputs for "+host, len(sshLogin([]string{host}).inputs), want)
	}
	s := survey(t, "app/main.tf", onS3+`module "m" { source = "../modules/m" }`,
		"modules/m/main.tf", `module "n" { source = "git::https://github.com/acme/n" }`,
		"unit/terragrunt.hcl", `terraform { source = "tfr://tf.example.com/acme/app/aws?version=1.0.0" }`)
	testbed.Contains(t, s.workflow, "git-token: |\n            github.com=${{ secrets.GIT_TOKEN_GITHUB_COM }}", "registry-tokens: |\n            tf.example.com=${{")
}

func TestNoMatrixOnEnterpriseServer(t *testing.T) {
	for remote, want := range map[string]bool{
		"https://github.com/a/b": true, "git@a.ghe.com:a/b": true, "git@work:a/b": true, "../b": true,
		"git@github.example.com:a/b.git": false, "https://git.example.com/a/b": false,
	} {
		r := Repository{plans: mostInOneJob + 1, remotes: []origin{originOf(remote)}}
		testbed.Equal(t, remote, r.matrix(), want)
	}
}

func TestAzureLoginOnlyReads(t *testing.T) {
	const none, skip = "ARM_RESOURCE_PROVIDER_REGISTRATIONS: none", `ARM_SKIP_PROVIDER_REGISTRATION: "true"`
	provider := func(setting string) string { return "provider \"azurerm\" {\n  features {}\n  " + setting + "\n}\n" }
	locked := func(version string) string {
		return "provider \"registry.terraform.io/hashicorp/azurerm\" {\n  version = \"" + version + "\"\n}\n"
	}
	for _, c := range []struct{ setting, version, has, lacks string }{
		{"", "4.1.0", none, skip}, {"", "3.117.0", skip, none}, {"skip_provider_registration = true", "4.1.0", skip, none},
	} {
		s := survey(t, "main.tf", provider(c.setting), ".terraform.lock.hcl", locked(c.version))
		testbed.Contains(t, s.workflow, `ARM_USE_AZUREAD: "true"`, c.has)
		testbed.Lacks(t, s.workflow, c.lacks)
	}
}
