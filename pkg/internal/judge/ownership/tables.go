package ownership

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/knowledge"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// Each table says at its top what its lines mean.
var (
	//go:embed data/identities.txt
	identitiesFile string
	//go:embed data/authoritative.txt
	authoritativeFile string
	//go:embed data/rivals.txt
	rivalsFile string
	//go:embed data/forcing.txt
	forcingFile string
	//go:embed data/left-in-place.txt
	leftInPlaceFile string
	//go:embed data/aliases.txt
	aliasesFile string

	identities    = read(identitiesFile, identityFrom)
	authoritative = read(authoritativeFile, authorityFrom)
	rivalries     = read(rivalsFile, rivalryFrom)
	forcing       = read(forcingFile, forceFrom)
	leftInPlace   = read(leftInPlaceFile, survivalFrom)
	aliases       = read(aliasesFile, func(e knowledge.Entry) string { return e.Words[0] })
)

func read[Row any](file string, from func(knowledge.Entry) Row) map[string][]Row {
	rows := map[string][]Row{}
	for _, entry := range knowledge.Parse(file) {
		rows[entry.Type] = append(rows[entry.Type], from(entry))
	}
	return rows
}

// option gives what follows "name=" in a line.
func option(e knowledge.Entry, name string) string {
	for _, word := range e.Words {
		if value, found := strings.CutPrefix(word, name+"="); found {
			return value
		}
	}
	return ""
}

// A nature is a heading of identities.txt.
type nature string

const (
	grant    nature = "grant"
	named    nature = "named"
	adopted  nature = "adopted"
	setting  nature = "setting"
	document nature = "document"
	list     nature = "list"
)

// An identity is how the objects of a type are told apart.
type identity struct {
	nature nature
	// parent is the type of what the first attribute names, or empty.
	parent     string
	attributes []string
}

func identityFrom(e knowledge.Entry) identity {
	return identity{nature(e.Heading), strings.TrimPrefix(e.Words[0], "-"), e.Words[1:]}
}

func identityOf(r *plan.Resource) (identity, bool) {
	if rows := identities[r.Type]; len(rows) > 0 {
		return rows[0], true
	}
	return iamIdentity(r)
}

type authority struct {
	does, instead, shown string
	lists                []string
	readsAll             bool
}

func authorityFrom(e knowledge.Entry) authority {
	return authority{
		does: e.Heading, instead: option(e, "instead"), shown: option(e, "shown"),
		lists:    strings.FieldsFunc(option(e, "lists"), func(c rune) bool { return c == ',' }),
		readsAll: slices.Contains(e.Words, "reads-all"),
	}
}

func authorityOf(r *plan.Resource) authority {
	if rows := authoritative[r.Type]; len(rows) > 0 {
		return rows[0]
	}
	return iamAuthority(r)
}

type rivalry struct {
	inline                          bool
	attribute, separate, link, item string
	only                            condition
}

func rivalryFrom(e knowledge.Entry) rivalry {
	return rivalry{
		inline: e.Heading == "inline", attribute: e.Words[0], separate: e.Words[1], link: e.Words[2],
		item: option(e, "item"), only: conditionFrom(option(e, "if")),
	}
}

type force struct {
	does         string
	when         condition
	occasions    []string
	parent, link string
}

func forceFrom(e knowledge.Entry) force {
	parent, link, _ := strings.Cut(option(e, "in"), ":")
	return force{e.Heading, conditionFrom(e.Words[0]), e.Words[1:], parent, link}
}

type survival struct{ when, unless condition }

func survivalFrom(e knowledge.Entry) survival {
	return survival{conditionFrom(option(e, "if")), conditionFrom(option(e, "unless"))}
}

// A condition is "PATH=VALUE". The zero value always holds.
type condition struct{ path, value string }

func conditionFrom(word string) condition {
	path, value, _ := strings.Cut(word, "=")
	return condition{path, value}
}

func (c condition) holds(object plan.Value) bool {
	if c.path == "" {
		return true
	}
	values := object.Collect(c.path)
	if len(values) == 0 {
		return c.value == "false"
	}
	return slices.ContainsFunc(values, func(v plan.Value) bool { return v.Plain() == c.value })
}

// LeftInPlace reports whether destroying a resource only drops its object from the state.
func LeftInPlace(r *plan.Resource) bool {
	survives := func(s survival) bool {
		before := r.Before()
		// A value that is hidden may be the one that has the object deleted.
		return s.when.holds(r.Trusted(before)) &&
			(s.unless.path == "" || !s.unless.holds(before) && !before.Get(s.unless.path).Hidden())
	}
	return slices.ContainsFunc(leftInPlace["*"], survives) || slices.ContainsFunc(leftInPlace[r.Type], survives)
}
