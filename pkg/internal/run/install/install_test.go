package install

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/opentofu/tofudl/branding"

	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func request(m *testbed.Machine, from *testbed.Mirror, tool, version string) Request {
	return Request{Tool: tool, Version: version, Dir: m.Path("env"), Top: m.Dir, Mirror: config.Mirror{URL: from.URL, Key: from.Key}, CacheDir: m.Home, Env: m.Env, Progress: func(string) {}}
}

func TestChoosingAnEngine(t *testing.T) {
	testbed.SkipIfShort(t, "its engines are shell scripts")
	from := testbed.StartMirror(t, testbed.StandInEngine, "0.15.5", "1.5.0", "1.5.7", "1.9.1", "1.10.2", "1.11.0-rc1")
	required := func(constraint string) string { return `terraform { required_version = "` + constraint + `" }` }
	for name, c := range map[string]struct {
		tool, version string
		files         []string
		want          string
	}{
		"the one on PATH":         {want: "Terraform 1.8.0"},
		"on PATH and fitting":     {version: "~> 1.5", want: "Terraform 1.8.0"},
		"an exact version":        {version: "v1.5.0", want: "Terraform 1.5.0"},
		"a prefix":                {version: "1.5", want: "Terraform 1.5.7"},
		"no pre-release":          {version: ">= 1.9", want: "Terraform 1.10.2"},
		"a pinned pre-release":    {version: "1.11.0-rc1", want: "Terraform 1.11.0-rc1"},
		"a version file above":    {files: []string{".terraform-version", "\ufeff1.9.1\r\n"}, want: "Terraform 1.9.1"},
		"the flag over the file":  {version: "1.5.0", files: []string{".terraform-version", "1.9.1"}, want: "Terraform 1.5.0"},
		"asdf":                    {files: []string{".tool-versions", "go 1\nopentofu 1.9.1 # pinned\n"}, want: "OpenTofu 1.9.1"},
		"a module's requirement":  {files: []string{"env/main.tf", `module "m" { source = "../m" }`, "m/main.tf", required("< 1.6")}, want: "Terraform 1.5.7"},
		"the oldest allowed":      {version: "min-required", files: []string{"env/main.tf", required(">= 1.9")}, want: "Terraform 1.9.1"},
		"a .tofu file":            {files: []string{"env/main.tofu", ""}, want: "OpenTofu 1.10.2"},
		"a conflict":              {version: "1.5.0", files: []string{"env/main.tf", required(">= 1.9")}, want: "fits `1.5.0` from `tool-version`, `>= 1.9` from `required_version`"},
		"too old":                 {version: "0.15.5", want: "minimum of 1.0"},
		"no version":              {version: "newest", want: "is not a version"},
		"an unmarked UTF-16 file": {files: []string{".tool-versions", testbed.UTF16("terraform 1.9.1")}, want: "`.tool-versions` has zero bytes"},
		"no such program":         {tool: "./missing", want: "was not found"},
	} {
		t.Run(name, func(t *testing.T) {
			m := testbed.NewMachine(t)
			testbed.WriteFiles(t, m.Bin, "terraform", testbed.StandInEngine("Terraform", "1.8.0"))
			m.Write(append([]string{"env/main.tf", ""}, c.files...)...)
			if found, err := Find(t.Context(), request(m, from, c.tool, c.version)); err != nil {
				testbed.Contains(t, err.Error(), c.want)
			} else {
				testbed.Equal(t, "engine", found.String(), c.want)
			}
		})
	}
}

func TestRealEnginesAreDownloadedAndCached(t *testing.T) {
	programs := map[engine.Kind]string{engine.Terraform: testbed.ReadFile(t, testbed.Terraform(t)), engine.OpenTofu: testbed.ReadFile(t, testbed.Tofu(t))}
	for kind, version := range map[engine.Kind]string{engine.Terraform: "1.15.5", engine.OpenTofu: "1.11.5"} {
		from := testbed.StartMirror(t, func(title, _ string) string { return map[string]string{kind.Title(): programs[kind]}[title] }, version)
		m := testbed.NewMachine(t)
		m.Write("env/main.tf", "")
		for range 2 {
			found, err := Find(t.Context(), request(m, from, string(kind), version))
			testbed.Must(t, err)
			testbed.Equal(t, "engine", found.String(), kind.Title()+" "+version)
			from.Close()
		}
	}
}

func TestNothingUnverifiedIsInstalled(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*testbed.Mirror)
		says  string
	}{
		"another key":           {func(m *testbed.Mirror) { m.Key = testbed.StartMirror(t, testbed.StandInEngine).Key }, "ignature"},
		"only the makers' keys": {func(m *testbed.Mirror) { m.Key = "" }, "ignature"},
		"a changed archive": {func(m *testbed.Mirror) {
			for path, data := range m.Files {
				m.Files[path] = bytes.ReplaceAll(data, []byte("echo"), []byte("exit"))
			}
		}, "checksum"},
	} {
		for _, tool := range []string{"terraform", "tofu"} {
			t.Run(name+" "+tool, func(t *testing.T) {
				from, m := testbed.StartMirror(t, testbed.StandInEngine, "1.9.1"), testbed.NewMachine(t)
				m.Write("env/main.tf", "")
				c.spoil(from)
				_, err := Find(t.Context(), request(m, from, tool, ""))
				testbed.Contains(t, fmt.Sprint(err), c.says)
				cached, err := filepath.Glob(filepath.Join(m.Home, "engines", "*", "*"))
				testbed.Must(t, err)
				testbed.Equal(t, "cached", cached, nil)
			})
		}
	}
}

// The makers' sites cannot be reached from a test, so this holds what we take from tofudl to our use of it.
func TestOpenTofusOwnKeyAndAddress(t *testing.T) {
	keys, err := openpgp.ReadArmoredKeyRing(strings.NewReader(branding.DefaultGPGKey))
	testbed.Must(t, err)
	_, signs := keys[0].SigningKey(time.Now())
	testbed.Equal(t, "the key", fmt.Sprintf("%X %t", keys[0].PrimaryKey.Fingerprint, signs), branding.GPGKeyFingerprint+" true")
	testbed.Contains(t, branding.DefaultMirrorURLTemplate, "/v{{ .Version }}/{{ .Artifact }}")
}
