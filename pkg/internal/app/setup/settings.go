package setup

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/repo/config"
)

const settingsName = ".plangate.yml"

// An entry is one of `roots` in the settings, or one of its environments.
type entry struct {
	Dir string `yaml:"dir,omitempty"`
	// Environments is a list of names, or a map of entries.
	Environments  any               `yaml:"environments,omitempty"`
	Workspaces    []string          `yaml:"workspaces,omitempty,flow"`
	VarFiles      []string          `yaml:"var-files,omitempty,flow"`
	BackendConfig []string          `yaml:"backend-config,omitempty,flow"`
	Vars          map[string]string `yaml:"vars,omitempty,flow"`
	Env           map[string]string `yaml:"env,omitempty,flow"`
	Tool          string            `yaml:"tool,omitempty"`
	ToolVersion   string            `yaml:"tool-version,omitempty"`
	Watch         []string          `yaml:"watch,omitempty,flow"`
	Rules         map[string]string `yaml:"rules,omitempty,flow"`
	// toFillIn is a line that only the user can complete, and is written as a comment.
	toFillIn string
	// found is set if the directory is a root without settings, so that a pattern may stand for it.
	found bool
}

func (e entry) text() string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(e) // it holds only strings
	if e.toFillIn != "" {
		text.WriteString("# " + e.toFillIn + "\n")
	}
	return text.String()
}

// body is all that an entry says of its directory.
func (e entry) body() string {
	e.Dir = ""
	return e.text()
}

func settingsText(entries []entry) string {
	if len(entries) == 0 {
		return ""
	}
	text := "# How plangate plans this repository's roots. Later entries refine earlier ones.\nroots:\n"
	for _, e := range joined(entries) {
		text += "  - " + strings.ReplaceAll(strings.TrimSuffix(e.text(), "\n"), "\n", "\n    ") + "\n"
	}
	return text
}

var (
	plainName    = regexp.MustCompile(`^[\w-][\w.-]*$`)
	patternMarks = regexp.MustCompile(`[*?\[{]`)
)

// literal is the pattern that matches only the given path.
func literal(dir string) string { return patternMarks.ReplaceAllString(dir, "[$0]") }

// joined makes one entry of those for sibling directories that say the same, as in env/{dev,prod}.
func joined(entries []entry) (result []entry) {
	const mostInALine = 8
	type kind struct{ parent, body string }
	var siblings [][]string
	at := map[kind]int{}
	for _, e := range entries {
		name := path.Base(e.Dir)
		if !e.found || !plainName.MatchString(name) {
			result, siblings = append(result, e), append(siblings, nil)
			continue
		}
		key := kind{path.Dir(e.Dir), e.body()}
		if i, known := at[key]; known && len(siblings[i]) < mostInALine {
			siblings[i] = append(siblings[i], name)
			result[i].Dir = path.Join(key.parent, "{"+strings.Join(siblings[i], ",")+"}")
			continue
		}
		at[key] = len(result)
		result, siblings = append(result, e), append(siblings, []string{name})
	}
	return result
}

// environmentVariables are the usual names of the variable that says which environment is planned.
var environmentVariables = []string{"environment", "environment_name", "env", "env_name"}

// entriesFor gives what the plans need beyond their files: each environment's name and secrets, and a backend's place.
// That place is never guessed, as a plan against the wrong state tells nothing.
func entriesFor(plans []plan) (entries []entry) {
	for _, group := range byRoot(plans) {
		first := group[0]
		e := entry{Dir: literal(first.Dir), found: true, Vars: map[string]string{}}
		for _, name := range first.unset {
			isOther := func(p plan) bool { return p.Environment == "" || !slices.Contains(p.unset, name) }
			switch {
			case slices.ContainsFunc(group, isOther):
			case slices.Contains(environmentVariables, name):
				e.Vars[name] = config.EnvironmentPlaceholder
			case len(group) > 1 && slices.Contains(first.secrets, name):
				e.Vars[name] = "{env:" + variableName(name) + "_{ENVIRONMENT}}"
			}
		}
		if at := slices.IndexFunc(group, func(p plan) bool { return len(p.lacking) > 0 }); at >= 0 {
			var items []string
			// The key replaces the list that was found, so it has to name those files too.
			for _, item := range group[at].Settings.BackendConfig {
				if environment := group[at].Environment; environment != "" {
					item = strings.ReplaceAll(item, environment, config.EnvironmentPlaceholder)
				}
				items = append(items, strconv.Quote(item))
			}
			for _, name := range group[at].lacking {
				items = append(items, strconv.Quote(name+"=..."))
			}
			e.toFillIn = "backend-config: [" + strings.Join(items, ", ") + "] # to fill in; {dir} may help, and {environment} with environments-from"
		}
		if len(e.Vars) > 0 || e.toFillIn != "" {
			entries = append(entries, e)
		}
	}
	return entries
}

var notInAName = regexp.MustCompile(`\W`)

// variableName makes a name fit for a secret.
func variableName(text string) string { return strings.ToUpper(notInAName.ReplaceAllString(text, "_")) }
