package hazard

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// A verb is what a condition asks of a spot.
type verb struct {
	holds          func(*question, *spot) bool
	needsArguments bool
	// A standing verb is about how things are, and may hold where nothing changes.
	standing bool
}

var verbs = map[string]verb{
	"changes":    {holds: (*question).changes},
	"falls":      {holds: func(q *question, s *spot) bool { return q.rise(s) < 0 }},
	"rises":      {holds: func(q *question, s *spot) bool { return q.rise(s) > 0 }},
	"falls-by":   {holds: func(q *question, s *spot) bool { return q.movesBy(s, -1) }, needsArguments: true},
	"rises-by":   {holds: func(q *question, s *spot) bool { return q.movesBy(s, 1) }, needsArguments: true},
	"upgrades":   {holds: func(q *question, s *spot) bool { return q.versionRise(s) > 0 }, needsArguments: true},
	"downgrades": {holds: func(q *question, s *spot) bool { return q.versionRise(s) < 0 }, needsArguments: true},
	"skips":      {holds: (*question).skips, needsArguments: true},
	"becomes":    {holds: func(q *question, s *spot) bool { return q.fits(s.after) && !q.fits(s.before) }, needsArguments: true},
	"leaves":     {holds: func(q *question, s *spot) bool { return q.fits(s.before) && !q.fits(s.after) }, needsArguments: true},
	"gains":      {holds: func(q *question, s *spot) bool { return len(q.gained(s)) > 0 }},
	"loses":      {holds: func(q *question, s *spot) bool { return len(q.lost(s)) > 0 }},
	"widens":     {holds: (*question).widens},
	"reassigns":  {holds: (*question).reassigns, needsArguments: true},
	"lowers":     {holds: func(q *question, s *spot) bool { return len(q.lowered(s)) > 0 }, needsArguments: true},
	"is":         {holds: func(q *question, s *spot) bool { return q.fits(s.after) }, needsArguments: true, standing: true},
	"was":        {holds: func(q *question, s *spot) bool { return q.fits(s.before) }, needsArguments: true, standing: true},
	"is-new":     {holds: (*question).isNew, needsArguments: true, standing: true},
	"is-gone":    {holds: (*question).isGone, needsArguments: true, standing: true},
	"recurs":     {holds: (*question).recurs, standing: true},
}

// A question is one condition, asked of the spots that one of its paths leads to.
type question struct {
	*change
	condition
	spots []*spot
	// forever and fallback are the row's, for the subject of a clause.
	forever  []string
	fallback string
	// had and has are the members of all spots, once they are needed.
	had, has map[string]bool
}

func (q *question) text(v plan.Value) string {
	if v.Empty() {
		return q.fallback
	}
	return v.Plain()
}

func (q *question) changes(s *spot) bool {
	if q.fallback != "" {
		return q.text(s.before) != q.text(s.after)
	}
	return differs(s.before, s.after)
}

// differs leaves out what is unknown, and the blanks that providers swap for each other.
func differs(before, after plan.Value) bool {
	switch {
	case before.Unknown(), after.Unknown(), before.Blank() && after.Blank():
		return false
	case before.Plain() != after.Plain(), len(before.Items()) != len(after.Items()):
		return true
	}
	for i, item := range after.Items() {
		if differs(before.Items()[i], item) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Concat(before.Fields(), after.Fields()), func(name string) bool {
		return differs(before.Field(name), after.Field(name))
	})
}

func (q *question) unlimited(v plan.Value) bool {
	return containsFold(q.forever, cmp.Or(q.text(v), "unset")) && len(v.Items()) == 0
}

// amount is a value's quantity, or a list's length.
func (q *question) amount(v plan.Value) (float64, bool) {
	switch {
	case q.unlimited(v):
		return math.Inf(1), true
	case v.IsList():
		return float64(len(v.Items())), true
	}
	return quantity(q.text(v))
}

// rise is 1, -1 or 0. Arguments list the values from the lowest to the highest.
func (q *question) rise(s *spot) int {
	measure := q.amount
	if len(q.arguments) > 0 {
		measure = func(v plan.Value) (float64, bool) {
			rank := slices.IndexFunc(q.arguments, func(a argument) bool { return q.fitsOne(a, v) })
			return float64(rank), rank >= 0
		}
	}
	before, knownBefore := measure(s.before)
	after, knownAfter := measure(s.after)
	if !knownBefore || !knownAfter {
		return 0
	}
	return cmp.Compare(after, before)
}

// movesBy reports whether an amount moves in a direction by at least the argument, which may be a percentage.
func (q *question) movesBy(s *spot, direction float64) bool {
	before, knownBefore := q.amount(s.before)
	after, knownAfter := q.amount(s.after)
	word, isShare := strings.CutSuffix(q.arguments[0].word, "%")
	least, _ := quantity(word)
	if isShare {
		least *= before / 100
	}
	moved := (after - before) * direction
	return knownBefore && knownAfter && moved > 0 && moved >= least
}

func (q *question) places() int {
	places, _ := strconv.Atoi(q.arguments[0].word) // a row's fixture fails if this is no number
	return places
}

// running is the version from which a step starts. A second argument names where the state has the one that really
// runs, for a cloud that upgrades by itself.
func (q *question) running(s *spot) string {
	if len(q.arguments) < 2 {
		return q.text(s.before)
	}
	return cmp.Or(q.whole.before.Get(strings.TrimPrefix(q.arguments[1].word, "@")).Plain(), q.text(s.before))
}

func (q *question) versionRise(s *spot) int {
	_, rise := versionStep(q.running(s), q.text(s.after), q.places())
	return rise
}

func (q *question) skips(s *spot) bool {
	place, rise := versionStep(q.running(s), q.text(s.after), q.places())
	return place == q.places() && rise > 1
}

// widens reports whether a prefix, or one of a list of them, covers something new. To have none is to cover all.
func (q *question) widens(s *spot) bool {
	before, after := members(s.before), members(s.after)
	isNew := func(now member) bool {
		return !slices.ContainsFunc(before, func(old member) bool { return strings.HasPrefix(now.text, old.text) })
	}
	return len(before) > 0 && (s.after.Empty() || slices.ContainsFunc(after, isNew))
}

func (q *question) fits(v plan.Value) bool {
	return slices.ContainsFunc(q.arguments, func(a argument) bool { return q.fitsOne(a, v) })
}

func (q *question) fitsOne(a argument, v plan.Value) bool {
	switch a.word {
	case "set", "unset":
		return v.Empty() == (a.word == "unset")
	case "filled", "blank":
		return v.Blank() == (a.word == "blank")
	}
	if v.Empty() {
		return q.fallback != "" && q.fitsText(a, q.fallback)
	}
	return slices.ContainsFunc(members(v), func(m member) bool { return q.fitsText(a, m.text) })
}

func (q *question) fitsText(a argument, text string) bool {
	if a.pattern != nil {
		return a.pattern.MatchString(text)
	}
	want := a.word
	if path, inState := strings.CutPrefix(want, "@"); inState {
		want = q.whole.before.Get(path).Plain()
	}
	amount, isAmount := quantity(text)
	limit, isLimit := quantity(want)
	if isAmount && isLimit {
		return cmp.Compare(amount, limit) == a.sign
	}
	return a.sign == 0 && strings.EqualFold(text, want)
}

// A member is an element of a list, an entry of a map as "key=value", or a lone value.
type member struct {
	text string
	// name is set for an entry of a map.
	name, value plan.Value
}

func members(v plan.Value) (all []member) {
	for _, key := range v.Fields() {
		all = append(all, member{text: key + "=" + v.Field(key).Plain(), name: v.FieldName(key), value: v.Field(key)})
	}
	if all != nil {
		return all
	}
	for _, element := range v.Elements() {
		switch {
		case element.Unknown():
		case element.Plain() != "":
			all = append(all, member{text: element.Plain(), value: element})
		default:
			all = append(all, member{text: "block " + strconv.FormatUint(element.Digest(), 10), value: element})
		}
	}
	return all
}

func (q *question) gained(s *spot) []member {
	q.collectMembers()
	return q.missing(s.after, q.had)
}

func (q *question) lost(s *spot) []member {
	q.collectMembers()
	if q.has[unknownMember] {
		return nil
	}
	return q.missing(s.before, q.has)
}

// unknownMember is among the new members if one is not known yet: it could be any of the old ones.
const unknownMember = ""

func (q *question) collectMembers() {
	if q.had != nil {
		return
	}
	q.had, q.has = map[string]bool{}, map[string]bool{}
	for _, s := range q.spots {
		for _, m := range members(s.before) {
			q.had[m.text] = true
		}
		for _, m := range members(s.after) {
			q.has[m.text] = true
		}
		if !s.after.Known() {
			q.has[unknownMember] = true
		}
	}
}

// missing lists those of a value's members that fit the arguments, if there are any, and that the other side lacks.
func (q *question) missing(v plan.Value, other map[string]bool) (found []member) {
	for _, m := range members(v) {
		fits := func(a argument) bool { return q.fitsText(a, m.text) }
		if !other[m.text] && (len(q.arguments) == 0 || slices.ContainsFunc(q.arguments, fits)) {
			found = append(found, m)
		}
	}
	return found
}

func containsFold(list []string, text string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, text) })
}
