package hazard

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// neighbours answer what a row asks about the plan's other resources.
type neighbours struct {
	plan *plan.Plan
	// sets has the answers to each question that was asked, so that the plan is read once for it.
	sets map[string]map[string]bool
}

// referringAttributes are those by which one resource names another.
var referringAttributes = []string{
	"id", "arn", "name", "bucket", "identifier", "self_link", "function_name", "dataset_id", "project_id", "metadata.0.name",
}

func (n *neighbours) set(question string, keysOf func(*plan.Resource) []string) map[string]bool {
	if n.sets[question] == nil {
		n.sets[question] = map[string]bool{}
		for _, r := range n.plan.Resources {
			for _, key := range keysOf(r) {
				n.sets[question][key] = true
			}
		}
	}
	return n.sets[question]
}

// names has what the resources of a type are called, for those with one of some actions.
func (n *neighbours) names(resourceType string, side func(*plan.Resource) plan.Value, actions ...report.Action) map[string]bool {
	return n.set(resourceType+" "+string(actions[0]), func(r *plan.Resource) (names []string) {
		if r.Type != resourceType || !slices.Contains(actions, r.Action) {
			return nil
		}
		for _, attribute := range referringAttributes {
			if name := side(r).Get(attribute).Plain(); name != "" {
				names = append(names, name)
			}
		}
		return names
	})
}

// isNew reports whether a value names something that this plan creates. A name that is not known yet does.
func (q *question) isNew(s *spot) bool {
	return s.after.Unknown() || slices.ContainsFunc(q.arguments, func(a argument) bool {
		return q.names(a.word, (*plan.Resource).After, report.Create, report.Replace)[s.after.Plain()]
	})
}

func (q *question) isGone(s *spot) bool {
	return slices.ContainsFunc(q.arguments, func(a argument) bool {
		return q.names(a.word, (*plan.Resource).Before, report.Delete)[s.before.Plain()]
	})
}

// recurs reports whether a resource has a successor or, if it is new, a peer: one of its type that will have the same
// value here, and in the attributes that the arguments name.
func (q *question) recurs(s *spot) bool {
	const twice = "twice\x00"
	paths := []string{strings.NewReplacer("[", ".", "]", "").Replace(s.path())}
	for _, a := range q.arguments {
		paths = append(paths, a.word)
	}
	keyOf := func(object plan.Value) (key string) {
		for _, path := range paths {
			key += object.Get(path).Plain() + "\x00"
		}
		return key
	}
	seen := map[string]bool{}
	staying := q.set(q.resource.Type+" with "+strings.Join(paths, " "), func(r *plan.Resource) []string {
		if r.Type != q.resource.Type || r.Action == report.Delete {
			return nil
		}
		key := keyOf(r.After())
		if seen[key] {
			return []string{twice + key}
		}
		seen[key] = true
		return []string{key}
	})
	if q.resource.Action == report.Create {
		return staying[twice+keyOf(q.resource.After())]
	}
	return staying[keyOf(q.whole.before)]
}
