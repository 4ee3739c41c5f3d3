package render

import (
	"fmt"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

func exampleOf(rule rules.Rule) entry {
	example := rule.Example()
	weight := rules.Weight(example.Severity)
	return entry{Finding: example, weight: weight, icon: severityIcons[weight]}
}

// RuleList gives each rule one line.
func (t Terminal) RuleList(list []rules.Rule) string {
	var out strings.Builder
	width := 0
	for _, rule := range list {
		width = max(width, len(rule.ID)+1)
	}
	for _, rule := range list {
		fmt.Fprintf(&out, "%s %-5s  %s\n", t.paint(bold, fmt.Sprintf("%-*s", width, rule.ID)), rule.Default,
			t.Sentence(rule.Fires))
	}
	return out.String()
}

// Rule explains one rule.
func (t Terminal) Rule(rule rules.Rule) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s (default: %s)\n\n%s\n%s\n", t.paint(bold, rule.ID), rule.Default, t.Sentence(rule.Fires),
		t.Sentence(rule.Detail))
	if !rule.Custom {
		out.WriteString("\nFor example:\n")
		t.entry(&out, exampleOf(rule))
	}
	return out.String()
}

// Manual explains rules in Markdown, with a table first if there are several.
func Manual(list []rules.Rule) string {
	m := &markdown{}
	if len(list) > 1 {
		rows := []string{"| Rule | Default | Fires when |", "|---|---|---|"}
		for _, rule := range list {
			if rule.Custom {
				rule.Fires = inline(rule.Fires)
			}
			rows = append(rows, tableRow([]string{"[`" + rule.ID + "`](#" + rule.ID + ")", string(rule.Default), rule.Fires}))
		}
		m.block(strings.Join(rows, "\n"))
	}
	for _, rule := range list {
		m.block("## " + rule.ID)
		if rule.Custom {
			m.block("Message: " + inline(rule.Fires) + " " + inline(rule.Detail))
			continue
		}
		m.block(rule.Fires + " " + rule.Detail)
		quote := &markdown{Page: Page{Limit: CommentLimit}, report: &report.Report{}, detail: fullDetail}
		quote.writeEntries([]entry{exampleOf(rule)}, map[string]bool{})
		m.block(strings.ReplaceAll("> "+strings.ReplaceAll(strings.TrimSpace(quote.out.String()), "\n", "\n> "), "> \n", ">\n"))
		if rows := rule.Rows(); len(rows) > 0 {
			m.block("<details><summary>The " + prose.Count(len(rows), "change") + " that it knows</summary>")
			m.block(knowledgeTable(rows))
			m.block("</details>")
		}
	}
	return m.out.String()
}

func knowledgeTable(rows []*hazard.Row) string {
	lines := []string{"| Types | Change | Consequence | Harmless | Source |", "|---|---|---|---|---|"}
	for _, row := range rows {
		types := prose.Codes(row.Types, len(row.Types))
		// A bar ends a table's cell even inside code, unless it is escaped.
		change := strings.ReplaceAll(row.Change(), "|", `\|`)
		lines = append(lines, tableRow([]string{types, change, row.Consequence(), row.Harmless, row.Source}))
	}
	return strings.Join(lines, "\n")
}
