package explain

import (
	"slices"

	"github.com/agext/levenshtein"

	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

// maxTypo is how many characters an address may be off by, and still be taken for a slip of the pen.
const maxTypo = 3

// WrongMove is a moved block that was meant to keep an object, and misses it.
type WrongMove struct {
	// Argument is "from" or "to". Meant is what it should be, or empty if that is not plain.
	Argument, Written, Meant string
	Place                    report.Place
}

// WrongMove gives the block because of which a resource is deleted, or nil.
func (e *Explanation) WrongMove(r *plan.Resource) *WrongMove {
	return e.reasons.wrongMoves[r]
}

func (e *Explanation) findWrongMoves() {
	moves, done := map[*source.Module][]source.Move{}, map[string]bool{}
	for _, r := range e.in.Plan.Resources {
		if r.Action != report.Delete || r.Deposed != "" {
			continue
		}
		steps := address.Parse(r.Address)
		for module, depth := e.in.Module, 0; module != nil; module, depth = localCall(module, steps[depth:]), depth+2 {
			if _, read := moves[module]; !read {
				moves[module] = module.Moves()
			}
			if scope := steps[:depth]; len(moves[module]) > 0 && !done[scope.String()] {
				done[scope.String()] = true
				e.checkMoves(moves[module], e.objectsIn(scope))
			}
		}
	}
}

// localCall gives the module of the repository that an address starts with, or nil.
func localCall(module *source.Module, steps address.Address) *source.Module {
	if module == nil || len(steps) < 2 || steps[0].Name != "module" || module.CallPaths[steps[1].Name] == "" {
		return nil
	}
	return module.Call(steps[1].Name)
}

// An object is a resource, with its address as a module's moved blocks would write it.
type object struct {
	*plan.Resource
	steps address.Address
}

// objects are those of one module instance, by what happens to them.
type objects struct{ deleted, created, kept []object }

func (e *Explanation) objectsIn(scope address.Address) (all objects) {
	for _, r := range e.in.Plan.Resources {
		steps := address.Parse(r.Address)
		if r.Deposed != "" || len(steps) <= len(scope) || !slices.Equal(steps[:len(scope)], scope) {
			continue
		}
		switch o := (object{r, steps[len(scope):]}); r.Action {
		case report.Delete:
			all.deleted = append(all.deleted, o)
		case report.Create:
			all.created = append(all.created, o)
		default:
			all.kept = append(all.kept, o)
		}
	}
	return all
}

func (e *Explanation) checkMoves(moves []source.Move, all objects) {
	for _, move := range moves {
		if len(under(move.To.Address, all.kept)) > 0 {
			continue
		}
		lost := slices.DeleteFunc(under(move.To.Address, all.deleted), func(o object) bool { return o.MovedFrom == "" })
		switch fresh := under(move.To.Address, all.created); {
		case len(lost) > 0 && len(fresh) == 0:
			e.checkTo(move, lost, all)
		case len(lost) == 0 && len(fresh) > 0:
			e.checkFrom(move, fresh, all)
		}
	}
}

// checkTo looks at a block whose objects are all deleted where they arrive.
func (e *Explanation) checkTo(move source.Move, lost []object, all objects) {
	meant, distance := closest(move.To.Address, counterparts(move.To.Address, lost, all.created))
	// A block may well lead to an instance that is switched off.
	declared := e.tracer.Declaration(address.Parse(lost[0].Address)).Declared
	if declared && (meant == nil || distance > maxTypo) {
		return
	}
	e.noteWrongMove(lost, "to", move.To, meant)
}

// checkFrom looks at a block that moves nothing to an address that is created. So does any old block, in a new state.
func (e *Explanation) checkFrom(move source.Move, fresh []object, all objects) {
	unmoved := slices.DeleteFunc(slices.Clone(all.deleted), func(o object) bool { return o.MovedFrom != "" })
	meant, distance := closest(move.From.Address, counterparts(move.To.Address, fresh, unmoved))
	if meant != nil && distance > 0 && (distance <= maxTypo && e.in.Changes == nil || e.changed(move.From.Range) > 0) {
		e.noteWrongMove(under(meant, unmoved), "from", move.From, meant)
	}
}

func (e *Explanation) noteWrongMove(deleted []object, argument string, written source.Endpoint, meant address.Address) {
	wrong := &WrongMove{Argument: argument, Written: written.Address.String(), Meant: meant.String(), Place: e.place(written.Range)}
	for _, o := range deleted {
		e.reasons.wrongMoves[o.Resource] = wrong
	}
}

// under picks the objects that an address of a moved block covers.
func under(endpoint address.Address, all []object) (covered []object) {
	for _, o := range all {
		last := len(endpoint) - 1
		if len(o.steps) > last && o.steps[last].Name == endpoint[last].Name && slices.Equal(o.steps[:last], endpoint[:last]) &&
			(endpoint[last].Key == "" || endpoint[last].Key == o.steps[last].Key) {
			covered = append(covered, o)
		}
	}
	return covered
}

// counterparts lists the addresses that would cover some of the others, in the way that an endpoint covers its objects.
func counterparts(endpoint address.Address, covered, others []object) (found []address.Address) {
	// A few objects are enough to tell, and a module may have thousands.
	for _, o := range covered[:min(len(covered), 10)] {
		rest, key := o.steps[len(endpoint):], o.steps[len(endpoint)-1].Key
		keepsKey := key != "" && endpoint[len(endpoint)-1].Key == ""
		for _, other := range others {
			end := len(other.steps) - len(rest)
			switch {
			case other.Type != o.Type || end < 2 || !slices.Equal(other.steps[end:], rest):
			case !keepsKey:
				found = append(found, other.steps[:end])
			case other.steps[end-1].Key == key:
				found = append(found, other.steps[:end].Keyless())
			}
		}
	}
	return found
}

// closest gives the candidate that is spelt most like an address. Of several, it has to be near, and the only nearest.
func closest(written address.Address, candidates []address.Address) (best address.Address, least int) {
	tied, distances := false, map[string]int{}
	for _, candidate := range candidates {
		name := candidate.String()
		if _, seen := distances[name]; seen {
			continue
		}
		distances[name] = levenshtein.Distance(written.String(), name, nil)
		switch {
		case best == nil || distances[name] < least:
			best, least, tied = candidate, distances[name], false
		case distances[name] == least:
			tied = true
		}
	}
	if tied || len(distances) > 1 && least > maxTypo {
		return nil, 0
	}
	return best, least
}
