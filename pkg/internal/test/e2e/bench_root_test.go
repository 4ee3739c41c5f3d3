package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// byHand is what a review replaces, in a data directory of its own.
func byHand(m *testbed.Machine) time.Duration {
	root := m.With("TF_DATA_DIR=" + m.T.TempDir())
	return timed(func() {
		root.Run("terraform", "init", "-input=false")
		root.Run("terraform", "plan", "-input=false", "-out="+m.Home+"/plan")
		root.Run("terraform", "show", "-json", m.Home+"/plan")
	})
}

// BenchmarkOneRoot runs the Action on an AWS root with an S3 backend, against `init`, `plan` and `show -json`.
// Our share is the step's time less what the engine spent in those three, which a wrapper notes.
func BenchmarkOneRoot(b *testing.B) {
	// The change is harmless, so that the engine plans only once.
	for name, added := range map[string]string{"changed": `resource "aws_sqs_queue" "jobs" { name = "jobs" }`, "unchanged": "# edited"} {
		b.Run(name, func(b *testing.B) {
			j := &job{Machine: testbed.NewMachine(b, testbed.Terraform(b)), github: testbed.StartGitHub(b), event: "pull_request"}
			j.StartMoto()
			j.Write("providers.tf", testbed.AWSProvider+testbed.S3Backend("app", "use_lockfile = true"), "main.tf", table("id"))
			j.With("TF_DATA_DIR=" + j.Home + "/data").Apply("terraform")
			base := j.Commit()
			j.Write("main.tf", table("id")+added+"\n")
			j.github.Open(j.Machine, base, j.Commit())
			bash, err := exec.LookPath("bash")
			testbed.Must(b, err)
			wrapper, log := j.Home+"/timed/terraform", j.Home+"/timed/log"
			testbed.WriteFiles(b, j.Home, "timed/terraform", fmt.Sprintf("#!%s\nstart=${EPOCHREALTIME/./}\n%s \"$@\"\ncode=$?\n"+
				"case $1 in init|plan|show) echo $((${EPOCHREALTIME/./} - start)) >>%s; esac\nexit $code\n", bash, testbed.Terraform(b), log))
			testbed.Must(b, os.Chmod(wrapper, 0o755))

			const rounds = 3
			var plain, whole, engine time.Duration
			requests := 0
			for b.Loop() {
				for range rounds {
					plain += byHand(j.Machine)
					testbed.Must(b, os.RemoveAll(j.Home+"/.cache")) // as on a new runner
					j.github.Requests = nil
					whole += timed(func() { j.step(0, "tool="+wrapper, "fail-on=never") })
					testbed.Equal(b, "changes", j.outputs()["changes"], strconv.FormatBool(name == "changed"))
					requests = max(requests, len(j.github.Requests))
				}
			}
			for _, microseconds := range strings.Fields(testbed.ReadFile(b, log)) {
				spent, err := time.ParseDuration(microseconds + "us")
				testbed.Must(b, err)
				engine += spent
			}
			b.ReportMetric(plain.Seconds()/float64(rounds*b.N), "s/by-hand")
			b.ReportMetric((whole-engine).Seconds()/float64(rounds*b.N), "s/our-share")
			b.ReportMetric(float64(plain+whole-engine)/float64(plain), "ratio-by-share")
			b.ReportMetric(float64(whole)/float64(plain), "ratio")
			b.ReportMetric(float64(requests), "requests")
		})
	}
}

// BenchmarkColdBuild builds the program as the Dockerfile does, with the modules at hand and nothing compiled.
func BenchmarkColdBuild(b *testing.B) {
	for b.Loop() {
		dir := b.TempDir()
		build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", dir+"/plangate", testbed.ProjectPath("cmd", "plangate"))
		build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOCACHE="+dir+"/cache")
		spent := timed(func() { testbed.Must(b, build.Run()) })
		info, err := os.Stat(dir + "/plangate")
		testbed.Must(b, err)
		b.ReportMetric(spent.Seconds(), "s/build")
		b.ReportMetric(float64(info.Size())/(1<<20), "MiB/binary")
	}
}
