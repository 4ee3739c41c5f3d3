package targets

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/estimate"
	"github.com/plangate/plangate/pkg/internal/tf/reads"
)

// A state is where a target's files say that its state is.
type state struct {
	Target
	backend reads.Backend
	// getenv reads the target's environment.
	getenv func(string) string
}

func (s *Selector) stateOf(t Target) state {
	backend, _ := s.finder.Backend(t.Root, s.Inputs(t))
	return state{t, backend, func(name string) string { return cmp.Or(t.Settings.Env[name], s.repo.Getenv(name)) }}
}

const localBackend = "local"

func (st state) kind() string { return cmp.Or(st.backend.Type, localBackend) }

// localFile is the path of a local state from the repository's top.
func (s *Selector) localFile(st state) string {
	return s.repo.Relative(fspath.Absolute(s.repo.Absolute(st.Dir), cmp.Or(st.backend.Settings["path"], "terraform.tfstate")))
}

// location names a state in a workspace. It is empty unless all that matters is known.
func (s *Selector) location(st state, workspace string) string {
	location := s.locate(st.kind(), st.backend.Settings, workspace, st.getenv)
	if st.kind() == localBackend {
		location = s.localFile(st)
	}
	if strings.ContainsAny(location, estimate.Wildcards) || st.backend.Settings[reads.AnySetting] != "" {
		return ""
	}
	return location
}

// Locate works out a target's state without `init`, or gives "". The defaults and the environment fill
// in what it does not say.
func (s *Selector) Locate(t Target, defaults map[string]string, env []string) string {
	st := s.stateOf(t)
	for name, value := range defaults {
		st.backend.Settings[name] = cmp.Or(st.backend.Settings[name], value)
	}
	st.getenv = func(name string) string { return cmp.Or(t.Settings.Env[name], environ.Get(env, name)) }
	location := s.location(st, t.Workspace)
	switch {
	case location == "" || st.kind() != localBackend:
		return location
	case t.Workspace != defaultWorkspace, st.backend.Type == "" && t.Root.Unit != nil:
		return ""
	}
	return s.locate(localBackend, map[string]string{"path": fspath.Absolute(s.repo.Top, location)}, t.Workspace, st.getenv)
}

// describeState is for a reader, and says as much as is known.
func (s *Selector) describeState(st state) string {
	if st.Workspace == anyName && st.kind() == localBackend {
		return path.Join(cmp.Or(st.backend.Settings["workspace_dir"], "terraform.tfstate.d"), anyName)
	}
	if location := s.location(st, st.Workspace); location != "" {
		return location
	}
	parts := []string{st.kind()}
	for _, name := range append(slices.Clip(namingSettings), "workspace_key_prefix") {
		// An address may hold a password.
		if value := st.backend.Settings[name]; value != "" && name != "address" {
			parts = append(parts, name+"="+value)
		}
	}
	return strings.NewReplacer(estimate.Anything, "…", estimate.Confined, "…").Replace(strings.Join(parts, " "))
}

var (
	// ownNames tell one state from all others of a team.
	ownNames       = append([]string{"workspaces.name", "workspaces.prefix"}, roots.StateNames...)
	namingSettings = slices.Concat(roots.StatePlaces, []string{"organization"}, ownNames)
)

// mayBeSame reports whether nothing shows that a target of the checkout has another state than one of the base commit.
func (s *Selector) mayBeSame(old, now state) bool {
	workspace := old.Workspace
	if old.AnyWorkspace {
		workspace = now.Workspace
	} else if !now.AnyWorkspace && now.Workspace != workspace {
		return false
	}
	if s.movesWorkspaces(old, now) {
		return false
	}
	if s.travels(old) && s.travels(now) {
		return mayEqual(fspath.Relative(old.Dir, s.localFile(old)), fspath.Relative(now.Dir, s.localFile(now)))
	}
	if before, after := s.location(old, workspace), s.location(now, workspace); before != "" && after != "" {
		return before == after
	}
	// A workflow may give the rest, so a setting that only the checkout has may have been the same before.
	return mayEqual(old.kind(), now.kind()) && !slices.ContainsFunc(namingSettings, func(name string) bool {
		before := old.backend.Settings[name]
		return before != "" && !mayEqual(before, cmp.Or(now.backend.Settings[name], now.backend.Settings[reads.AnySetting]))
	})
}

// anyName stands for each workspace but the default one.
const anyName = "WORKSPACE"

// movesWorkspaces reports whether the workspaces that nothing names would be looked for in another place.
func (s *Selector) movesWorkspaces(old, now state) bool {
	if !old.AnyWorkspace || old.kind() != now.kind() {
		return false
	}
	before, after := s.location(old, anyName), s.location(now, anyName)
	if before != "" && after != "" && old.kind() != localBackend {
		return before != after
	}
	// What a workflow completes is not known, but it is unlikely to be one of these.
	return slices.ContainsFunc([]string{"workspace_key_prefix", "workspace_dir"}, func(name string) bool {
		return !mayEqual(old.backend.Settings[name], now.backend.Settings[name])
	})
}

// describeChange names both states, in the default workspace unless only the others move.
func (s *Selector) describeChange(old, now state) *rules.StateChange {
	if s.describeState(old) == s.describeState(now) {
		old.Workspace, now.Workspace = anyName, anyName
	}
	return &rules.StateChange{From: s.describeState(old), To: s.describeState(now)}
}

// travels reports whether a state is a file inside its root, which moves with that directory.
func (s *Selector) travels(st state) bool {
	return st.kind() == localBackend && fspath.Within(st.Dir, s.localFile(st))
}

// isNamed reports whether a state's settings are its own, and not what any root might have.
func (s *Selector) isNamed(st state) bool {
	return !s.travels(st) && slices.ContainsFunc(ownNames, func(name string) bool {
		value := st.backend.Settings[name]
		return value != "" && !strings.ContainsAny(value, estimate.Wildcards)
	})
}

// mayEqual compares what two strings have before their first wildcard and after their last.
func mayEqual(a, b string) bool {
	aStart, aEnd, aOpen := fixedEnds(a)
	bStart, bEnd, bOpen := fixedEnds(b)
	startsAgree := aOpen && strings.HasPrefix(bStart, aStart) || bOpen && strings.HasPrefix(aStart, bStart)
	endsAgree := aOpen && strings.HasSuffix(bEnd, aEnd) || bOpen && strings.HasSuffix(aEnd, bEnd)
	// Two texts with the same wildcards that still differ were edited between them.
	sameShape := aOpen && countWildcards(a) == countWildcards(b)
	return a == b || startsAgree && endsAgree && !sameShape
}

func fixedEnds(pattern string) (start, end string, open bool) {
	first := strings.IndexAny(pattern, estimate.Wildcards)
	if first < 0 {
		return pattern, pattern, false
	}
	return pattern[:first], pattern[strings.LastIndexAny(pattern, estimate.Wildcards)+len(estimate.Anything):], true
}

func countWildcards(pattern string) int {
	return strings.Count(pattern, estimate.Anything) + strings.Count(pattern, estimate.Confined)
}
