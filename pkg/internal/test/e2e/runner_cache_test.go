package e2e

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// needDownloads gives the job a root for which it must download the engine, and unpack a provider.
// After the returned function, neither can be had but from a cache.
func needDownloads(j *job, engine, provider string) (cutOff func()) {
	t := j.T
	from := testbed.StartMirror(t, func(title, _ string) string { return map[string]string{"Terraform": engine}[title] }, "1.15.5")
	testbed.Must(t, os.RemoveAll(j.Bin+"/terraform"))
	settings := "mirror:\n  url: " + from.URL + "\n  key: |\n    " + strings.ReplaceAll(from.Key, "\n", "\n    ") + "\n"
	j.github.BaseFiles[".plangate.yml"] = settings

	source := "registry.terraform.io/hashicorp/" + provider
	unpacked, err := filepath.Glob(testbed.ProjectPath(".tools", "test", "plugins", source, "*", platform))
	testbed.Must(t, err)
	name := "mirror/" + source + "/terraform-provider-" + provider + "_" + filepath.Base(filepath.Dir(unpacked[0])) + "_" + platform + ".zip"
	testbed.WriteFiles(t, j.Home, name, "", "cli.tfrc", "provider_installation {\n filesystem_mirror { path = \""+j.Home+"/mirror\" }\n}\n")
	file, err := os.Create(filepath.Join(j.Home, name))
	testbed.Must(t, err)
	archive := zip.NewWriter(file)
	testbed.Must(t, archive.AddFS(os.DirFS(unpacked[0])))
	testbed.Must(t, archive.Close())
	testbed.Must(t, file.Close())

	j.Write(".plangate.yml", settings)
	base := j.Commit()
	j.Write("infra/main.tf", "terraform {\n  required_providers {\n    "+provider+" = {}\n  }\n}\n"+replaceable("1"))
	j.github.Open(j.Machine, base, j.Commit())
	return func() {
		from.Close()
		testbed.WriteFiles(t, j.Home, name, "not an archive")
	}
}

func TestTheRunnersCacheUnderAct(t *testing.T) {
	t.Parallel()
	releases := t.TempDir()
	publishRelease(t, releases)
	j, run := pinnedAction(t, "v1.2.3", releases)
	const oneMore = "      - uses: ./plangate/native\n        with: {working-directory: infra, fail-on: warn}\n"
	cutOff := needDownloads(j, "#!/bin/sh\nexec "+testbed.Terraform(t)+" \"$@\"\n", "random")
	const cold = "saved program, saved downloads"
	job := func(name, want string, code int, flags ...string) {
		t.Helper()
		log := run(code, flags...)
		testbed.Contains(t, log, "create terraform_data.app")
		testbed.Equal(t, name, cacheTraffic(log), want)
	}

	j.Write(".github/workflows/review.yml", strings.Replace(nativeWorkflow, "infra\n", "infra\n          fail-on: warn\n", 1))
	job("a first job, whose review fails", cold, 1)

	// act's server has no scopes, so only the keys keep the pull request's entries from main.
	j.Write(".github/workflows/review.yml", nativeWorkflow)
	j.event, j.payload = "push", testbed.Object{"ref": "refs/heads/main", "after": j.github.Head}
	job("main, after a pull request", cold, 0)

	testbed.Must(t, filepath.WalkDir(j.actCache()+"/cache", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.Truncate(path, int64(len(testbed.ReadFile(t, path))/2))
	}))
	job("main, with every entry damaged", cold, 0)

	cutOff()
	testbed.Must(t, os.RemoveAll(releases))
	j.Write(".github/workflows/review.yml", nativeWorkflow+oneMore)
	j.event, j.payload = "pull_request", nil
	job("two steps of another pull request", "restored program, restored downloads", 1, "--env", "GITHUB_REF=refs/pull/8/merge")
	testbed.Equal(t, "the last status", j.lastStatus(), "plangate failure")
}

func TestTheCommandInstallAsksNothingOfGitHub(t *testing.T) {
	t.Parallel()
	j := newJob(t)
	j.event, j.payload = "push", testbed.Object{"ref": "refs/heads/main"}
	testbed.Equal(t, "the log", j.step(0, "command=install"), "")
	testbed.Equal(t, "requests", j.github.Requests, nil)
}

// prepared runs the native action's first step, and gives its outputs. Of a list, that is the whole text.
func prepared(m *testbed.Machine, variables ...string) (outputs map[string]string) {
	m.T.Helper()
	testbed.WriteFiles(m.T, m.Home, "output", "")
	m.With("PATH=/usr/bin:/bin", "RUNNER_OS=Linux", "RUNNER_ARCH=X64", "RUNNER_TEMP="+m.T.TempDir(), "GITHUB_WORKSPACE="+m.Dir,
		"GITHUB_ACTION_PATH="+testbed.ProjectPath("native"), "GITHUB_OUTPUT="+m.Home+"/output", "GITHUB_EVENT_NAME=pull_request",
		"GITHUB_REF=refs/pull/7/merge", "PLANGATE_RELEASE=1.2.3", "CACHE=", "COMMAND=", "PULL_NUMBER=", "DEFAULT_BRANCH=main").
		With(variables...).Run("env", "bash", testbed.ProjectPath("native", "cache"), "prepare")
	outputs = map[string]string{}
	for rest := testbed.ReadFile(m.T, m.Home+"/output"); rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		name, value, _ := strings.Cut(line, "=")
		if list, isList := strings.CutSuffix(line, "<<END"); isList {
			name = list
			value, rest, _ = strings.Cut(rest, "END\n")
		}
		outputs[name] = value
	}
	return outputs
}

func TestWhichJobsUseTheRunnersCache(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t)
	own := "GITHUB_SHA=" + m.Commit()
	on := func(event string) string { return "GITHUB_EVENT_NAME=" + event + " GITHUB_REF=refs/heads/main " + own }
	const (
		all      = "program-key program-new-key downloads-key downloads-new-key"
		restores = "program-key downloads-key"
		program  = "program-key program-new-key"
	)
	for steps, want := range map[string]string{
		"":                               all,
		"CACHE=True":                     all,
		"CACHE=false":                    "",
		"COMMAND=merge":                  program,
		"PLANGATE_CACHE_DIR=/mine":       program,
		on("push"):                       all,
		on("schedule"):                   all,
		on("push") + " GITHUB_SHA=other": restores,
		on("push") + " PULL_NUMBER=7":    restores,
		on("pull_request"):               restores,
		on("pull_request_target"):        restores,
		on("workflow_run"):               restores,
		on("workflow_dispatch"):          restores,
		on("merge_group"):                restores,
		on("issue_comment"):              "program-key",
		on("push") + " GITHUB_SHA=other GITHUB_WORKSPACE=" + t.TempDir(): all,
		// A semicolon starts the job's next step.
		"CACHE=false;": "program-key downloads-key downloads-new-key",
		on("push") + " PULL_NUMBER=7;" + on("push"): restores,
	} {
		var outputs map[string]string
		temp := "RUNNER_TEMP=" + t.TempDir()
		for step := range strings.SplitSeq(steps, ";") {
			outputs = prepared(m, append(strings.Fields(step), temp)...)
		}
		var got []string
		for name := range strings.FieldsSeq(all) {
			if outputs[name] != "" {
				got = append(got, name)
			}
		}
		testbed.Equal(t, steps, strings.Join(got, " "), want)
	}
	testbed.Equal(t, "the user's directory", prepared(m, "PLANGATE_CACHE_DIR=/mine")["cache-dir"], "/mine")
}

func TestWhoseEntriesAJobAsksFor(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t)
	key := func(ref string) string { return prepared(m, "GITHUB_REF="+ref)["program-key"] + "\n" }
	testbed.Equal(t, "a pull request", prepared(m, "GITHUB_BASE_REF=next")["program-keys"],
		key("refs/pull/7/merge")+key("refs/heads/next")+key("refs/heads/main"))
	testbed.Lacks(t, prepared(m, "GITHUB_REF=refs/heads/next")["program-keys"], key("refs/pull/7/merge"))
}

func TestTheProgramsKeyFollowsItsSource(t *testing.T) {
	t.Parallel()
	m := withActions(testbed.NewMachine(t))
	m.Write("go.mod", "", "go.sum", "", "cmd/main.go", "", "pkg/a.go", "")
	key := func(variables ...string) string {
		return prepared(m, append(variables, "PLANGATE_RELEASE=", "GITHUB_ACTION_PATH="+m.Path("native"))...)["program-key"]
	}
	last := key()
	testbed.Lacks(t, key("RUNNER_ARCH=ARM64")+key("RUNNER_OS=macOS"), last)
	for file, counts := range map[string]bool{
		"go.mod": true, "go.sum": true, "cmd/main.go": true, "pkg/data/a b.txt": true, "native/install": true,
		"README.md": false, "pkg/a_test.go": false,
	} {
		m.Write(file, "edited")
		next := key()
		testbed.Equal(t, file+" changes the key", next != last, counts)
		last = next
	}
}
