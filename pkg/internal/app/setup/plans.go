package setup

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/estimate"
	"github.com/plangate/plangate/pkg/internal/tf/reads"
)

// A plan is one that a review is expected to make.
type plan struct {
	targets.Target
	backend reads.Backend
	// unset are the variables that nothing gives a value, and secrets those of them that are sensitive.
	unset, secrets []string
	// lacking are the settings that the backend needs and does not get, and missing the named files that are not there.
	lacking, missing []string
	// jobVariables are those that the settings take from the job.
	jobVariables []string
	// unused are the root's var files that none of its plans loads.
	unused []string
}

// alsoRequired is Traits.Required for the backends whose driver does not have it, or that have no driver.
var alsoRequired = map[string][]string{"kubernetes": {"secret_suffix"}, "oss": {"bucket"}, "cos": {"bucket"}}

func plansOf(c *checkout.Checkout, selector *targets.Selector) (plans []plan, notices []string, err error) {
	selection, err := selector.Select()
	if err != nil {
		return nil, nil, err
	}
	loaded := map[string]bool{}
	for _, target := range selection.Targets {
		if target.Root == nil {
			continue
		}
		for _, expected := range selector.Expected(target) {
			plans = append(plans, examine(c, selector, expected))
			for _, file := range selector.VarFiles(expected) {
				loaded[file] = true
			}
		}
	}
	for i, p := range plans {
		if p.Root.Unit != nil || i > 0 && plans[i-1].Dir == p.Dir {
			continue
		}
		for _, file := range selector.Finder().Layout(p.Root).Spare {
			if !loaded[path.Join(p.Dir, file.Path)] {
				plans[i].unused = append(plans[i].unused, file.Path)
			}
		}
	}
	return plans, selection.Notices, nil
}

func examine(c *checkout.Checkout, selector *targets.Selector, t targets.Target) plan {
	p := plan{Target: t}
	inputs := selector.Inputs(t)
	inputs.PossibleVarFiles = nil
	p.backend, _ = selector.Finder().Backend(t.Root, inputs)
	if strings.ContainsAny(p.backend.Type, estimate.Wildcards) {
		p.backend.Type = "" // only Terragrunt can tell
	}
	unset := func(string) string { return "" }
	onRunner := config.Place{Dir: t.Dir, Environment: t.Environment, Workspace: t.Workspace, Getenv: unset}
	p.jobVariables = c.Settings.For(t.Dir, t.Environment).In(onRunner).Unset
	for _, file := range slices.Concat(inputs.VarFiles, inputs.BackendConfig) {
		if _, exists := filetree.Stat(filetree.Disk, file); filepath.IsAbs(file) && !exists {
			p.missing = append(p.missing, c.Relative(file))
		}
	}
	if len(p.missing) > 0 {
		return p // whatever else is lacking may be in them
	}
	if _, unknown := p.backend.Settings[reads.AnySetting]; !unknown {
		for _, name := range slices.Concat(lock.TraitsOf(p.backend.Type).Required, alsoRequired[p.backend.Type]) {
			if _, given := p.backend.Settings[name]; !given {
				p.lacking = append(p.lacking, name)
			}
		}
	}
	// A remote workspace has variables of its own.
	if !lock.TraitsOf(p.backend.Type).Hosted {
		p.unset = selector.Finder().Unset(t.Root, inputs)
	}
	for _, name := range p.unset {
		if sensitive := t.Root.Module.Attribute("var."+name, "sensitive"); sensitive != nil {
			if value, _ := sensitive.Expr.Value(nil); value.RawEquals(cty.True) {
				p.secrets = append(p.secrets, name)
			}
		}
	}
	return p
}

func (p plan) name() string { return prose.RootName(p.Dir, p.Environment, p.Workspace) }

// describe says what the plan is made with. Of the backend it names only the place, as the rest may be secret.
func (p plan) describe() string {
	parts := []string{"workspace " + prose.Code(p.Workspace)}
	switch {
	case lock.TraitsOf(p.backend.Type).Hosted:
		if name := p.backend.Settings["workspaces.name"]; name != "" {
			parts[0] = "workspace " + prose.Code(withStars(name))
		} else if p.AnyWorkspace {
			parts[0] = "the workspaces that the backend selects"
		}
	case p.AnyWorkspace:
		parts[0] = "each workspace that has a state"
	}
	if files := p.Settings.VarFiles; len(files) > 0 {
		parts = append(parts, prose.Pick(len(files), "var file ", "var files ")+prose.Codes(files, len(files)))
	}
	state := "backend " + prose.Code(cmp.Or(p.backend.Type, "local"))
	if p.backend.Type == "" && p.Root.Unit != nil {
		state = "a backend that only Terragrunt can tell"
	}
	var place []string
	for _, name := range []string{"storage_account_name", "container_name", "bucket", "prefix", "key", "path"} {
		if value := p.backend.Settings[name]; value != "" {
			place = append(place, withStars(value))
		}
	}
	if len(place) > 0 {
		state += " at " + prose.Code(strings.Join(place, "/"))
	}
	if files := slices.DeleteFunc(slices.Clone(p.Settings.BackendConfig), isSetting); len(files) > 0 {
		state += " from " + prose.Codes(files, len(files))
	}
	return prose.Code(p.name()) + ": " + strings.Join(append(parts, state), ", ")
}

// withStars shows the parts of an estimate that are not known.
func withStars(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(estimate.Wildcards, r) {
			return '*'
		}
		return r
	}, text)
}

// open lists what would make the plans fail or fall short. Plans that lack the same share a sentence.
func open(plans []plan, settingsFile string) (sentences []string) {
	var lacks []string
	names := map[string][]string{}
	note := func(name, lack string) {
		if names[lack] == nil {
			lacks = append(lacks, lack)
		}
		names[lack] = append(names[lack], name)
	}
	settings := prose.Code(settingsFile)
	for _, p := range plans {
		if len(p.missing) > 0 {
			note(p.name(), prose.Codes(p.missing, 5)+prose.Pick(len(p.missing), " is", " are")+
				" not there. Correct the name in "+settings+", or add a step that writes the file.")
		}
		if len(p.lacking) > 0 {
			note(p.name(), "the backend lacks "+prose.Codes(p.lacking, 5)+". Fill in `backend-config` in "+settings+".")
		}
		if len(p.unset) > 0 {
			note(p.name(), "nothing sets "+prose.Codes(p.unset, 8)+".")
		}
		if len(p.unused) > 0 {
			note(p.Dir, "no plan is known to load "+prose.Codes(p.unused, 5)+". If one should, use `var-files` in "+
				settings+".")
		}
	}
	for _, lack := range lacks {
		sentences = append(sentences, "In "+prose.Codes(names[lack], 3)+", "+lack)
	}
	if slices.ContainsFunc(plans, func(p plan) bool { return len(p.unset) > 0 }) {
		sentences = append(sentences, "To set a variable, use `var-files` or `vars` in "+settings+
			", `TF_VAR_NAME` in the workflow, or a step that writes a var file.")
	}
	return sentences
}

// isSetting tells NAME=value from the name of a file, in a backend config.
func isSetting(item string) bool { return strings.Contains(item, "=") }

func byRoot(plans []plan) (groups [][]plan) {
	for i, p := range plans {
		if i == 0 || plans[i-1].Dir != p.Dir {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], p)
	}
	return groups
}
