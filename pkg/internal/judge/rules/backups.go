package rules

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/ownership"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// byName finds existing objects by the digest of anything by which a backup may name them.
type byName map[uint64]group

func namesIn(p *plan.Plan) byName {
	index := byName{}
	for _, r := range p.Resources {
		for _, attribute := range []string{"id", "arn", "name", "identifier", "self_link"} {
			if name := r.Before().Field(attribute); name.Plain() != "" {
				index[name.Digest()] = append(index[name.Digest()], r)
			}
		}
	}
	return index
}

// linked lists what a resource names in the lines of backups.txt under one heading.
func (index byName) linked(r *plan.Resource, heading string) (others group) {
	for _, entry := range backupLinks[r.Type] {
		if entry.Heading != heading {
			continue
		}
		for _, name := range r.Before().Collect(entry.Words[0]) {
			for _, other := range index[name.Digest()] {
				if other != r && wildcard(entry.Words[1], other.Type) {
					others = append(others, other)
				}
			}
		}
	}
	return others
}

// lostBackups gives, for a resource, what backs it up and is destroyed by the plan.
func lostBackups(p *plan.Plan) map[*plan.Resource]group {
	lost := map[*plan.Resource]group{}
	var index byName
	for _, r := range p.Resources {
		if len(backupLinks[r.Type]) == 0 {
			continue
		}
		if index == nil {
			index = namesIn(p)
		}
		chain := group{r}
		for i := 0; i < len(chain); i++ {
			chain = append(chain, index.linked(chain[i], "through")...)
		}
		// A replaced link goes on making backups, while a replaced store has lost them.
		chain = slices.DeleteFunc(chain, func(link *plan.Resource) bool {
			return !link.Destroyed() || ownership.LeftInPlace(link) || !link.After().Empty() && dataTypes.lookup(link) == ""
		})
		for _, source := range index.linked(r, "of") {
			lost[source] = append(lost[source], chain...)
		}
	}
	return lost
}
