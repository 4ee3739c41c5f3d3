package rules

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

var unplanned = Rule{
	ID: "unplanned", Default: report.SeverityBlock, check: checkUnplanned, byAddress: true,
	Fires: "The change may alter a state that this review did not plan.",
	Detail: "That is so for a var file, a backend file or a Terragrunt unit that no plan loads, a stack file of a tool that " +
		"plangate does not run, a root or a submodule that the checkout lacks, a list of changed files that is not whole, and " +
		"workspaces that are too many to plan. It is a warning where the effect comes only later, as for a module that " +
		"roots take from this repository by a git ref, and where flags choose the inputs, so that another job may plan the file.",
	Traits: Traits{
		Headline: says("part of the change was not planned"), SnippetLanguage: "yaml",
		InDrift: Inconclusive, AtApply: Irrelevant,
	},
}

// Gap is a way in which a change may alter a state that no plan shows.
type Gap struct {
	Kind GapKind
	// Files are the changed ones, from the repository's top.
	Files []string
	// Fingerprint changes with their contents, so that an acceptance does not outlast another edit.
	Fingerprint string
	// Dirs are the roots that it is about, as far as they are known.
	Dirs []string
	// Candidates are the roots that a var file may be for, where there are several.
	Candidates []string
	// Detail is the tool of a stack file, the environment of a var file or backend file, or a sentence
	// that says what failed.
	Detail string
	// VarFile is the one with which a root reads the files, if it does so only with that.
	VarFile string
	// Narrowed is set when flags choose the inputs, so that another job may plan the files.
	Narrowed bool
}

// GapKind says what was not planned.
type GapKind int

// The kinds of gap.
const (
	UnloadedVarFile GapKind = iota
	UnloadedBackendFile
	ThroughVarFile
	IdleVarFiles
	UnloadedUnit
	ForeignStack
	SparseCheckout
	MissingInput
	AbsentSubmodule
	GitRef
	UnlistedFiles
	UnlistedWorkspaces
	TooManyWorkspaces
)

// MaxWorkspaces is how many workspaces of one root are planned without being named.
const MaxWorkspaces = 20

func checkUnplanned(in *Input) (findings []report.Finding) {
	for _, gap := range in.Gaps {
		if len(gap.Files) > 0 {
			if gap.Files = in.unexceptedNames(gap.Files); len(gap.Files) == 0 {
				continue
			}
		}
		finding := gap.finding()
		finding.Addresses, finding.Fingerprint = gap.Files, gap.Fingerprint
		if len(gap.Files) > 0 {
			finding.File, finding.Line = gap.Files[0], 1
		}
		if gap.Narrowed || gap.Kind == GitRef || gap.Kind == IdleVarFiles {
			finding.Severity = report.SeverityWarn
		}
		findings = append(findings, finding)
	}
	return findings
}

func (g Gap) finding() report.Finding {
	changes := "The pull request changes " + prose.Codes(g.Files, 3)
	them := prose.Pick(len(g.Files), "it", "them")
	orIgnore := "If nothing is applied with " + them + ", add " + them + " to `ignore` on the base branch."
	switch g.Kind {
	case UnloadedVarFile, UnloadedBackendFile:
		if len(g.Dirs) == 0 {
			return g.strayFinding(changes, them, orIgnore)
		}
		return report.Finding{
			Summary: changes + notLoaded,
			Fix: "Say in `.plangate.yml` which root loads " + them +
				", and with which backend config or workspace. " + orIgnore,
			Snippet: g.environmentSnippet(),
		}
	case ThroughVarFile:
		return report.Finding{
			Summary: changes + ", which this root reads when it is given " + prose.Code(g.VarFile) +
				". No plan was made with that.",
			Fix:     "Say in `.plangate.yml` with which backend config or workspace that var file is loaded.",
			Snippet: g.environmentSnippet(),
		}
	case IdleVarFiles:
		return report.Finding{
			Summary: "No plan of this root was made with " + prose.Codes(g.Files, 3) +
				", as no workspace or backend file has such a name. An apply with one of them may do something else.",
			Fix:     "Say in `.plangate.yml` with which backend config or workspace each is loaded. " + orIgnore,
			Snippet: g.environmentSnippet(),
		}
	case MissingInput:
		return report.Finding{
			Summary: "This root reads " + prose.Codes(g.Files, 3) + ", which the sparse checkout lacks, " +
				"so its plan is not the real one.",
			Fix: "Add " + them + " to the sparse checkout.",
		}
	case AbsentSubmodule:
		return report.Finding{
			Summary: changes + ", a submodule that is not in the checkout, so it is unknown whether that alters a root.",
			Fix: "If it stays, give `actions/checkout` the input `submodules: recursive`. If it holds no root, " +
				"ignore it on the base branch.",
			Snippet: "ignore: " + yamlList(g.Files),
		}
	case UnloadedUnit:
		return report.Finding{
			Summary: changes + ", the configuration of a Terragrunt unit that was not planned.",
			Fix: "A unit's file must be called `terragrunt.hcl`, " +
				"and its directory can be listed in `.plangate.yml`. " + orIgnore,
			Snippet: "roots:\n  - dir: " + yamlText(path.Dir(g.Files[0])),
		}
	case ForeignStack:
		return report.Finding{
			Summary: changes + ", which " + prose.Pick(len(g.Files), "belongs", "belong") + " to " + g.Detail +
				". plangate does not run that, so what the change does is not shown.",
			Fix: "Generate the roots or their var files in an earlier step, " +
				"and say on the base branch which roots come from " + them + ". " + orIgnore,
			Snippet: "roots:\n  - dir: ROOT\n    watch: " + yamlList(g.Files),
		}
	case SparseCheckout:
		return report.Finding{
			Summary: changes + ", but the checkout is sparse and lacks " + prose.Codes(g.Dirs, 3) +
				", so what that does is not shown.",
			Fix: "Check out the whole repository. If another job reviews what is missing, " +
				"name this job's directories, or ignore the rest on the base branch.",
			Snippet: "ignore: " + yamlList(g.Dirs),
		}
	case GitRef:
		return report.Finding{
			Summary: changes +
				", part of a module that " + prose.Codes(g.Dirs, 3) + prose.Pick(len(g.Dirs), " takes", " take") +
				" from this repository by a git ref. No plan shows the change until that ref has it.",
			Fix: "Call the module by its relative path, so that each change is planned. " +
				"If the ref is pinned and only moves by a pull request, ignore the module on the base branch.",
			Snippet: "ignore: " + yamlList([]string{g.Detail}),
		}
	case UnlistedFiles:
		return report.Finding{
			Summary: "Not all changed files are known, " +
				"so a removed root or a var file that no plan loads may have been missed.",
			Fix: "Give `actions/checkout` the input `fetch-depth: 0`, so that git can list them.",
		}
	}
	finding := report.Finding{
		Summary: "The backend's workspaces could not be listed, so only `default` was planned. " + g.Detail,
		Fix:     "Name the workspaces to plan in `.plangate.yml`.",
		Snippet: "roots:\n  - dir: " + yamlText(g.Dirs[0]) + "\n    workspaces: [NAME]",
	}
	if g.Kind == TooManyWorkspaces {
		finding.Summary = fmt.Sprintf(
			"The backend has more than %d workspaces that nothing names, and those were not planned.", MaxWorkspaces)
	}
	return finding
}

const notLoaded = ", which no plan was made with, so what that does is not shown."

// strayFinding is for files whose root is not known.
func (g Gap) strayFinding(changes, them, orIgnore string) report.Finding {
	finding := report.Finding{Summary: changes + notLoaded}
	advice := "Say in `.plangate.yml` which root loads " + them + ", by the path from that root. "
	switch {
	case len(g.Candidates) > 0:
		advice += prose.Codes(g.Candidates, 3) + " declare the variables, and the snippet is for the first. "
		g.Dirs = g.Candidates
		finding.Snippet = g.environmentSnippet()
	case g.Kind == UnloadedVarFile:
		advice += "No root was found that declares all of the variables. "
		finding.Snippet = "ignore: " + yamlList(g.Files)
	}
	finding.Fix = advice + orIgnore
	return finding
}

func (g Gap) environmentSnippet() string {
	dir := g.Dirs[0]
	file := fspath.Relative(dir, cmp.Or(g.VarFile, g.Files[0]))
	key := "var-files"
	if g.Kind == UnloadedBackendFile {
		key = "backend-config"
	}
	return "roots:\n  - dir: " + yamlText(dir) + "\n    environments:\n      " + yamlText(cmp.Or(g.Detail, "NAME")) + ":\n" +
		"        " + key + ": " + yamlList([]string{file})
}

var plainYAML = regexp.MustCompile(`^[A-Za-z.][\w./-]*$`)

func yamlText(text string) string {
	if plainYAML.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

// yamlList has at most the first few, as a snippet only shows the way.
func yamlList(items []string) string {
	var texts []string
	for _, item := range items[:min(len(items), 5)] {
		texts = append(texts, yamlText(item))
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
