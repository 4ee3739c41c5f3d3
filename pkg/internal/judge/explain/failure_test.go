package explain

import (
	"fmt"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestFailure(t *testing.T) {
	native := Circumstances{Tool: "tofu", Platform: "linux_arm64"}
	container := Circumstances{Tool: "tofu", InContainer: true}
	for _, c := range []struct {
		message   string
		where     Circumstances
		says      string
		transient bool
	}{
		{"Inconsistent dependency\n  lock file", native, "Run `tofu init -upgrade`", false},
		{"the package doesn't match any of the checksums", native, "-platform=linux_arm64", false},
		{"Failed to load plugin schemas: timeout while waiting for plugin to start", native, "within a minute", true},
		{`writing "gs://b/new/default.tflock" failed: googleapi: Error 403: no storage.objects.create`, native, "does not exist yet", false},
		{"Failed to open state file at gs://b/old/default.tfstate: googleapi: Error 403", native, "lack a permission", false},
		{`retrieving keys for Storage Account "a": StatusCode=403 Code="AuthorizationFailed"`, native, "account's keys", false},
		{"Error ensuring Resource Providers are registered. AuthorizationFailed", native, "tried to register", false},
		{"StatusCode: 403, ExpiredToken", native, "have expired", false},
		{"No valid credential sources found", native, "Log in before this step", false},
		{"No valid credential sources found", container, "cannot see the runner's credential files", false},
		{"AccessDenied", container, "Grant the action", false},
	} {
		advice := Failure("", c.message, c.where)
		testbed.Contains(t, advice.Cause+" "+advice.Fix, c.says)
		testbed.Equal(t, c.message+" is transient", advice.Transient, c.transient)
	}
	testbed.Equal(t, "an unknown error", Failure("Something new", "", native), Advice{})
}

func TestCycle(t *testing.T) {
	module := load(t, `resource "group" "a" { peer = local.b }
		locals { b = group.b.id }
		resource "group" "b" { peer = group.a.id }`)
	for listed, want := range map[string][]string{
		"group.b, local.b (expand), group.a": {"group.a:1 local.b", "local.b:2 group.b", "group.b:3 group.a"},
		"group.a, group.b":                   nil,
	} {
		var got []string
		for _, hop := range Cycle(module, listed) {
			got = append(got, fmt.Sprintf("%s:%d %s", hop.From, hop.Range.Start.Line, hop.To))
		}
		testbed.Equal(t, listed, got, want)
	}
}

func TestNobodyIsToldToEditADownloadedModule(t *testing.T) {
	for foreign, want := range map[bool]string{false: "remove `prevent_destroy`", true: "`tofu state rm`"} {
		testbed.Contains(t, Failure("Instance cannot be destroyed", "", Circumstances{Tool: "tofu", Foreign: foreign}).Fix, want)
	}
}
