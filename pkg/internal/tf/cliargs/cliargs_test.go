package cliargs_test

import (
	"testing"

	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/cliargs"
)

func TestWordsAndFlags(t *testing.T) {
	words := cliargs.For("plan", environ.Getter([]string{
		`TF_CLI_ARGS=  "--target"=a.b[\"c\"]`, `TF_CLI_ARGS_plan=-var 'a=$B\ -destroy' -var=m={a,b} ""`, "TF_CLI_ARGS_init=-upgrade",
	}))
	testbed.Equal(t, "words", words, []string{"-var", `a=$B\ -destroy`, "-var=m={a,b}", "", `--target=a.b["c"]`})
	testbed.Equal(t, "a flag", cliargs.Find(words, "exclude", "target"), "target")
	testbed.Equal(t, "no flag", cliargs.Find(words, "destroy", "a", "var-file", "upgrade"), "")
}
