//go:build release

package e2e

import (
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// TestSnapshot tries what `goreleaser release --snapshot` left in dist, and a clone, from outside the checkout.
func TestSnapshot(t *testing.T) {
	dist := testbed.ProjectPath("dist")
	version := decode[struct{ Version string }](t, testbed.ReadFile(t, dist+"/metadata.json")).Version
	unpack := func(t *testing.T, target string) string {
		name := "plangate_" + version + "_" + target + ".tar.gz"
		testbed.Contains(t, testbed.ReadFile(t, dist+"/checksums.txt"), fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(testbed.ReadFile(t, dist+"/"+name))), name))
		m := testbed.NewMachine(t).With("PATH=/usr/bin:/bin")
		m.Run("env", "tar", "-xzf", dist+"/"+name)
		return m.Path("plangate")
	}

	t.Run("six targets", func(t *testing.T) {
		for system, suffix := range map[string]string{"linux": "", "darwin": "", "windows": ".exe"} {
			for _, arch := range []string{"amd64", "arm64"} {
				info, err := buildinfo.ReadFile(unpack(t, system+"_"+arch) + suffix)
				testbed.Must(t, err)
				for key, value := range map[string]string{"GOOS": system, "GOARCH": arch, "CGO_ENABLED": "0"} {
					testbed.Equal(t, key+"="+value, slices.Contains(info.Settings, debug.BuildSetting{Key: key, Value: value}), true)
				}
			}
		}
	})
	t.Run("archive", func(t *testing.T) {
		program := unpack(t, platform)
		testbed.Equal(t, "version", testbed.NewMachine(t).Run(program, "version"), "plangate version v"+version)
		reviewsTheDemo(t, program)
	})
	t.Run("native action", func(t *testing.T) {
		_, run := pinnedAction(t, "v"+version, dist)
		testbed.Contains(t, run(0), "verdict is warn", "create terraform_data.app")
	})
	t.Run("clone of a tag", func(t *testing.T) {
		m := testbed.NewMachine(t).With("PATH="+os.Getenv("PATH"), "GOCACHE="+goEnv(t, "GOCACHE"), "GOMODCACHE="+goEnv(t, "GOMODCACHE"),
			"GOPROXY=off", "CGO_ENABLED=0", "GOFLAGS=-trimpath")
		m.Run("git", "clone", "--quiet", "file://"+testbed.ProjectPath(), ".")
		m.Run("git", "update-ref", "refs/remotes/origin/main", "HEAD")
		m.Run(m.Path("scripts/release"), "v0.999.0")
		m.Run("git", "checkout", "--quiet", "v0.999.0")
		m.Run("env", "make", "build")
		program := m.Path("bin/plangate")
		testbed.Equal(t, "version", m.Run(program, "version"), "plangate version v0.999.0")
		testbed.Contains(t, reviewsTheDemo(t, program).Run(program, "init", "--print"), "plangate/native@v0.999.0\n")
	})
}

func reviewsTheDemo(t *testing.T, program string) *testbed.Machine {
	m := testbed.NewMachine(t, testbed.Terraform(t))
	lay := func(stage string) {
		files, err := filepath.Glob(testbed.ProjectPath("examples", "demo", stage, "*"))
		testbed.Must(t, err)
		for _, file := range files {
			m.Write(filepath.Base(file), testbed.ReadFile(t, file))
		}
		m.Commit()
	}
	lay("before")
	m.Apply("terraform")
	testbed.Contains(t, m.Run(program, "review"), "No changes")
	lay("after")
	testbed.Contains(t, m.Expect(2, program, "review").Stdout, "Blocked", "terraform_data.")
	return m
}
