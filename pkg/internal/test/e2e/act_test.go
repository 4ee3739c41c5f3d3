package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

const nativeWorkflow = `on: [pull_request, push]
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - id: gate
        uses: ./plangate/native
        with:
          working-directory: infra
      - if: always()
        run: echo "verdict is ${{ steps.gate.outputs.verdict }}"
`

// actCommand runs the checkout's workflow on this machine, for the job's event. Its cache server is on loopback, and
// keeps its entries in actCache. PLANGATE_CACHE_ACTION may name a clone of actions/cache, to use instead of the stand-in.
func (j *job) actCommand(flags ...string) (m *testbed.Machine, program string, args []string) {
	j.environment()
	action := testbed.ReadFile(j.T, testbed.ProjectPath("native", "action.yml"))
	ref := regexp.MustCompile(`actions/cache/restore(@\S+)`).FindStringSubmatch(action)[1]
	standIn := testbed.ProjectPath("pkg", "internal", "test", "e2e", "testdata", "cache-action")
	for _, name := range []string{"node", "zstd", "unzstd"} {
		_ = os.Symlink(testbed.Tool(j.T, "cache", name), filepath.Join(j.Bin, name)) // an earlier job may have
	}
	m = j.With("ACT_DISABLE_VERSION_CHECK=1", "PATH="+j.Bin+":/usr/bin:/bin",
		"NODE_PATH="+testbed.ProjectPath(".tools", "cache", "lib", "node_modules"), "NODE_COMPILE_CACHE="+j.Home+"/node")
	return m, testbed.Tool(j.T, "test", "act"), append([]string{
		j.event, "-e", j.Home + "/event.json", "-P", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-",
		"--cache-server-addr", "127.0.0.1", "--cache-server-path", j.actCache(), "--action-offline-mode",
		"--local-repository", "actions/cache" + ref + "=" + cmp.Or(os.Getenv("PLANGATE_CACHE_ACTION"), standIn),
		"-s", "GITHUB_TOKEN=" + testbed.Token,
		"--env", "GITHUB_API_URL=" + j.github.URL, "--env", "GITHUB_REPOSITORY=" + testbed.Repository,
	}, flags...)
}

func (j *job) actCache() string { return j.Home + "/actcache" }

func (j *job) act(code int, flags ...string) string {
	j.T.Helper()
	m, program, args := j.actCommand(flags...)
	return m.Expect(code, program, args...).Output()
}

// cacheTraffic says what a job's log has restored and saved, such as "saved program, restored downloads".
func cacheTraffic(log string) string {
	var moves []string
	for _, match := range regexp.MustCompile(`Cache (restored|saved) \w+ key: plangate-(\w+)`).FindAllStringSubmatch(log, -1) {
		moves = append(moves, match[1]+" "+match[2])
	}
	return strings.Join(moves, ", ")
}
