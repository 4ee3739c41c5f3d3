package trace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// tracing writes a configuration, and prepares to trace it with a plan that creates some instances.
func tracing(t *testing.T, files map[string]string, variables string, instances ...string) *Tracer {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		testbed.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		testbed.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	var changes []string
	for _, instance := range instances {
		changes = append(changes, testbed.ChangeJSON(instance, "create"))
	}
	planJSON := testbed.WithFields(testbed.PlanJSON(changes...), `"variables":{`+variables+`}`)
	return New(parsePlan(t, planJSON), source.Load(dir, source.Terraform), nil, []string{filepath.Join(dir, "prod.tfvars")})
}

func parsePlan(t *testing.T, text string) *plan.Plan {
	t.Helper()
	plans, err := plan.Parse(strings.NewReader(text), plan.Options{Secrets: &secret.Set{}})
	testbed.Must(t, err)
	return plans[0]
}

// ends lists, sorted, where a value comes from. It leaves out the lines on the way, and marks a mere alternative with "?".
func ends(result Result) string {
	var found []string
	for _, s := range result.Sources {
		text := map[Kind]string{
			Literal:  "'" + s.Name + "'",
			Variable: "var." + s.Name,
			Resource: strings.TrimSuffix(s.Name+"."+s.Attribute, "."),
			Data:     s.Name,
			File:     "file",
			Blind:    "blind",
		}[s.Kind]
		if text != "" && s.Maybe {
			text += "?"
		}
		if text != "" {
			found = append(found, text)
		}
	}
	slices.Sort(found)
	return strings.Join(slices.Compact(found), " ")
}

func TestExpressions(t *testing.T) {
	const shared = `
		variable "zone" { default = "eu" }
		locals {
		  sizes = { eu = "small", us = "large" }
		  on    = true
		  loop  = local.loop
		}
		resource "net" "a" {}
		resource "net" "b" {}
		resource "disk" "many" { count = 2 }
		data "image" "latest" { owner = net.a.owner }
	`
	for expression, want := range map[string]string{
		`"fixed"`:                               `'fixed'`,
		`var.zone`:                              `'eu' var.zone`,
		`local.sizes.us`:                        `'large'`,
		`local.sizes[var.zone]`:                 `'eu' 'small' var.zone`,
		`lookup(local.sizes, "mars", "tiny")`:   `'mars' 'tiny'`,
		`merge(local.sizes, { eu = "big" }).eu`: `'big'`,
		`local.on ? net.a.id : net.b.id`:        `'true' net.a.id`,
		`net.a.up ? net.a.id : net.b.id`:        `net.a.id? net.a.up net.b.id?`,
		`local.sizes[lower("US")]`:              `'US' 'large'`,
		`disk.many[1].id`:                       `disk.many[1].id`,
		`disk.many[*].id`:                       `disk.many[0].id disk.many[1].id`,
		`element(disk.many, 3).id`:              `'3' disk.many[1].id`,
		`md5(net.a.id)`:                         `net.a.id`,
		`data.image.latest.id`:                  `data.image.latest net.a.owner`,
		`file("key.txt")`:                       `'key.txt' file`,
		`uuid()`:                                `blind`,
		`local.loop`:                            `blind`,
		`local.missing`:                         `blind`,
	} {
		files := map[string]string{"shared.tf": shared, "main.tf": `resource "vm" "x" { value = ` + expression + ` }`}
		tracer := tracing(t, files, "", "vm.x", "net.a", "net.b", "disk.many[0]", "disk.many[1]")
		testbed.Equal(t, expression, ends(tracer.Attribute("vm.x", "value")), want)
	}
}

func TestEachInstanceHasItsOwnSources(t *testing.T) {
	tracer := tracing(t, map[string]string{
		"main.tf": `
			resource "net" "n" { count = 2 }
			resource "vm" "counted" {
			  count = 2
			  net   = net.n[count.index].id
			  disk { size = "fixed" }
			}
			module "app" {
			  source   = "./app"
			  for_each = { eu = net.n[0].id, us = net.n[1].id }
			  net      = each.value
			}
			output "us" { value = module.app["us"].id }`,
		"app/main.tf": `
			variable "net" {}
			resource "vm" "inner" { net = var.net }
			output "id" { value = vm.inner.id }`,
	}, "", "net.n[0]", "net.n[1]", "vm.counted[0]", "vm.counted[1]", `module.app["eu"].vm.inner`, `module.app["us"].vm.inner`)
	for _, c := range []struct {
		instance, path, want string
		set                  bool
	}{
		{"vm.counted[0]", "net", "net.n[0].id", true},
		{"vm.counted[1]", "net", "net.n[1].id", true},
		{"vm.counted[1]", "disk[0].size", "'fixed'", true},
		{"vm.counted[1]", "", "'fixed' net.n[1].id", true},
		{"vm.counted[1]", "left_to_the_provider", "", false},
		{`module.app["us"].vm.inner`, "net", "net.n[1].id", true},
		{"output.us", "value", `module.app["us"].vm.inner.id`, true},
		{"vm.undeclared", "net", "blind", false},
	} {
		got := tracer.Attribute(c.instance, c.path)
		testbed.Equal(t, c.instance+" "+c.path, ends(got), c.want)
		testbed.Equal(t, c.instance+" sets "+c.path, got.Set, c.set)
	}
}

func TestThePlanSaysWhichDefinitionOfAVariableHolds(t *testing.T) {
	files := map[string]string{
		"main.tf":     "variable \"size\" { default = \"small\" }\nresource \"vm\" \"x\" { size = var.size }",
		"prod.tfvars": `size = "large"`,
	}
	for planned, want := range map[string]string{
		"large":            "'large' var.size",
		"small":            "'small' var.size",
		"from-environment": "blind var.size",
	} {
		tracer := tracing(t, files, `"size":{"value":"`+planned+`"}`, "vm.x")
		testbed.Equal(t, planned, ends(tracer.Attribute("vm.x", "size")), want)
	}
}

func TestWithoutTheConfigurationEveryReferenceIsAnAlternative(t *testing.T) {
	planned := parsePlan(t, testbed.WithFields(
		testbed.PlanJSON(testbed.ChangeJSON("vm.x", "create"), testbed.ChangeJSON("net.a", "create")),
		`"configuration":{"root_module":{"resources":[
			{"address":"vm.x","expressions":{"net":{"references":["net.a.id","net.a"]}}},
			{"address":"net.a"}]}}`))
	testbed.Equal(t, "sources", ends(New(planned, nil, nil, nil).Attribute("vm.x", "net")), "net.a.id?")
}

func TestOrderAndTypes(t *testing.T) {
	const shared = `
		variable "zones" {
		  type    = set(string)
		  default = ["m", "c"]
		}
		variable "app" {
		  type    = object({ zones = set(string), size = optional(string, "small") })
		  default = { zones = ["z", "b"] }
		}
		resource "net" "a" {}
		resource "net" "b" {}
	`
	for expression, want := range map[string]string{
		`tolist(toset(["m", "c"]))[0]`:               `'c'`,
		`tolist(toset(["c", "m", "c"]))[1]`:          `'m'`,
		`element(tolist(toset(["m", "c"])), 1)`:      `'1' 'm'`,
		`[for k, v in toset(["m", "c"]) : k][0]`:     `'c'`,
		`tolist(toset([net.a.id, net.b.id]))[0]`:     `net.a.id? net.b.id?`,
		`[for n in toset([net.a, net.b]) : n.id][0]`: `net.a.id? net.b.id?`,
		`toset([net.a.id, net.b.id])`:                `net.a.id net.b.id`,
		`tolist(["m", "c"])[0]`:                      `'m'`,
		`tolist(var.zones)[0]`:                       `'c' var.zones`,
		`tolist(var.app.zones)[0]`:                   `'b' var.app`,
		`var.app.size`:                               `'small' var.app`,
		`[for n in net.a.list : n if net.b.up]`:      `net.a.list? net.b.up?`,
	} {
		files := map[string]string{"shared.tf": shared, "main.tf": `resource "vm" "x" { value = ` + expression + ` }`}
		tracer := tracing(t, files, "", "vm.x", "net.a", "net.b")
		testbed.Equal(t, expression, ends(tracer.Attribute("vm.x", "value")), want)
	}
}
