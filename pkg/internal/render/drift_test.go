package render

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

var issuePage = Page{Limit: IssueLimit}

func sorted(roots ...report.Root) Drift {
	r := &report.Report{Roots: roots}
	gate.Decide(r, gate.OnBlock)
	return SortDrift(r)
}

func TestWhatCountsAsClean(t *testing.T) {
	changing := func(changes ...report.Change) report.Root { return report.Root{Changes: changes} }
	finding := func(rule string, severity report.Severity) report.Root {
		return report.Root{Findings: []report.Finding{{Rule: rule, Severity: severity}}}
	}
	gone := report.Change{Address: "a.gone", Action: report.Create, Drift: true}
	follower := report.Change{Address: "a.user", Action: report.Update, Attributes: []report.Attribute{{Path: "id", After: "(known after apply)"}}}
	const clean, drifted, unapplied, unchecked = "No drift in 1 root", "1 root drifted", "1 root not applied", "1 root not checked"
	for name, c := range map[string]struct {
		root report.Root
		want string
	}{
		"no changes":             {finding("no-locking", report.SeverityWarn), clean},
		"a read":                 {changing(report.Change{Address: "data.a.b", Action: report.Read}), clean},
		"another machine's file": {changing(report.Change{Address: `module.m["a"].local_file.f`, Action: report.Create}), clean},
		"a name like it":         {changing(report.Change{Address: "module.local_file.a.b", Action: report.Create}), unapplied},
		"an output":              {changing(report.Change{Address: "output.a", Action: report.Create}), unapplied},
		"a move":                 {changing(report.Change{Address: "a.b", Action: report.Keep, MovedFrom: "a.a"}), unapplied},
		"what follows drift":     {changing(gone, follower), drifted},
		"what may follow either": {changing(gone, follower, report.Change{Address: "a.new", Action: report.Create}), drifted + ", " + unapplied},
		"a failed plan":          {report.Root{Errors: []report.Problem{{Summary: "No."}}}, unchecked},
		"a lock, its rule off":   {report.Root{Lock: &report.Lock{State: report.LockHeld}}, unchecked},
		"a targeted plan":        {finding("plan-incomplete", report.SeverityWarn), unchecked},
		"an unread lock":         {finding("lock-unknown", report.SeverityWarn), clean},
		"one that blocks":        {finding("lock-unknown", report.SeverityBlock), unchecked},
	} {
		d := sorted(c.root)
		testbed.Equal(t, name, fmt.Sprint(d.headline(), d.Clean()), fmt.Sprint(c.want, c.want == clean))
	}
	testbed.Equal(t, "no roots", sorted().Clean(), false)
	testbed.Equal(t, "no verdict", SortDrift(&report.Report{Roots: []report.Root{{}}}).Clean(), false)
}

func TestOneResourceCanBeDriftedAndUnapplied(t *testing.T) {
	text := sorted(report.Root{Changes: []report.Change{{Address: "a.b", Action: report.Update, Attributes: []report.Attribute{
		{Path: "by_hand", Before: "1", After: "2", Drift: true}, {Path: "in_code", Before: "3", After: "4"},
	}}}}).Markdown(issuePage)
	drifted, unapplied, _ := strings.Cut(text, "#### Merged but not applied")
	testbed.Contains(t, drifted, "by_hand: 1 → 2")
	testbed.Lacks(t, drifted, "in_code")
	testbed.Contains(t, unapplied, "in_code: 3 → 4")
	testbed.Lacks(t, unapplied, "by_hand")
}

func TestDriftOf500RootsFitsAndNamesEach(t *testing.T) {
	for count, c := range map[int]struct{ has, lacks string }{
		10:  {"size: 1 → 2", "To fit"},
		100: {"! update 85 resources of type a in 85 roots", "To fit"},
		500: {"size: 1 → 2", "a.drifted_499"},
	} {
		var roots []report.Root
		var names []string
		for i := range count {
			root := report.Root{Dir: fmt.Sprintf("accounts/production/eu-west-1/service-%d", i), Changes: []report.Change{
				{Address: fmt.Sprint("a.drifted_", i), Action: report.Update, Drift: true, Attributes: []report.Attribute{
					{Path: "size", Before: "1", After: "2", Drift: true}, {Path: "policy", Before: strings.Repeat("x", 900), Drift: true},
				}},
				{Address: fmt.Sprint("a.merged_", i), Action: report.Delete},
			}}
			if i%7 == 0 {
				root.Lock = &report.Lock{State: report.LockHeld, ID: fmt.Sprint(i), Created: time.Unix(int64(i)*60, 0)}
			}
			roots, names = append(roots, root), append(names, "`"+root.Dir+"`")
		}
		text := sorted(roots...).Markdown(issuePage)
		testbed.Equal(t, "fits", len(text) <= IssueLimit, true)
		testbed.Contains(t, text, append(names, c.has, "The state is locked")...)
		testbed.Lacks(t, text, c.lacks)
	}
}

// hostileDrift has a text in every string of each section.
func hostileDrift(s string, copies int) Drift {
	r := everywhere(s)
	root := r.Roots[0]
	root.Findings[0].Addresses, r.Roots = []string{s}, nil
	for i := range copies {
		drifted, locked := root, root
		drifted.Changes = []report.Change{root.Changes[0]}
		drifted.Changes[0].Drift, drifted.Changes[0].Address = true, fmt.Sprint(s, i)
		locked.Lock = &report.Lock{State: report.LockHeld, Who: "x" + s}
		r.Roots = append(r.Roots, root, drifted, locked)
	}
	return SortDrift(r)
}

func TestDriftTextStaysText(t *testing.T) {
	want, _ := parsed(hostileDrift("x", 1).Markdown(Page{Limit: IssueLimit, Header: "x"}))
	for _, s := range []string{"```\n# a", "`` @team #1 GH-1", "</details><!-- as of -->", "\n\n- [a](https://a.io) | *b*", "<!--"} {
		structure, outsideCode := parsed(hostileDrift(s, 1).Markdown(Page{Limit: IssueLimit, Header: s}))
		testbed.Equal(t, s, structure, want)
		testbed.Equal(t, "mentions", notifies.FindAllString(outsideCode, -1), nil)
	}
}

func TestAnyDriftFits(t *testing.T) {
	text := hostileDrift(strings.Repeat("주문🛑<`\n", 300), 100).Markdown(issuePage)
	testbed.Equal(t, "fits", len(text) <= IssueLimit, true)
	testbed.Contains(t, text, "#### Not checked", "#### Changed outside", "#### Merged but", "To fit")
}
