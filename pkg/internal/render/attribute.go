package render

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

const (
	attributeIndent = "     "
	// maxReordered is the length up to which both orders of a list are shown.
	maxReordered = 400
)

func attributeLines(attribute report.Attribute, action report.Action) []string {
	name := attributeIndent + cmp.Or(attribute.Label, attribute.Path)
	remark := attributeRemark(attribute)
	before, after := attribute.Before, attribute.After
	switch oldLines, newLines := textLines(before), textLines(after); {
	case attribute.Went != "" || attribute.Came != "":
		return slices.Concat([]string{"!" + name + ":" + remark}, signed("-", attribute.Went), signed("+", attribute.Came))
	case attribute.Reordered && len(before)+len(after) > maxReordered:
		return []string{"!" + name + remark}
	case min(len(oldLines), len(newLines)) > 0 && max(len(oldLines), len(newLines)) > 1 && before != after:
		return append([]string{"!" + name + ":" + remark}, hunks(oldLines, newLines, attributeIndent+"  ")...)
	case before == "" && after == "" && action == report.Create:
		return []string{"+" + name}
	case before == "" && after == "":
		return []string{"!" + name + remark}
	case before == "":
		return []string{"+" + name + ": " + prose.Shorten(after, maxDiffValue) + remark}
	case after == "":
		return []string{"-" + name + ": " + prose.Shorten(before, maxDiffValue) + remark}
	case before == after && json.Valid([]byte(after)) && !attribute.Reordered && !strings.Contains(before, secret.Placeholder):
		return []string{"!" + name + ": " + prose.Shorten(after, longValue) + "  # only its formatting changes" + remark}
	case after == plan.Unknown:
		before = prose.Shorten(before, longValue) // there is nothing to compare the rest with
	}
	before, after = aroundDifference(before, after)
	return []string{"!" + name + ": " + before + " → " + after + remark}
}

func attributeRemark(attribute report.Attribute) (remark string) {
	if attribute.Reordered {
		remark = "  # reordered"
	}
	if attribute.ForcesReplacement {
		remark += "  # forces replacement"
	}
	if attribute.Drift {
		remark += "  # overwrites a manual change"
	}
	return remark
}

// signed gives a line for each element that came or went.
func signed(sign, elements string) (lines []string) {
	for element := range strings.Lines(elements) {
		lines = append(lines, sign+attributeIndent+"  "+strings.TrimSuffix(element, "\n"))
	}
	return lines
}

// textLines is nil for a value that is not a text, or an empty one.
func textLines(literal string) []string {
	var text string
	if !strings.HasPrefix(literal, `"`) || json.Unmarshal([]byte(literal), &text) != nil || text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}
