package access

import (
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestCarriersAreInTheProvidersSchemas(t *testing.T) {
	for pattern, rows := range carriers {
		resourceType := strings.Replace(pattern, "*", "google_project", 1)
		schema := testbed.Schema(t, resourceType)
		if schema == nil {
			t.Errorf("no provider has %s", resourceType)
			continue
		}
		for _, c := range rows {
			if c.read == nil {
				t.Errorf("%s is under an unknown heading", resourceType)
			}
			for _, path := range c.fullPaths() {
				if !testbed.HasPath(schema, strings.Split(path, ".")) {
					t.Errorf("%s has no %s", resourceType, path)
				}
			}
		}
	}
}

func (c *carrier) fullPaths() []string {
	paths := slices.Concat(c.names, strings.Fields(c.at))
	for part, listed := range c.parts {
		var start []string
		if part != "private" {
			start = strings.Fields(c.at)
		}
		if part == "protocol" || part == "ports" {
			start = append(start, c.parts["layers"]...)
		}
		for _, path := range listed {
			paths = append(paths, strings.Join(append(slices.Clip(start), path), "."))
		}
	}
	return paths
}
