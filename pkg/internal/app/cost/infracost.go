package cost

import (
	"cmp"
	"encoding/json"
	"errors"
	"math/big"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/money"
)

// file has both of Infracost's formats: the classic one, and that of its newer CLI, with keys in snake case.
type file struct {
	Currency string `json:"currency"`
	Metadata struct {
		Command string `json:"infracostCommand"`
	} `json:"metadata"`
	Projects []project `json:"projects"`
}

type project struct {
	Name     string `json:"name"`
	Metadata struct {
		Path       string            `json:"path"`
		Type       string            `json:"type"`
		ModulePath string            `json:"terraformModulePath"`
		Workspace  string            `json:"terraformWorkspace"`
		SubPath    string            `json:"vcsSubPath"`
		Errors     []json.RawMessage `json:"errors"`
	} `json:"metadata"`
	Past    *breakdown `json:"pastBreakdown"`
	Current *breakdown `json:"breakdown"`
	Diff    *breakdown `json:"diff"`

	// The rest is the newer CLI's. Only a comparison has the totals.
	ProjectName string       `json:"project_name"`
	Path        string       `json:"path"`
	Resources   []resource   `json:"resources"`
	Total       amount       `json:"total_monthly_cost"`
	Difference  amount       `json:"diff_total_monthly_cost"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type breakdown struct {
	Total     amount `json:"totalMonthlyCost"`
	Resources []struct {
		Name    string `json:"name"`
		Monthly amount `json:"monthlyCost"`
	} `json:"resources"`
}

type resource struct {
	Name       string `json:"name"`
	Difference amount `json:"diff_monthly_cost"`
	ByUsage    bool   `json:"cost_depends_on_usage"`
	Components []struct {
		Total amount `json:"total_monthly_cost"`
	} `json:"cost_components"`
	Subresources []resource `json:"subresources"`
}

type diagnostic struct {
	Severity string `json:"severity"`
}

// An amount is a decimal number, in quotes or not. Its value is nil for null.
type amount struct{ value *big.Rat }

var errAmount = errors.New("an amount is no decimal number")

func (a *amount) UnmarshalJSON(data []byte) error {
	if a.value = money.Parse(strings.Trim(string(data), `"`)); a.value == nil && string(data) != "null" {
		return errAmount
	}
	return nil
}

// An estimate is a project in either format. An amount that is nil is not known.
type estimate struct {
	name, workspace string
	// path is as Infracost was given it, fromTop from the top of its repository, and module from path.
	path, fromTop, module string
	// ofPlan is set if those lead to a plan's file, and not to a directory.
	ofPlan              bool
	failed              bool
	monthly, difference *big.Rat
	changes             []change
}

type change struct {
	address    string
	difference *big.Rat
}

func (p project) understood() bool {
	return p.Current != nil || p.Diff != nil || p.Metadata.Path != "" || p.ProjectName != "" || p.Path != ""
}

func (f file) estimateOf(p project) estimate {
	meta := p.Metadata
	e := estimate{
		name: cmp.Or(p.Name, p.ProjectName), workspace: meta.Workspace,
		path: cmp.Or(meta.Path, p.Path), fromTop: meta.SubPath, module: meta.ModulePath,
	}
	e.ofPlan = strings.Contains(meta.Type, "_plan_") || strings.HasSuffix(e.path, ".json")
	e.failed = len(meta.Errors) > 0 || slices.Contains(p.Diagnostics, diagnostic{"critical"})
	switch {
	case e.failed: // its amounts are zero, or those of a part
	case p.Current != nil || p.Diff != nil:
		// A breakdown of a directory is compared with nothing, yet has a difference: its whole cost, or zero.
		alone := f.Metadata.Command == "breakdown" && strings.HasSuffix(meta.Type, "_dir")
		e.readClassic(p, !alone)
	case p.Difference.value != nil:
		e.monthly, e.difference = p.Total.value, p.Difference.value
		for _, r := range p.Resources {
			if r.ByUsage {
				r.Difference.value = nil
			}
			e.changes = append(e.changes, change{r.Name, r.Difference.value})
		}
	default:
		e.monthly = totalOf(p.Resources)
	}
	return e
}

func (e *estimate) readClassic(p project, compared bool) {
	if p.Current != nil {
		e.monthly = p.Current.Total.value
	}
	if p.Diff == nil || !compared {
		return
	}
	// Infracost writes 0 for the difference of two nulls.
	priced, listed := map[string]bool{}, map[string]bool{}
	for _, side := range []*breakdown{p.Past, p.Current} {
		for _, r := range cmp.Or(side, &breakdown{}).Resources {
			listed[r.Name], priced[r.Name] = true, priced[r.Name] || r.Monthly.value != nil
		}
	}
	e.difference = p.Diff.Total.value
	for _, r := range p.Diff.Resources {
		if listed[r.Name] && !priced[r.Name] {
			r.Monthly.value = nil
		}
		e.changes = append(e.changes, change{r.Name, r.Monthly.value})
	}
}

// totalOf adds up what a scan lists, as that has no totals.
func totalOf(resources []resource) (total *big.Rat) {
	for _, r := range resources {
		total = money.Add(total, totalOf(r.Subresources))
		for _, component := range r.Components {
			total = money.Add(total, component.Total.value)
		}
	}
	return total
}
