package e2e

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// BenchmarkIgnoredFiles reviews a root with and without 200,000 ignored files beside it, half of them in a directory
// whose name says nothing. The root writes an archive, so the whole checkout is copied for it.
func BenchmarkIgnoredFiles(b *testing.B) {
	var machines [2]*testbed.Machine
	for i := range machines {
		m := testbed.NewMachine(b, testbed.Terraform(b))
		m.UseArchiveProvider()
		m.Write(".gitignore", "node_modules\ntarget\n", "web/index.js", "", "app/main.tf", "", "app/terraform.tfvars", `dist = ""`)
		m.Commit()
		m.Write("app/main.tf", archives("app.zip")+replaceable("1"))
		machines[i] = m
	}
	for _, parent := range []string{"web/node_modules", "service/target"} {
		for i := range 1000 {
			dir := machines[1].Path(fmt.Sprint(parent, "/p", i))
			testbed.Must(b, os.MkdirAll(dir, 0o755))
			for j := range 100 {
				testbed.Must(b, os.WriteFile(fmt.Sprintf("%s/%d.js", dir, j), nil, 0o644))
			}
		}
	}
	syscall.Sync()
	var spent [2]sample
	for b.Loop() {
		for range 5 {
			for i, m := range machines {
				spent[i].add(m, "Passed: 1 to create", plangate, "review", "--base=HEAD")
			}
		}
	}
	b.ReportMetric(spent[0].median(), "s/without")
	b.ReportMetric(spent[1].median()-spent[0].median(), "s/more")
}
