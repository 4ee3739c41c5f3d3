package config

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// Place is what the placeholders of one target's settings stand for.
type Place struct {
	// Dir is the root's, from the repository's top. An empty Workspace leaves its placeholder for later.
	Dir, Environment, Workspace string
	// Getenv reads the job's variables.
	Getenv func(name string) string
}

// EnvironmentPlaceholder is the one that `environments-from` fills from a file's name.
const EnvironmentPlaceholder = "{environment}"

var (
	// The marks around a placeholder show when it belongs to some other template, as in ${name} or {{name}}.
	placeholder = regexp.MustCompile(`(\$|\{)?\{(environment|ENVIRONMENT|workspace|name|dir)\}`)
	jobVariable = regexp.MustCompile(`\{env:(\w+)\}`)
	notInAName  = regexp.MustCompile(`\W`)
)

// Fill replaces the placeholders in a text, and names what it needs and lacks: the job's variables, or the
// EnvironmentPlaceholder.
func (p Place) Fill(text string) (filled string, unset []string) {
	text = placeholder.ReplaceAllStringFunc(text, func(match string) string {
		if strings.EqualFold(match, EnvironmentPlaceholder) && p.Environment == "" {
			unset = append(unset, EnvironmentPlaceholder)
		}
		switch match {
		case EnvironmentPlaceholder:
			return p.Environment
		case "{ENVIRONMENT}":
			return strings.ToUpper(notInAName.ReplaceAllString(p.Environment, "_"))
		case "{workspace}":
			return cmp.Or(p.Workspace, match)
		case "{name}":
			return path.Base(p.Dir)
		case "{dir}":
			return p.Dir
		}
		return match
	})
	text = jobVariable.ReplaceAllStringFunc(text, func(match string) string {
		name := jobVariable.FindStringSubmatch(match)[1]
		value := p.Getenv(name)
		if value == "" {
			unset = append(unset, name)
		}
		return value
	})
	return text, unset
}

// mayHavePlaceholder saves work, because each of a root's workspaces has the list of them all.
func mayHavePlaceholder(text string) bool { return strings.Contains(text, "{") }

// In fills in the placeholders.
func (r Resolved) In(place Place) Resolved {
	var unset []string
	fill := func(text string) string {
		filled, lacking := place.Fill(text)
		unset = append(unset, lacking...)
		return filled
	}
	for _, list := range []*[]string{&r.Workspaces, &r.NewWorkspaces, &r.VarFiles, &r.BackendConfig, &r.Watch} {
		if !slices.ContainsFunc(*list, mayHavePlaceholder) {
			continue
		}
		*list = slices.Clone(*list)
		for i, item := range *list {
			(*list)[i] = fill(item)
		}
	}
	for _, pairs := range []*map[string]string{&r.Vars, &r.Env} {
		*pairs = maps.Clone(*pairs)
		for name, value := range *pairs {
			(*pairs)[name] = fill(value)
			if pairs == &r.Vars || strings.HasPrefix(name, "TF_VAR_") {
				r.FromJob = append(slices.Clip(r.FromJob), place.taken(value)...)
			}
		}
	}
	r.Role = fill(r.Role)
	r.Unset = slices.Compact(slices.Sorted(slices.Values(unset)))
	return r
}

// taken lists the values that a text takes from the job.
func (p Place) taken(text string) (values []string) {
	getenv := p.Getenv
	p.Getenv = func(name string) string {
		values = append(values, getenv(name))
		return ""
	}
	p.Fill(text)
	return values
}

var leftOver = regexp.MustCompile(`(^|[^${])(\{[\w-]+\})`)

// Unfilled lists what looks like a placeholder in the names of files and states, and is none.
func (r Resolved) Unfilled() (texts []string) {
	for _, list := range [][]string{r.VarFiles, r.BackendConfig, r.Workspaces} {
		if !slices.ContainsFunc(list, mayHavePlaceholder) {
			continue
		}
		for _, item := range list {
			for _, match := range leftOver.FindAllStringSubmatch(item, -1) {
				texts = append(texts, match[2])
			}
		}
	}
	return texts
}

const environmentsFrom = "environments-from"

func (w *walker) environmentPatterns(node *yaml.Node) []string {
	patterns := []string{}
	for _, item := range w.items(node) {
		before := len(w.problems)
		pattern := strings.ReplaceAll(w.text(item), `\`, "/")
		if strings.Count(pattern, EnvironmentPlaceholder) != 1 && len(w.problems) == before {
			w.reject(item, "this needs `{environment}` once, where the name is.", "Write it as in `\"vars/{environment}.tfvars\"`.")
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

// refuseUnquoted catches a placeholder that YAML has taken for a mapping, and reports whether it did.
func (w *walker) refuseUnquoted(node *yaml.Node) bool {
	if node.Kind != yaml.MappingNode || len(node.Content) != 2 || !isNull(node.Content[1]) {
		return false
	}
	text := "{" + node.Content[0].Value + "}"
	if !placeholder.MatchString(text) && !jobVariable.MatchString(text) {
		return false
	}
	w.reject(node, prose.Code(text)+" needs quotes, or YAML takes it for a mapping.", "Write "+prose.Code(strconv.Quote(text))+".")
	return true
}
