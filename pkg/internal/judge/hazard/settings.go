package hazard

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// reassigns leaves out a setting that was not there before, as the plan does not show its default.
func (q *question) reassigns(s *spot) bool {
	if !s.after.Known() {
		return false
	}
	before := settingsOf(s.before)
	for path, value := range settingsOf(s.after) {
		fits := func(a argument) bool { return q.fitsText(a, path+"="+value) }
		if old, was := before[path]; was && old != value && slices.ContainsFunc(q.arguments, fits) {
			return true
		}
	}
	return false
}

// settingsOf merges YAML texts as Helm does, into values by their dotted paths. They may be secret.
func settingsOf(texts plan.Value) map[string]string {
	settings := map[string]string{}
	for _, text := range texts.Elements() {
		var document map[string]any
		if yaml.Unmarshal([]byte(text.Plain()), &document) == nil {
			flatten("", document, settings)
		}
	}
	return settings
}

func flatten(prefix string, document map[string]any, into map[string]string) {
	for key, value := range document {
		switch value := value.(type) {
		case map[string]any:
			flatten(prefix+key+".", value, into)
		case string, bool, int, float64:
			into[prefix+key] = fmt.Sprint(value)
		}
	}
}

// A step is the change of one named setting.
type step struct{ name, before, after plan.Value }

// lowered lists the settings that the arguments name and whose amount falls. As in reassigns, one that was not there
// before is left out.
func (q *question) lowered(s *spot) (steps []step) {
	before := q.entries(s.before)
	for _, now := range q.entries(s.after) {
		at := slices.IndexFunc(before, func(old member) bool { return old.name.Plain() == now.name.Plain() })
		if at < 0 || !q.fits(now.name) {
			continue
		}
		from, knownBefore := q.amount(before[at].value)
		to, knownAfter := q.amount(now.value)
		if knownBefore && knownAfter && to < from {
			steps = append(steps, step{now.name, before[at].value, now.value})
		}
	}
	return steps
}

// entries reads a map, a JSON object, or the "key=value" lines of a properties file.
func (q *question) entries(v plan.Value) (all []member) {
	for _, object := range []plan.Value{v, opened(q.resource, v)} {
		if len(object.Fields()) > 0 {
			return members(object)
		}
	}
	for _, line := range v.Pieces("\r\n") {
		if words := line.Pieces("= \t"); len(words) == 2 {
			all = append(all, member{name: words[0], value: words[1]})
		}
	}
	return all
}
