package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

var missingMoved = Rule{
	ID: "missing-moved", Default: report.SeverityWarn, check: checkRenames, byAddress: true,
	Fires: "A destroy and a create are really one object under a new address.",
	Detail: "It gives the fewest `moved` blocks. When plangate runs the plan itself, a second plan confirms them, " +
		"and `plangate fix` writes them. Where two matches are equally good it says so, and suggests neither.",
	Scenario: "rename",
	Traits: Traits{
		Supersedes: []string{destroy.ID, forcedReplacement.ID},
		Explains:   func(_ report.Root, f report.Finding) bool { return f.Snippet != "" },
		AboutMoves: true,
	},
}

func checkRenames(in *Input) []report.Finding {
	var findings []report.Finding
	renames := in.Why.Renames
	var old, renamed group
	for _, pair := range renames.Pairs {
		if !in.excepted[pair.From.Address] {
			old = append(old, pair.From)
			renamed = append(renamed, pair.To)
		}
	}
	if len(old) > 0 {
		blocks := in.Why.MovedBlocks()
		finding := in.finding(old, "", "")
		finding.Summary = fmt.Sprintf("%s looks renamed to %s.", prose.Code(old[0].Address), prose.Code(renamed[0].Address))
		if len(old) > 1 {
			finding.Summary = fmt.Sprintf("%d destroys look like renames%s: the same objects are created again under new addresses.", len(old), besides(len(renames.Pairs)-len(old)))
		}
		finding.Summary += in.saving(len(blocks))
		finding.Fix, finding.Snippet = in.howToMove(blocks)
		if renames.Confirmed {
			finding.MovedBlocks = len(blocks)
		}
		findings = append(findings, finding)
	}
	for _, doubt := range renames.Doubts {
		from := in.unexceptedNames(doubt.From)
		if len(from) == 0 {
			continue
		}
		findings = append(findings, report.Finding{
			Addresses: from,
			Summary: prose.Codes(from, 3) + " may be renamed to " + prose.Codes(doubt.To, 3) +
				", but the matches are equally good, so none is suggested.",
			Fix: "If you know which is which, write the `moved` blocks yourself.",
		})
	}
	return findings
}

// withCures marks the findings that go once the confirmed moved blocks are added.
func (in *Input) withCures(findings []report.Finding) []report.Finding {
	if !slices.ContainsFunc(findings, func(f report.Finding) bool { return f.MovedBlocks > 0 }) {
		return findings
	}
	// A deposed object shares its address, and so may instances with masked keys.
	spared := map[string]bool{}
	for _, r := range in.Plan.Resources {
		if others, seen := spared[r.Address]; r.Destroyed() {
			spared[r.Address] = (others || !seen) && in.Why.Renames.Spare(r)
		}
	}
	stillGoes := func(address string) bool { return !spared[address] }
	for i, finding := range findings {
		aboutDestroys := finding.MovedBlocks > 0 || TraitsOf(finding).AboutDestroys
		findings[i].Cured = aboutDestroys && len(finding.Addresses) > 0 && !slices.ContainsFunc(finding.Addresses, stillGoes)
	}
	return findings
}

func (in *Input) saving(blocks int) string {
	destroys := 0
	for _, r := range in.Plan.Resources {
		if r.Destroyed() && !r.Deferred {
			destroys++
		}
	}
	if !in.Why.Renames.Confirmed {
		return " No second plan has confirmed this."
	}
	return fmt.Sprintf(" A second plan confirms it: with %s, %s %s %d.", prose.Pick(blocks, "this block", "these blocks"),
		prose.Count(destroys, "destroy"), prose.Pick(destroys, "becomes", "become"), in.Why.Renames.Remaining)
}

func (in *Input) howToMove(blocks []explain.MovedBlock) (fix, snippet string) {
	switch {
	case !in.Plan.EngineSince("1.1"):
		return "This engine has no `moved` blocks, so run this just before the apply:", in.stateMoves()
	case !in.Plan.EngineSince("1.3") && !in.Why.Renames.Confirmed && slices.ContainsFunc(blocks, in.Why.MayCrossPackages):
		return "This engine takes no `moved` block that reaches into a downloaded module, so run this just before the apply:",
			in.stateMoves()
	}
	inModules := slices.ContainsFunc(blocks, func(block explain.MovedBlock) bool { return block.Dir != "" })
	var parts []string
	for _, block := range blocks {
		switch {
		case block.Dir != "":
			parts = append(parts, "# in "+prose.OneLine(in.Why.RelativeDir(block))+"\n"+block.String())
		case inModules:
			parts = append(parts, "# in the root module\n"+block.String())
		default:
			parts = append(parts, block.String())
		}
	}
	if inModules {
		return "Add each block to the module that its comment names, or run `plangate fix`:", strings.Join(parts, "\n")
	}
	return "Add this to the configuration, or run `plangate fix`:", strings.Join(parts, "\n")
}

func (in *Input) stateMoves() string {
	var commands strings.Builder
	for _, pair := range in.Why.Renames.Pairs {
		commands.WriteString(in.Tool + " state mv " + shellWord(pair.From.Address) + " " + shellWord(pair.To.Address) + "\n")
	}
	return commands.String()
}

func shellWord(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
