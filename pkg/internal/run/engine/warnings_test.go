package engine

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestWarningsOfInit(t *testing.T) {
	const printed = `Initializing the backend...

Warning: Deprecated Parameter

  on main.tf line 4, in terraform:
   4:     dynamodb_table = "canary"

The parameter "dynamodb_table" is deprecated. Use parameter "use_lockfile"
instead.

Warning: Incomplete lock file information for providers

Due to your customized provider installation methods, checksums are missing.

Terraform has been successfully initialized!
`
	want := Warnings{{Block: "terraform", Diagnostic: Diagnostic{
		Summary: "Deprecated Parameter", File: "main.tf", Line: 4,
		Detail: `The parameter "dynamodb_table" is deprecated. Use parameter "use_lockfile" instead.`,
	}}}
	prefixed := func(prefix string) string { return prefix + strings.ReplaceAll(printed, "\n", "\n"+prefix) }
	const unit = "12:00:00.000 STDOUT terraform: "
	throughTerragrunt := unit + strings.Join(slices.DeleteFunc(strings.Split(printed, "\n"), func(line string) bool {
		return line == "" || strings.Contains(line, "lock file") || strings.Contains(line, "checksums")
	}), "\n"+unit)
	for _, text := range []string{printed, prefixed("│ "), prefixed(unit), throughTerragrunt} {
		if got := textWarnings(text); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v from\n%s", got, text)
		}
	}
	if got := textWarnings(prefixed("12:00:00.000 INFO   [../vpc] terraform: ")); got != nil {
		t.Errorf("a dependency's warnings are taken for the unit's: %+v", got)
	}
}
