package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// BenchmarkNativeStart runs two jobs of one pull request under act, and times the native action from its first step until
// the review starts. The first job compiles, with the modules at hand. The second restores the program, and then
// Terraform and the AWS provider.
func BenchmarkNativeStart(b *testing.B) {
	for b.Loop() {
		j := &job{Machine: testbed.NewMachine(b), github: testbed.StartGitHub(b), event: "pull_request"}
		withGo := sourceAction(j, b.TempDir())
		cutOff := needDownloads(j, testbed.ReadFile(b, testbed.Terraform(b)), "aws")
		_, first := timeStart(j, "saved program, saved downloads", withGo...)
		cutOff()
		program, second := timeStart(j, "restored program, restored downloads")
		b.ReportMetric(first.Seconds(), "s/first-job")
		b.ReportMetric(program.Seconds(), "s/second-job-program")
		b.ReportMetric(second.Seconds(), "s/second-job")
		b.ReportMetric(float64(first)/float64(second), "ratio")
	}
}

// timeStart gives how long the action took to have its program, and to start the review.
func timeStart(j *job, traffic string, flags ...string) (program, all time.Duration) {
	m, act, args := j.actCommand(flags...)
	process := m.Start(act, args...)
	reach := func(step string) time.Time {
		for !strings.Contains(process.Output(), "Run Main "+step) && !strings.Contains(process.Output(), "Error:") {
			time.Sleep(10 * time.Millisecond)
		}
		return time.Now()
	}
	start := reach("./plangate/native")
	program = reach("Restore engines").Sub(start)
	all = reach("Review").Sub(start)
	result := process.Finish()
	testbed.Contains(j.T, result.Output(), "verdict is warn")
	testbed.Equal(j.T, "the cache", cacheTraffic(result.Output()), traffic)
	return program, all
}
