// Package setup writes the workflows and the settings that fit a repository.
package setup

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/run/git"
	"github.com/plangate/plangate/pkg/internal/run/install"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/estimate"
	"github.com/plangate/plangate/pkg/internal/tf/reads"
	"github.com/plangate/plangate/pkg/internal/tf/terragrunt"
)

// Repository is what its workflows depend on. Paths start at its top.
type Repository struct {
	dirs           []string
	config, branch string
	// plans counts each environment and workspace of a root.
	plans     int
	providers []string
	backends  []backend
	// tofu is set when the files alone would make a runner choose Terraform, and this machine chooses OpenTofu.
	tofu bool
	// terragrunt is the version to install, or empty. Stacks are the directories whose units must be generated.
	terragrunt string
	stacks     []string

	// remotes are where the repository is, and origins where its modules are.
	remotes, origins []origin
	python           bool
	registration     registration
	// rego is set if the review runs conftest, which the container lacks.
	rego bool
	// submodules are those that a plan reads.
	submodules []string

	// hasSettings is set if the user has a file, and ownSettings is its name if that is a usual one.
	hasSettings bool
	ownSettings string
	// settings is the text of the file to write, and atlantis the name of the one that was read for it.
	settings, atlantis string
	// jobVariables are those that the settings take from the job.
	jobVariables []string
	// listing has a line for each plan, and open a sentence for each thing that the user has yet to do.
	listing, open []string
	production    []entry
}

type backend struct {
	// kind is empty for a unit whose backend only Terragrunt can tell.
	kind     string
	settings map[string]string
}

// Survey reads the roots in the chosen directories, or else in its whole repository. It runs no engine.
func Survey(ctx context.Context, c *checkout.Checkout, configFile string) (*Repository, error) {
	top := c.Top
	if _, err := os.Stat(filepath.Join(top, ".git")); err != nil {
		return nil, fail.New(prose.Code(top)+" is not in a git repository.",
			"Run `plangate init` in the checkout of the repository to review.")
	}
	repo := git.Repo{Top: top, Env: c.Env}
	r := &Repository{branch: repo.DefaultBranch(ctx)}
	for _, name := range c.Choice.Dirs {
		dir, err := inputPath(c, name)
		if err != nil {
			return nil, err
		}
		r.dirs = append(r.dirs, dir)
	}
	if configFile != "" {
		file, err := inputPath(c, configFile)
		if err != nil {
			return nil, err
		}
		r.config = file
	}
	if len(r.dirs) == 0 {
		c.WorkDir = top
	}
	r.findSettings(top)
	for _, address := range c.Git.Remotes() {
		r.remotes = append(r.remotes, originOf(address))
	}
	// A runner has none of what this machine's variables tell the engine.
	onRunner := *c
	isTheEngines := func(variable string) bool { return strings.HasPrefix(variable, "TF_") }
	onRunner.Env = slices.DeleteFunc(slices.Clone(c.Env), isTheEngines)
	d, err := r.settle(onRunner)
	if err != nil {
		return nil, err
	}
	r.open = slices.Concat(r.open, d.notices, open(d.plans, r.settingsFile()))
	if r.rego = len(c.Settings.Rego().Policies) > 0; r.rego {
		r.open = append(r.open, "The settings have Rego policies. Add a step that installs `conftest` before each one that plans.")
	}
	r.production = forProduction(d.plans)
	r.addModules(c, d, repo.Submodules(ctx))
	return r, r.addPlans(c, d.plans)
}

func (r *Repository) findSettings(top string) {
	r.hasSettings = r.config != ""
	for _, name := range []string{settingsName, ".plangate.yaml"} {
		if _, err := os.Lstat(filepath.Join(top, name)); err == nil && !r.hasSettings {
			r.hasSettings, r.ownSettings = true, name
		}
	}
}

func (r *Repository) settingsFile() string { return cmp.Or(r.config, r.ownSettings, settingsName) }

// addModules notes what the plans take from outside the repository's own files.
func (r *Repository) addModules(c *checkout.Checkout, d draft, submodules []string) {
	needed := map[string]bool{}
	for _, group := range byRoot(d.plans) {
		footprint := d.selector.Finder().Footprint(group[0].Root, d.selector.Inputs(group[0].Target))
		r.addDownloads(footprint.Downloads)
		for _, dir := range submodules {
			inside := func(read reads.Read) bool { return fspath.Within(c.Absolute(dir), read.Path) }
			needed[dir] = needed[dir] || slices.ContainsFunc(footprint.Reads, inside)
		}
	}
	for _, dir := range submodules {
		if !needed[dir] {
			continue
		}
		r.submodules = append(r.submodules, dir)
		if entries, _ := os.ReadDir(c.Absolute(dir)); len(entries) == 0 {
			r.open = append(r.open, "The submodule "+prose.Code(dir)+
				" is not checked out here, so what it needs is not known. "+
				"Run `git submodule update --init --recursive`, and then `plangate init --force`.")
		}
	}
}

func (r *Repository) addPlans(c *checkout.Checkout, plans []plan) (err error) {
	top := c.Top
	onlyTofuHere := true
	hasUnits := false
	for _, target := range plans {
		dir, root := c.Absolute(target.Dir), target.Root
		r.listing = append(r.listing, target.describe())
		r.jobVariables = append(r.jobVariables, target.jobVariables...)
		r.add(root, target.backend)
		hasUnits = hasUnits || root.Unit != nil

		onRunner := install.Request{Dir: dir, Top: top}
		here := install.Request{Dir: dir, Top: top, Env: c.Env, PreferOpenTofu: root.Unit != nil}
		named := target.Settings.Tool != "" || (root.Unit != nil && root.Unit.Binary != "")
		onlyTofuHere = onlyTofuHere && !named && here.GuessKind() == engine.OpenTofu
		r.tofu = onlyTofuHere && (r.tofu || onRunner.GuessKind() != engine.OpenTofu)
	}
	slices.Sort(r.providers)
	r.providers = slices.Compact(r.providers)
	if hasUnits {
		r.terragrunt, err = terragruntVersion(top)
	}
	return err
}

func (r *Repository) add(root *roots.Root, declared reads.Backend) {
	r.plans++
	r.providers = append(r.providers, root.Module.Providers()...)
	r.registration.add(root.Module)
	state := backend{declared.Type, declared.Settings}
	maps.DeleteFunc(state.settings, func(_, value string) bool { return strings.ContainsAny(value, estimate.Wildcards) })
	switch unit := root.Unit; {
	case unit == nil && state.kind == "":
		state.kind = "local"
	case unit != nil:
		stack, _, generated := strings.Cut(root.Dir+"/", terragrunt.StackDir+"/")
		stack = path.Clean(stack)
		if (generated || unit.Ungenerated) && !slices.Contains(r.stacks, stack) {
			r.stacks = append(r.stacks, stack)
		}
	}
	r.backends = append(r.backends, state)
}

// inputPath gives a path from the repository's top that the Action will read as it is.
func inputPath(c *checkout.Checkout, name string) (string, error) {
	absolute := fspath.Absolute(c.WorkDir, name)
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		absolute = resolved
	}
	if !fspath.Within(c.Top, absolute) {
		return "", fail.New(prose.Code(name)+" lies outside the repository, where a workflow cannot see it.",
			"Name a path inside it.")
	}
	relative := fspath.Relative(c.Top, absolute)
	padded := strings.TrimSpace(relative) != relative
	if padded || !utf8.ValidString(relative) || strings.ContainsFunc(relative, unicode.IsControl) {
		return "", fail.New(prose.Code(name)+" cannot be an input of the Action: "+
			"it has a control character, invalid UTF-8, or a space at one end.", "Rename it, or name the directory above it.")
	}
	return relative, nil
}
