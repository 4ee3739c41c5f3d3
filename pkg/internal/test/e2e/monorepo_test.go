package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func outline(r report.Report) string {
	var lines []string
	for _, root := range r.Roots {
		lines = append(lines, fmt.Sprintf("%s%s %s %s %v", root.Dir, root.Environment, strings.Fields(root.Engine + " -")[0], root.Verdict, root.Counts))
	}
	return strings.Join(lines, "\n")
}

func TestMonorepoWithRealEngines(t *testing.T) {
	t.Parallel()
	j := newJob(t, testbed.Terraform(t), testbed.Tofu(t), testbed.Terragrunt(t))
	monorepo(j.Machine)
	base := j.Commit()
	for _, dir := range []string{"env/dev", "env/test", "env/prod"} {
		j.In(dir).Apply("terraform")
	}
	j.In("edge").Apply("tofu")
	for _, name := range []string{"qa", "stg"} {
		j.In("multi").Run("terraform", "init", "-reconfigure", "-backend-config=envs/"+name+".tfbackend")
		j.In("multi").Run("terraform", "apply", "-auto-approve", "-var-file=envs/"+name+".tfvars")
	}
	for _, dir := range []string{"live/eu/net", "live/eu/web"} {
		j.In(dir).Run("terragrunt", "apply", "-auto-approve", "--non-interactive")
	}
	unchanged, _ := review(j.Machine, 0)
	testbed.Equal(t, "roots without changes", strings.Count(outline(unchanged), " pass {0 0 0 0 0 0 0}"), 8)

	j.Write("modules/base/main.tf", data("base", `triggers_replace = "v2"`), "multi/envs/stg.tfvars", "size = 3", "live/eu/region.hcl", `locals { range = "10.2" }`,
		"env/prod/main.tf", strings.ReplaceAll(testbed.ReadFile(t, j.Path("env/prod/main.tf")), "one", "two"), "stacks/web/outputs.tf", "# nothing yet\n")
	j.github.BaseFiles[".plangate.yml"] = "rules: {local-state: off}\nroots:\n  - dir: env/prod\n    rules: {forced-replacement: block}\n"
	j.Write(".plangate.yml", j.github.BaseFiles[".plangate.yml"])
	j.github.Open(j.Machine, base, j.Commit())
	before := testbed.Snapshot(t, j.Dir)

	log := j.step(2)
	whole, comment := decode[report.Report](t, testbed.ReadFile(t, j.outputs()["report-file"])), j.comment().Body
	t.Log("\n" + comment)
	testbed.Equal(t, "roots", outline(whole), `env/dev Terraform warn {0 0 1 0 0 0 0}
env/prod Terraform block {0 0 1 0 0 0 0}
env/test Terraform warn {0 0 1 0 0 0 0}
live/eu/net OpenTofu warn {0 0 1 0 0 0 0}
live/eu/web OpenTofu pass {0 0 0 0 0 0 0}
multistg Terraform warn {0 0 1 0 0 0 0}`)
	testbed.Equal(t, "readers of prod", whole.Roots[1].Readers, []report.Reader{{Dir: "edge", Outputs: []string{"url"}}})
	testbed.Equal(t, "readers of the network", whole.Roots[3].Readers, []report.Reader{{Dir: "live/eu/web", Outputs: []string{"id"}}})
	testbed.Contains(t, comment, "`env/dev` and `env/test` (each)", "No changes in 1 other root", "stacks/net/main.tf:3", "the edit at [`multi/envs/stg.tfvars:1`]")
	testbed.Lacks(t, comment, "changes nothing that leads to it")
	testbed.Contains(t, log, "::group::[6/6] ")
	testbed.Equal(t, "checkout", testbed.Snapshot(t, j.Dir), before)
	testbed.Equal(t, "temporary files", testbed.Snapshot(t, j.Temp), nil)

	t.Run("as a matrix", func(t *testing.T) { matrixFlow(t, j, whole, comment) })
}

// matrixFlow runs each job of the example workflow as a process of its own.
func matrixFlow(t *testing.T, j *job, whole report.Report, comment string) {
	j.github.Comments, j.github.Statuses = nil, nil
	j.step(0, "command=roots", "shards=3")
	matrix := decode[struct{ Include []struct{ Shard string } }](t, j.outputs()["matrix"]).Include
	testbed.Equal(t, "jobs", len(matrix), 3)
	var reports []string
	for _, entry := range matrix {
		j.With(j.environment("shard="+entry.Shard)...).Start(plangate, "action").Finish()
		reports = append(reports, j.outputs()["report-file"])
		testbed.Equal(t, "roots in a shard", len(decode[report.Report](t, testbed.ReadFile(t, reports[len(reports)-1])).Roots), 2)
	}
	testbed.Equal(t, "statuses before the merge", j.github.States(j.github.Head), []string{"plangate pending"})
	testbed.Equal(t, "comments before the merge", j.github.Comments, nil)

	merge := func(code int, files ...string) string {
		t.Helper()
		j.step(code, "command=merge", "reports="+strings.Join(files, "\n"))
		return j.comment().Body
	}
	testbed.Equal(t, "comment", merge(2, reports...), comment)
	testbed.Equal(t, "report", decode[report.Report](t, testbed.ReadFile(t, j.outputs()["report-file"])), whole)
	testbed.Equal(t, "status", j.lastStatus(), "plangate failure")

	testbed.Contains(t, merge(1, reports[0], reports[2]), "no report from shard 2/3")
	testbed.Contains(t, merge(1, append(reports, reports[0])...), "is there twice")
	testbed.Contains(t, merge(1, j.Temp), "There is no report")
	j.step(1, "shard=2/3", "lock-timeout=soon")
	testbed.Contains(t, merge(1, reports[0], j.outputs()["report-file"], reports[2]), "`lock-timeout` cannot be", "no report from shard 2/3")
	j.github.Head = strings.Repeat("d", 40)
	testbed.Contains(t, merge(1, reports...), "is of the commit")
	testbed.Equal(t, "status", j.lastStatus(), "plangate error")
}

func TestPullRequestsThatNeedNoPlan(t *testing.T) {
	t.Parallel()
	j := newJob(t)
	monorepo(j.Machine)
	j.github.BaseFiles[".plangate.yml"] = testbed.ReadFile(t, j.Path(".plangate.yml"))
	base := j.Commit()
	j.Write("README.md", "more docs")
	j.github.Open(j.Machine, base, j.Commit())
	j.step(0)
	testbed.Contains(t, j.lastStatus()+": "+j.github.Statuses[1].Description, "plangate success: No root module is affected")
	testbed.Equal(t, "comments and labels", len(j.github.Comments)+len(j.github.Labels), 0)
	j.step(0, "command=roots")
	testbed.Equal(t, "matrix", j.outputs()["matrix"], `{"include":[{"shard":"1/1","name":""}]}`)

	j.Run("git", "rm", "-r", "--quiet", "env/prod")
	j.github.Open(j.Machine, base, j.Commit())
	// It is on the third page.
	for i := range 250 {
		j.github.Files = append([]testbed.Object{{"filename": fmt.Sprint("docs/", i), "status": "added"}}, j.github.Files...)
	}
	for _, inputs := range [][]string{nil, {"working-directory=env/prod"}} {
		j.step(2, inputs...)
		testbed.Contains(t, j.comment().Body, "Blocked: removes `env/prod`", "root-removed")
	}
}

func TestPastTheFileLimitEveryRootIsPlanned(t *testing.T) {
	t.Parallel()
	j := newJob(t, testbed.Terraform(t))
	j.Write("a/main.tf", localBackend("a"), "b/main.tf", localBackend("b"))
	base := j.Commit()
	j.Write("b/main.tf", localBackend("b")+replaceable("1"))
	j.github.Head = j.Commit()
	for i := range 3000 {
		j.github.Files = append(j.github.Files, testbed.Object{"filename": fmt.Sprint("docs/", i), "status": "added"})
	}
	j.step(2)
	testbed.Contains(t, j.comment().Body, "only the first 3,000", "Not all changed files are known", "| ⚠️ `b` | 1 |", "| ⚠️ `a` | 0 |", "In `b` and `a`: The state is a local file")

	j.github.Base = base
	j.step(0)
	testbed.Lacks(t, j.comment().Body, "3,000", "other root")
}

func TestSettingsPerRoot(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t), testbed.Tofu(t))
	aws := record(t, m.StartMoto().URL)
	m.Write("app/main.tf", testbed.S3Backend("unset", "use_lockfile = true")+"variable \"a\" {}\nvariable \"b\" { type = list(number) }\nvariable \"c\" {}\n"+data("x", "input = [var.a, var.b, var.c]"),
		"app/default.tfvars", `a = "from-file"`, ".plangate.yml", `roots:
  - dir: app
    var-files: ["{workspace}.tfvars"]
    vars: {b: [1, 2]}
    env: {AWS_ENDPOINT_URL: "`+aws.url+`", TF_VAR_c: from-env}
    environments:
      dev:
        backend-config: [key=dev.tfstate]
        tool: tofu
      prod:
        backend-config: [key=prod.tfstate]
        aws-role: arn:aws:iam::123456789012:role/prod
        vars: {a: from-vars}
`)
	got, _ := review(m, 0)
	testbed.Equal(t, "roots", outline(got), "appdev OpenTofu pass {1 0 0 0 0 0 0}\nappprod Terraform pass {1 0 0 0 0 0 0}")
	testbed.Equal(t, "values", got.Roots[0].Changes[0].Attributes[0].After+got.Roots[1].Changes[0].Attributes[0].After, `["from-file",[1,2],"from-env"]["from-vars",[1,2],"from-env"]`)
	for part, key := range map[string]string{"dev.tfstate.tflock": "Credential=dummy", "prod.tfstate.tflock": "Credential=ASIA", "HEAD /states/prod.tfstate": "Credential=ASIA"} {
		testbed.Contains(t, strings.Join(aws.matching(func(line string) bool { return strings.Contains(line, part) }), ""), key)
	}
	testbed.Contains(t, m.Expect(1, plangate, "lock", "status", "app").Stderr, "--environment")
	m.Expect(0, plangate, "lock", "status", "app", "--environment=prod")
	m.Expect(1, plangate, "review", "--environment=prd")
}

func TestTerragruntLockIsReadFromTheGeneratedBackend(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t), testbed.Terragrunt(t))
	aws := record(t, m.StartMoto().URL)
	m.Write("root.hcl", `remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config = {
    bucket                      = "states"
    key                         = "${path_relative_to_include()}.tfstate"
    region                      = "us-east-1"
    use_lockfile                = true
    use_path_style              = true
    skip_credentials_validation = true
    skip_metadata_api_check     = true
    skip_requesting_account_id  = true
  }
}`,
		"unit/terragrunt.hcl", `include { path = find_in_parent_folders("root.hcl") }`, "unit/main.tf", "", "broken/terragrunt.hcl", "inputs = {\n password = \"canary-unit\" oops\n}")
	_, release := holdLock(m.In("unit"), testbed.Terragrunt(t))
	got, result := review(m.With("AWS_ENDPOINT_URL="+aws.url), 1, "--lock-timeout=0", "--tool=terragrunt")
	release()
	testbed.Equal(t, "roots", outline(got), "broken Terraform error {0 0 0 0 0 0 0}\nunit Terraform block {1 0 0 0 0 0 0}")
	testbed.Equal(t, "operation", got.Roots[1].Lock.Operation, "apply")
	testbed.Contains(t, result.Stderr, "broken/terragrunt.hcl:2")
	testbed.Lacks(t, result.Output(), "canary")
	testbed.Equal(t, "writes to AWS", aws.writes(), nil)
}

func TestSlowRootDoesNotStopTheOthers(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	configuration, providerPID := hangingProvider(m)
	m.Write("fast/main.tf", replaceable("1"), "slow/main.tf", configuration, ".plangate.yml", "roots: [{dir: slow, timeout: 25s}]")
	got, result := review(m, 1, "--lock-timeout=0")
	testbed.Equal(t, "roots", outline(got), "fast Terraform pass {1 0 0 0 0 0 0}\nslow Terraform error {0 0 0 0 0 0 0}")
	testbed.Contains(t, result.Stderr, "longer than 25s")
	pid := providerPID()
	testbed.Eventually(t, "the provider is gone", func() bool { return gone(pid) })
}

func TestColdParallelRunsNeverCorruptTheCache(t *testing.T) {
	t.Parallel()
	testbed.Tofu(t) // the providers come with it
	m := testbed.NewMachine(t, testbed.Terraform(t))
	// From a packed mirror the engine unpacks into its cache, as it does from a registry.
	const name = "terraform-provider-random_v3.9.0"
	program := testbed.ReadFile(t, testbed.ProjectPath(".tools", "test", "plugins", randomSource, "3.9.0", platform, name))
	var packed bytes.Buffer
	archive, header := zip.NewWriter(&packed), &zip.FileHeader{Name: name}
	header.SetMode(0o755)
	file, err := archive.CreateHeader(header)
	testbed.Must(t, err)
	_, err = file.Write([]byte(program))
	testbed.Must(t, err)
	testbed.Must(t, archive.Close())
	mirror := filepath.Join("mirror", randomSource, "terraform-provider-random_3.9.0_"+platform+".zip")
	testbed.WriteFiles(t, m.Home, mirror, packed.String(), "cli.tfrc", "provider_installation {\n filesystem_mirror { path = \""+m.Home+"/mirror\" }\n}\n")
	m.Write("pinned/main.tf", randomProvider, "loose/main.tf", randomProvider)
	m.In("pinned").With("TF_DATA_DIR="+m.Home+"/data").Run("terraform", "init")
	m.Write("pinned/pet.tf", `resource "random_pet" "a" {}`, "loose/pet.tf", `resource "random_pet" "a" {}`)

	m = m.With("PLANGATE_CACHE_DIR=" + m.Home + "/cache")
	runAll := func(processes int) {
		var running []*testbed.Process
		for range processes {
			running = append(running, m.Start(plangate, "review", "--parallel=2"))
		}
		for _, process := range running {
			result := process.Finish()
			testbed.Contains(t, result.Output(), "Passed: 2 to create")
			testbed.Lacks(t, result.Output(), "trying once more")
		}
		stored, err := filepath.Glob(filepath.Join(m.Home, "cache", "providers", "packages", randomSource, "*", "*", "*", name))
		testbed.Must(t, err)
		testbed.Equal(t, "one intact package", len(stored) == 1 && testbed.ReadFile(t, stored[0]) == program, true)
		testbed.Equal(t, "leases", testbed.Snapshot(t, filepath.Join(m.Home, "cache", "providers", "leases")), nil)
	}
	sample := testbed.NewSample(t)
	for range 33 {
		if sample.Takes() {
			testbed.Must(t, os.RemoveAll(m.Home+"/cache"))
			runAll(2)
		}
	}
	// With an archive that cannot be unpacked, only the cache can supply the provider.
	testbed.WriteFiles(t, m.Home, mirror, "damaged")
	runAll(1)

	testbed.Contains(t, m.With("PLANGATE_PROVIDER_CACHE_MIB=1").Run(plangate, "review", "pinned"), "Passed: 1 to create")
	stored, err := filepath.Glob(filepath.Join(m.Home, "cache", "providers", "packages", randomSource, "*", "*", "*"))
	testbed.Must(t, err)
	testbed.Equal(t, "packages beyond the limit", stored, nil)
}
