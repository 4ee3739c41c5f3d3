package explain

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

// Upgrade is another version of a module or a provider, which may also be an older one.
type Upgrade struct {
	// Name is a module call's address, or a provider's name.
	Name     string
	Provider bool
	From, To string

	lines []hcl.Range
}

// UpgradeBehind gives the upgrade that changes a resource, or that may if it is not sure. It is nil if there is none.
func (e *Explanation) UpgradeBehind(r *plan.Resource, blame Blame) (upgrade *Upgrade, sure bool) {
	upgrades := e.reasons.upgrades()
	for i, u := range upgrades {
		if slices.ContainsFunc(u.lines, func(where hcl.Range) bool { return e.blames(blame, where) }) {
			return &upgrades[i], blame.Sure
		}
	}
	for i, u := range upgrades {
		switch inside := !u.Provider && strings.HasPrefix(r.Block, u.Name+"."); {
		case inside && r.Reason == "delete_because_no_resource_config" && !e.proofs[Subject{Resource: r}].OnBase:
			return &upgrades[i], true
		case blame.Sure:
		case inside, u.Provider && len(blame.Edits) == 0 && r.Action != report.Delete && strings.HasPrefix(r.Type, u.Name+"_"):
			return &upgrades[i], false
		}
	}
	return nil, false
}

// findUpgrades lists those of modules first. Of a provider's versions, the lock file's are exact, so they are preferred.
func (e *Explanation) findUpgrades() []Upgrade {
	var modules, providers []Upgrade
	e.eachModule(func(prefix string, before, after *source.Module) {
		for _, u := range upgradesBetween(before.CallVersions(), after.CallVersions()) {
			u.Name = prefix + "module." + u.Name
			modules = append(modules, u)
		}
		found := upgradesBetween(before.ProviderConstraints(), after.ProviderConstraints())
		if prefix == "" {
			found = append(upgradesBetween(before.LockedVersions(), after.LockedVersions()), found...)
		}
		for _, u := range found {
			u.Provider = true
			if at := slices.IndexFunc(providers, func(known Upgrade) bool { return known.Name == u.Name }); at >= 0 {
				providers[at].lines = append(providers[at].lines, u.lines...)
			} else {
				providers = append(providers, u)
			}
		}
	})
	return append(modules, providers...)
}

func upgradesBetween(before, after map[string]source.Written) (upgrades []Upgrade) {
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if old, had := before[name]; had && old.Text != after[name].Text {
			upgrades = append(upgrades, Upgrade{Name: name, From: old.Text, To: after[name].Text, lines: []hcl.Range{after[name].Range}})
		}
	}
	return upgrades
}
