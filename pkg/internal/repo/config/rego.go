package config

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
)

// Rego names the directories for conftest.
func (s *Settings) Rego() rules.Rego { return s.policy.Rego }

func (w *walker) rego(node *yaml.Node) (rego rules.Rego) {
	before := len(w.problems)
	w.mapping(node, fields{
		"policies": func(n *yaml.Node) { rego.Policies = w.directories(n) },
		"data":     func(n *yaml.Node) { rego.Data = w.directories(n) },
	})
	if len(rego.Policies) == 0 && len(w.problems) == before {
		w.reject(node, "`rego` names no policies.", "Add their directories, such as `policies: [policy]`, or remove `rego`.")
	}
	if rego.Data == nil {
		rego.Data = rego.Policies
	}
	return rego
}

// directories gives an empty list, not nil, where none is named.
func (w *walker) directories(node *yaml.Node) []string {
	dirs := []string{}
	for _, name := range w.list(node) {
		if dir := path.Clean(strings.ReplaceAll(name, `\`, "/")); !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
