package config

import (
	"maps"
	"slices"
)

// SharedVars names the `vars` of a root, on either branch, but for those that the checkout gives it by its own path.
func (s *Settings) SharedVars(dir, environment string) (names []string) {
	isPattern := func(entry rootEntry) bool { return entry.dir != dir }
	all := planningOf(slices.Concat(matching(s.base, dir, environment), matching(s.head, dir, environment))).Vars
	if len(all) == 0 {
		return nil
	}
	own := planningOf(matching(slices.DeleteFunc(slices.Clone(s.head), isPattern), dir, environment)).Vars
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if _, isOwn := own[name]; !isOwn {
			names = append(names, name)
		}
	}
	return names
}

// WithoutVars takes some `vars` out of a root's settings, whose placeholders are not yet filled in.
// A change to only those raises no `settings-changed`.
func (s *Settings) WithoutVars(r Resolved, dir, environment string, names []string) Resolved {
	without := func(vars map[string]string) map[string]string {
		vars = maps.Clone(vars)
		maps.DeleteFunc(vars, func(name, _ string) bool { return slices.Contains(names, name) })
		return vars
	}
	r.Vars = without(r.Vars)
	if maps.Equal(r.Vars, without(planningOf(matching(s.base, dir, environment)).Vars)) {
		r.Replanned = slices.DeleteFunc(slices.Clone(r.Replanned), func(key string) bool { return key == "vars" })
	}
	return r
}
