package setup

import (
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestAtlantisProjectsBecomeSettings(t *testing.T) {
	const state = "bucket = \"b\"\nkey = \"k\""
	for name, c := range map[string]struct {
		atlantis, want string
		files, says    []string
	}{
		"what is found anyway": {
			atlantis: "projects:\n- {dir: ./app/, workspace: dev}\n- {dir: app, workspace: qa}\n- dir: other",
			files:    []string{"app/env/dev.tfvars", "", "app/env/qa.tfvars", "", "other/main.tf", onS3},
			says:     []string{"3 roots", "workspace qa, var file env/qa.tfvars"},
		},
		"workspaces": {
			atlantis: `
projects:
- &project {dir: app, workspace: blue, workflow: own, terraform_version: 1.10, terraform_distribution: opentofu}
- {<<: *project, workspace: green}
workflows:
  own:
    plan:
      steps: [init, plan: {extra_args: [-var-file, "../values/$WORKSPACE.txt", "-var 'token=a b'", -var=key=$KEY]}]`,
			files: []string{"values/blue.txt", ""},
			want: `  - dir: app
    workspaces: [blue, green]
    var-files: ['../values/{workspace}.txt']
    vars: {key: '{env:KEY}', token: a b}
    tool: tofu
    tool-version: "1.10"
`,
			says: []string{"values/green.txt is not there", "Secret KEY"},
		},
		"a state for each project": {
			atlantis: `
projects:
- {name: one, dir: app, workflow: own}
- {name: two, dir: app, workflow: own}
workflows:
  own:
    plan:
      steps:
      - run: rm -rf .terraform
      - run: terraform$ATLANTIS_TERRAFORM_VERSION init -backend-config key=$REPO_REL_DIR/$PROJECT_NAME
      - env: {name: REGION, value: eu}
      - run: ./fetch-secrets
      - run: {command: "terraform plan -out $PLANFILE -var region=$REGION | tfmask"}`,
			want: `  - dir: app
    environments: [one, two]
    workspaces: [default]
    backend-config: ['key=app/{environment}']
    vars: {region: eu}
    env: {REGION: eu}
`,
			says: []string{"backend s3 at b/app/two", "Still open:\n- The step in line 12 of atlantis.yaml is not carried over in full. " +
				"If the plan needs it, add it to the workflow.\n\n"},
		},
		"projects that differ": {
			atlantis: `
projects: [{name: a, dir: app, workflow: a}, {name: b, dir: app, workspace: w}]
workflows: {a: {plan: {steps: [init: {extra_args: [-backend-config=../state.txt]}, plan]}}}`,
			files: []string{"state.txt", state},
			want: `  - dir: app
    environments:
      a:
        workspaces: [default]
        backend-config: [../state.txt]
      b:
        workspaces: [w]
`,
		},
		"a pattern, and other files": {
			atlantis: `
projects:
- dir: env/*
  terraform_version: v1.9.8
  autoplan: {when_modified: ["*.tf", "../../modules/**/*.tf", "../../policies/*.json", "!../../x"]}
- {dir: gone}
- {dir: app, branch: /^release$/, workspace: release}
- {dir: env/a, workflow: central, terraform_version: v1.9.8}`,
			files: []string{"env/a/main.tf", onS3, "env/b/main.tf", onS3, "env/notes/README.md", ""},
			want:  "  - dir: env/{a,b}\n    tool-version: 1.9.8\n    watch: [policies/*.json]\n",
			says:  []string{"gone of atlantis.yaml names no directory", "is not for main", "no project for app", "central is on the Atlantis server"},
		},
		"a root that only Atlantis knows": {
			atlantis: "\ufeffprojects:\r\n- dir: examples/live\r\n",
			files:    []string{"examples/live/main.tf", `resource "terraform_data" "a" {}`},
			says:     []string{"2 roots"},
			want:     "  - dir: examples/live\n",
		},
		"no YAML": {atlantis: "projects:\n\t- dir: app", says: []string{"could not be read", "line 2"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := survey(t, append(c.files, "app/main.tf", onS3, "atlantis.yaml", c.atlantis)...)
			testbed.Equal(t, "settings", s.entries(), c.want)
			testbed.Contains(t, s.advice, c.says...)
		})
	}
}

func TestRoleFromAtlantisGetsARemark(t *testing.T) {
	advice := func(steps string) string {
		file := "projects: [{dir: app}]\nworkflows: {default: {plan: {steps: [" + steps + "]}}}"
		return survey(t, "app/main.tf", onS3, "atlantis.yaml", file).advice
	}
	for name, steps := range map[string]string{
		"role_arn":    `init: {extra_args: ["-backend-config=role_arn=$ROLE"]}`,
		"deployer":    `plan: {extra_args: [-var, "deployer=arn:aws:iam::111111111111:role/admin"]}`,
		"AWS_PROFILE": `env: {name: AWS_PROFILE, value: admin}`,
	} {
		testbed.Contains(t, advice(steps), "take "+name+" from atlantis.yaml", "A review needs only one that can read")
	}
	testbed.Lacks(t, advice(`plan: {extra_args: [-var, role=web, -var, instance_profile=web]}`), "A review needs only")
}
