package testbed

import (
	"cmp"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Object is a JSON object on the wire.
type Object = map[string]any

func (g *GitHub) routes() http.Handler {
	mux := http.NewServeMux()
	for _, routes := range []map[string]http.HandlerFunc{g.pullRoutes(), g.commentRoutes(), g.runRoutes(), {
		"GET /contents/{path...}":               g.contents,
		"GET /compare/{range}":                  g.compare,
		"GET /collaborators/{login}/permission": g.permission,
		"GET /git/matching-refs/{prefix...}":    g.matchingRefs,
		"POST /statuses/{sha}":                  g.addStatus,
		"GET /commits/{sha}/statuses":           g.listStatuses,
		"POST /labels":                          func(w http.ResponseWriter, r *http.Request) { reply(w, http.StatusCreated, decode[Object](r)) },
	}} {
		for route, handler := range routes {
			mux.HandleFunc(strings.Replace(route, " ", " /repos/"+Repository, 1), handler)
		}
	}
	mux.HandleFunc("GET /orgs/acme/teams/{slug}", g.team)
	mux.HandleFunc("GET /orgs/acme/teams/{slug}/memberships/{login}", g.team)
	g.addIssueRoutes(mux)
	mux.HandleFunc("GET /user", func(w http.ResponseWriter, _ *http.Request) {
		if strings.HasSuffix(g.Login, "[bot]") {
			refuse(w, http.StatusForbidden, "Resource not accessible by integration")
			return
		}
		reply(w, http.StatusOK, Object{"login": g.Login})
	})
	mux.HandleFunc("POST /graphql", g.graphQL)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { refuse(w, http.StatusNotFound, "Not Found") })
	return mux
}

func page[T any](w http.ResponseWriter, r *http.Request, items []T) {
	query := r.URL.Query()
	number, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "30"))
	size = min(size, 100)
	if number*size < len(items) {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=%d&per_page=%d>; rel="next"`, r.Host, r.URL.Path, number+1, size))
	}
	reply(w, http.StatusOK, append([]T{}, items[min((number-1)*size, len(items)):min(number*size, len(items))]...))
}

func (g *GitHub) contents(w http.ResponseWriter, r *http.Request) {
	files := g.OtherFiles[r.URL.Query().Get("ref")]
	if r.URL.Query().Get("ref") == "main" {
		files = g.BaseFiles
	}
	switch text, exists := files[r.PathValue("path")]; {
	case files == nil:
		refuse(w, http.StatusNotFound, "No commit found for the ref")
	case !exists && len(listing(files, r.PathValue("path"))) > 0:
		reply(w, http.StatusOK, listing(files, r.PathValue("path")))
	case !exists:
		refuse(w, http.StatusNotFound, "Not Found")
	default:
		reply(w, http.StatusOK, Object{"type": "file", "encoding": "base64", "content": base64.StdEncoding.EncodeToString([]byte(text))})
	}
}

func listing(files map[string]string, dir string) (entries []Object) {
	byName := map[string]Object{}
	for file, text := range files {
		below, inside := strings.CutPrefix(file, dir+"/")
		switch name, _, deeper := strings.Cut(below, "/"); {
		case inside && deeper:
			byName[name] = Object{"name": name, "type": "dir", "size": 0}
		case inside:
			blob := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text))
			byName[name] = Object{"name": name, "type": "file", "size": len(text), "sha": fmt.Sprintf("%x", blob), "download_url": "https://raw.invalid/" + file}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		entries = append(entries, byName[name])
	}
	return entries
}

func (g *GitHub) compare(w http.ResponseWriter, r *http.Request) {
	if compared, known := g.Comparisons[r.PathValue("range")]; known {
		reply(w, http.StatusOK, compared)
	} else {
		refuse(w, http.StatusNotFound, "Not Found")
	}
}

func (g *GitHub) addStatus(w http.ResponseWriter, r *http.Request) {
	status := decode[Status](r)
	status.SHA, status.Creator, status.Created = r.PathValue("sha"), Account(g.Login), g.Now()
	if utf8.RuneCountInString(status.Description) > 140 || strings.ContainsFunc(status.Description, func(r rune) bool { return r > 0xffff }) ||
		!slices.Contains([]string{"pending", "success", "failure", "error"}, status.State) {
		refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
		return
	}
	g.Statuses = append(g.Statuses, status)
	reply(w, http.StatusCreated, status)
}

func (g *GitHub) listStatuses(w http.ResponseWriter, r *http.Request) {
	history := slices.DeleteFunc(slices.Clone(g.Statuses), func(s Status) bool { return s.SHA != r.PathValue("sha") })
	slices.Reverse(history)
	page(w, r, history)
}
