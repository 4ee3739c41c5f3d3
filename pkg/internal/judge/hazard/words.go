package hazard

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// maxValue is the most characters that a value gets in a sentence.
const maxValue = 72

// ShortValue makes a masked value, as a report has it, fit into a sentence.
func ShortValue(value string) string {
	if value == "" {
		return "unset"
	}
	// Quotes go, unless the string could then be taken for a number, a bool or a list.
	if bare := strings.Trim(value, `"`); len(bare) == len(value)-2 && !json.Valid([]byte(bare)) {
		value = bare
	}
	return prose.Code(prose.Shorten(value, maxValue))
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// WithoutIndexes gives an attribute's path as the provider's manual writes it.
func WithoutIndexes(path string) string {
	if !strings.Contains(path, "[") {
		return path
	}
	return listIndex.ReplaceAllString(path, "")
}

// Concerns reports whether a changed path lies in one of a finding's attributes, or holds one.
func Concerns(attributes []string, path string) bool {
	path = WithoutIndexes(path)
	return slices.ContainsFunc(attributes, func(named string) bool { return plan.Overlap(named, path) })
}
