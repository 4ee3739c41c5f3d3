package secret

import (
	"math/bits"
	"regexp"
	"slices"
	"strings"
)

// A shape finds credentials by their look. The first group, if there is one,
// is the secret. The pattern runs only on text that has one of the hints.
type shape struct {
	hints   []string
	pattern *regexp.Regexp
}

func newShape(pattern string, hints ...string) shape {
	return shape{hints, regexp.MustCompile(pattern)}
}

var shapes = []shape{
	newShape(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\z)`, "PRIVATE KEY"),
	newShape(`(?:AKIA|ASIA)[A-Z0-9]{16}`, "AKIA", "ASIA"),
	newShape(`gh[pousr]_[\w.-]{20,}|github_pat_\w{20,}`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
	newShape(`glpat-[\w.-]{20,}`, "glpat-"),
	newShape(`xox[abeprs]-[\w-]{10,}`, "xox"),
	newShape(`(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks)/([\w/-]+)`, "hooks"),
	newShape(`\b[sr]k_(?:live|test)_\w{10,}|\bwhsec_\w{20,}`, "k_live_", "k_test_", "whsec_"),
	newShape(`\bsk-(?:[a-z]+-[\w-]{40,}|[A-Za-z0-9]{32,})`, "sk-"),
	newShape(`AIza[\w-]{35}|ya29\.[\w.-]{20,}`, "AIza", "ya29."),
	newShape(`\bhv[sb]\.[\w-]{20,}|\w+\.atlasv1\.[\w-]{20,}`, "hvs.", "hvb.", ".atlasv1."),
	newShape(`\bnpm_[A-Za-z0-9]{36}|\bSG\.[\w-]{16,}\.[\w-]{16,}`, "npm_", "SG."),
	newShape(`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, "eyJ"),
	newShape(`://[^\s/:@"]*:((?:\d*[^\s/"\d][^\s"]*|\d+))@`, "@"),
	newShape(`\w:([^\s"]+)@(?:tcp|unix)\(`, "@"),
	newShape(`://([\w-]{20,})@`, "@"),
	newShape(`\b(?:[Bb]earer|Basic) +([\w.~+/=-]*[0-9=][\w.~+/=-]{3,}|[\w.~+/=-]{16,})`, "earer ", "Basic "),
	newShape(`(?i)[?&](?:sig|signature|x-amz-signature|x-goog-signature)=([^\s&"']+)`, "sig", "Sig"),
}

// Each has two groups, a name and its value. An unquoted "name: value" counts
// only at the start of a line, because error messages are full of colons.
var assignments = []shape{
	newShape(`([\w.-]+)\\?["']?[ \t]*[:=][ \t]*\\?"((?:[^"\\\n]|\\[^"]|\\"[^\s,;}\]])+)`, `"`),
	newShape(`([\w.-]+)'?[ \t]*[:=][ \t]*'([^'\n]+)`, `'`),
	newShape(`([\w.-]+)[ \t]*=[ \t]*([^\s"'\\;&={\[][^\s"';&]*)`, "="),
	newShape(`(?:^|\s)--([\w-]+) +([^\s"'-]\S*|"[^"]*"|'[^']*')`, "--"),
	newShape(`<([\w.-]+)>([^<]+)</`, "</"),
	newShape(`(?m)^[ \t-]*([\w.-]+):[ \t]+[|>][+-]?\r?\n((?:[ \t]+.*\n?)+)`, ": |", ": >"),
	newShape(`(?m)^[ \t-]*([\w.-]+):[ \t]+([^\s"'|>{\[][^\r\n]*)`, ": "),
}

func (s shape) matches(text string) [][]int {
	if !slices.ContainsFunc(s.hints, func(hint string) bool { return strings.Contains(text, hint) }) {
		return nil
	}
	return s.pattern.FindAllStringSubmatchIndex(text, -1)
}

// shapesByPair has a bit for each shape with a hint that starts with two bytes.
var shapesByPair = func() (table [128][128]uint32) {
	for i, shape := range shapes {
		for _, hint := range shape.hints {
			for second := range byte(128) {
				if len(hint) == 1 || hint[1] == second {
					table[hint[0]][second] |= 1 << i
				}
			}
		}
	}
	return table
}()

// possibleShapes rules most shapes out in one pass.
func possibleShapes(text string) (possible uint32) {
	for i := range len(text) {
		possible |= shapesByPair[text[i]&127][text[min(i+1, len(text)-1)]&127]
	}
	return possible
}

func findShapes(text string) []span {
	if len(text) < minLength {
		return nil
	}
	var found []span
	for possible := possibleShapes(text); possible != 0; possible &= possible - 1 {
		for _, match := range shapes[bits.TrailingZeros32(possible)].matches(text) {
			found = append(found, span{match[len(match)-2], match[len(match)-1]})
		}
	}
	if !strings.ContainsAny(text, "\"'=< \t") || !Hinted(text) {
		return found
	}
	for _, shape := range assignments {
		for _, match := range shape.matches(text) {
			if Name(text[match[2]:match[3]]) && !Harmless(text[match[4]:match[5]]) {
				found = append(found, span{match[4], match[5]})
			}
		}
	}
	return found
}

var nameHints = []string{
	"pass", "pwd", "secret", "token", "cred", "key", "auth", "conn", "kubeconfig",
	"webhook", "psk", "dsn", "salt", "cookie",
	// By itself, "pat" would also fit every "path".
	"_pat", "pat=", "pat:", "pat ", `pat"`,
}

// Hinted is a quick test that is false for text that holds no secret-like name.
func Hinted(text string) bool {
	text = lowerASCII(text)
	return slices.ContainsFunc(nameHints, func(hint string) bool { return strings.Contains(text, hint) })
}

// Harmless reports whether a value is plainly a switch or a reference, whatever its name suggests.
func Harmless(value string) bool {
	switch strings.ToLower(value) {
	case "", "true", "false", "null", "none", "enabled", "disabled", "required", "optional", Placeholder:
		return true
	}
	return strings.HasPrefix(value, "arn:")
}
