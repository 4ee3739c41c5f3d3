package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func s3In(region string) backend { return backend{"s3", map[string]string{"region": region}} }

func TestWorkflowsFitTheRepository(t *testing.T) {
	for name, c := range map[string]struct {
		repository Repository
		has, lacks []string
	}{
		"no cloud": {
			Repository{plans: 1, providers: []string{"random"}, backends: []backend{{kind: "local"}}},
			[]string{"1 root in one job", "on the runner itself", "local file"}, []string{"id-token", "credentials for"},
		},
		"one region": {
			Repository{backends: []backend{s3In("eu-west-1"), s3In("eu-west-1")}},
			[]string{"aws-region: eu-west-1", "id-token: write"}, []string{"AWS_REGION"},
		},
		"two regions": {
			Repository{backends: []backend{s3In("eu-west-1"), s3In("us-east-1")}},
			[]string{"aws-region: ${{ vars.AWS_REGION }}", "Variable `AWS_REGION`"}, nil,
		},
		"HCP Terraform": {
			Repository{backends: []backend{{kind: "cloud"}}},
			[]string{"TF_TOKEN_app_terraform_io: ${{ secrets.TF_TOKEN_APP_TERRAFORM_IO }}"}, []string{"id-token"},
		},
		"Postgres with its address in the code": {
			Repository{backends: []backend{{"pg", map[string]string{"conn_str": "postgres://db"}}}},
			[]string{"PGPASSWORD"}, []string{"PG_CONN_STR"},
		},
		"github.com":           {Repository{}, []string{"plangate/native@", "on the runner itself"}, nil},
		"an Enterprise Server": {Repository{remotes: enterprise}, []string{"plangate@", "in a container"}, nil},
		"a provider that runs programs, on an Enterprise Server": {
			Repository{providers: []string{"helm"}, remotes: enterprise},
			[]string{"plangate/native@", "on the runner itself", "credentials for `helm`"}, nil,
		},
		"as many roots as one job takes": {Repository{plans: mostInOneJob}, nil, []string{"matrix"}},
		"more":                           {Repository{plans: mostInOneJob + 1}, []string{"command: merge"}, nil},
		"more, with a stack": {
			Repository{plans: mostInOneJob + 1, terragrunt: "1.0.2", stacks: []string{"live"}},
			[]string{"download/v1.0.2", "terragrunt stack generate"}, []string{"matrix"},
		},
		"inputs": {
			Repository{dirs: []string{"a", "${{ b }}"}, config: "gate.yml", tofu: true},
			[]string{`working-directory: "a\n${{ '$' }}{{ b }}"`, `config: "gate.yml"`, "tool: tofu"}, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			workflow := c.repository.Workflows("")[0].Text
			testbed.Must(t, yaml.Unmarshal([]byte(workflow), new(any)))
			all := workflow + strings.Join(c.repository.Advice(), "\n")
			testbed.Contains(t, all, c.has...)
			testbed.Lacks(t, all, c.lacks...)
		})
	}
}

var enterprise = []origin{originOf("https://git.example.com/acme/infra")}

func TestTheDefaultBranchFillsTheCache(t *testing.T) {
	testbed.Contains(t, (&Repository{branch: "trunk"}).Workflows("")[1].Text, `branches: ["trunk"]`, "command: install")
	testbed.Lacks(t, (&Repository{remotes: enterprise}).Workflows("")[1].Text, "push", "cache", "native")
}

func TestOnlyAReleaseIsPinned(t *testing.T) {
	for version, ref := range map[string]string{
		"v1.2.3": "v1.2.3", "v1.2.3-rc.1": "v1.2.3-rc.1", "(devel)": "main", "v0.0.0-20260101000000-abcdef123456": "main",
	} {
		for _, file := range (&Repository{}).Workflows(version) {
			testbed.Contains(t, file.Text, project+"/native@"+ref+"\n")
		}
	}
}

func TestTerragruntVersion(t *testing.T) {
	const own, shared = ".terragrunt-version", ".tool-versions"
	for name, c := range map[string]struct{ file, text, want string }{
		"no file":             {"other", "", testedTerragrunt},
		"with a v":            {own, "v1.0.2\n", "1.0.2"},
		"a mark and CRLF":     {own, "\ufeff1.0.2\r\n", "1.0.2"},
		"UTF-16":              {own, testbed.UTF16("\ufeff1.0.2\r\n"), "1.0.2"},
		"a comment":           {own, "# pinned\n1.0.2\n", "1.0.2"},
		"asdf":                {shared, "\ufeffterragrunt 1.0.2 # pinned\ngo 1", "1.0.2"},
		"latest":              {own, "latest", testedTerragrunt},
		"more than a version": {own, "1.0.2; echo", testedTerragrunt},
	} {
		top := t.TempDir()
		testbed.WriteFiles(t, top, c.file, c.text)
		got, err := terragruntVersion(top)
		testbed.Must(t, err)
		testbed.Equal(t, name, got, c.want)
	}
	top := t.TempDir()
	testbed.WriteFiles(t, top, own, testbed.UTF16("1.0.2"))
	_, err := terragruntVersion(top)
	testbed.Contains(t, fmt.Sprint(err), "`.terragrunt-version` has zero bytes")

	testbed.WriteFiles(t, top, own, "0.77.21")
	_, err = terragruntVersion(top)
	testbed.Contains(t, fmt.Sprint(err), "`.terragrunt-version` pins Terragrunt 0.77.21", "0.77.22 or later")
}

func TestWriteIsAllOrNothing(t *testing.T) {
	top := t.TempDir()
	files := []File{{"dir/new.yml", "new"}, {"dir/old.yml", "new"}}
	testbed.WriteFiles(t, top, "dir/old.yml", "old")
	before := testbed.Snapshot(t, top)
	testbed.Contains(t, fmt.Sprint(Write(top, files, false)), "`dir/old.yml` exists", "--force")
	testbed.Equal(t, "files", testbed.Snapshot(t, top), before)

	testbed.Must(t, Write(top, files, true))
	for _, path := range Paths(files) {
		testbed.Equal(t, path, testbed.ReadFile(t, filepath.Join(top, path)), "new")
	}
}

func TestWriteStaysInTheRepository(t *testing.T) {
	top, outside := t.TempDir(), t.TempDir()
	testbed.Must(t, os.Symlink(outside, filepath.Join(top, "dir")))
	testbed.Contains(t, fmt.Sprint(Write(top, []File{{"dir/new.yml", "new"}}, true)), "could not be written")
	testbed.Equal(t, "files outside", testbed.Snapshot(t, outside), nil)
}
