package testbed

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

var schemas = struct {
	sync.Mutex
	byProvider map[string]map[string]*tfjson.Schema
}{byProvider: map[string]map[string]*tfjson.Schema{}}

// Schema is a resource type's schema, from the real provider. It is nil for a type that the provider does not have.
func Schema(t testing.TB, resourceType string) *tfjson.SchemaBlock {
	t.Helper()
	provider, _, _ := strings.Cut(resourceType, "_")
	if schema := schemasOf(t, provider)[resourceType]; schema != nil {
		return schema.Block
	}
	return nil
}

// TypesWith lists a provider's resource types that have one of some paths.
func TypesWith(t testing.TB, provider string, paths [][]string) (types []string) {
	t.Helper()
	for name, schema := range schemasOf(t, provider) {
		if slices.ContainsFunc(paths, func(steps []string) bool { return HasPath(schema.Block, steps) }) {
			types = append(types, name)
		}
	}
	return types
}

func schemasOf(t testing.TB, provider string) map[string]*tfjson.Schema {
	t.Helper()
	SkipIfShort(t, "it reads the providers' schemas")
	schemas.Lock()
	defer schemas.Unlock()
	if schemas.byProvider[provider] == nil {
		Terraform(t)
		_, err := os.Stat(ProjectPath(".tools", "clouds", "plugins"))
		Need(t, "a provider (scripts/tools clouds)", err == nil)
		path, err := exec.CommandContext(t.Context(), Tool(t, "test", "python3"), ProjectPath("scripts", "record-hazards"),
			"--schema", provider).Output()
		Must(t, err)
		var byType map[string]*tfjson.Schema
		Must(t, json.Unmarshal([]byte(ReadFile(t, strings.TrimSpace(string(path)))), &byType))
		schemas.byProvider[provider] = byType
	}
	return schemas.byProvider[provider]
}

// HasPath reports whether a schema has a path of names. Below a map, or a text that may hold JSON, any name will do.
func HasPath(block *tfjson.SchemaBlock, steps []string) bool {
	if len(steps) == 0 {
		return true
	}
	if nested := block.NestedBlocks[steps[0]]; nested != nil {
		return HasPath(nested.Block, steps[1:])
	}
	attribute := block.Attributes[steps[0]]
	switch {
	case attribute == nil:
		return false
	case attribute.AttributeNestedType != nil:
		return HasPath(&tfjson.SchemaBlock{Attributes: attribute.AttributeNestedType.Attributes}, steps[1:])
	}
	return typeHasPath(attribute.AttributeType, steps[1:])
}

func typeHasPath(kind cty.Type, steps []string) bool {
	switch {
	case len(steps) == 0:
		return true
	case kind.IsListType(), kind.IsSetType():
		return typeHasPath(kind.ElementType(), steps)
	case kind.IsObjectType():
		return kind.HasAttribute(steps[0]) && typeHasPath(kind.AttributeType(steps[0]), steps[1:])
	}
	return kind != cty.Number && kind != cty.Bool
}
