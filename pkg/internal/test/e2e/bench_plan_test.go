package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// growPlan writes the cascade scenario with its service module repeated, until there are about so many resources.
// All are replaced for one cause, which is the most work that a plan of its size can make.
func growPlan(t testing.TB, path string, resources int) {
	const model, placeholder = `module.service["auth"]`, `"COPIES"`
	whole := decode[testbed.Object](t, testbed.ReadFile(t, scenario("cascade", "plan.json")))
	copies := (resources - len(whole["resource_changes"].([]any))) / 3
	module := func(values any) testbed.Object { return values.(testbed.Object)["root_module"].(testbed.Object) }
	var templates []string
	// These are in the order in which they are written.
	for _, list := range []struct {
		in        testbed.Object
		name, key string
	}{
		{module(whole["planned_values"]), "child_modules", "address"},
		{module(whole["prior_state"].(testbed.Object)["values"]), "child_modules", "address"},
		{whole, "resource_changes", "module_address"},
		{whole, "resource_drift", "module_address"},
	} {
		items := list.in[list.name].([]any)
		template, err := json.Marshal(slices.DeleteFunc(slices.Clone(items), func(item any) bool { return item.(testbed.Object)[list.key] != model }))
		testbed.Must(t, err)
		templates, list.in[list.name] = append(templates, string(template[1:len(template)-1])), append(items, strings.Trim(placeholder, `"`))
	}
	version := whole["format_version"]
	delete(whole, "format_version")
	frame, err := json.Marshal(whole)
	testbed.Must(t, err)

	file, err := os.Create(path)
	testbed.Must(t, err)
	out := bufio.NewWriter(file)
	for i, part := range strings.Split(testbed.WithFields(string(frame), fmt.Sprintf(`"format_version":%q`, version)), ","+placeholder) {
		fmt.Fprint(out, part)
		for n := 0; n < copies && i < len(templates); n++ {
			fmt.Fprint(out, ",", strings.ReplaceAll(templates[i], "auth", fmt.Sprintf("svc%05d", n)))
		}
	}
	testbed.Must(t, out.Flush())
	testbed.Must(t, file.Close())
}

func TestLargePlanKeepsItsOrderAndItsOneCause(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t)
	growPlan(t, m.Path("plan.json"), 1000)
	got, first := review(m, 2, "--plan=plan.json")
	testbed.Equal(t, "replaced, causes and followers", []int{got.Roots[0].Counts.Replace, len(got.Roots[0].Causes), len(got.Roots[0].Causes[0].Follows)}, []int{1000, 1, 999})
	_, alone := review(m.With("GOMAXPROCS=1"), 2, "--plan=plan.json")
	testbed.Equal(t, "the same report on one core", alone.Stdout == first.Stdout, true)
}

// BenchmarkChangedPolicies compares a review of 10,000 changed policies with one of 10,000 replacements.
func BenchmarkChangedPolicies(b *testing.B) {
	m := testbed.NewMachine(b)
	growPlan(b, m.Path("replacements.json"), 10_000)
	shape{change: policyChange}.write(b, m.Path("policies.json"), 10_000)
	syscall.Sync()
	var replacements, policies sample
	for b.Loop() {
		for range 5 {
			replacements.add(m, "replaces all 10000 resources", plangate, "review", "--format=markdown", "--plan=replacements.json")
			policies.add(m, "granted by a wildcard", plangate, "review", "--format=markdown", "--plan=policies.json")
		}
	}
	b.ReportMetric(policies.median(), "s/policies")
	b.ReportMetric(policies.memory, "MiB/policies")
	b.ReportMetric(policies.median()/replacements.median(), "times-replacements")
}

// A sample is the times of a program's runs, their processor time in all, and its greatest resident memory in MiB.
type sample struct {
	times  []time.Duration
	cpu    time.Duration
	memory float64
}

func (s *sample) add(m *testbed.Machine, says, program string, args ...string) {
	s.times = append(s.times, timed(func() {
		process := m.Start(program, args...)
		testbed.Contains(m.T, process.Finish().Stdout, says)
		s.cpu += process.ProcessState.UserTime() + process.ProcessState.SystemTime()
		unit := map[bool]float64{false: 1 << 10, true: 1 << 20}[runtime.GOOS == "darwin"]
		s.memory = max(s.memory, float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/unit)
	}))
}

func (s *sample) median() float64 {
	slices.Sort(s.times)
	return s.times[len(s.times)/2].Seconds()
}

// BenchmarkLargePlan compares a full review of 10,000 replacements with conftest counting them, and with a review of ten times as many.
func BenchmarkLargePlan(b *testing.B) {
	m, conftest := testbed.NewMachine(b), testbed.Tool(b, "bench", "conftest")
	growPlan(b, m.Path("plan.json"), 10_000)
	growPlan(b, m.Path("tenfold.json"), 100_000)
	m.Write("policy/count.rego", `package main

deny contains sprintf("%d deletes", [deletes]) if {
	deletes := count([r | some r in input.resource_changes; "delete" in r.change.actions])
	deletes >= 10
}
`)
	syscall.Sync() // or the first runs share the cores with writing those files out
	var ours, theirs, tenfold sample
	for b.Loop() {
		// They take turns, so that a slow minute of the machine's counts against each.
		for range 5 {
			ours.add(m, "replaces all 10000 resources", plangate, "review", "--format=markdown", "--plan=plan.json")
			theirs.add(m, "10000 deletes", conftest, "test", "--no-color", "plan.json")
			tenfold.add(m, "replaces all 100000 resources", plangate, "review", "--format=markdown", "--plan=tenfold.json")
		}
	}
	for unit, value := range map[string]float64{
		"s/plangate": ours.median(), "MiB/plangate": ours.memory, "s/conftest": theirs.median(), "MiB/conftest": theirs.memory,
		"times-faster": theirs.median() / ours.median(), "times-for-10x": tenfold.median() / ours.median(), "MiB/10x": tenfold.memory,
	} {
		b.ReportMetric(value, unit)
	}
}
