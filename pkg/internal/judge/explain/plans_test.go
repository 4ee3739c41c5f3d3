package explain

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// Plans in these tests are written with the helpers below. A value of "?" is not known until the apply.

func change(name, actions, before, after string, fields ...string) string {
	var unknown []string
	after = regexp.MustCompile(`"(\w+)":"\?"`).ReplaceAllStringFunc(after, func(field string) string {
		unknown = append(unknown, strings.Replace(field, `"?"`, "true", 1))
		return strings.Replace(field, `"?"`, "null", 1)
	})
	fields = append(fields, `"before":`+before, `"after":`+after, `"after_unknown":{`+strings.Join(unknown, ",")+`}`)
	return testbed.ChangeJSON(name, actions, fields...)
}

func created(name, after string) string         { return change(name, "create", "null", after) }
func deleted(name, before string) string        { return change(name, "delete", before, "null") }
func updated(name, before, after string) string { return change(name, "update", before, after) }

func replaced(name, forcing, before, after string) string {
	return change(name, "delete,create", before, after, `"replace_paths":[["`+forcing+`"]]`)
}

// explaining explains a plan. With no text for main.tf, the configuration is not at hand.
func explaining(t *testing.T, mainTF string, changes ...string) *Explanation {
	t.Helper()
	in := Input{Plan: parse(t, testbed.PlanJSON(changes...))}
	if mainTF != "" {
		in.Module = load(t, mainTF)
		in.Top = in.Module.Dir
	}
	return New(in)
}

func parse(t *testing.T, planJSON string) *plan.Plan {
	t.Helper()
	plans, err := plan.Parse(strings.NewReader(planJSON), plan.Options{Secrets: &secret.Set{}})
	testbed.Must(t, err)
	return plans[0]
}

func load(t *testing.T, mainTF string) *source.Module {
	dir := t.TempDir()
	testbed.Must(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(mainTF), 0o644))
	return source.Load(dir, source.Terraform)
}
