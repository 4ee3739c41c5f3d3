package setup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/textfile"
)

var atlantisNames = []string{"atlantis.yaml", "atlantis.yml"}

// atlantis is what plangate has a use for in Atlantis's file.
type atlantis struct {
	Projects  []atlantisProject
	Workflows map[string]struct{ Plan struct{ Steps []yaml.Node } }

	name string
	// notes say what could not be carried over.
	notes []string
}

type atlantisProject struct {
	Name, Dir, Workspace, Workflow, Branch string

	Version      string `yaml:"terraform_version"`
	Distribution string `yaml:"terraform_distribution"`
	Autoplan     struct {
		WhenModified []string `yaml:"when_modified"`
	}
}

// readAtlantis gives nil if there is no such file. With an error, the result still has the file's name.
func readAtlantis(top string) (*atlantis, error) {
	for _, name := range atlantisNames {
		data, err := filetree.Disk.ReadFile(filepath.Join(top, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		file := &atlantis{name: name}
		if err == nil {
			err = yaml.Unmarshal(textfile.UTF8(data), file)
		}
		return file, err
	}
	return nil, nil
}

func (a *atlantis) note(sentence string) {
	if !slices.Contains(a.notes, sentence) {
		a.notes = append(a.notes, sentence)
	}
}

// projectsByDir expands patterns, and leaves out what a pull request into the given branch would not plan.
func (a *atlantis) projectsByDir(top, branch string) map[string][]atlantisProject {
	byDir := map[string][]atlantisProject{}
	for _, project := range a.Projects {
		label := "The project " + prose.Code(cmp.Or(project.Name, project.Dir)) + " of " + prose.Code(a.name)
		only, err := regexp.Compile(strings.Trim(project.Branch, "/"))
		if err == nil && branch != "" && !only.MatchString(branch) {
			a.note(label + " is not for " + prose.Code(branch) + ", so its settings are left out.")
			continue
		}
		dirs := []string{path.Clean("./" + project.Dir)}
		if strings.ContainsAny(project.Dir, "*?[") {
			dirs, _ = doublestar.Glob(os.DirFS(top), dirs[0], doublestar.WithNoFollow()) // a bad pattern matches nothing
		}
		dirs = slices.DeleteFunc(dirs, func(dir string) bool {
			return !filepath.IsLocal(dir) || roots.Downloaded(dir) ||
				!roots.HasConfiguration(filetree.Disk, filepath.Join(top, dir))
		})
		if len(dirs) == 0 || project.Dir == "" {
			a.note(label + " names no directory with configuration, so it is left out.")
			continue
		}
		for _, dir := range dirs {
			project.Dir, project.Workspace = dir, cmp.Or(project.Workspace, "default")
			byDir[dir] = append(byDir[dir], project)
		}
	}
	return byDir
}

// entries gives settings for the directories whose projects differ from the plans that are found without any.
func (a *atlantis) entries(top, branch string, found []plan, wanted func(dir string) bool) (entries []entry) {
	byDir := a.projectsByDir(top, branch)
	foundIn := map[string][]plan{}
	var others, roles []string
	for _, group := range byRoot(found) {
		foundIn[group[0].Dir] = group
		if byDir[group[0].Dir] == nil && len(a.Projects) > 0 {
			others = append(others, group[0].Dir)
		}
	}
	if len(others) > 0 {
		a.note(prose.Code(a.name) + " has no project for " + prose.Codes(others, 5) +
			", which plangate reviews too. List under `ignore` what it should not.")
	}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		if !wanted(dir) {
			continue
		}
		var plans []entry
		var names, watched []string
		for _, project := range byDir[dir] {
			watched = append(watched, project.watched()...)
			planned := a.entryOf(top, project)
			roles = append(roles, planned.roles()...)
			if !slices.ContainsFunc(plans, func(other entry) bool { return other.body() == planned.body() }) {
				plans, names = append(plans, planned), append(names, project.Name)
			}
		}
		e := folded(plans, names, foundIn[dir])
		e.Watch = slices.Compact(slices.Sorted(slices.Values(watched)))
		e.found = foundIn[dir] != nil
		if e.body() != (entry{}).body() || !e.found {
			e.Dir = literal(dir)
			entries = append(entries, e)
		}
	}
	if roles = slices.Compact(slices.Sorted(slices.Values(roles))); len(roles) > 0 {
		a.note("The settings take " + prose.Codes(roles, 5) + " from " + prose.Code(a.name) +
			". If the plan logs in with that, it likely gets a role that can apply. A review needs only one that can read, " +
			"and runs the code of pull requests, so name such a role instead.")
	}
	return entries
}

var (
	loginName = regexp.MustCompile(`(?i)(^|tf_var_|aws_|tg_)(role_?arn|profile)$|assume_?role|^(tg|terragrunt)_iam_role$|impersonate`)
	roleARN   = regexp.MustCompile(`arn:aws[\w-]*:iam::[^/]*:role/`)
)

// roles names the settings that may choose who the plan logs in as.
func (e entry) roles() (names []string) {
	backend := map[string]string{}
	for _, item := range e.BackendConfig {
		if name, value, isPair := strings.Cut(item, "="); isPair {
			backend[name] = value
		}
	}
	for _, pairs := range []map[string]string{backend, e.Vars, e.Env} {
		for name, value := range pairs {
			if loginName.MatchString(name) || roleARN.MatchString(value) {
				names = append(names, name)
			}
		}
	}
	return names
}

// followedAnyway are the files that plangate traces by itself, and more exactly than a pattern.
var followedAnyway = regexp.MustCompile(`\.(tf|tofu|tfvars|tfbackend|hcl)(\*|\.json)?$`)

// watched lists the patterns of when_modified for other files outside the project, from the repository's top.
func (p atlantisProject) watched() (patterns []string) {
	for _, pattern := range p.Autoplan.WhenModified {
		fromTop := path.Join(p.Dir, pattern)
		outside := strings.HasPrefix(path.Clean(pattern), "../") && filepath.IsLocal(fromTop)
		if outside && !followedAnyway.MatchString(pattern) {
			patterns = append(patterns, fromTop)
		}
	}
	return patterns
}

// entryOf gives one project's settings.
func (a *atlantis) entryOf(top string, p atlantisProject) entry {
	e := entry{
		Workspaces: []string{p.Workspace}, Vars: map[string]string{}, Env: map[string]string{},
		Tool: strings.Replace(p.Distribution, "opentofu", "tofu", 1), ToolVersion: strings.TrimPrefix(p.Version, "v"),
	}
	name := cmp.Or(p.Workflow, "default")
	workflow, defined := a.Workflows[name]
	if !defined && name != "default" {
		a.note("The workflow " + prose.Code(name) +
			" is on the Atlantis server. Add its var files and backend config to the settings.")
	}
	steps := atlantisSteps{project: p, entry: &e, builtInPlan: len(workflow.Plan.Steps) == 0}
	for _, step := range workflow.Plan.Steps {
		if !steps.take(step) {
			a.note(fmt.Sprintf("The step in line %d of %s is not carried over in full. "+
				"If the plan needs it, add it to the workflow.", step.Line, prose.Code(a.name)))
		}
	}
	// Atlantis's own plan step loads this file last.
	byName := "env/" + p.Workspace + ".tfvars"
	if _, exists := filetree.Stat(filetree.Disk, filepath.Join(top, p.Dir, byName)); exists && steps.builtInPlan {
		e.VarFiles = slices.Compact(append(e.VarFiles, byName))
	}
	return e
}
