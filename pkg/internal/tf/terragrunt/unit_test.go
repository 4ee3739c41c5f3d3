package terragrunt_test

import (
	"path/filepath"
	"testing"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/test/fixture"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/reads"
	"github.com/plangate/plangate/pkg/internal/tf/terragrunt"
)

func TestUnitIsReadThroughItsIncludes(t *testing.T) {
	top := fixture.Repository(t, fixture.Files{
		"root.hcl": `remote_state {
  backend = "s3"
  config  = { bucket = "states", key = "${path_relative_to_include()}/tf" }
}`,
		"eu/region.hcl": `locals { module = "net" }`,
		"eu/web/terragrunt.hcl": `include "root" { path = find_in_parent_folders("root.hcl") }
locals { region = read_terragrunt_config(find_in_parent_folders("region.hcl")) }
terraform { source = "${get_repo_root()}/modules//${local.region.locals.module}" }
dependency "db" { config_path = "../db" }
inputs = { url = dependency.db.outputs.url }`,
	})
	in := func(name string) string { return filepath.Join(top, name) }
	unit := (&terragrunt.Reader{Files: &reads.Files{Tree: filetree.Disk, Top: top}}).Read(in("eu/web"), nil)
	testbed.Equal(t, "includes", unit.Includes, []string{in("root.hcl")})
	testbed.Equal(t, "source", unit.Module, in("modules/net"))
	testbed.Equal(t, "backend", unit.Backend.Settings, map[string]string{"bucket": "states", "key": "eu/web/tf"})
	testbed.Equal(t, "dependencies", unit.Dependencies, []terragrunt.Dependency{{Dir: in("eu/db"), Outputs: []string{"url"}}})
}

func TestVariableThatIsSetButEmptyHidesTheDefault(t *testing.T) {
	top := fixture.Repository(t, fixture.Files{"terragrunt.hcl": `terraform { source = "./app${get_env("SUFFIX", "-dev")}" }`})
	reader := &terragrunt.Reader{Files: &reads.Files{Tree: filetree.Disk, Top: top}}
	for entry, want := range map[string]string{"SUFFIX=": "app", "SUFFIX=-prod": "app-prod", "OTHER=": "app-dev"} {
		testbed.Equal(t, entry, reader.Read(top, []string{entry}).Module, filepath.Join(top, want))
	}
}
