package explain

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/changeset"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

func TestWhichEditIsBlamedAndHowSurely(t *testing.T) {
	const config = `locals {
  names = {
    app   = local.app
    other = "unused"
  }
  app = "shop"
  zones = toset([
    "m",
    "z",
  ])
}
resource "vm" "x" {
  name = local.names.app
  zone = tolist(local.zones)[0]
  tags = {
    role = "web"
    team = "a"
  }
}
`
	for _, c := range []struct {
		name   string
		paths  []string
		edited []int
		line   int
		sure   bool
	}{
		{"the only edit", []string{"name"}, []int{6}, 6, true},
		{"a member that names another value", []string{"name"}, []int{3}, 3, true},
		{"two on the way", []string{"name"}, []int{3, 6}, 6, false},
		{"another member alone", []string{"name"}, []int{4}, 0, false},
		{"another member as well", []string{"name"}, []int{4, 6}, 6, false},
		{"another argument as well", []string{"name"}, []int{6, 16}, 6, true},
		{"a set's other element", []string{"zone"}, []int{9}, 0, false},
		{"another key of the argument", []string{"tags.role"}, []int{17}, 0, false},
		{"what the provider decides", []string{"size"}, []int{13}, 0, false},
		{"two attributes with an edit each", []string{"name", "zone"}, []int{6, 8}, 6, false},
	} {
		var patch strings.Builder
		for _, line := range c.edited {
			fmt.Fprintf(&patch, "@@ -%d +%d @@\n-old\n+new\n", line, line)
		}
		in := explaining(t, config, updated("vm.x", `{}`, `{"name":"shop","zone":"m"}`)).in
		in.Changes = &changeset.Set{
			Files:    []*changeset.File{{Path: "main.tf", OldPath: "main.tf", Patch: patch.String}},
			ReadBase: func(string) ([]byte, error) { return []byte(config), nil },
		}
		where := New(in).LocateAttributes(in.Plan.Resources[0], c.paths)
		testbed.Equal(t, c.name, []any{where.Edited.Line, where.Sure}, []any{c.line, c.sure})
	}
}

func TestAModuleBesideTheRepositoryIsShownAtItsCall(t *testing.T) {
	const call = "module \"app\" {\n  source = \"../shared\"\n  name   = \"shop\"\n}\n"
	dir := t.TempDir()
	testbed.WriteFiles(t, dir, "repo/main.tf", call, "shared/main.tf", "variable \"name\" {}\nresource \"vm\" \"x\" { name = var.name }")
	in := explaining(t, "", replaced("module.app.vm.x", "name", `{"name":"old"}`, `{"name":"shop"}`)).in
	in.Module = source.Load(filepath.Join(dir, "repo"), source.Terraform)
	in.Top = in.Module.Dir
	for patch, sure := range map[string]bool{"@@ -3 +3 @@\n-a\n+b\n": true, "@@ -2,2 +2,2 @@\n-a\n-a\n+b\n+b\n": false} {
		in.Changes = &changeset.Set{
			Files:    []*changeset.File{{Path: "main.tf", OldPath: "main.tf", Patch: func() string { return patch }}},
			ReadBase: func(string) ([]byte, error) { return []byte(call), nil },
		}
		e, r, argument := New(in), in.Plan.Resources[0], report.Place{File: "main.tf", Line: 3}
		testbed.Equal(t, patch, e.Locate(r), Location{Place: argument, Edited: argument, Sure: sure})
		testbed.Equal(t, "foreign", e.Foreign(r), true)
	}
}
