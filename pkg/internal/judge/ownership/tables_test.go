package ownership

import (
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestTablesFitTheSchemas(t *testing.T) {
	has := func(resourceType string, paths ...string) {
		if resourceType == "" || resourceType == "*" {
			return
		}
		schema := testbed.Schema(t, resourceType)
		if schema == nil {
			t.Errorf("there is no type %s", resourceType)
			return
		}
		for _, path := range paths {
			if path != "" && !testbed.HasPath(schema, strings.Split(path, ".")) {
				t.Errorf("%s has no %s", resourceType, path)
			}
		}
	}
	for name, rows := range identities {
		has(name, rows[0].attributes...)
		has(rows[0].parent)
		testbed.Equal(t, name+" has one line", len(rows), 1)
		testbed.Equal(t, name+" has a nature", slices.Contains([]nature{grant, named, adopted, setting, document, list}, rows[0].nature), true)
		testbed.Equal(t, name+" is authoritative", len(authoritative[name]) > 0, rows[0].nature == list)
	}
	for name, rows := range authoritative {
		has(name, rows[0].lists...)
		has(rows[0].instead)
		has(identities[name][0].parent, rows[0].shown)
	}
	for name, rows := range rivalries {
		for _, row := range rows {
			has(name, row.attribute)
			has(row.separate, row.link, row.item, row.only.path)
			testbed.Equal(t, name+" has a list", row.inline || len(authoritative[name]) > 0, true)
		}
	}
	for name, rows := range forcing {
		for _, row := range rows {
			has(name, row.when.path, row.link)
			has(row.parent)
		}
	}
	for name, rows := range leftInPlace {
		has(name, rows[0].when.path, rows[0].unless.path)
	}
	for name, others := range aliases {
		has(name)
		has(others[0])
	}
}
