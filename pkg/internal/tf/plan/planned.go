package plan

import (
	"encoding/base64"
	"runtime"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/report"
)

// setting lists the resources and outputs that get new values.
func (p *Plan) setting() []*Resource {
	return slices.DeleteFunc(slices.Concat(p.Resources, p.outputs), func(r *Resource) bool {
		return r.Action != report.Create && r.Action != report.Update && r.Action != report.Replace && r.Action != report.ForgetAndCreate
	})
}

// changedAttributes goes by the real values, and so by nothing that the diff does to be readable.
func (r *Resource) changedAttributes() []string {
	return slices.DeleteFunc(slices.Clone(keysOfBoth(r.before, r.after)), func(name string) bool {
		before, after := r.before.field(name), r.after.field(name)
		return before.Equal(after) || before.Empty() && after.Empty()
	})
}

// Planned digests the values that the plan sets. It is empty, not nil, if there are none.
func (p *Plan) Planned() []report.Planned {
	resources := p.setting()
	shapes, seals := make([]*plannedShape, len(resources)), make([]sealed, len(resources))
	var workers crash.Group
	share := len(resources)/runtime.GOMAXPROCS(0) + 64
	for start := 0; start < len(resources); start += share {
		workers.Go(func() error {
			var s sealer
			known := plannedShapes{}
			for i := start; i < min(start+share, len(resources)); i++ {
				shape, seal := resources[i].planned(&s)
				shapes[i], seals[i] = known.shared(shape), sealed{seal: seal.seal, hints: seal.hints}
			}
			return nil
		})
	}
	_ = workers.Wait() // hashing cannot fail

	groups := []report.Planned{}
	var objects, hints [][]byte
	index := map[string]int{}
	for i, shape := range shapes {
		at, seen := index[shape.key]
		if !seen {
			at, index[shape.key] = len(groups), len(groups)
			groups, objects, hints = append(groups, shape.Planned), append(objects, nil), append(hints, nil)
		}
		objects[at] = append(objects[at], resources[i].addressDigest()+seals[i].seal...)
		hints[at] = append(hints[at], seals[i].hints...)
	}
	for i := range groups {
		groups[i].Objects, groups[i].Hints = base64.StdEncoding.EncodeToString(objects[i]), base64.StdEncoding.EncodeToString(hints[i])
	}
	return groups
}

// A plannedShape is a group without its objects.
type plannedShape struct {
	report.Planned
	key string
}

// plannedShapes keeps one copy of each, as thousands of objects can have the same.
type plannedShapes map[string]*plannedShape

func (known plannedShapes) shared(shape report.Planned) *plannedShape {
	key := make([]byte, 0, 1024)
	for _, names := range [][]string{shape.Attributes, shape.Unknown, shape.Secret, shape.Kept} {
		for _, name := range names {
			key = appendText(append(key, ','), name)
		}
		key = append(key, ';')
	}
	if known[string(key)] == nil {
		known[string(key)] = &plannedShape{shape, string(key)}
	}
	return known[string(key)]
}

func (r *Resource) planned(s *sealer) (shape report.Planned, _ sealed) {
	shape.Attributes = r.changedAttributes()
	m := newMasker(r.options, r.sides)
	var left *gaps
	for _, name := range shape.Attributes {
		left = left.with(name, m.gapsIn(r.before.Field(name), r.after.Field(name)))
	}
	left.list("", pointersOf(&shape))
	return shape, s.seal(r, shape.Attributes, left)
}

// Reviewed is what an earlier plan's Planned gave, ready to be compared with.
type Reviewed struct{ byAddress map[string][]reviewedObject }

type reviewedObject struct {
	attributes []string
	left       *gaps
	sealed
}

// NewReviewed leaves out what is damaged, which then counts as not reviewed.
func NewReviewed(groups []report.Planned) Reviewed {
	reviewed := Reviewed{map[string][]reviewedObject{}}
	for _, group := range groups {
		objects, _ := base64.StdEncoding.DecodeString(group.Objects)
		hints, _ := base64.StdEncoding.DecodeString(group.Hints)
		left, width := gapsOf(group), len(group.Attributes)*hintBytes
		for ; len(objects) >= addressBytes+sealBytes; objects = objects[addressBytes+sealBytes:] {
			object := reviewedObject{group.Attributes, left, sealed{seal: string(objects[addressBytes:][:sealBytes])}}
			if len(hints) >= width {
				object.hints, hints = string(hints[:width]), hints[width:]
			}
			address := string(objects[:addressBytes])
			reviewed.byAddress[address] = append(reviewed.byAddress[address], object)
		}
	}
	return reviewed
}

// Outcome is how a change compares with the reviewed one.
type Outcome int

// The outcomes.
const (
	NotReviewed Outcome = iota
	Differs
	Same
)

// Comparison is the outcome for one object.
type Comparison struct {
	*Resource
	Outcome Outcome
	// Attributes are those that differ, as far as that can be told. For a change that is the same, they are those
	// in which a secret could not be compared.
	Attributes []string
	// MaskedKey is set if the address hides a key, which could not be compared either.
	MaskedKey bool
}

// Against compares each object that gets new values with a review. Each reviewed change stands for only one.
func (p *Plan) Against(reviewed Reviewed) (all []Comparison) {
	for _, r := range p.setting() {
		if !r.Deferred {
			all = append(all, reviewed.take(r))
		}
	}
	return all
}

// maxGuesses bounds the search for the members of sets that were unknown. Beyond it, a change counts as differing.
const maxGuesses = 512

// maxNamesakes bounds the search among instances whose keys are masked alike. They come in the same order in each plan.
const maxNamesakes = 256

func (v Reviewed) take(r *Resource) Comparison {
	result := Comparison{Resource: r, MaskedKey: r.Address != r.rawAddress}
	address, changed := r.addressDigest(), r.changedAttributes()
	candidates := v.byAddress[address]
	for i, object := range candidates[:min(len(candidates), maxNamesakes)] {
		if result.Outcome, result.Attributes = object.compare(r, changed); result.Outcome == Same {
			copy(candidates[1:], candidates[:i])
			v.byAddress[address] = candidates[1:]
			break
		}
	}
	return result
}

func (o reviewedObject) compare(r *Resource, changed []string) (Outcome, []string) {
	differing := slices.DeleteFunc(slices.Clone(changed), func(name string) bool { return slices.Contains(o.attributes, name) })
	// An attribute differs only if it does under every guess.
	agrees := make([]bool, len(o.attributes))
	var s sealer
	for range maxGuesses {
		now := s.seal(r, o.attributes, o.left)
		if now.seal == o.seal && len(differing) == 0 {
			return Same, now.uncompared
		}
		for i := range agrees {
			agrees[i] = agrees[i] || o.hints == "" || strings.HasPrefix(now.hints[i*hintBytes:], o.hints[i*hintBytes:][:hintBytes])
		}
		if !s.guessAgain() {
			break
		}
	}
	for i, name := range o.attributes {
		if !agrees[i] {
			differing = append(differing, name)
		}
	}
	slices.Sort(differing)
	return Differs, differing
}
