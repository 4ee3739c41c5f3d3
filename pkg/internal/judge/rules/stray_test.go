package rules

import (
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestSnippetForAStrayVarFileCanBePasted(t *testing.T) {
	gap := Gap{Kind: UnloadedVarFile, Files: []string{"vars/qa.tfvars"}, Detail: "qa"}
	testbed.Equal(t, "no root declares it", gap.finding().Snippet, "ignore: [vars/qa.tfvars]")
	gap.Candidates = []string{"live/a", "live/b"}
	testbed.Equal(t, "two do", gap.finding().Snippet,
		"roots:\n  - dir: live/a\n    environments:\n      qa:\n        var-files: [../../vars/qa.tfvars]")
}
