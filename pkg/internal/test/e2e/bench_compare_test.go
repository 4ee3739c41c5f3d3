package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

const comparisonRounds = 3

// appliedAndCommitted has some files applied, and committed as the base.
func appliedAndCommitted(b *testing.B, files ...string) *testbed.Machine {
	m := testbed.NewMachine(b, testbed.Terraform(b))
	m.StartMoto()
	m.Write(append(files, "backend.tf", testbed.S3Backend("app", "use_lockfile = true"))...)
	m.With("TF_DATA_DIR=" + m.Home + "/data").Apply("terraform")
	m.Commit()
	return m
}

// timedReview also counts the plans that come after the first.
func timedReview(m *testbed.Machine, args ...string) (spent time.Duration, further int) {
	var result testbed.Result
	spent = timed(func() {
		result = m.Expect(0, plangate, append([]string{"review", "--base=HEAD", "--fail-on=never"}, args...)...)
	})
	return spent, trialsIn(result)
}

// BenchmarkHarmlessChange reviews a new queue in an AWS root, against the same review with `compare: never`.
func BenchmarkHarmlessChange(b *testing.B) {
	m := appliedAndCommitted(b, "providers.tf", testbed.AWSProvider, "main.tf", table("id"))
	m.Write("queue.tf", `resource "aws_sqs_queue" "jobs" { name = "jobs" }`)
	testbed.WriteFiles(b, m.Home, "auto.yml", "compare: auto", "never.yml", "compare: never")
	var with, without time.Duration
	for b.Loop() {
		for range comparisonRounds {
			spent, _ := timedReview(m, "--config="+m.Home+"/never.yml")
			without += spent
			spent, further := timedReview(m, "--config="+m.Home+"/auto.yml")
			with += spent
			testbed.Equal(b, "further plans", further, 0)
		}
	}
	b.ReportMetric(float64(with)/float64(without), "ratio")
}

// BenchmarkBasePlan reviews a replaced table, for which the base commit is planned, against `init`, `plan` and `show -json`.
func BenchmarkBasePlan(b *testing.B) {
	m := appliedAndCommitted(b, "providers.tf", testbed.AWSProvider, "main.tf", table("id"))
	m.Write("main.tf", table("order_id"))
	var plain, ours time.Duration
	for b.Loop() {
		for range comparisonRounds {
			plain += byHand(m)
			spent, further := timedReview(m)
			ours += spent
			testbed.Equal(b, "further plans", further, 1)
		}
	}
	b.ReportMetric(plain.Seconds()/float64(comparisonRounds*b.N), "s/by-hand")
	b.ReportMetric(float64(ours)/float64(plain), "ratio")
}

// BenchmarkOneEditAmongSixteen puts the cause on each of 16 edited lines in turn, and counts the further plans,
// the base commit's included.
func BenchmarkOneEditAmongSixteen(b *testing.B) {
	most, all := 0, 0
	for b.Loop() {
		for line := 1; line <= 16; line++ {
			m := testbed.NewMachine(b, testbed.Terraform(b))
			m.Write(".gitignore", leftovers, "main.tf", strings.ReplaceAll(named16, "k11", fmt.Sprint("k", line)), "settings.yml", sixteen("old"))
			m.Apply("terraform")
			m.Commit()
			m.Write("settings.yml", sixteen("new"))
			got, result := review(m, 0, "--base=HEAD")
			testbed.Equal(b, "the edit", finding(b, got.Roots[0], "forced-replacement").Confirmed, []report.Place{{File: "settings.yml", Line: line}})
			most, all = max(most, trialsIn(result)), all+trialsIn(result)
		}
	}
	b.ReportMetric(float64(most), "most-plans")
	b.ReportMetric(float64(all)/float64(16*b.N), "mean-plans")
}
