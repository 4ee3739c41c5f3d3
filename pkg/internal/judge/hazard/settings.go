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
