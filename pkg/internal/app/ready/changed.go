package ready

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Any other action is waited for, even one that a later release adds.
var leavesNothingNew = []report.Action{report.Keep, report.Delete, report.Forget, report.Read, report.Invoke}

// changed lists what reports create, update or replace in one root. It is never nil without an error.
// A masked address comes once for each instance that it stands for.
func changed(reports []*report.Report, root report.Root) ([]string, error) {
	name := prose.Code(prose.RootName(root.Dir, root.Environment, root.Workspace))
	instances := map[string]int{}
	covered := false
	for _, earlier := range reports {
		for _, other := range earlier.Roots {
			// The review of a plan file may not know its environment.
			sameEnvironment := other.Environment == root.Environment || other.Environment == ""
			if other.Dir != root.Dir || other.Workspace != root.Workspace || !sameEnvironment {
				continue
			}
			judged := slices.Contains([]report.Verdict{report.Pass, report.Warn, report.Block}, other.Verdict)
			switch {
			case len(other.Errors) > 0 || !judged:
				return nil, fail.New("The report's review of "+name+" ended in an error, so it does not say what changed.",
					"Review again, or give no report to check every resource.")
			case other.State != "" && root.State != "" && other.State != root.State:
				return nil, fail.New("The report is of another state than "+name+" has here.",
					"Give both commands the same backend settings.")
			}
			covered = true
			here := map[string]int{}
			for _, change := range other.Changes {
				isOutput := strings.HasPrefix(change.Address, "output.")
				if !slices.Contains(leavesNothingNew, change.Action) && !change.Deferred && !isOutput {
					here[change.Address]++
					instances[change.Address] = max(instances[change.Address], here[change.Address])
				}
			}
		}
	}
	if !covered {
		return nil, fail.New("The report does not cover "+name+".",
			"Name the directory, workspace and environment that were reviewed, or give no report to check every resource.")
	}
	addresses := []string{}
	for _, address := range slices.Sorted(maps.Keys(instances)) {
		addresses = append(addresses, slices.Repeat([]string{address}, instances[address])...)
	}
	return addresses, nil
}

// pick finds addresses in the state, and names each resource as the report does. Nil stands for all.
func (s *State) pick(addresses []string) (picked []resource, missing []string) {
	if addresses == nil {
		return s.resources, nil
	}
	wanted, found := map[string]int{}, map[string]int{}
	masks := map[string]*regexp.Regexp{}
	for _, address := range addresses {
		wanted[address]++
		if strings.Contains(address, secret.Placeholder) {
			quoted := regexp.QuoteMeta(plan.Unnumbered(address))
			pattern := strings.ReplaceAll(quoted, regexp.QuoteMeta(secret.Placeholder), ".*")
			masks[address] = regexp.MustCompile("^" + pattern + "$")
		}
	}
	masked := slices.Sorted(maps.Keys(masks))
	for _, r := range s.resources {
		names := []string{r.Address}
		if wanted[r.Address] == 0 {
			// The report hides a secret key, so every instance that it could be is checked.
			// The state may not mark that key.
			names = slices.DeleteFunc(slices.Clone(masked), func(address string) bool {
				return !masks[address].MatchString(r.Address)
			})
		}
		for _, name := range names {
			found[name]++
		}
		if len(names) > 0 {
			r.Address = names[0]
			picked = append(picked, r)
		}
	}
	for address, count := range wanted {
		if found[address] < count {
			missing = append(missing, address)
		}
	}
	return picked, missing
}
