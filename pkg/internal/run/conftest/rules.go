package conftest

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

var (
	// singleValued matches the head of a rule that gives true or one text, and not a set of messages.
	singleValued = regexp.MustCompile(`(?m)^((?:deny|violation|warn)(?:_\w+)?)[ \t]*(?:if\b|\{|:?=[ \t]*(?:true\b|"))`)
	// textOrComment matches what is not code.
	textOrComment = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|#.*|` + "`[^`]*`")
	ruleName      = regexp.MustCompile(`(?m)^(?:default[ \t]+)?\w+`)
	word          = regexp.MustCompile(`\w+`)
)

// checkRules refuses a rule that conftest counts as passed even when it holds. One that another rule reads is a helper.
func (s Suite) checkRules() error {
	read, files := map[string]bool{}, map[string]string{}
	for _, dir := range s.Policies {
		for _, name := range slices.Sorted(maps.Keys(dir.Files)) {
			if !strings.HasSuffix(name, ".rego") || strings.HasSuffix(name, "_test.rego") {
				continue
			}
			code := textOrComment.ReplaceAllString(string(dir.Files[name]), `""`)
			for _, used := range word.FindAllString(ruleName.ReplaceAllString(code, " "), -1) {
				read[used] = true
			}
			for _, head := range singleValued.FindAllStringSubmatch(code, -1) {
				files[head[1]] = path.Join(dir.Name, name)
			}
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(files)) {
		if !read[rule] {
			return fail.New("The rule "+prose.Code(rule)+" in "+prose.Code(files[rule])+" gives no set of messages, so conftest passes every plan on it.",
				"Write it as "+prose.Code(rule+" contains msg if { … }")+", or in v0 as "+prose.Code(rule+"[msg] { … }")+".")
		}
	}
	return nil
}
