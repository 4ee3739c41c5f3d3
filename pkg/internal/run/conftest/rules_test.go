package conftest

import (
	"testing"

	"github.com/plangate/plangate/pkg/internal/repo/policies"
)

func TestARuleThatCanNeverObjectIsRefused(t *testing.T) {
	for code, refused := range map[string]bool{
		"# deny all\ndeny if { input.x == \"deny\" }":                        true,
		"default deny = false\ndeny { input.x }":                             true,
		"violation_size := \"too large\" if input.x":                         true,
		"deny contains \"no\" if input.x":                                    false,
		"deny[msg] { msg := \"no\" }":                                        false,
		"deny_all if input.x\ndeny contains \"no\" if deny_all":              false,
		"deny_list := [\"a\"]\ndeny contains \"no\" if input.x":              false,
		"help := `\ndeny if it is public`\ndeny contains help if input.open": false,
	} {
		suite := Suite{Policies: []policies.Dir{{Name: "policy", Files: map[string][]byte{"p.rego": []byte("package main\n" + code)}}}}
		if err := suite.checkRules(); (err != nil) != refused {
			t.Errorf("%s: got %v, want refused %t", code, err, refused)
		}
	}
}
