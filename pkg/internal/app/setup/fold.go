package setup

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
)

// folded gives the shortest entry that makes some plans of one directory. Each of those has one workspace.
// The labels are what else they may be called, and found are the plans that the directory gets without an entry.
func folded(plans []entry, labels []string, found []plan) entry {
	var result entry
	if same(plans, func(e entry) string { return e.Tool + " " + e.ToolVersion }) {
		result.Tool, result.ToolVersion = plans[0].Tool, plans[0].ToolVersion
		for i := range plans {
			plans[i].Tool, plans[i].ToolVersion = "", ""
		}
	}
	saysNothing := len(plans) == 1 && plans[0].body() == entry{Workspaces: []string{"default"}}.body()
	if saysNothing || areFound(plans, found) {
		return result
	}
	shared := sharedPart(plans, labels)
	shared.Tool, shared.ToolVersion = cmp.Or(shared.Tool, result.Tool), cmp.Or(shared.ToolVersion, result.ToolVersion)
	return shared
}

func sharedPart(plans []entry, labels []string) entry {
	if len(plans) == 1 {
		return plans[0]
	}
	var workspaces, byFile []string
	for _, e := range plans {
		workspaces = append(workspaces, e.Workspaces[0])
		files := slices.DeleteFunc(slices.Concat(e.BackendConfig, e.VarFiles), isSetting)
		name := ""
		if len(files) > 0 {
			name = roots.EnvironmentName(files[len(files)-1])
		}
		byFile = append(byFile, name)
	}
	if shared, fits := template(plans, workspaces, "{workspace}"); fits {
		shared.Workspaces = workspaces
		return shared
	}
	var numbered []string
	for i := range plans {
		numbered = append(numbered, "project-"+strconv.Itoa(i+1))
	}
	namings := [][]string{byFile, labels, workspaces, numbered}
	for _, names := range namings {
		if shared, fits := template(plans, names, config.EnvironmentPlaceholder); fits {
			list := &yaml.Node{}
			_ = list.Encode(names) // they are only strings
			list.Style = yaml.FlowStyle
			shared.Environments = list
			return shared
		}
	}
	names := namings[slices.IndexFunc(namings, distinct)]
	environments := map[string]entry{}
	for i, name := range names {
		environments[name] = plans[i]
	}
	return entry{Environments: environments}
}

// template gives the one entry that makes each plan when its name is put for a placeholder, if there is one.
func template(plans []entry, names []string, placeholder string) (shared entry, fits bool) {
	var general []entry
	for i, e := range plans {
		for _, list := range []*[]string{&e.Workspaces, &e.VarFiles, &e.BackendConfig} {
			*list = slices.Clone(*list)
			for at, item := range *list {
				(*list)[at] = strings.ReplaceAll(item, names[i], placeholder)
			}
		}
		for _, pairs := range []*map[string]string{&e.Vars, &e.Env} {
			*pairs = maps.Clone(*pairs)
			for key, value := range *pairs {
				(*pairs)[key] = strings.ReplaceAll(value, names[i], placeholder)
			}
		}
		general = append(general, e)
	}
	return general[0], distinct(names) && same(general, entry.body)
}

// areFound reports whether the plans are those that the directory gets anyway.
func areFound(plans []entry, found []plan) bool {
	var wanted, got []string
	for _, e := range plans {
		wanted = append(wanted, e.body())
	}
	for _, p := range found {
		e := entry{Workspaces: []string{p.Workspace}, VarFiles: p.Settings.VarFiles,
			BackendConfig: p.Settings.BackendConfig}
		got = append(got, e.body())
	}
	slices.Sort(wanted)
	slices.Sort(got)
	return slices.Equal(wanted, got)
}

func same(entries []entry, of func(entry) string) bool {
	return !slices.ContainsFunc(entries, func(e entry) bool { return of(e) != of(entries[0]) })
}

func distinct(names []string) bool {
	return !slices.Contains(names, "") && len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names)
}
