package access

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/knowledge"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

const (
	mostRows = 50
	// fewestFolded is how many instances must change alike to share a row.
	fewestFolded = 3
)

// Table lists who gains or loses what, the dangerous first. It is nil if nobody does, or if values are hidden.
func (c *Comparison) Table() *report.Access {
	changes := slices.DeleteFunc(slices.Clone(c.changes), change.goesWithoutSaying)
	if len(changes) == 0 || changes[0].valuesAreHidden() {
		return nil
	}
	warned := map[*holding]bool{}
	for _, one := range changes {
		if one.danger != nil && !one.danger.note {
			warned[one.from] = true
		}
	}
	table := &report.Access{}
	for _, wanted := range []bool{true, false} {
		for _, like := range foldChanges(slices.DeleteFunc(slices.Clone(changes), func(one change) bool { return warned[one.from] != wanted })) {
			if len(table.Changes) < mostRows {
				table.Changes = append(table.Changes, rowOf(like))
			} else {
				table.Omitted += len(like)
			}
		}
	}
	return table
}

// goesWithoutSaying holds for the access to a thing that is itself deleted, and for that of a bucket's owner.
func (c change) goesWithoutSaying() bool {
	h := c.from
	if c.danger != nil {
		return false
	}
	isOwner := h.resource.Type == "aws_s3_bucket_acl" &&
		slices.ContainsFunc(h.resource.Before().Collect("access_control_policy.owner.id"), c.who.value.Equal)
	return isOwner || !c.gained && h.was != nil && h.was.goes && (h.kind != "" || h.shared != "" || knowledge.IsGoogleIAM(h.resource.Type))
}

// A likeness is equal for the changes by which instances of one block get or lose the same actions.
type likeness struct {
	block, terms       string
	gained, kept, deny bool
	danger             *danger
	// nth keeps apart the like changes of one instance.
	nth int
}

func (c change) likeness() likeness {
	var terms strings.Builder
	write := func(some ...term) {
		for _, t := range some {
			terms.WriteString(t.text + "\x00")
		}
	}
	for _, r := range c.rights {
		write(r.action)
	}
	write(c.can.except...)
	for _, test := range c.conditions {
		write(term{text: test.operator}, test.key)
		write(test.values...)
	}
	if c.traffic != nil {
		fmt.Fprint(&terms, c.traffic.ports)
	}
	return likeness{block: c.from.resource.Block, terms: terms.String(), gained: c.gained, kept: c.kept, deny: c.deny, danger: c.danger}
}

// foldChanges gives the changes of each row. It relies on those of one holding coming together.
func foldChanges(changes []change) (rows [][]change) {
	keys, groups := make([]likeness, len(changes)), map[likeness][]change{}
	seen := map[likeness]int{}
	for i, one := range changes {
		if i > 0 && one.from != changes[i-1].from {
			seen = map[likeness]int{}
		}
		key := one.likeness()
		seen[key]++
		key.nth = seen[key]
		keys[i], groups[key] = key, append(groups[key], one)
	}
	for i, one := range changes {
		if like := groups[keys[i]]; len(like) < fewestFolded {
			rows = append(rows, []change{one})
		} else if like[0].from == one.from {
			rows = append(rows, like)
		}
	}
	return rows
}

func rowOf(like []change) report.AccessChange {
	c := like[0]
	row := report.AccessChange{Address: c.from.resource.Address, Like: len(like) - 1, Change: report.AccessLost, Deny: c.deny, If: c.provisos()}
	if c.gained {
		row.Change = report.AccessGained
	} else if c.kept {
		row.Change = report.AccessKept
	}
	row.What, row.On = c.rightsInWords(c.rights)
	parties, targets := distinct(like, change.party, change.whom), distinct(like, change.targets, change.targetsInWords)
	row.Who = prose.List(parties, mostTerms)
	switch {
	case len(targets) > 1 && (len(parties) > 1 || slices.Contains(targets[:min(len(targets), mostTerms)], "")):
		// Two lists would say that each party gets every target.
		row.On = strings.TrimPrefix(row.On+" or what each instance names instead", " or ")
	case len(targets) > 1:
		row.On = prose.List(targets, mostTerms)
	}
	return row
}

// distinct lists what differs in some changes. It puts only those in words that a list names, as masking costs time.
func distinct(changes []change, keyOf func(change) any, inWords func(change) string) (words []string) {
	seen := map[any]bool{}
	for _, c := range changes {
		if key := keyOf(c); !seen[key] {
			seen[key] = true
			if len(words) > mostTerms {
				words = append(words, "")
			} else if text := inWords(c); !slices.Contains(words, text) {
				words = append(words, text)
			}
		}
	}
	return words
}

func (c change) party() any {
	if c.who.audience == holder {
		return [2]*object{c.from.was, c.from.is}
	}
	return c.who.text
}

func (c change) targets() any {
	var texts []string
	for _, r := range c.rights {
		texts = append(texts, r.target.text)
	}
	return strings.Join(texts, "\x00")
}

func (c change) targetsInWords() string {
	_, on := c.rightsInWords(c.rights)
	return on
}
