package e2e

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// withActions commits the project's actions and release script, but no source, as origin's main.
func withActions(m *testbed.Machine) *testbed.Machine {
	for _, name := range []string{"action.yml", "native/action.yml", "native/install", "native/cache", "native/common", "scripts/release"} {
		m.Write(name, testbed.ReadFile(m.T, testbed.ProjectPath(name)))
	}
	m.Run("git", "update-ref", "refs/remotes/origin/main", m.Commit())
	return m.With("PATH=" + m.Bin + ":/usr/bin:/bin")
}

func TestReleaseScriptPinsBothActionsBesideMain(t *testing.T) {
	t.Parallel()
	m := withActions(testbed.NewMachine(t))
	script, main := m.Path("scripts/release"), m.Run("git", "rev-parse", "HEAD")
	m.Run(script, "v1.2.3")
	testbed.Contains(t, m.Run("git", "show", "v1.2.3:action.yml"), "\n  image: docker://ghcr.io/plangate/plangate:1.2.3\n")
	testbed.Contains(t, m.Run("git", "show", "v1.2.3:native/action.yml"), `PLANGATE_RELEASE: "1.2.3"`)
	testbed.Equal(t, "main and its files", m.Run("git", "rev-parse", "HEAD")+m.Run("git", "status", "--porcelain"), main)
	m.Run(script, "--check", "v1.2.3")

	refused := func(why string, args ...string) { testbed.Contains(t, m.Expect(1, script, args...).Stderr, why) }
	refused("exists", "v1.2.3")
	refused("usage", "1.2")
	m.Run("git", "tag", "v1.2.4", "v1.2.3^{}")
	refused("pinned", "--check", "v1.2.4")
	m.Run("git", "tag", "v1.2.5", m.Commit())
	refused("pinned", "--check", "v1.2.5")
	refused("not on origin's main", "v1.2.6")
	m.Run("git", "tag", "v1.2.7", m.Commit())
	refused("not on origin's main", "--check", "v1.2.7")
}

func TestReleaseImageEndsLikeTheCompiledOne(t *testing.T) {
	_, last, _ := strings.Cut(testbed.ReadFile(t, testbed.ProjectPath("Dockerfile")), "FROM ${RUN_IMAGE}")
	testbed.Contains(t, testbed.ReadFile(t, testbed.ProjectPath("Dockerfile.release")), "FROM ${RUN_IMAGE}"+strings.Replace(last, "--from=build /", "", 1))
}

// pinnedAction sets up a pull request whose workflow uses the native action of a tag, and serves dir as that tag's release.
func pinnedAction(t *testing.T, tag, dir string) (j *job, run func(code int, flags ...string) string) {
	j = newJob(t, testbed.Terraform(t))
	project := withActions(testbed.NewMachine(t))
	project.Run(project.Path("scripts/release"), "v1.2.3")
	server := httptest.NewServer(http.StripPrefix("/"+tag, http.FileServer(http.Dir(dir))))
	t.Cleanup(server.Close)
	j.Write("plangate/native/action.yml", strings.Replace(project.Run("git", "show", "v1.2.3:native/action.yml"), "1.2.3", tag[1:], 1),
		".github/workflows/review.yml", nativeWorkflow)
	for _, script := range []string{"native/install", "native/cache", "native/common"} {
		j.Write("plangate/"+script, project.Run("git", "show", "v1.2.3:"+script))
	}
	base := j.Commit()
	j.Write("infra/main.tf", replaceable("1"))
	j.github.Open(j.Machine, base, j.Commit())
	return j, func(code int, flags ...string) string {
		return j.act(code, append(flags, "--env", "PLANGATE_RELEASES_URL="+server.URL)...)
	}
}

// publishRelease puts the built program into dir as v1.2.3, and gives the archive's name and checksum.
func publishRelease(t *testing.T, dir string) (name string, sum [sha256.Size]byte) {
	var archive bytes.Buffer
	zipped, err := gzip.NewWriterLevel(&archive, gzip.NoCompression)
	testbed.Must(t, err)
	files, program := tar.NewWriter(zipped), testbed.ReadFile(t, plangate)
	testbed.Must(t, files.WriteHeader(&tar.Header{Name: "plangate", Mode: 0o755, Size: int64(len(program))}))
	_, err = files.Write([]byte(program))
	testbed.Must(t, err)
	testbed.Must(t, files.Close())
	testbed.Must(t, zipped.Close())
	name, sum = "plangate_1.2.3_"+platform+".tar.gz", sha256.Sum256(archive.Bytes())
	testbed.WriteFiles(t, dir, name, archive.String(), "checksums.txt", fmt.Sprintf("%x  %s\n", sum, name))
	return name, sum
}

func TestPinnedNativeActionUnderAct(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	j, run := pinnedAction(t, "v1.2.3", dir)
	testbed.Contains(t, run(1), "checksums.txt of v1.2.3 could not be downloaded")
	name, sum := publishRelease(t, dir)
	for _, wrong := range []string{fmt.Sprintf("%x  %s\n", sha256.Sum256(nil), name), fmt.Sprintf("%x  another.tar.gz\n", sum)} {
		testbed.WriteFiles(t, dir, "checksums.txt", wrong)
		testbed.Contains(t, run(1), "does not match")
	}
	testbed.Equal(t, "requests of a program that must not have run", j.github.Requests, nil)

	testbed.WriteFiles(t, dir, "checksums.txt", fmt.Sprintf("%x  %s\n", sum, name))
	testbed.Contains(t, run(0, "--no-cache-server"), "verdict is warn", "create terraform_data.app")
	testbed.Equal(t, "the status", j.lastStatus(), "plangate success")
}

// The release's workflow moves the major tag only after a step like this one.
func TestATagsTrialReviewBlocks(t *testing.T) {
	t.Parallel()
	j := newJob(t)
	j.Write("examples/demo/plan.json", testbed.ReadFile(t, testbed.ProjectPath("examples", "demo", "plan.json")))
	j.github.ReadOnly = true
	j.event, j.payload = "push", testbed.Object{"ref": "refs/tags/v1.2.3", "after": j.Commit()}
	j.step(0, "plan-file=examples/demo/plan.json", "fail-on=never", "comment-pr=never")
	testbed.Equal(t, "verdict", j.outputs()["verdict"], "block")
}
