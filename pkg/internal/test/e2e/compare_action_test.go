package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// A privatePull is a pull request of which the job has one commit, and no remote that it could fetch from.
type privatePull struct {
	*job
	origin      *testbed.Machine
	start, head string
}

// newPrivatePull applies and commits some files. The state lies outside every checkout.
func newPrivatePull(t *testing.T, files ...string) *privatePull {
	p := &privatePull{job: newJob(t, testbed.Terraform(t))}
	p.origin = p.In("../origin")
	p.origin.Write(append(files, ".gitignore", leftovers, "backend.tf", localBackend(p.Home+"/app.tfstate"))...)
	p.origin.Apply("terraform")
	p.start = p.origin.Commit()
	return p
}

// commit adds to the start, as either branch does. A file without a text is deleted.
func (p *privatePull) commit(files ...string) string {
	p.origin.Run("git", "checkout", "--quiet", "--detach", p.start)
	p.origin.Write(files...)
	for i := 0; i < len(files); i += 2 {
		if files[i+1] == "" {
			testbed.Must(p.T, os.Remove(p.origin.Path(files[i])))
		}
	}
	return p.origin.Commit()
}

func (p *privatePull) filesAt(commit string) map[string]string {
	files := map[string]string{}
	for name := range strings.FieldsSeq(p.origin.Run("git", "ls-tree", "-r", "--name-only", commit)) {
		files[name] = p.origin.Expect(0, "git", "show", commit+":"+name).Stdout
	}
	return files
}

// open has GitHub show the head against a base, and checks out their merge or else the head.
func (p *privatePull) open(base, head string, merge bool) {
	g, checkedOut, parted := p.github, head, p.start
	p.head = head
	if merge {
		p.origin.Run("git", "checkout", "--quiet", "--detach", base)
		p.origin.Run("git", "merge", "--quiet", "--no-ff", "--no-edit", head)
		checkedOut, parted = p.origin.Run("git", "rev-parse", "HEAD"), base
		g.Comparisons[head+"..."+checkedOut] = testbed.Object{"files": testbed.Diff(p.origin, head, checkedOut)}
	}
	g.Open(p.origin, p.start, head)
	g.Base, g.BaseFiles, g.OtherFiles = base, p.filesAt(base), map[string]map[string]string{parted: p.filesAt(parted)}
	g.Comparisons[checkedOut+"...main"] = testbed.Object{
		"files": testbed.Diff(p.origin, parted, base), "merge_base_commit": testbed.Object{"sha": parted},
	}
	p.origin.Run("git", "branch", "checked-out", checkedOut)
	p.Run("git", "clone", "--quiet", "--depth=1", "--branch=checked-out", "file://"+p.origin.Dir, ".")
	p.Run("git", "remote", "remove", "origin")
}

func (p *privatePull) dropPatches() {
	for _, file := range p.github.Files {
		delete(file, "patch")
	}
}

func TestTheActionConfirmsAnEditInAShallowCheckout(t *testing.T) {
	t.Parallel()
	const fromMain = "# One.\n# Two.\n# Three.\n"
	padding := strings.Repeat("# Padding.\n", 5)
	old := padding + sixteen("old")
	edited := strings.NewReplacer("k11: old", "k11: new", "k4: old", "k4: new").Replace(old)
	for name, c := range map[string]struct{ merge, patches bool }{
		"the merge":                  {true, true},
		"the merge, without a patch": {true, false},
		"the head, without a patch":  {false, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPrivatePull(t, "main.tf", named16, "settings.yml", old)
			moved := fromMain + old
			if !c.merge {
				moved = strings.Replace(moved, "k11: old", "k11: theirs", 1)
			}
			p.open(p.commit("settings.yml", moved), p.commit("settings.yml", edited), c.merge)
			if !c.patches {
				p.dropPatches()
			}
			testbed.Contains(t, p.step(0), "planning the base commit", "::warning file=settings.yml,line=16,", "edit at settings.yml:16,")
			comment := p.comment().Body
			testbed.Contains(t, comment, "Without the edit at [`settings.yml:16`]("+testbed.Site+"/blob/"+p.head+"/settings.yml#L16), neither")
			testbed.Lacks(t, comment, "value from", "settings.yml:19", "behind its base", "pending")
		})
	}
}

func TestTheActionConfirmsADeletedOrRenamedFile(t *testing.T) {
	t.Parallel()
	const picks = `locals { names = [for name in fileset(path.module, "names/*.txt") : "${name}=${file(name)}"] }` + "\n"
	for name, c := range map[string]struct {
		edit    []string
		patches bool
		link    string
	}{
		"deleted":                  {[]string{"names/a.txt", ""}, true, "[`names/a.txt`](SITE/blob/BASE/names/a.txt)"},
		"deleted, without a patch": {[]string{"names/a.txt", ""}, false, "[`names/a.txt`](SITE/blob/BASE/names/a.txt)"},
		"renamed":                  {[]string{"names/a.txt", "", "names/c.txt", "first\n"}, true, "[`names/c.txt:1`](SITE/blob/HEAD/names/c.txt#L1)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rest := picks + replaceable("md5(join(\",\", local.names))")
			p := newPrivatePull(t, "main.tf", rest+data("note", "input = 1"), "names/a.txt", "first\n", "names/b.txt", "second\n")
			p.open(p.start, p.commit(append(c.edit, "main.tf", rest+data("note", "input = 2"))...), true)
			if !c.patches {
				p.dropPatches()
			}
			testbed.Lacks(t, p.step(0), "file=names/a.txt")
			link := strings.NewReplacer("SITE", testbed.Site, "BASE", p.start, "HEAD", p.head).Replace(c.link)
			testbed.Contains(t, p.comment().Body, "Without the edit at "+link+", it is not replaced.")
		})
	}
}

func TestTheActionShowsPendingWorkApart(t *testing.T) {
	t.Parallel()
	p := newPrivatePull(t, "main.tf", replaceable("1"), "other.tf", data("other", ""))
	p.open(p.commit("main.tf", replaceable("2")), p.commit("mine.tf", data("mine", "")), true)
	log := p.step(0)
	testbed.Contains(t, log, "::warning title=Pending%3A forced-replacement")
	testbed.Lacks(t, log, "file=main.tf")
	testbed.Contains(t, p.comment().Body, "Check: 1 to replace (pending work, not from this pull request)\n", "⚠️ **Pending:** `terraform_data.app`",
		"1 change is pending", "Pending on the base branch: 1 to replace</summary>\n\n```diff\n- replace terraform_data.app")

	report := "--report=" + p.outputs()["report-file"]
	testbed.Lacks(t, p.Expect(0, plangate, "verify", report).Output(), "planning the base commit")
	testbed.Lacks(t, p.step(0, "command=verify", "reports="+p.outputs()["report-file"]), "planning the base commit")
}

func TestTheActionSaysThatABranchIsBehind(t *testing.T) {
	t.Parallel()
	p := newPrivatePull(t, "main.tf", data("a", ""))
	base := p.commit("more.tf", data("theirs", ""))
	p.origin.Apply("terraform")
	p.open(base, p.commit("main.tf", data("a", "input = 1")), false)
	p.step(0)
	testbed.Contains(t, p.comment().Body, "This branch is behind its base, which has since changed `more.tf`.", "Merge the base branch")
	testbed.Lacks(t, p.comment().Body, "pending")
}
