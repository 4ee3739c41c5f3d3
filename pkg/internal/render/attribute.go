package render

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

func attributeLines(attribute report.Attribute, action report.Action) []string {
	const indent = "     "
	remark := ""
	if attribute.ForcesReplacement {
		remark = "  # forces replacement"
	}
	if attribute.Drift {
		remark += "  # overwrites a manual change"
	}
	before, after := prose.Shorten(attribute.Before, maxDiffValue), prose.Shorten(attribute.After, maxDiffValue)
	switch oldLines, newLines := textLines(attribute.Before), textLines(attribute.After); {
	case len(oldLines) > 1 && len(newLines) > 1 && !slices.Equal(oldLines, newLines):
		return append([]string{"!" + indent + attribute.Path + ":" + remark}, changedLines(oldLines, newLines, indent+"  ")...)
	case before == "" && after == "" && action == report.Create:
		return []string{"+" + indent + attribute.Path}
	case before == "" && after == "":
		return []string{"!" + indent + attribute.Path + remark}
	case before == "":
		return []string{"+" + indent + attribute.Path + ": " + after + remark}
	case after == "":
		return []string{"-" + indent + attribute.Path + ": " + before + remark}
	}
	return []string{"!" + indent + attribute.Path + ": " + before + " → " + after + remark}
}

func textLines(literal string) []string {
	var text string
	if !strings.Contains(literal, `\n`) || json.Unmarshal([]byte(literal), &text) != nil {
		return nil
	}
	return strings.Split(text, "\n")
}

// changedLines gives the lines in which two texts differ, with an ellipsis for those that they share in between.
func changedLines(before, after []string, indent string) []string {
	old := strings.Join(before, "\n") + "\n"
	var lines []string
	add := func(sign, text string) {
		for line := range strings.Lines(text) {
			lines = append(lines, sign+indent+strings.TrimSuffix(line, "\n"))
		}
	}
	end := 0
	for i, edit := range udiff.Lines(old, strings.Join(after, "\n")+"\n") {
		if i > 0 && edit.Start > end {
			add("#", "…")
		}
		add("-", old[edit.Start:edit.End])
		add("+", edit.New)
		end = edit.End
	}
	return lines
}
