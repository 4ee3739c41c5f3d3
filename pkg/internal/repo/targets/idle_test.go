package targets_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/repo/roots"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/test/fixture"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestPatternThatMatchesNoFileGetsANotice(t *testing.T) {
	git := gitFacts{leftOut: []string{"sparse/a.txt"}, ignored: []string{"build"}}
	repository := files{"a/main.tf": keyed("a"), "b/main.tf": keyed("b"), "data/eu/b.yaml": "", "old/a.txt": ""}
	notices := func(before, after string) string {
		change := files{"old/a.txt": gone, ".plangate.yml": after}
		chosen := chooseWith(t, targets.Choice{}, git, repository.With(files{".plangate.yml": before}), change)
		return strings.Join(chosen.Notices, " ")
	}
	settings := func(pattern string) string {
		return "ignore: ['" + pattern + "']\nroots: [{dir: '*', watch: ['" + pattern + "']}]"
	}
	for _, pattern := range []string{
		"data", "data/*", "data/**", "**/*.yaml", "*/eu/b.{yaml,yml}", "old/*.txt", "sparse", "build/**", "**/.terraform/**",
	} {
		testbed.Equal(t, pattern, notices(settings("typo"), settings(pattern)), "")
	}
	for _, pattern := range []string{"date/**", "*.yaml", "**/*.json", "../data", "data/eu/a.yaml"} {
		testbed.Contains(t, notices("", settings(pattern)),
			"`"+pattern+"` under `ignore` matches no file", "`"+pattern+"` under `watch` matches no file")
	}
	testbed.Equal(t, "with placeholders",
		notices("", "roots: [{dir: '*', watch: ['data/eu/{name}.yaml', 'data/{workspace}', '{env:X}/a', 'data/{name}.yaml']}]"),
		"In `.plangate.yml`, `data/{name}.yaml` under `watch` matches no file. A pattern starts at the repository's top.")
}

func TestPatternBehindALinkOrInASubmodule(t *testing.T) {
	top := fixture.Repository(t, files{"data/a.yaml": ""})
	testbed.Must(t, os.Mkdir(filepath.Join(top, "submodule"), 0o700))
	testbed.Must(t, os.Symlink("data", filepath.Join(top, "link")))
	testbed.Must(t, os.Symlink("..", filepath.Join(top, "data", "loop")))
	for pattern, want := range map[string]bool{"link/*.yaml": true, "submodule/a/*.yaml": true, "**/*.yml": false} {
		testbed.Equal(t, pattern, roots.NewFinder(top, nil).MayHave(pattern), want)
	}
}

func TestWatchedDirectoryStandsForAllInIt(t *testing.T) {
	before := files{"a/main.tf": keyed("a"), "b/main.tf": keyed("b"), ".plangate.yml": "roots: [{dir: a, watch: [stacks/*]}]"}
	testbed.Equal(t, "targets", summarise(choose(t, before, files{"stacks/orgs/prod.yaml": "a: 1"})), "a")
}
