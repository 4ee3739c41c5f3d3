package doctor

import (
	"path/filepath"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

func TestAnOlderModuleIsStaleOnlyOutsideItsConstraint(t *testing.T) {
	manifest := func(version string) string {
		return `{"Modules":[{"Key":"net","Source":"example.invalid/org/net/aws","Version":"` + version + `"}]}`
	}
	for installed, want := range map[string]Status{"5.1.0": OK, "4.9.0": Fail} {
		dir := t.TempDir()
		testbed.WriteFiles(t, dir, "main.tf", "module \"net\" {\n  source = \"org/net/aws\"\n  version = \"~> 5.0\"\n}\n",
			"own/modules/modules.json", manifest(installed), "fresh/modules/modules.json", manifest("5.8.0"))
		local := localInstall{installPaths: installPaths{DataDir: filepath.Join(dir, "own")}, Fresh: installPaths{DataDir: filepath.Join(dir, "fresh")}, Module: source.Load(dir, source.Terraform)}
		testbed.Equal(t, installed, NewReport(local.installed()).Status, want)
	}
}
