package rules

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

var update = flag.Bool("update", false, "rewrite findings.txt in the fixtures of testdata/hazards")

func hazardFixtures(t *testing.T) []string {
	t.Helper()
	sources, err := filepath.Glob(testbed.ProjectPath("testdata", "hazards", "*", "main.tf"))
	testbed.Must(t, err)
	var dirs []string
	for _, file := range sources {
		dirs = append(dirs, filepath.Dir(file))
	}
	return dirs
}

func loadFixture(t *testing.T, dir string) *Input {
	t.Helper()
	recorded := testbed.ReadFile(t, filepath.Join(dir, "plan.json"))
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(testbed.ReadFile(t, filepath.Join(dir, "main.tf")))))
	if !strings.Contains(recorded, digest) {
		t.Fatalf("main.tf has changed. Run scripts/record-hazards %s", dir)
	}
	plans, err := plan.Parse(strings.NewReader(recorded), plan.Options{Secrets: &secret.Set{}})
	testbed.Must(t, err)
	why := explain.New(explain.Input{Plan: plans[0], Module: source.Load(dir, source.Terraform), Top: dir})
	return &Input{Plan: plans[0], Now: now, Policy: DefaultPolicy(), Tool: "terraform", Why: why}
}

// An address in a fixture says what is expected of it. See "Adding a hazard" in docs/contributing.md.
func isTwin(r *plan.Resource) bool    { return strings.Contains(r.Address, "harmless") }
func isScenery(r *plan.Resource) bool { return strings.Contains(r.Address, ".beside") }

func TestHazardFixtures(t *testing.T) {
	for _, dir := range hazardFixtures(t) {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			in := loadFixture(t, dir)
			findings := slices.DeleteFunc(Check(in), func(f report.Finding) bool {
				return f.Danger == "" && f.Rule != dataLoss.ID
			})
			for _, r := range in.Plan.Resources {
				expectByName(t, r, findings)
			}
			var told strings.Builder
			for _, f := range findings {
				fmt.Fprintf(&told, "%s %s %s:%d (%s)\n  %s\n", f.Severity, f.Rule, f.File, f.Line, f.Danger,
					strings.TrimSpace(f.Summary+"\n  "+f.Fix))
			}
			golden := filepath.Join(dir, "findings.txt")
			if *update {
				testbed.Must(t, os.WriteFile(golden, []byte(told.String()), 0o600))
			}
			testbed.Equal(t, "findings.txt, which -update rewrites", told.String(), testbed.ReadFile(t, golden))
		})
	}
}

func expectByName(t *testing.T, r *plan.Resource, findings []report.Finding) {
	t.Helper()
	own := slices.DeleteFunc(slices.Clone(findings), func(f report.Finding) bool {
		return !slices.Contains(f.Addresses, r.Address)
	})
	switch {
	case isScenery(r):
	case isTwin(r) && r.Action == report.Keep:
		t.Errorf("%s does not change, so it proves nothing", r.Address)
	case isTwin(r) && len(own) > 0 && own[0].Severity != report.SeverityNote:
		t.Errorf("%s is a false alarm: %s", r.Address, own[0].Summary)
	case !isTwin(r) && len(own) == 0:
		t.Errorf("%s (%s) is not flagged", r.Address, r.Action)
	}
}

// A row's resources in a fixture are named by its ID, with or without "__" and a suffix.
func TestEachRowHasAFixtureAndATwin(t *testing.T) {
	fired, spared := map[string]bool{}, map[string]bool{}
	key := func(resourceType, id string) string { return strings.Split(resourceType, "_")[0] + " " + id }
	namesake := func(r *plan.Resource) string {
		id, _, _ := strings.Cut(strings.TrimPrefix(r.Block, r.Type+"."), "__")
		return key(r.Type, id)
	}
	for _, dir := range hazardFixtures(t) {
		in := loadFixture(t, dir)
		found := map[*plan.Resource]bool{}
		for _, h := range hazard.Find(in.Plan, in.Why) {
			if own := key(h.Resource.Type, h.Kind); own == namesake(h.Resource) {
				found[h.Resource] = true
				fired[own] = fired[own] || !isTwin(h.Resource)
			}
		}
		for _, r := range in.Plan.Resources {
			spared[namesake(r)] = spared[namesake(r)] || isTwin(r) && !found[r]
		}
	}
	seen := map[string]bool{}
	for _, row := range hazard.Rows() {
		name := key(row.Types[0], row.ID)
		switch {
		case seen[name]:
			t.Errorf("%s: two rows have this ID", name)
		case !fired[name]:
			t.Errorf("%s: the row fires on no resource of its name", name)
		case !spared[name]:
			t.Errorf("%s: the row has no harmless twin that it spares", name)
		}
		seen[name] = true
	}
}
