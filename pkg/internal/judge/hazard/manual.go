package hazard

import (
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// Change says, for the manual, when the row applies.
func (row *Row) Change() string {
	actions := make([]string, len(row.Actions))
	for i, action := range row.Actions {
		actions[i] = string(action)
	}
	text := "On " + strings.Join(actions, " or ")
	if len(row.When) > 0 {
		text += ", if " + row.When.alternatives()
	}
	if len(row.Unless) > 0 {
		text += ", unless " + row.Unless.alternatives()
	}
	return text
}

func (c clauses) alternatives() string {
	texts := make([]string, len(c))
	for i, one := range c {
		texts[i] = prose.Code(one.text)
	}
	return strings.Join(texts, " or ")
}

// Consequence is what the row says, of no resource in particular.
func (row *Row) Consequence() string {
	when := atTheApply
	if row.Immediate != "" {
		when = inTheWindow + ", or with " + prose.Code(row.Immediate) + " " + atTheApply
	}
	text := prose.Capital(strings.NewReplacer(It, "the resource", whenMark, when).Replace(row.Says)) + "."
	if row.Note {
		text += " This is a note."
	}
	return text
}
