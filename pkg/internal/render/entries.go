package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// An entry is one paragraph: a problem, a finding or a notice.
type entry struct {
	report.Finding
	// weight is a severity's, or one more for a problem. urgency orders entries, and may exceed it.
	weight, urgency int
	icon            string
	// root says where, and is empty when the report has only one.
	root          string
	detail, cause string
	// cures are the findings that go with this one's moved blocks.
	cures []entry
	// explains is set on what says why something blocks.
	explains bool
	// odd is set in a root that is unlike the others.
	odd bool
	// also has the other rules whose findings this one has taken in.
	also []string
	// likes are the findings that say this of other resources, with the same values or not.
	likes      []entry
	sameValues bool
	// roots are those that root stands for, and touches the attributes that change where the finding is about them.
	roots   []string
	touches string
}

const problemWeight = 3

var severityIcons = []string{"ℹ️", "⚠️", "🛑"}

// entries lists all that the report has to say, most urgent first.
func entries(r *report.Report, roots []cluster) []entry {
	list := remarks("", r.Errors, r.Notices)
	// A finding about the set-up gets one entry, which names all the roots that have it.
	type shared struct {
		at    int
		roots []string
	}
	setUp := map[string]*shared{}
	allCured := summary.AllCured(r.Roots)
	for _, root := range roots {
		name := ""
		if len(r.Roots) > 1 {
			name = root.label()
		}
		blocked := addressesOf(root.Findings, func(f report.Finding) bool { return f.Severity == report.SeverityBlock })
		findings, cured := unsuperseded(root.Findings), []report.Finding(nil)
		if allCured {
			findings, cured = splitCured(findings)
		}
		touches := touchedPaths(root.Root)
		for _, joined := range joinOpenings(findings) {
			finding := joined.Finding
			if rules.TraitsOf(finding).AboutSetUp {
				key := fmt.Sprint(finding.Rule, finding.Severity, finding.Accepted, finding.Exception, finding.Summary)
				if said := setUp[key]; said != nil {
					said.roots = append(said.roots, root.names...)
					list[said.at].root = "In " + prose.Codes(said.roots, namesInCell)
					list[said.at].File = ""
					continue
				}
				setUp[key] = &shared{at: len(list), roots: slices.Clone(root.names)}
			}
			e := findingEntry(finding, root.Root, blocked)
			e.root, e.roots, e.also, e.touches = name, root.names, joined.also, touches(finding)
			e.odd = root.odd
			if finding.MovedBlocks > 0 {
				e.takeIn(cured, root.Root)
				cured = nil
			}
			list = append(list, e)
		}
		list = append(list, remarks(name, root.Errors, slices.Concat(root.Notices, readersNotice(root.Readers)))...)
	}
	slices.SortStableFunc(list, func(a, b entry) int {
		return cmp.Or(cmp.Compare(b.urgency, a.urgency), OwnFirst(a.Finding, b.Finding), trueFirst(a.odd, b.odd))
	})
	return foldLikes(list)
}

// touchedPaths gives a function that tells findings apart by what they are about. Two drifts read the same but for
// their code, and one may be of a tag and the other of a policy.
func touchedPaths(root report.Root) func(report.Finding) string {
	changes := sync.OnceValue(func() map[string]*report.Change {
		byAddress := map[string]*report.Change{}
		for i, change := range root.Changes {
			byAddress[change.Address] = &root.Changes[i]
		}
		return byAddress
	})
	return func(finding report.Finding) string {
		if len(finding.Attributes) > 0 || len(finding.Addresses) == 0 || changes()[finding.Addresses[0]] == nil {
			return joinKey(finding.Attributes)
		}
		var paths []string
		for _, attribute := range changes()[finding.Addresses[0]].Attributes {
			if attribute.Drift || attribute.ForcesReplacement {
				paths = append(paths, attribute.Path)
			}
		}
		return joinKey(paths)
	}
}

// OwnFirst orders the pull request's own findings before those of pending work.
func OwnFirst(a, b report.Finding) int {
	return trueFirst(!a.Pending, !b.Pending)
}

// splitCured takes out the findings that the moved blocks of another cure.
func splitCured(findings []report.Finding) (rest, cured []report.Finding) {
	if !slices.ContainsFunc(findings, func(f report.Finding) bool { return f.MovedBlocks > 0 }) {
		return findings, nil
	}
	for _, finding := range findings {
		if finding.Cured && finding.MovedBlocks == 0 && finding.Exception == nil {
			cured = append(cured, finding)
		} else {
			rest = append(rest, finding)
		}
	}
	return rest, cured
}

// takeIn puts cured findings under an entry, which then weighs as the gravest of them. Its advice replaces theirs.
func (e *entry) takeIn(cured []report.Finding, root report.Root) {
	for _, finding := range cured {
		finding.Fix, finding.Snippet = "", ""
		under := findingEntry(finding, root, nil)
		if under.weight > e.weight {
			e.weight, e.icon = under.weight, under.icon
		}
		e.urgency = max(e.urgency, under.urgency+1)
		e.cures = append(e.cures, under)
	}
}

func (e entry) curesTitle() string {
	return prose.Pick(e.MovedBlocks, "This block also cures ", "These blocks also cure ") + prose.Count(len(e.cures), "finding")
}

func findingEntry(finding report.Finding, root report.Root, blocked map[string]bool) entry {
	weight := rules.Weight(finding.Severity)
	e := entry{Finding: finding, weight: weight, urgency: 2 * weight, icon: severityIcons[weight]}
	if finding.Accepted {
		e.icon = strings.TrimSpace(accepted)
	}
	if finding.Exception != nil {
		e.urgency = max(e.urgency, 1) // it stays in view, though it is a note
	}
	// What explains a block, and holds the way out, comes right after the blocks, or first among them.
	explains := rules.TraitsOf(finding).Explains
	if weight > 0 && !finding.Pending && explains != nil && explains(root, finding) && namesAny(finding, blocked) {
		e.urgency, e.explains = e.urgency+1, true
	}
	return e
}

func namesAny(finding report.Finding, addresses map[string]bool) bool {
	return slices.ContainsFunc(finding.Addresses, func(address string) bool { return addresses[address] })
}

func remarks(root string, problems []report.Problem, notices []string) []entry {
	var list []entry
	for _, p := range problems {
		list = append(list, entry{
			Finding: report.Finding{Summary: p.Summary, Fix: p.Fix, File: p.File, Line: p.Line},
			weight:  problemWeight, urgency: 2 * problemWeight, icon: "❌", root: root, detail: p.Detail, cause: p.Cause,
		})
	}
	for _, notice := range notices {
		list = append(list, entry{Finding: report.Finding{Summary: notice}, weight: 1, urgency: 1, icon: "⚙️", root: root})
	}
	return list
}

func addressesOf(findings []report.Finding, keep func(report.Finding) bool) map[string]bool {
	addresses := map[string]bool{}
	for _, finding := range findings {
		if keep(finding) {
			for _, address := range finding.Addresses {
				addresses[address] = true
			}
		}
	}
	return addresses
}

func readersNotice(readers []report.Reader) []string {
	var dirs, outputs []string
	for _, reader := range readers {
		dirs = append(dirs, reader.Dir)
		outputs = append(outputs, reader.Outputs...)
	}
	if len(dirs) == 0 {
		return nil
	}
	slices.Sort(outputs)
	outputs = slices.Compact(outputs)
	return []string{prose.Codes(dirs, 8) + prose.Pick(len(dirs), " reads", " read") + " the changed " +
		prose.Pick(len(outputs), "output ", "outputs ") +
		prose.Codes(outputs, 3) + ". That shows in " + prose.Pick(len(dirs), "its plan", "their plans") +
		" only once this is applied."}
}
