package source

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestOnlyTheDownloadThatACallNamesIsRead(t *testing.T) {
	const stored = `"Dir": ".terraform/modules/app"`
	for _, c := range []struct {
		call, record string
		read         bool
	}{
		{`source = "git::file:///app?ref=v2"`, `"Source": "git::file:///app?ref=v2", ` + stored, true},
		{`source = "git::file:///app?ref=v2"`, `"Source": "git::file:///app?ref=v1", ` + stored, false},
		{`version = "~> 5.1"`, `"Version": "5.8.0", ` + stored, true},
		{`version = "~> 5.1"`, `"Version": "4.0.0", ` + stored, false},
		{`source = "acme/app/aws"`, `"Dir": "elsewhere"`, false},
	} {
		dir := t.TempDir()
		for name, text := range map[string]string{
			"main.tf":                         `module "app" { ` + c.call + ` }`,
			".terraform/modules/modules.json": `{"Modules": [{"Key": "app", ` + c.record + `}]}`,
			".terraform/modules/app/main.tf":  `locals { a = 1 }`,
			"elsewhere/main.tf":               `locals { a = 1 }`,
		} {
			testbed.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
			testbed.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
		}
		root, downloads := Load(dir, Terraform), ReadDownloads(filepath.Join(dir, ".terraform"), dir, Terraform)
		testbed.Must(t, os.RemoveAll(dir))
		local := downloads.Module("app", root).Local("a")
		testbed.Equal(t, c.record, local != nil && local.Range.Filename == "", c.read)
	}
}
