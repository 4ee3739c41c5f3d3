package plan

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/address"
)

// errRefreshed says no more, as the decoder's own words could quote a secret.
var errRefreshed = errors.New("the refreshed state could not be read")

// rawObject is an object of a state file, of which only a few fields are read. The others are handed back as they are.
type rawObject map[string]json.RawMessage

func (o rawObject) text(field string) (text string) {
	_ = json.Unmarshal(o[field], &text) // a field that is missing is empty
	return text
}

func encoded[T string | []rawObject](value T) json.RawMessage {
	data, _ := json.Marshal(value) // strings, and what was just decoded, always encode
	return data
}

// A home is where a state keeps a resource, and a slot where it keeps one instance.
type (
	home struct{ module, mode, kind, name string }
	slot struct {
		home
		// key is in JSON, or empty.
		key string
	}
)

func slotOf(text string) slot {
	module, resource := address.Parse(text).Split()
	if len(resource) != 2 {
		return slot{}
	}
	at := slot{home{module.String(), "managed", resource[0].Name, resource[1].Name}, resource[1].Key}
	if key, isString := resource[1].StringKey(); isString {
		at.key = string(encoded(key))
	}
	return at
}

// Rewind takes the plan's moves and imports back in its RefreshedState, where they are made already. A configuration
// without their blocks would otherwise destroy those objects, and replace all that refers to them. A move to another
// type has converted its object, and stays.
func (p *Plan) Rewind(state []byte) ([]byte, error) {
	back, acrossModules := map[slot]slot{}, false
	for _, r := range p.Resources {
		if r.Imported {
			back[slotOf(r.rawAddress)] = slot{}
		}
		if r.rawMovedFrom == "" {
			continue
		}
		if from, to := slotOf(r.rawMovedFrom), slotOf(r.rawAddress); from.kind == to.kind {
			back[to], acrossModules = from, acrossModules || from.module != to.module
		}
	}
	if len(back) == 0 {
		return state, nil
	}
	var file rawObject
	var resources []rawObject
	if err := json.Unmarshal(state, &file); err != nil {
		return nil, errRefreshed
	}
	if err := json.Unmarshal(file["resources"], &resources); err != nil {
		return nil, errRefreshed
	}
	// The engine moves no module onto one that holds anything, and it reads data sources again anyway.
	resources = slices.DeleteFunc(resources, func(resource rawObject) bool {
		return acrossModules && resource.text("mode") == "data" && resource.text("module") != ""
	})
	resources, err := rehouse(resources, back)
	if err != nil {
		return nil, err
	}
	file["resources"] = encoded(resources)
	return json.Marshal(file)
}

// rehouse drops the instances that move to no slot.
func rehouse(resources []rawObject, moves map[slot]slot) (rehoused []rawObject, err error) {
	var homes []home
	living := map[home][]rawObject{}
	for _, resource := range resources {
		var instances []rawObject
		if json.Unmarshal(resource["instances"], &instances) != nil {
			return nil, errRefreshed
		}
		for _, instance := range instances {
			at := slot{
				home{resource.text("module"), resource.text("mode"), resource.text("type"), resource.text("name")},
				string(instance["index_key"]),
			}
			// A string can be spelt in several ways.
			if strings.HasPrefix(at.key, `"`) {
				at.key = string(encoded(instance.text("index_key")))
			}
			if to, moved := moves[at]; moved && to == (slot{}) {
				continue
			} else if moved {
				at = to
				if instance["index_key"] = json.RawMessage(to.key); to.key == "" {
					delete(instance, "index_key")
				}
			}
			if living[at.home] == nil {
				entry := maps.Clone(resource)
				entry["module"], entry["name"] = encoded(at.module), encoded(at.name)
				homes, rehoused = append(homes, at.home), append(rehoused, entry)
			}
			living[at.home] = append(living[at.home], instance)
		}
	}
	for i, at := range homes {
		rehoused[i]["instances"] = encoded(living[at])
	}
	return rehoused, nil
}
