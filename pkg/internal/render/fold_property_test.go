package render

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

// drawRoot draws from few choices, so that much is alike. ROOT stands for the root's own name.
func drawRoot(t *rapid.T) (root report.Root) {
	for block := range rapid.IntRange(0, 6).Draw(t, "blocks") {
		action := rapid.SampledFrom([]report.Action{report.Update, report.Update, report.Create, report.Replace, report.Delete}).Draw(t, "action")
		form := rapid.SampledFrom([]string{`t%d.b[%d]`, `t%d.b["k%d"]`, `t%d.b%d`}).Draw(t, "address")
		value := rapid.SampledFrom([]string{`"a"`, `"b"`, `"x-KEY"`, `"x-ROOT"`, `"uNUMBER"`})
		path, before, after := rapid.SampledFrom([]string{"p", "q"}).Draw(t, "path"), value.Draw(t, "before"), value.Draw(t, "after")
		rule, says := rapid.SampledFrom([]string{"", "", "drift", "exposure"}).Draw(t, "rule"), value.Draw(t, "finding")
		severity := rapid.SampledFrom([]report.Severity{report.SeverityNote, report.SeverityWarn, report.SeverityBlock}).Draw(t, "severity")
		pending := rapid.IntRange(0, 5).Draw(t, "pending") == 5
		for n := range rapid.SampledFrom([]int{1, 2, 5, 30}).Draw(t, "instances") {
			change := report.Change{Address: fmt.Sprintf(form, block, n), Action: action, Pending: pending}
			own := strings.NewReplacer("KEY", ownKey(change.Address), "NUMBER", strconv.Itoa(n)).Replace
			if action != report.Delete {
				change.Attributes = []report.Attribute{{Path: path, Before: own(before), After: own(after)}}
			}
			root.Changes = append(root.Changes, change)
			if rule != "" {
				root.Findings = append(root.Findings, report.Finding{
					Rule: rule, Severity: severity, Addresses: []string{change.Address},
					Summary: "`" + change.Address + "` gets `" + own(says) + "`.",
				})
			}
		}
	}
	return root
}

func ownKey(address string) string {
	if _, key, keyed := strings.Cut(address, "["); keyed {
		return strings.Trim(key, `"]`)
	}
	return address[strings.Index(address, ".")+1:]
}

func drawReport(t *rapid.T) *report.Report {
	models := rapid.SliceOfN(rapid.Custom(drawRoot), 1, 4).Draw(t, "models")
	var roots []report.Root
	for n := range rapid.SampledFrom([]int{1, 2, 5, 25}).Draw(t, "roots") {
		model := models[rapid.IntRange(0, len(models)-1).Draw(t, "model")]
		root := report.Root{Dir: fmt.Sprint("r", n)}
		own := strings.NewReplacer("ROOT", root.Dir).Replace
		for _, change := range model.Changes {
			change.Attributes = withValues(change.Attributes, own)
			root.Changes = append(root.Changes, change)
		}
		for _, finding := range model.Findings {
			finding.Summary = own(finding.Summary)
			root.Findings = append(root.Findings, finding)
		}
		roots = append(roots, root)
	}
	return decided(roots...)
}

var (
	titleLine     = regexp.MustCompile(`^[-+!] (create|update|replace|destroy) (?:(\d+) .*|(\S+)(?: …)?)$`)
	rootLine      = regexp.MustCompile(`^(?:@@ |Root )(r\d+)`)
	valueLine     = regexp.MustCompile(`^! {5}(\w): (.*) → (.*)$`)
	namesLine     = regexp.MustCompile(`^# {5}(t\d+\.\w+)(\[.*\])?(?: \(was (.*)\))?(?: in (.*))?$`)
	unnamedLine   = regexp.MustCompile(`^# {5}… and (\d+) more$`)
	unlistedLine  = regexp.MustCompile(`^# (\d+) changes? not listed$`)
	findingLine   = regexp.MustCompile(`(?m)^(⚠️|🛑|ℹ️|\s*(warn|block|note)) .*\x60t\d`)
	countedInText = regexp.MustCompile(`(?m)^(\d+) more like it\.$|^ *… and (\d+) more\.$|leaves out (\d+) finding`)
)

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// A reader takes a rendered diff as a person would, and holds each thing that it says against the report.
type reader struct {
	t       *rapid.T
	unseen  map[[2]string]report.Change
	counted int
	// These are of the entry that is being read. Its title promises so many changes, and accounted are named or counted.
	root, verb          string
	values, named       [][]string
	promised, accounted int
}

func (r *reader) endEntry() {
	if r.accounted != 0 && r.accounted != r.promised {
		r.t.Fatalf("an entry of %d accounts for %d", r.promised, r.accounted)
	}
	for _, named := range r.named {
		root, address, was := named[0], named[1], named[2]
		change, ok := r.unseen[[2]string{root, address}]
		if !ok || actionWords[change.Action].word != r.verb {
			r.t.Fatalf("%s %s in %s is named twice, or is not in the plan", r.verb, address, root)
		}
		delete(r.unseen, [2]string{root, address})
		fill := strings.NewReplacer("‹key›", ownKey(address), "‹name›", ownKey(address), "‹root›", root, "(various)", was).Replace
		for _, value := range r.values {
			if said := (report.Attribute{Path: value[1], Before: fill(value[2]), After: fill(value[3])}); fmt.Sprint(said) != fmt.Sprint(change.Attributes[0]) {
				r.t.Fatalf("%s in %s: said %v, planned %v", address, root, said, change.Attributes)
			}
		}
	}
	r.values, r.named, r.accounted = nil, nil, 0
}

func (r *reader) name(line []string) {
	keys, roots := strings.Split(line[2], ", "), []string{r.root}
	if line[4] != "" {
		roots = strings.Split(line[4], ", ")
	}
	for _, root := range roots {
		for _, key := range keys {
			expanded := []string{key}
			if from, to, isRange := strings.Cut(strings.Trim(key, "[]"), "…"); isRange {
				expanded = nil
				for n := number(from); n <= number(to); n++ {
					expanded = append(expanded, fmt.Sprintf("[%d]", n))
				}
			}
			for _, key := range expanded {
				r.named = append(r.named, []string{root, line[1] + key, line[3]})
				r.accounted++
			}
		}
	}
}

// readChanges fails unless each change is shown or counted exactly once, and gives the number that are not named.
func readChanges(t *rapid.T, whole *report.Report, text string) int {
	r := &reader{t: t, root: "r0", unseen: map[[2]string]report.Change{}}
	for _, root := range whole.Roots {
		for _, change := range root.Changes {
			r.unseen[[2]string{root.Dir, change.Address}] = change
		}
	}
	total := len(r.unseen)
	for line := range strings.SplitSeq(text, "\n") {
		if m := titleLine.FindStringSubmatch(line); m != nil {
			r.endEntry()
			r.verb, r.promised = m[1], max(1, number(m[2]))
			r.counted += r.promised
			if m[3] != "" {
				r.name([]string{"", m[3], "", "", ""})
			}
		} else if m := rootLine.FindStringSubmatch(line); m != nil {
			r.root = m[1]
		} else if m := valueLine.FindStringSubmatch(line); m != nil {
			r.values = append(r.values, m)
		} else if m := namesLine.FindStringSubmatch(line); m != nil {
			r.name(m)
		} else if m := unnamedLine.FindStringSubmatch(line); m != nil {
			r.accounted += number(m[1])
		} else if m := unlistedLine.FindStringSubmatch(line); m != nil {
			r.counted += number(m[1])
		}
	}
	r.endEntry()
	if r.counted != total {
		t.Fatalf("%d changes are shown or counted, of %d", r.counted, total)
	}
	return len(r.unseen)
}

// readFindings adds up the findings that are shown and those that are counted.
func readFindings(text string) int {
	told := len(findingLine.FindAllString(text, -1))
	for _, m := range countedInText.FindAllStringSubmatch(text, -1) {
		told += number(m[1] + m[2] + m[3])
	}
	return told
}

// distinctFindings counts the findings of like roots once. It fails if roots that say different things are taken for alike.
func distinctFindings(t *rapid.T, whole *report.Report) (count int) {
	said := map[string][]string{}
	for _, root := range whole.Roots {
		for _, f := range root.Findings {
			said[root.Dir] = append(said[root.Dir], fmt.Sprint(f.Rule, f.Severity, strings.ReplaceAll(f.Summary, root.Dir, "")))
		}
	}
	for _, c := range clusters(summary.ByRisk(whole.Roots)) {
		count += len(c.Findings)
		for _, name := range c.names {
			if !slices.Equal(said[name], said[c.Dir]) {
				t.Fatalf("%s stands for %s, whose findings differ", c.Dir, name)
			}
		}
	}
	return count
}

func TestFoldingLosesNothing(t *testing.T) {
	testbed.Property(t, func(t *rapid.T) {
		whole := drawReport(t)
		findings := distinctFindings(t, whole)
		for _, limit := range []int{rapid.IntRange(1500, 6000).Draw(t, "small"), rapid.IntRange(6000, CommentLimit).Draw(t, "large"), SummaryLimit} {
			text := Markdown(whole, Page{FailOn: gate.OnBlock, Limit: limit})
			t.Log(text)
			if len(text) > limit {
				t.Fatalf("%d bytes, of at most %d", len(text), limit)
			}
			if unnamed := readChanges(t, whole, text); limit == SummaryLimit && unnamed > 0 {
				t.Fatalf("%d changes are not named, though there is room", unnamed)
			}
			if told := readFindings(text); told != findings {
				t.Fatalf("%d findings are shown or counted in %d bytes, of %d", told, limit, findings)
			}
		}
		text := Terminal{}.Report(whole, gate.OnBlock)
		t.Log(text)
		readChanges(t, whole, text)
		if told := readFindings(text); told != findings {
			t.Fatalf("the terminal has %d findings, of %d", told, findings)
		}
	})
}
