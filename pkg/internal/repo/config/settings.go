// Package config reads .plangate.yml.
package config

import (
	"maps"
	"slices"
	"time"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/report"
)

const defaultTimeout = 30 * time.Minute

// Settings are what a review goes by.
type Settings struct {
	HideValues  bool
	AttemptLock bool
	Compare     Compare
	Mirror      Mirror
	// File is the settings' path from the repository's top.
	File string
	// Notices say where the settings are not what the checkout's file would suggest.
	Notices []string

	policy  rules.Policy
	ignore  []string
	accept  acceptEntry
	timeout time.Duration
	// The base branch's entries set policy, and the head's say how to plan. Off a pull request they are the same.
	base, head []rootEntry
	// headIgnore is the checkout's `ignore`, which applies once it is merged.
	headIgnore []string
}

// Compare says when the base commit is planned too.
type Compare string

// The choices. CompareAuto is when a finding warns or blocks.
const (
	CompareAuto   Compare = "auto"
	CompareAlways Compare = "always"
	CompareNever  Compare = "never"
)

// Mirror replaces the sites that engines are downloaded from. The zero value uses their makers'.
type Mirror struct {
	URL string
	// Key is an armoured PGP public key, for a mirror that signs its own builds.
	Key string
}

// A rootEntry is an item of `roots`, or one of its environments.
type rootEntry struct {
	Planning
	dir                    string
	watch                  []string
	accept                 acceptEntry
	severities             map[string]report.Severity
	massCount, massPercent int
	environments           map[string]rootEntry
}

// Defaults are the settings without a file.
func Defaults() *Settings {
	return &Settings{policy: rules.DefaultPolicy(), timeout: defaultTimeout, Compare: CompareAuto}
}

// Environments names those that the settings give the root in dir, a slash-separated path from the repository's top.
func (s *Settings) Environments(dir string) []string {
	names := slices.Concat(environmentsIn(s.base, dir), environmentsIn(s.head, dir))
	slices.Sort(names)
	return slices.Compact(names)
}

func environmentsIn(entries []rootEntry, dir string) (names []string) {
	for _, entry := range matching(entries, dir, "") {
		names = slices.AppendSeq(names, maps.Keys(entry.environments))
	}
	return names
}

// Declared reports whether the settings name a directory itself, which makes it a root. A pattern does not.
func (s *Settings) Declared(dir string) bool {
	named := func(entry rootEntry) bool { return entry.dir == dir }
	return slices.ContainsFunc(s.base, named) || slices.ContainsFunc(s.head, named)
}

// Matches reports whether any entry of the settings covers a directory.
func (s *Settings) Matches(dir string) bool {
	return len(matching(s.base, dir, ""))+len(matching(s.head, dir, "")) > 0
}

// Idle lists the patterns under `roots` in the checkout's settings that fit none of some directories.
func (s *Settings) Idle(dirs []string) (patterns []string) {
	for _, entry := range s.head {
		if !slices.ContainsFunc(dirs, func(dir string) bool { return fspath.Fits(entry.dir, dir) }) {
			patterns = append(patterns, entry.dir)
		}
	}
	return slices.Compact(patterns)
}

// WrittenIgnore lists the patterns of `ignore` in the checkout's settings, where a typo can be corrected.
func (s *Settings) WrittenIgnore() []string { return s.headIgnore }

// WrittenWatch is the same for a root's `watch`. The patterns still have their placeholders.
func (s *Settings) WrittenWatch(dir, environment string) []string {
	return watchedBy(matching(s.head, dir, environment))
}

// Ignores reports whether `ignore` covers a file or a directory, given from the repository's top.
func (s *Settings) Ignores(file string) bool {
	return slices.ContainsFunc(s.ignore, func(pattern string) bool { return fspath.Covers(pattern, file) })
}

// Watches reports whether the base branch's settings say which roots a file is for.
func (s *Settings) Watches(file string) bool {
	var entries []rootEntry
	for _, entry := range s.base {
		entries = slices.AppendSeq(append(entries, entry), maps.Values(entry.environments))
	}
	return slices.ContainsFunc(watchedBy(entries), func(pattern string) bool { return fspath.Covers(pattern, file) })
}

// AtBase gives the settings as they are without the pull request.
func (s *Settings) AtBase() *Settings {
	before := *s
	before.head = s.base
	return &before
}

// Rules lists the built-in rules and the custom ones of all roots.
func (s *Settings) Rules() []rules.Rule {
	return s.policy.Rules()
}

// appliesTo reports whether a rule or an exception covers a root. Without patterns it covers all.
func appliesTo(patterns []string, dir string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool { return fspath.Fits(pattern, dir) })
}

// matching lists the entries that cover a root, each followed by its part for the environment.
func matching(entries []rootEntry, dir, environment string) (found []rootEntry) {
	for _, entry := range entries {
		if !fspath.Fits(entry.dir, dir) {
			continue
		}
		found = append(found, entry)
		if refinement, has := entry.environments[environment]; has {
			found = append(found, refinement)
		}
	}
	return found
}
