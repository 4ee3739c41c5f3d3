package install

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// misePin reads a tool's version from the strongest of mise's files that names the tool.
func misePin(dir, tool string) (Pin, error) {
	for _, name := range source.MiseFiles {
		text, err := versionText(dir, name)
		if err != nil {
			return Pin{}, err
		}
		if !bytes.Contains(text, []byte(tool)) {
			continue // a mistake in it is none of our business
		}
		var settings struct{ Tools map[string]any }
		if err := toml.Unmarshal(text, &settings); err != nil {
			return Pin{}, fail.Wrap(err, prose.Code(name)+" is not valid TOML"+tomlLine(err)+".", "Correct the file.")
		}
		for _, key := range slices.Sorted(maps.Keys(settings.Tools)) {
			if miseToolName(key) == tool {
				return Pin{Tool: tool, Version: miseVersion(settings.Tools[key]), File: name}, nil
			}
		}
	}
	return Pin{}, nil
}

func tomlLine(err error) string {
	mistake, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return ""
	}
	line, _ := mistake.Position()
	return " in line " + strconv.Itoa(line)
}

// miseToolName drops the backend, the owner and the options from a key such as "ubi:opentofu/opentofu[exe=tofu]".
func miseToolName(key string) string {
	key, _, _ = strings.Cut(key, "[")
	return key[strings.LastIndexAny(key, ":/")+1:]
}

// miseVersion takes a version, a table with one, or a list of either, whose first is the one in use.
// It is empty where only mise can work the version out, which leaves the choice to PATH.
func miseVersion(entry any) string {
	switch entry := entry.(type) {
	case []any:
		if len(entry) == 0 {
			return ""
		}
		return miseVersion(entry[0])
	case map[string]any:
		return miseVersion(cmp.Or(entry["version"], entry["prefix"]))
	case string:
		wish := strings.TrimPrefix(entry, "prefix:")
		if strings.ContainsAny(wish, "{:") {
			return "" // a template, or a form such as ref:main or path:/opt/tofu
		}
		return wish
	}
	return ""
}
