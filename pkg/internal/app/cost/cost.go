// Package cost adds Infracost's estimates to a report. It computes no prices.
package cost

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/app/problem"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/money"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/support/textfile"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/report"
)

const (
	maxFile   = 512 << 20
	maxMovers = 10
	rightFile = "Write it with `infracost diff --format json --out-file FILE`, and keep other output out of it."
)

// Source is a file of Infracost's, and what it takes to read its paths.
type Source struct {
	// File is as the user gave it, from WorkDir. It is empty if there is none.
	File string
	// Top is the directory from which the roots are named.
	WorkDir, Top string
	// RootUnknown is set for a plan that was reviewed without its directory.
	RootUnknown bool
	Secrets     *secret.Set
}

// AddTo replaces a report's estimates with the file's. A file that cannot be read is an error in the report.
func (s Source) AddTo(r *report.Report, failOn gate.FailOn) {
	// A review that failed before it knew its roots has nothing to add to.
	if s.File == "" || len(r.Roots) == 0 && len(r.Errors) > 0 {
		return
	}
	read, err := s.read()
	if err != nil {
		r.Errors = append(r.Errors, problem.Masked(err, s.Secrets)...)
		gate.Decide(r, failOn)
		return
	}
	if len(read.Projects) == 0 && len(r.Roots) > 0 {
		r.Notices = append(r.Notices, "The cost file "+prose.Code(s.File)+" lists no project, so no cost is shown.")
	}
	estimates := make([]estimate, len(read.Projects))
	for i, p := range read.Projects {
		estimates[i] = read.estimateOf(p)
	}
	// Infracost left the currency out while it knew only one.
	currency := cmp.Or(read.Currency, "USD")
	matched, taken := s.match(estimates, r.Roots), map[int]bool{}
	for i := range r.Roots {
		r.Roots[i].Cost = nil
		if at, has := matched[i]; has {
			r.Roots[i].Cost, taken[at] = new(s.describe(estimates[at], currency, r.Roots[i].Changes)), true
		}
	}
	r.OtherCosts = nil
	for at, e := range estimates {
		if !taken[at] {
			r.OtherCosts = append(r.OtherCosts, s.describe(e, currency, nil))
		}
	}
}

// read never quotes the file, which may be a plan or a state that was given by mistake.
func (s Source) read() (read file, err error) {
	subject := "The cost file " + prose.Code(s.File)
	var data []byte
	opened, err := os.Open(fspath.Absolute(s.WorkDir, s.File))
	if err == nil {
		defer opened.Close()
		data, err = io.ReadAll(textfile.NewReader(io.LimitReader(opened, maxFile)))
	}
	if err != nil {
		return read, fail.Wrap(err, subject+" could not be read.", "Check the path, and that the step that runs Infracost comes first.")
	}
	if err := textfile.Check(subject, data); err != nil {
		return read, err
	}
	err = json.Unmarshal(data, &read)
	_, broken := errors.AsType[*json.SyntaxError](err)
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return read, fail.New(subject+" is empty.", "Check that the step that runs Infracost succeeded.")
	case broken:
		return read, fail.New(subject+" is not JSON, or is cut off.", rightFile)
	case errors.Is(err, errAmount):
		return read, fail.New(subject+" has an amount that is not a decimal number, such as `1234.50`.", rightFile)
	case err != nil, read.Projects == nil, slices.ContainsFunc(read.Projects, func(p project) bool { return !p.understood() }):
		return read, fail.New(subject+" is not Infracost's JSON.", rightFile)
	}
	return read, nil
}

func (s Source) describe(e estimate, currency string, changes []report.Change) report.Cost {
	cost := report.Cost{
		Project: s.Secrets.Scrub(s.nameOf(e)), Currency: currency, Failed: e.failed,
		Monthly: money.Cents(e.monthly), Difference: money.Cents(e.difference),
	}
	// An instance's key can be a secret. It is shown only where the masked plan shows it too.
	shown := make(map[string]bool, len(changes))
	for _, change := range changes {
		shown[change.Address] = true
	}
	moves := map[string]*big.Rat{}
	for _, change := range e.changes {
		if change.difference == nil {
			cost.Unpriced++
			continue
		}
		if !shown[change.address] {
			change.address = s.Secrets.Scrub(address.Parse(change.address).Block())
		}
		moves[change.address] = money.Add(moves[change.address], change.difference)
	}
	maps.DeleteFunc(moves, func(_ string, difference *big.Rat) bool { return money.Cents(difference) == "0.00" })
	movers := slices.SortedFunc(maps.Keys(moves), func(a, b string) int {
		return cmp.Or(money.LargestFirst(moves[a], moves[b]), strings.Compare(a, b))
	})
	for _, mover := range movers[:min(len(movers), maxMovers)] {
		cost.Movers = append(cost.Movers, report.CostMover{Address: mover, Difference: money.Cents(moves[mover])})
	}
	return cost
}

// nameOf tells apart the projects that Infracost gives one name.
func (s Source) nameOf(e estimate) string {
	name := e.name
	if dir := s.dirOf(e); name == "" {
		name = dir
	} else if dir != "." && filepath.IsLocal(dir) && !strings.Contains(name, dir) {
		name += " in " + dir
	}
	return prose.RootName(name, "", e.workspace)
}

// Unmatched is for a report that joins those of several jobs, which may all have been given one file.
// It lists the projects once each, without those that some job has matched.
func Unmatched(r *report.Report) (left []report.Cost) {
	type identity struct{ project, monthly, difference string }
	seen := map[identity]bool{}
	for _, root := range r.Roots {
		if c := root.Cost; c != nil {
			seen[identity{c.Project, c.Monthly, c.Difference}] = true
		}
	}
	for _, c := range r.OtherCosts {
		if id := (identity{c.Project, c.Monthly, c.Difference}); !seen[id] {
			seen[id], left = true, append(left, c)
		}
	}
	return left
}
