package rules

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// matchesAny tries each pattern on the type, on the address, and on the blocks and modules that it lies in.
func matchesAny(patterns []string, r *plan.Resource) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return wildcard(pattern, r.Type) || within(pattern, r.Address, r.Block, r.MovedFrom)
	})
}

// within reports whether a pattern fits one of the addresses, or a block or module that it lies in.
func within(pattern string, addresses ...string) bool {
	return slices.ContainsFunc(addresses, func(name string) bool {
		return name != "" && (wildcard(pattern, name) || wildcard(pattern+".*", name) || wildcard(pattern+"[*", name))
	})
}

// wildcard knows only "*": brackets are part of addresses, so path.Match does not fit.
func wildcard(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	text, ok := strings.CutPrefix(text, parts[0])
	if !ok || len(parts) == 1 {
		return ok && text == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, text, ok = strings.Cut(text, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(text, parts[len(parts)-1])
}

// oldNames are the address and the block from which a resource moves.
func oldNames(r *plan.Resource) []string {
	return []string{r.MovedFrom, address.Parse(r.MovedFrom).Block()}
}
