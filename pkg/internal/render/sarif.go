package render

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/report"
)

// object is a JSON object. SARIF nests too deeply, with too little in each level, for a type a level.
type object = map[string]any

var sarifLevels = []string{"note", "warning", "error"}

// SARIF gives the report as a SARIF 2.1.0 log.
func SARIF(r *report.Report) ([]byte, error) {
	descriptors, results, notifications := []object{}, []object{}, []object{}
	for _, rule := range rules.All {
		descriptors = append(descriptors, object{
			"id": rule.ID, "shortDescription": message(rule.Fires), "fullDescription": message(rule.Fires, rule.Detail),
			"help":                 message(rule.Fires, rule.Detail, "The alert's message says what to do."),
			"defaultConfiguration": object{"level": sarifLevels[rules.Weight(rule.Default)]},
		})
	}
	var excepted []object
	problems := slices.Clone(r.Errors)
	described := rules.IDs()
	for _, root := range r.Roots {
		problems = append(problems, root.Errors...)
		for _, finding := range root.Findings {
			result := sarifResult(root, finding)
			if e := finding.Exception; e != nil && !e.Expired {
				result["suppressions"] = []object{{"kind": "external", "status": "accepted", "justification": e.Reason}}
				excepted = append(excepted, result)
			} else {
				results = append(results, result)
			}
			// A report does not carry the settings, so a custom rule is known only by its findings.
			if !slices.Contains(described, finding.Rule) {
				described = append(described, finding.Rule)
				about := message("This rule is defined under custom-rules in the settings of plangate.")
				descriptors = append(descriptors, object{
					"id": finding.Rule, "shortDescription": message("The custom rule", finding.Rule, "flags a resource."),
					"fullDescription": about, "help": about,
				})
			}
		}
	}
	for _, problem := range problems {
		notifications = append(notifications, object{"level": "error",
			"message": message(problem.Summary, problem.Cause, problem.Fix)})
	}
	notifications = append(notifications, sarifWarnings(r)...)
	run := object{
		"tool": object{"driver": object{"name": "plangate",
			"informationUri": "https://github.com/plangate/plangate", "rules": descriptors}},
		"invocations": []object{{"executionSuccessful": len(problems) == 0, "toolExecutionNotifications": notifications}},
		"results":     results,
	}
	// Code scanning ignores suppressions, so among the results these would be open alerts.
	if len(excepted) > 0 {
		run["properties"] = object{"excepted": excepted}
	}
	return JSON(object{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{run}})
}

func sarifResult(root report.Root, finding report.Finding) object {
	// Code scanning drops a result without a place in this commit, so the root stands in.
	place := report.Place{File: path.Join(root.Dir, "."), Line: 1}
	if finding.File != "" && !finding.AtBase {
		place = report.Place{File: finding.File, Line: finding.Line}
	}
	identity := fmt.Appendf(nil, "%q %q %q", summary.RootName(root), finding.Rule, finding.Addresses)
	fingerprint := fmt.Sprintf("%.16x", sha256.Sum256(identity))
	result := object{
		"ruleId": finding.Rule, "level": sarifLevels[rules.Weight(finding.Severity)],
		"message":   message(finding.Summary, finding.Fix),
		"locations": []object{sarifLocation(place)},
		// Code scanning goes by the second alone. A hash of the line would join the findings of all roots that share it.
		"partialFingerprints": object{"plangate/v1": fingerprint, "primaryLocationLineHash": fingerprint},
	}
	if finding.Snippet != "" {
		result["message"] = message(finding.Summary, finding.Fix, strings.Join(strings.Fields(finding.Snippet), " "))
	}
	if finding.Origin != nil && finding.Origin.Line > 0 {
		origin := sarifLocation(*finding.Origin)
		origin["message"] = message("The value comes from here.")
		result["relatedLocations"] = []object{origin}
	}
	return result
}

func sarifLocation(place report.Place) object {
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": (&url.URL{Path: place.File}).String()},
		"region":           object{"startLine": cmp.Or(place.Line, 1)},
	}}
}

// In SARIF's plain text, brackets start links and braces placeholders.
var sarifText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func message(sentences ...string) object {
	var plain []string
	for _, sentence := range sentences {
		if sentence != "" {
			plain = append(plain, Plain(sentence))
		}
	}
	return object{"text": sarifText.Replace(strings.Join(plain, " "))}
}
