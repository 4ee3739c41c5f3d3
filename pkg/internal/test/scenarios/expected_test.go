package scenarios

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

// An expectation is a scenario's expected.json. Unlike the golden files, it is not made from plangate's output.
type expectation struct {
	Verdict       report.Verdict
	Counts        report.Counts
	Rules, Silent []string
	Addresses     map[string][]string
	Causes        *[]expectedCause
	Moves         *[][2]string
	// CreatedFirst had create_before_destroy, which only the base commit shows.
	CreatedFirst []string `json:"created_first"`
	NeverPrint   []string `json:"never_print"`
}

type expectedCause struct {
	Address    string
	Attributes []string
	Follows    int
	File       string
	Line       int
	Origin     *report.Place
}

// exactRules may fire only where a scenario expects them.
var exactRules = []string{"not-attached", "still-attached", "overwrite"}

func (s scenario) expected(t *testing.T) expectation {
	return decode[expectation](t, testbed.ReadFile(t, s.path("expected.json")))
}

func (e expectation) exitCode() int {
	if e.Verdict == report.Block {
		return 2
	}
	return 0
}

func TestScenarios(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario) {
		t.Run("alone", s.testAlone)
		t.Run("plan-only", s.testPlanOnly)
		t.Run("pull-request", s.testPullRequest)
	})
}

func (s scenario) testAlone(t *testing.T) {
	want := s.expected(t)
	args := s.checkOut(t)
	for _, format := range []string{"terminal", "markdown", "json"} {
		testbed.Lacks(t, review(t, format, args).exits(t, want.exitCode()).all(), want.NeverPrint...)
	}
	checkScenario(t, reportOf(t, want.exitCode(), args...), want)
}

// Without the configuration less may be found, but nothing else.
func (s scenario) testPlanOnly(t *testing.T) {
	want := s.expected(t)
	s.checkOut(t)
	got := reportOf(t, want.exitCode(), s.planOnly()...)
	for _, rule := range exactRules {
		for _, address := range named(got.Roots[0], rule) {
			testbed.Equal(t, rule+" for "+address, slices.Contains(want.Addresses[rule], address), true)
		}
	}
}

// As a pull request, the answers are the same, and nothing is blamed on anything else.
func (s scenario) testPullRequest(t *testing.T) {
	want := s.expected(t)
	for _, address := range want.CreatedFirst {
		want.Addresses["still-attached"] = slices.DeleteFunc(want.Addresses["still-attached"], func(other string) bool {
			return other == address
		})
	}
	printed := review(t, "json", s.propose(t)).exits(t, want.exitCode()).stdout
	checkScenario(t, decode[report.Report](t, printed), want)
	testbed.Lacks(t, printed, "changes nothing that leads to it")
	fitsReportSchema(t, printed)
}

func checkScenario(t *testing.T, got report.Report, want expectation) {
	root := got.Roots[0]
	testbed.Equal(t, "counts", root.Counts, want.Counts)
	if want.Causes != nil {
		var causes []expectedCause
		for _, c := range root.Causes {
			// Only a review with a base knows that the cause's own line is the edited one.
			if c.Origin != nil && *c.Origin == (report.Place{File: c.File, Line: c.Line}) && got.Base != "" {
				c.Origin = nil
			}
			causes = append(causes, expectedCause{c.Address, c.Attributes, len(c.Follows), c.File, c.Line, c.Origin})
		}
		testbed.Equal(t, "causes", causes, *want.Causes)
	}
	if want.Moves != nil {
		var moves [][2]string
		for _, move := range root.Moves {
			moves = append(moves, [2]string{move.From, move.To})
		}
		testbed.Equal(t, "moves", moves, *want.Moves)
	}
	testbed.Equal(t, "has a risk ID", len(got.RiskID) == 16, want.Verdict == report.Block)
	testbed.Equal(t, "verdict", got.Verdict, want.Verdict)
	for _, rule := range exactRules {
		testbed.Equal(t, rule+" fired", fired(root, rule), slices.Contains(want.Rules, rule))
	}
	for _, rule := range want.Rules {
		finding(t, root, rule)
		if addresses, exact := want.Addresses[rule]; exact {
			testbed.Equal(t, rule, named(root, rule), addresses)
		}
	}
	for _, rule := range want.Silent {
		testbed.Equal(t, rule+" fired", fired(root, rule), false)
	}
}

// TestPublicPlans reads other projects' plans, which their licences keep out of this repository.
func TestPublicPlans(t *testing.T) {
	dir := os.Getenv("PLANGATE_PUBLIC_PLANS")
	if dir == "" {
		t.Skip("optional: set PLANGATE_PUBLIC_PLANS to a folder of plans with an index.tsv")
	}
	index := csv.NewReader(strings.NewReader(testbed.ReadFile(t, filepath.Join(dir, "index.tsv"))))
	index.Comma = '\t'
	rows, err := index.ReadAll()
	testbed.Must(t, err)
	enterEmptyDir(t)
	// A row has the file in column 0, its counts in 5 to 11, and in 12 a 1 if the plan errored.
	for _, row := range rows[1:] {
		code := map[string]int{"1": 1}[row[12]]
		got := reportOf(t, code, "--fail-on", "never", "--plan", filepath.Join(dir, row[0]))
		testbed.Equal(t, row[0], fmt.Sprint(got.Roots[0].Counts), "{"+strings.Join(row[5:12], " ")+"}")
	}
}
