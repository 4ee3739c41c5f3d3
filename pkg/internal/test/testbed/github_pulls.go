package testbed

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Pull is a pull request.
type Pull struct {
	Number                     int
	Author                     string
	Head, HeadRepository, Base string
	// Into is the base branch, if that is not main.
	Into string
	// Files are as the API lists them.
	Files  []Object
	Labels []string
	// Committers are the accounts behind its commits.
	Committers []string
	// MergedAs is the commit on main, once it is merged.
	MergedAs string
	// Closed is for one that was closed without a merge.
	Closed bool
}

// AddPull opens another pull request.
func (g *GitHub) AddPull(number int) *Pull {
	g.others[number] = &Pull{Number: number, Author: "author", Head: fmt.Sprintf("%040d", number), HeadRepository: Repository, Base: g.Base}
	return g.others[number]
}

// Open makes the pull request the difference between two commits of a machine's repository.
func (p *Pull) Open(m *Machine, base, head string) {
	p.Base, p.Head, p.Files = base, head, Diff(m, base, head)
}

// Diff lists the files that differ between two commits, as the API does.
func Diff(m *Machine, base, head string) []Object {
	files := []Object{}
	for line := range strings.Lines(m.Run("git", "diff", "--name-status", "--find-renames", base, head)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		_, hunks, _ := strings.Cut(m.Run("git", append([]string{"diff", "--find-renames", base, head, "--"}, fields[1:]...)...), "\n@@")
		file := Object{"filename": fields[len(fields)-1], "status": map[byte]string{'A': "added", 'D': "removed", 'M': "modified", 'R': "renamed"}[line[0]]}
		if hunks != "" {
			file["patch"] = "@@" + hunks
		}
		if line[0] == 'R' {
			file["previous_filename"] = fields[1]
		}
		files = append(files, file)
	}
	return files
}

// PullRequest is the pull request as the API and events give it.
func (p *Pull) PullRequest() Object {
	labels := []Object{}
	for _, name := range p.Labels {
		labels = append(labels, Object{"name": name})
	}
	repository := func(name string) Object { return Object{"full_name": name} }
	pull := Object{
		"number": p.Number, "labels": labels, "state": "open", "user": Account(p.Author), "created_at": epoch,
		"head": Object{"sha": p.Head, "ref": "change", "repo": repository(p.HeadRepository)},
		"base": Object{"sha": p.Base, "ref": cmp.Or(p.Into, "main"), "repo": repository(Repository)},
	}
	if p.Closed {
		pull["state"] = "closed"
	}
	if p.MergedAs != "" {
		pull["state"], pull["merged_at"], pull["merge_commit_sha"] = "closed", epoch.Add(time.Hour), p.MergedAs
	}
	return pull
}

// withPull answers 404 for a pull request that does not exist.
func (g *GitHub) withPull(handle func(*Pull, http.ResponseWriter, *http.Request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(r.PathValue("number"))
		if pull := g.pulls()[number]; pull != nil {
			handle(pull, w, r)
		} else {
			refuse(w, http.StatusNotFound, "Not Found")
		}
	}
}

func (g *GitHub) pulls() map[int]*Pull {
	all := maps.Clone(g.others)
	all[g.Number] = &g.Pull
	return all
}

func (g *GitHub) listPulls(keep func(*Pull, *http.Request) bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var listed []Object
		for _, pull := range slices.SortedFunc(maps.Values(g.pulls()), func(a, b *Pull) int { return cmp.Compare(b.Number, a.Number) }) {
			if keep(pull, r) {
				listed = append(listed, pull.PullRequest())
			}
		}
		page(w, r, listed)
	}
}

func (g *GitHub) pullRoutes() map[string]http.HandlerFunc {
	return map[string]http.HandlerFunc{
		"GET /pulls": g.listPulls(func(p *Pull, _ *http.Request) bool { return p.MergedAs == "" && !p.Closed }),
		"GET /commits/{sha}/pulls": g.listPulls(func(p *Pull, r *http.Request) bool {
			return p.MergedAs == r.PathValue("sha") || p.Head == r.PathValue("sha")
		}),
		"GET /pulls/{number}":       g.withPull(func(p *Pull, w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, p.PullRequest()) }),
		"GET /pulls/{number}/files": g.withPull(func(p *Pull, w http.ResponseWriter, r *http.Request) { page(w, r, p.Files[:min(len(p.Files), 3000)]) }),
		"GET /pulls/{number}/commits": g.withPull(func(p *Pull, w http.ResponseWriter, r *http.Request) {
			var commits []Object
			for _, login := range append([]string{p.Author}, p.Committers...) {
				commits = append(commits, Object{"sha": p.Head, "author": Account(login), "committer": Account(login), "commit": Object{"message": "change"}})
			}
			page(w, r, commits[:min(len(commits), 250)])
		}),
		"POST /issues/{number}/labels":          g.withPull(addLabels),
		"DELETE /issues/{number}/labels/{name}": g.withPull(removeLabel),
	}
}

func addLabels(p *Pull, w http.ResponseWriter, r *http.Request) {
	for _, name := range decode[struct{ Labels []string }](r).Labels {
		if utf8.RuneCountInString(name) > 50 {
			refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
			return
		}
		if !slices.Contains(p.Labels, name) {
			p.Labels = append(p.Labels, name)
		}
	}
	reply(w, http.StatusOK, p.PullRequest()["labels"])
}

func removeLabel(p *Pull, w http.ResponseWriter, r *http.Request) {
	at := slices.Index(p.Labels, r.PathValue("name"))
	if at < 0 {
		refuse(w, http.StatusNotFound, "Label does not exist")
		return
	}
	p.Labels = slices.Delete(p.Labels, at, at+1)
	reply(w, http.StatusOK, p.PullRequest()["labels"])
}
