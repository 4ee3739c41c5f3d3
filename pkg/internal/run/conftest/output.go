package conftest

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/fail"
)

// Result is one message of a policy. None of it is masked.
type Result struct {
	// Denies is set for a deny or a violation, and not for a warn.
	Denies bool
	// Rule is such as main.deny_public, or only the namespace where conftest does not say more.
	Rule    string
	Message string
	// Details are the texts in the result's metadata, one of which may be an address.
	Details []string
}

type namespace struct {
	Namespace                      string
	Successes                      *int
	Failures, Warnings, Exceptions []entry
}

type entry struct {
	Msg      string
	Metadata map[string]any
}

// The output is never quoted, as it may hold any value of the plan.
var (
	errGarbled = fail.New("`conftest` printed something other than its JSON results.",
		"Check that the program is conftest itself, and not a wrapper that prints more.")
	errNoRules = fail.New("The Rego policies have no rule that conftest runs, so they checked nothing.",
		"Name the rules `deny`, `violation` or `warn`, with or without a suffix such as `deny_public`.")
)

func parse(output []byte) (results []Result, err error) {
	var namespaces []namespace
	if json.Unmarshal(output, &namespaces) != nil {
		return nil, errGarbled
	}
	passed := 0
	for _, n := range namespaces {
		if n.Successes == nil {
			return nil, errGarbled
		}
		passed += *n.Successes + len(n.Exceptions)
		for i, e := range slices.Concat(n.Failures, n.Warnings) {
			result := Result{Denies: i < len(n.Failures), Rule: n.Namespace, Message: e.Msg}
			if query, _ := e.Metadata["query"].(string); strings.HasPrefix(query, "data."+n.Namespace+".") {
				result.Rule = strings.TrimPrefix(query, "data.")
			}
			delete(e.Metadata, "query")
			result.Details = textsIn(e.Metadata)
			results = append(results, result)
		}
	}
	if passed+len(results) == 0 {
		return nil, errNoRules
	}
	return results, nil
}

func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = append(texts, textsIn(value[key])...)
		}
	}
	return texts
}
