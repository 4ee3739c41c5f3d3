package e2e

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// estate commits roots that each call three modules, which each call another, and then edits one module.
func estate(b *testing.B, roots, modules int) *testbed.Machine {
	m := testbed.NewMachine(b)
	call := func(name, dir string, n int) string {
		return fmt.Sprintf("module %q {\n  source = \"%sm%d\"\n  name   = \"x\"\n}\n", name, dir, n)
	}
	var resources strings.Builder
	for i := range 10 {
		resources.WriteString(data(fmt.Sprint("r", i), `input = { name = "${var.name}-app", policy = file("${path.module}/policy.json") }`))
	}
	for i := range modules {
		text := "variable \"name\" {}\n" + resources.String()
		if i >= 10 {
			text += call("base", "../", i%10)
		}
		m.Write(fmt.Sprintf("modules/m%d/main.tf", i), text, fmt.Sprintf("modules/m%d/policy.json", i), "{}")
	}
	for i := range roots {
		dir := fmt.Sprintf("teams/t%d/e%d/", i/4, i%4)
		m.Write(dir+"backend.tf", testbed.S3Backend(dir, ""), dir+"terraform.tfvars", `name = "x"`,
			dir+"main.tf", call("a", "../../../modules/", i%modules)+call("b", "../../../modules/", i*7%modules)+call("c", "../../../modules/", i*13%modules))
	}
	m.Commit()
	m.Write("modules/m3/policy.json", "[]")
	return m
}

// BenchmarkChooseRoots runs `plangate roots --base` on 1,000 roots and 200 modules, and on four times that.
func BenchmarkChooseRoots(b *testing.B) {
	machines := []*testbed.Machine{estate(b, 1000, 200), estate(b, 4000, 800)}
	syscall.Sync()
	var spent [2]sample
	for b.Loop() {
		for range 5 {
			for i, m := range machines {
				spent[i].add(m, "teams/t0/e3: modules/m3/policy.json", plangate, "roots", "--base=HEAD")
			}
		}
	}
	b.ReportMetric(spent[0].median(), "s/1000-roots")
	b.ReportMetric(spent[1].median()/spent[0].median(), "times-for-4x")
}

// BenchmarkEightRoots compares a review of 8 changed AWS roots with `init`, `plan` and `show -json` in a loop.
func BenchmarkEightRoots(b *testing.B) {
	m := testbed.NewMachine(b, testbed.Terraform(b))
	m.StartMoto()
	for i := range 8 {
		m.Write(fmt.Sprintf("env/e%d/main.tf", i), testbed.AWSProvider+table("id"))
	}
	const rounds = 3
	var loop, ours time.Duration
	for b.Loop() {
		for range rounds {
			for i := range 8 {
				loop += byHand(m.In(fmt.Sprint("env/e", i)))
			}
			testbed.Must(b, os.RemoveAll(m.Home+"/.cache")) // as on a new runner
			ours += timed(func() { testbed.Contains(b, m.Run(plangate, "review"), "Passed: 8 to create") })
		}
	}
	b.ReportMetric(loop.Seconds()/float64(rounds*b.N), "s/loop")
	b.ReportMetric(ours.Seconds()/float64(rounds*b.N), "s/plangate")
	b.ReportMetric(float64(ours)/float64(loop), "ratio")
}
