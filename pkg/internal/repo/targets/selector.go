package targets

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/plangate/plangate/pkg/internal/changeset"
	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// Repository is a checkout, and what is known about it before any root is read.
type Repository struct {
	// WorkDir is where relative paths start, and Top where the report's paths do. Symlinks are resolved.
	WorkDir, Top string
	Settings     *config.Settings
	// Changes are the pull request's, or nil if they are not known.
	Changes *changeset.Set
	// Env is the environment that an engine gets.
	Env []string
	// Git is nil where there is no repository to ask.
	Git Git
}

// Git answers what only the repository's own records know.
type Git interface {
	// Remotes lists the addresses that the repository is known by.
	Remotes() []string
	// LeftOut lists the tracked files that a sparse checkout lacks.
	LeftOut() []string
	// Ignores reports whether git would ignore a path, which need not exist.
	Ignores(path string) bool
}

// Locator names a state by its backend's type and settings. It gives "" if they do not say enough.
type Locator func(backendType string, settings map[string]string, workspace string, getenv func(string) string) string

// Absolute turns a path from the repository's top into one on this machine.
func (r Repository) Absolute(path string) string { return filepath.Join(r.Top, path) }

// Relative is the reverse of Absolute.
func (r Repository) Relative(path string) string { return fspath.Relative(r.Top, path) }

// Getenv looks in Env.
func (r Repository) Getenv(name string) string { return environ.Get(r.Env, name) }

// DataDir is the user's own .terraform for a root's directory, which plangate only reads.
func (r Repository) DataDir(dir string) string {
	return fspath.Absolute(dir, cmp.Or(r.Getenv("TF_DATA_DIR"), ".terraform"))
}

// Directory finds one that the user named.
func (r Repository) Directory(name string) (string, error) {
	dir, _ := filetree.Resolve(filetree.Disk, fspath.Absolute(r.WorkDir, name))
	switch entry, err := filetree.Disk.Entry(dir); {
	case err != nil:
		return "", fail.New("The directory "+prose.Code(name)+" does not exist.",
			"Check the path. In a workflow it starts at the repository's top.")
	case !entry.Dir:
		return "", fail.New(prose.Code(name)+" is a file, not a directory.",
			"To review a plan file, use `--plan "+filepath.Base(name)+"`.")
	}
	return dir, nil
}

// Choice is what flags or the Action's inputs say about which roots to plan, and how.
type Choice struct {
	Dirs                    []string
	Workspace, Environment  string
	VarFiles, BackendConfig []string
	// Recursive searches below a directory even if it is a root itself.
	Recursive         bool
	Tool, ToolVersion string
}

// Searched lists the directories that were named, or else the current one.
func (c Choice) Searched() []string {
	if len(c.Dirs) == 0 {
		return []string{"."}
	}
	return c.Dirs
}

// choosesInputs reports whether flags say how to plan, so that other jobs likely plan the same roots in other ways.
func (c Choice) choosesInputs() bool {
	return len(c.VarFiles)+len(c.BackendConfig) > 0 || c.Workspace+c.Environment != ""
}

// Selector finds the targets of one repository. It is not for concurrent use.
type Selector struct {
	repo   Repository
	choice Choice
	finder *roots.Finder
	locate Locator
	// every has all targets of the repository, once they are asked for.
	every []Target
}

// NewSelector starts with nothing read.
func NewSelector(repo Repository, choice Choice, locate Locator) *Selector {
	return &Selector{repo: repo, choice: choice, finder: roots.NewFinder(repo.Top, repo.Env), locate: locate}
}

// Unflagged sees roots as their own files and the settings have them. Flags are meant for the roots under review.
func (s *Selector) Unflagged() *Selector {
	plain := &Selector{repo: s.repo, finder: s.finder, locate: s.locate}
	plain.repo.Env = nil
	return plain
}

// Finder reads the checkout's roots.
func (s *Selector) Finder() *roots.Finder { return s.finder }

// Discover lists the roots at or below an absolute directory.
func (s *Selector) Discover(dir string) ([]*roots.Root, error) {
	return s.finder.Discover(dir, s.repo.Settings)
}

// Only is the target of a command that works on one directory and one workspace.
func (s *Selector) Only() (Target, error) {
	name := s.choice.Searched()[0]
	dir, err := s.repo.Directory(name)
	if err != nil {
		return Target{}, err
	}
	if !roots.HasConfiguration(filetree.Disk, dir) {
		return Target{}, fail.New("There is no configuration in "+prose.Code(name)+".", "Name a root module's directory.")
	}
	return s.OnlyIn(dir)
}

// OnlyIn is Only for a directory that need not have configuration.
func (s *Selector) OnlyIn(dir string) (Target, error) {
	targets, err := s.In(dir)
	if err != nil {
		return Target{}, err
	}
	// After the user's own `init`, it is plain which is meant.
	initialised := slices.DeleteFunc(slices.Clone(targets), func(t Target) bool {
		same, _ := s.initialisedAs(s.stateOf(t))
		return !same
	})
	if len(initialised) == 1 {
		return initialised[0], nil
	}
	if len(targets) > 1 {
		return Target{}, fail.New("This root is planned as "+prose.Codes(Names(targets), 8)+".",
			"Choose one with `--environment` or `--workspace`.")
	}
	return targets[0], nil
}

// In gives at least one target for a directory that was named.
func (s *Selector) In(dir string) ([]Target, error) {
	targets := s.Of(s.finder.At(dir))
	if len(targets) == 0 {
		return nil, fail.New(prose.Code(s.repo.Relative(dir))+" has no environment "+prose.Code(s.choice.Environment)+".",
			"`plangate roots` lists those that it has.")
	}
	return targets, nil
}
