//go:build unix

package engine

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hashicorp/go-version"
)

func TestOnlyAListThatEndsIsWhole(t *testing.T) {
	const list = "a wrapper's own line\n\n* default\r\n  prod\n\n"
	engine := filepath.Join(t.TempDir(), "engine")
	if err := os.WriteFile(engine, []byte("#!/bin/sh\nprintf %s \"$LIST\""), 0o700); err != nil {
		t.Fatal(err)
	}
	for printed, c := range map[string]struct {
		names []string
		whole bool
	}{
		list:                    {[]string{"default", "prod"}, true},
		list + "  afterwards\n": {[]string{"default", "prod"}, true},
		"* default\n":           {[]string{"default"}, false},
		"* default\n  pro":      {[]string{"default"}, false},
		"* default\n  ":         {[]string{"default"}, false},
		"\n":                    {},
		"":                      {},
	} {
		run := Run{Engine: Engine{Path: engine, Version: version.Must(version.NewVersion("1.5"))}, Env: []string{"LIST=" + printed}}
		if names, err := run.Workspaces(t.Context()); !slices.Equal(names, c.names) || (err == nil) != c.whole {
			t.Errorf("%q: got %q and %v", printed, names, err)
		}
	}
}
