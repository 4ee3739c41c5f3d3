package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func table(key string) string {
	return strings.ReplaceAll(`resource "aws_dynamodb_table" "orders" {
  name         = "orders"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "KEY"

  attribute {
    name = "KEY"
    type = "S"
  }
}
`, "KEY", key)
}

// tellTheStory applies a real table on moto, then has run review a pull request that replaces it, and its revert.
func tellTheStory(t *testing.T, j *job, run func(blocked bool)) {
	j.StartMoto()
	j.Write("infra/providers.tf", testbed.AWSProvider+testbed.S3Backend("orders.tfstate", "use_lockfile = true"), "infra/main.tf", table("id"))
	j.In("infra").With("TF_DATA_DIR=" + j.Home + "/data").Apply("terraform")
	j.github.Base = j.Commit()

	j.Write("infra/main.tf", table("order_id"))
	j.github.Open(j.Machine, j.github.Base, j.Commit())
	run(true)
	blocked := j.comment()
	t.Log("\n" + blocked.Body)
	testbed.Contains(t, blocked.Body, "🛑 Blocked", "`aws_dynamodb_table.orders`", "`hash_key` changes: `id` → `order_id`", "| free |")
	testbed.Equal(t, "statuses", j.github.States(j.github.Head), []string{"plangate pending", "plangate failure"})

	j.Run("git", "revert", "--no-edit", "HEAD")
	j.github.Head = j.Run("git", "rev-parse", "HEAD")
	run(false)
	testbed.Equal(t, "the same comment", j.comment().ID, blocked.ID)
	testbed.Contains(t, j.comment().Body, "✅ No changes")
	testbed.Equal(t, "statuses", j.github.States(j.github.Head), []string{"plangate pending", "plangate success"})
	testbed.Equal(t, "labels", j.github.Labels, []string{"plangate:pass"})
}

func goEnv(t testing.TB, name string) string {
	out, err := exec.Command("go", "env", name).Output()
	testbed.Must(t, err)
	return strings.TrimSpace(string(out))
}

// sourceAction gives the checkout a workflow that uses a copy of this project's native action.
// It returns the flags with which act's job has Go.
func sourceAction(j *job, buildCache string) []string {
	t := j.T
	for _, dir := range []string{"native", "cmd", "pkg"} {
		testbed.Must(t, os.CopyFS(j.Path("plangate/"+dir), os.DirFS(testbed.ProjectPath(dir))))
	}
	j.Write("plangate/go.mod", testbed.ReadFile(t, testbed.ProjectPath("go.mod")), "plangate/go.sum", testbed.ReadFile(t, testbed.ProjectPath("go.sum")),
		".github/workflows/review.yml", nativeWorkflow)
	return []string{
		"--env", "PATH=" + j.Bin + ":" + filepath.Join(goEnv(t, "GOROOT"), "bin") + ":/usr/bin:/bin",
		"--env", "GOCACHE=" + buildCache, "--env", "GOMODCACHE=" + goEnv(t, "GOMODCACHE"), "--env", "GOPROXY=off",
	}
}

func TestNativeActionUnderAct(t *testing.T) {
	t.Parallel()
	j := newJob(t, testbed.Terraform(t))
	withGo := sourceAction(j, goEnv(t, "GOCACHE"))
	tellTheStory(t, j, func(blocked bool) {
		if blocked {
			log := j.act(1, withGo...)
			testbed.Contains(t, log, "verdict is block")
			testbed.Equal(t, "the first job", cacheTraffic(log), "saved program")
			return
		}
		testbed.WriteFiles(t, j.Bin, "go", "#!/bin/sh\nexit 1\n")
		log := j.act(0)
		testbed.Contains(t, log, "verdict is pass")
		testbed.Equal(t, "the second job, without Go", cacheTraffic(log), "restored program")
	})
}
