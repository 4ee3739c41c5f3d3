package experiment

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func changed(name, before, after string) File {
	return File{Path: name, OldPath: name, Before: []byte(before), After: []byte(after)}
}

func placesOf(edits []*Edit) string {
	var places []string
	for _, edit := range edits {
		places = append(places, fmt.Sprintf("%s:%d", edit.File, edit.Line))
	}
	slices.Sort(places)
	return strings.Join(places, " ")
}

func TestSplitting(t *testing.T) {
	for name, c := range map[string]struct {
		file File
		want string
	}{
		"neighbours":        {changed("a.tfvars", "a = 1\nb = 1\n", "a = 2\nb = 2\n"), "a.tfvars:1 a.tfvars:2"},
		"realigned":         {changed("a.tfvars", "a = 1\nb = 1\n", "a    = 1\nlong = 2\nb    = 1\n"), "a.tfvars:2"},
		"added and changed": {changed("a.tfvars", "a = 1\n", "z = [\n  1,\n]\na = 2\n"), "a.tfvars:1 a.tfvars:4"},
		"line endings":      {changed("a.yml", "a: 1\nb: 1\n", "a: 1\r\nb: 2\r\n"), "a.yml:2"},
		"a list's item":     {changed("a.yml", "l:\n- n: 1\n", "l:\n- n: 0\n  m: 0\n- n: 1\n"), "a.yml:2"},
		"a removal":         {changed("a.tfvars", "a = 1\nb = 1\nc = 1\n", "a = 1\nc = 1\n"), "a.tfvars:2"},
		"after a comment":   {changed("a.tf", "", "\n# why\nlocals {\n}\n"), "a.tf:3"},
		"a heredoc":         {changed("a.tfvars", "", "a = <<X\nb = 1\nX\n"), "a.tfvars:1"},
		"a lock file":       {changed(".terraform.lock.hcl", "p {\nversion = 1\nx\nh1\n}\n", "p {\nversion = 2\nx\nh2\n}\n"), ".terraform.lock.hcl:2"},
		"a deleted file":    {File{Path: "a.tf", OldPath: "a.tf", Before: []byte("locals {}\n")}, "a.tf:0"},
	} {
		testbed.Equal(t, name, placesOf(Edits([]File{c.file}, 10)), c.want)
	}
}

func TestUndoingAllEditsGivesTheBase(t *testing.T) {
	line := rapid.SampledFrom([]string{"a = 1\n", "a = 2\n", "b = [\n", "]\n", "c {\n", "}\n", "\n", "# x\n", "d = <<X\n", "X\n"})
	testbed.Property(t, func(t *rapid.T) {
		before, after := strings.Join(rapid.SliceOf(line).Draw(t, "before"), ""), strings.Join(rapid.SliceOf(line).Draw(t, "after"), "")
		name := rapid.SampledFrom([]string{"a.tf", "a.yml"}).Draw(t, "name")
		undone, edited := Undo(Edits([]File{changed(name, before, after)}, 1000))[name]
		if edited != (before != after) || edited && string(undone) != before {
			t.Fatalf("got %q", undone)
		}
	})
}

func TestSwappedNamesAreBothRestored(t *testing.T) {
	base := Base([]File{
		{Path: "b", OldPath: "a", Before: []byte("1"), After: []byte("1")},
		{Path: "c", OldPath: "b", Before: []byte("2"), After: []byte("2")},
	})
	testbed.Equal(t, "files", base, Files{"a": []byte("1"), "b": []byte("2"), "c": nil})
}

func TestWhatMustBeUndoneTogether(t *testing.T) {
	const call = "module \"m\" {\n  version = %q\n  same = 1\n%s}\n"
	for name, c := range map[string]struct {
		files []File
		// want has, for the last edit, all that goes with it.
		want string
	}{
		"a new variable and its use": {
			[]File{changed("v.tf", "", "variable \"x\" {}\n"), changed("m.tf", "a = 1\n", "a = var.x\n")}, "m.tf:1 v.tf:1",
		},
		"an old use and its local": {
			[]File{changed("m.tf", "a = local.x\n", "a = 1\n"), changed("l.tf", "locals {\n  x = 1\n}\n", "locals {\n}\n")}, "l.tf:2 m.tf:1",
		},
		"a block that moves": {
			[]File{changed("a.tf", "resource \"t\" \"n\" {}\n#\n", "#\n"), changed("b.tf", "", "resource \"t\" \"n\" {}\n")}, "a.tf:1 b.tf:1",
		},
		"a moved block and the new key": {[]File{
			changed("m.tf", "", "moved {\n  from = t.n\n  to = t.n[\"a\"]\n}\n"),
			changed("n.tf", "resource \"t\" \"n\" {\n}\n", "resource \"t\" \"n\" {\n  for_each = var.keys\n}\n"),
		}, "m.tf:1 n.tf:2"},
		"an upgrade and its new input": {
			[]File{changed("m.tf", fmt.Sprintf(call, "1", ""), fmt.Sprintf(call, "2", "  extra = 1\n"))}, "m.tf:2 m.tf:4",
		},
		"unrelated": {[]File{changed("a.tf", "a = 1\n", "a = 2\n"), changed("b.tf", "b = 1\n", "b = 2\n")}, "b.tf:1"},
	} {
		edits := Edits(c.files, 10)
		testbed.Equal(t, name, placesOf(WithNeeds(edits[len(edits)-1])), c.want)
	}
}

// searchAmong searches 16 edits, with an outcome that follows from the lines that are undone.
func searchAmong(search Search, outcome func(undone func(line int) bool) Outcome) (found string, plans int) {
	var before, after strings.Builder
	for i := range 16 {
		fmt.Fprintf(&before, "v%d = 1\n", i)
		fmt.Fprintf(&after, "v%d = 2\n", i)
	}
	made := map[string]bool{}
	search.Edits = Edits([]File{changed("a.tfvars", before.String(), after.String())}, 16)
	search.Without = func(undone []*Edit) Outcome {
		made[placesOf(undone)] = true
		return outcome(func(line int) bool { return slices.ContainsFunc(undone, func(e *Edit) bool { return e.Line == line }) })
	}
	return placesOf(search.Run()), len(made)
}

func goesIf(holds bool) Outcome {
	if holds {
		return Goes
	}
	return Stays
}

func TestOneEditAmongSixteen(t *testing.T) {
	for cause := 1; cause <= 16; cause++ {
		for guess, most := range map[int]int{0: 5, cause: 1, cause%16 + 1: 6} {
			found, plans := searchAmong(Search{Guess: report.Place{File: "a.tfvars", Line: guess}},
				func(undone func(int) bool) Outcome { return goesIf(undone(cause)) })
			testbed.Equal(t, "the cause", found, fmt.Sprint("a.tfvars:", cause))
			if plans > most {
				t.Errorf("line %d took %d plans with the guess %d", cause, plans, guess)
			}
		}
	}
}

func TestHarderSearches(t *testing.T) {
	for name, c := range map[string]struct {
		search  Search
		outcome func(undone func(int) bool) Outcome
		want    string
	}{
		"each of two is enough to cause it": {
			Search{}, func(undone func(int) bool) Outcome { return goesIf(undone(3) && undone(9)) }, "a.tfvars:3 a.tfvars:9",
		},
		"two that only plan together": {Search{}, func(undone func(int) bool) Outcome {
			if undone(8) != undone(9) {
				return Unknown
			}
			return goesIf(undone(5))
		}, "a.tfvars:5"},
		"every trial fails":           {Search{}, func(func(int) bool) Outcome { return Unknown }, ""},
		"no trial ever has the thing": {Search{NeedsControl: true}, func(func(int) bool) Outcome { return Goes }, ""},
		"the trials run out": {Search{}, func(undone func(int) bool) Outcome {
			if undone(1) != undone(2) {
				return Untried
			}
			return goesIf(undone(2))
		}, ""},
		"it takes too many": {Search{}, func(undone func(int) bool) Outcome {
			return goesIf(undone(2) && undone(4) && undone(6) && undone(8))
		}, ""},
	} {
		found, _ := searchAmong(c.search, c.outcome)
		testbed.Equal(t, name, found, c.want)
	}
}

func TestOfSeveralCausesTheGuessComesFirst(t *testing.T) {
	for _, line := range []int{1, 2} {
		search := Search{
			Edits:   Edits([]File{changed("a.tfvars", "a = 1\nb = 1\n", "a = 2\nb = 2\n")}, 2),
			Guess:   report.Place{File: "a.tfvars", Line: line},
			Without: func(undone []*Edit) Outcome { return goesIf(len(undone) == 2) },
		}
		testbed.Equal(t, "the first", search.Run()[0].Place, search.Guess)
	}
}

func TestProgramsAreNotRestored(t *testing.T) {
	const login = "provider \"kubernetes\" {\n  host = %q\n  exec {\n    command = %q\n  }\n}\n"
	for name, c := range map[string]struct {
		file File
		want bool
	}{
		"a data source":  {changed("a.tf", "data \"external\" \"x\" {}\n", ""), true},
		"in JSON":        {changed("a.tf.json", `{"data": {"external": {}}}`, "{}"), true},
		"a hook":         {changed("terragrunt.hcl", "terraform {\n  before_hook \"x\" {}\n}\n", ""), true},
		"another login":  {changed("a.tf", fmt.Sprintf(login, "a", "old"), fmt.Sprintf(login, "a", "new")), true},
		"the same login": {changed("a.tf", fmt.Sprintf(login, "a", "aws"), fmt.Sprintf(login, "b", "aws")), false},
		"only words":     {changed("README.md", "data \"external\" \"x\" {}\n", ""), false},
	} {
		testbed.Equal(t, name, c.file.RestoresAProgram(), c.want)
	}
}
