package rules

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/ownership"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// ownNames are the attributes in which resources have their own name, if unique-names.txt does not say.
var ownNames = []string{"name", "metadata.0.name"}

// canCreateFirst reports whether the new object is known to be able to exist beside the old one.
// Otherwise the create fails, or it changes nothing and the delete then takes the only object away.
func (in *Input) canCreateFirst(r *plan.Resource) bool {
	if ownership.MayKeepIdentity(r) || in.nameIsKept(r) {
		return false
	}
	for _, entry := range createFirstEntries {
		if wildcard(entry.Type, r.Type) {
			return entry.Heading == "safe" && !slices.ContainsFunc(entry.Words, func(attribute string) bool {
				return r.After().Field(attribute).Known() && !r.After().Field(attribute).Empty()
			})
		}
	}
	return slices.ContainsFunc(append([]string{uniqueNames.lookup(r)}, ownNames...), func(attribute string) bool {
		was, will := r.Before().Get(attribute), r.After().Get(attribute)
		generated := will.Unknown() && in.Why.LeavesUnset(r, attribute)
		return !was.Empty() && (generated || will.Known() && !will.Equal(was))
	})
}
