package explain

import (
	"fmt"
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func TestCauses(t *testing.T) {
	const network = `resource "net" "a" { range = "new" }` + "\n"
	newNetwork := replaced("net.a", "range", `{"id":"net-1234","range":"old"}`, `{"id":"?","range":"new"}`)
	onNewNetwork := replaced("vm.x", "net", `{"id":"vm-5678","net":"net-1234"}`, `{"id":"?","net":"?"}`)
	for name, c := range map[string]struct {
		config  string
		changes []string
		// want has each cause's followers.
		want map[string][]string
	}{
		"a chain of references": {
			config:  network + `resource "vm" "x" { net = net.a.id }` + "\n" + `resource "ip" "y" { vm = vm.x.id }`,
			changes: []string{newNetwork, onNewNetwork, replaced("ip.y", "vm", `{"vm":"vm-5678"}`, `{"vm":"?"}`)},
			want:    map[string][]string{"net.a": {"vm.x", "ip.y"}},
		},
		"an old ID, without the configuration": {
			changes: []string{newNetwork, onNewNetwork},
			want:    map[string][]string{"net.a": {"vm.x"}},
		},
		"an update that replaces another": {
			config: network + `resource "vm" "x" { range = net.a.range }`,
			changes: []string{
				updated("net.a", `{"range":"old"}`, `{"range":"new"}`),
				replaced("vm.x", "range", `{"range":"old"}`, `{"range":"new"}`),
			},
			want: map[string][]string{"net.a": {"vm.x"}},
		},
		"a reference that forces nothing": {
			config: network + "resource \"vm\" \"x\" {\n image = \"v2\"\n net = net.a.id\n}",
			changes: []string{
				newNetwork, replaced("vm.x", "image", `{"image":"v1","net":"net-1234"}`, `{"image":"v2","net":"?"}`),
			},
			want: map[string][]string{"net.a": nil, "vm.x": nil},
		},
		"the branch that is not taken": {
			config:  network + `resource "vm" "x" { net = false ? net.a.id : "other" }`,
			changes: []string{newNetwork, replaced("vm.x", "net", `{"net":"net-1234"}`, `{"net":"other"}`)},
			want:    map[string][]string{"net.a": nil, "vm.x": nil},
		},
		"a taint": {
			config:  network + `resource "vm" "x" { net = net.a.id }`,
			changes: []string{newNetwork, testbed.WithFields(onNewNetwork, `"action_reason":"replace_because_tainted"`)},
			want:    map[string][]string{"net.a": nil, "vm.x": nil},
		},
	} {
		got := map[string][]string{}
		for _, cause := range explaining(t, c.config, c.changes...).ReportCauses() {
			got[cause.Address] = cause.Follows
		}
		testbed.Equal(t, name, got, c.want)
	}
}

func TestEachOfManyInstancesFollowsTheOneWhoseIDItHeld(t *testing.T) {
	const outline = `"configuration":{"root_module":{"resources":[
		{"address":"net.a","expressions":{"range":{"constant_value":"new"}}},
		{"address":"vm.x","expressions":{"net":{"references":["net.a","each.key"]}}}]}}`
	const count = 2 * trace.Many
	var changes []string
	want := map[string][]string{}
	for i := range count {
		// The ID net-1 is also the start of net-10.
		network, machine := fmt.Sprintf(`net.a["n%d"]`, i), fmt.Sprintf(`vm.x["v%d"]`, count-i)
		changes = append(changes,
			replaced(network, "range", fmt.Sprintf(`{"id":"net-%d","range":"old"}`, i), `{"id":"?","range":"new"}`),
			replaced(machine, "net", fmt.Sprintf(`{"net":["nets/net-%d/main"]}`, i), `{"net":"?"}`))
		want[network] = []string{machine}
	}
	changes = append(changes, replaced(`vm.x["stranger"]`, "net", `{"net":"subnet-1"}`, `{"net":"?"}`))
	want[`vm.x["stranger"]`] = nil

	why := New(Input{Plan: parse(t, testbed.WithFields(testbed.PlanJSON(changes...), outline))})
	got := map[string][]string{}
	for _, cause := range why.ReportCauses() {
		got[cause.Address] = cause.Follows
	}
	testbed.Equal(t, "causes", got, want)

	l, machine := &linker{Explanation: why, shortlists: map[argument]*shortlist{}}, why.Resource(`vm.x["v1"]`)
	first, second := l.trace(machine, "net"), l.trace(machine, "net")
	testbed.Equal(t, "alternatives tried", []int{len(first.Sources), len(second.Sources)}, []int{count, 4})
}

func TestACauseNamesItsLineAndWhereTheValueComesFrom(t *testing.T) {
	const config = `locals {
	  image = "v2"
	}
	resource "vm" "x" {
	  image = local.image
	}`
	why := explaining(t, config, replaced("vm.x", "image", `{"image":"v1"}`, `{"image":"v2"}`))
	testbed.Equal(t, "causes", why.ReportCauses(), []report.Cause{{
		Address: "vm.x", Attributes: []string{"image"}, File: "main.tf", Line: 5, Origin: &report.Place{File: "main.tf", Line: 2},
	}})
}
