package hazard

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestRowsFitTheRealSchemas(t *testing.T) {
	for _, provider := range providers {
		t.Run(provider, func(t *testing.T) {
			loaded, err := load(dataFiles, provider)
			testbed.Must(t, err)
			for _, row := range loaded.rows {
				holdToSchemas(t, row)
			}
		})
	}
}

// holdToSchemas wants each path in one of the row's types, and in each type a subject of the row.
func holdToSchemas(t *testing.T, row *Row) {
	t.Helper()
	var all, subjects [][]string
	for _, one := range row.When {
		subjects = append(subjects, one.conditions[0].paths...)
	}
	own := row.Types
	if row.isGeneral() {
		own = testbed.TypesWith(t, strings.TrimSuffix(own[0], "_*"), subjects)
	}
	types := slices.Clone(own)
	for _, one := range slices.Concat(row.When, row.Unless) {
		for _, c := range one.conditions {
			all = append(all, c.paths...)
			for _, a := range c.arguments {
				if c.verb == "is-new" || c.verb == "is-gone" {
					types = append(types, a.word)
				} else if c.verb == "recurs" || strings.HasPrefix(a.word, "@") {
					all = append(all, strings.Split(strings.ReplaceAll(strings.TrimPrefix(a.word, "@"), ".0", ""), "."))
				}
			}
		}
	}
	if row.Immediate != "" {
		all = append(all, []string{row.Immediate})
	}
	for _, name := range types {
		if testbed.Schema(t, name) == nil {
			t.Errorf("%s: there is no type %s", row.ID, name)
			return
		}
	}
	for _, name := range own {
		has := func(steps []string) bool { return testbed.HasPath(testbed.Schema(t, name), steps) }
		if len(subjects) > 0 && !slices.ContainsFunc(subjects, has) {
			t.Errorf("%s: %s has none of %v", row.ID, name, subjects)
		}
		all = slices.DeleteFunc(all, has)
	}
	if len(all) > 0 {
		t.Errorf("%s: none of its types has %v", row.ID, all)
	}
}

func TestABadRowIsRefused(t *testing.T) {
	const good = `[{id: a, rule: downtime, types: [aws_a], when: size falls, danger: d, says: "{it} stops", harmless: h, source: s}]`
	for _, c := range []struct{ old, new, says string }{
		{"size falls", "size sinks", `"sinks" is no verb`},
		{"size falls", "size becomes", "needs an argument"},
		{"size falls", "size falls not 1", "cannot take not"},
		{"size falls", "size is /(/", "missing closing"},
		{"when: size falls", "actions: [update]", "needs when"},
		{"[aws_a]", "[aws_a, aws_*]", "names no other"},
		{"when:", "wen:", "field wen not found"},
		{"downtime", "outage", "takes no rows"},
		{"{it} stops", "It stops", "must have {it}"},
		{"source: s", "source: s, revert: maybe", "revert cannot be"},
		{"source: s", "source: s, immediate: now", "must have {when}"},
	} {
		_, err := load(fstest.MapFS{"data/aws-a.yml": {Data: []byte(strings.Replace(good, c.old, c.new, 1))}}, "aws")
		if err == nil {
			t.Fatalf("%s was taken", c.new)
		}
		testbed.Contains(t, err.Error(), "aws-a.yml", c.says)
	}
}

func TestQuantities(t *testing.T) {
	for text, want := range map[string]float64{
		"7": 7, "-1": -1, "604800s": 604800, "0.5s": 0.5, "1h30m": 5400, "7d": 7 * day, "P14D": 14 * day, "PT5M": 300,
		"P1M": 30 * day, "P1DT2H": day + 7200, "10Gi": 10 << 30, "2 GB": 2e9, "1970-01-02T00:00:00Z": day,
	} {
		got, read := quantity(text)
		testbed.Equal(t, text, got, want)
		testbed.Equal(t, text+" is read", read, true)
	}
	for _, text := range []string{"", "P", "Premium", "P1v2", "db.t3.micro", "10.0.0.0/8", "8.0.32"} {
		_, read := quantity(text)
		testbed.Equal(t, text+" is read", read, false)
	}
}
