package cost

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/report"
)

// match gives, for each root that has one, the index of its estimate. Where two could be meant, neither is taken.
func (s Source) match(estimates []estimate, roots []report.Root) map[int]int {
	inDir := map[string][]int{}
	for i, root := range roots {
		inDir[root.Dir] = append(inDir[root.Dir], i)
	}
	claims := map[int][]int{}
	for at, e := range estimates {
		dir := s.dirOf(e)
		candidates := inDir[dir]
		// A plan's file that lies at the top, or outside the repository, does not say which root it is of.
		unplaced := e.ofPlan && (dir == "." || !filepath.IsLocal(dir))
		switch {
		case len(estimates) == 1 && len(roots) == 1 && (s.RootUnknown || unplaced):
			return map[int]int{0: 0}
		case unplaced && len(inDir[e.name]) > 0:
			candidates = inDir[e.name]
		case !filepath.IsLocal(dir):
			// Infracost ran in another job or a container, where the repository had another path.
			for rest := dir; len(candidates) == 0 && rest != ""; candidates = inDir[rest] {
				_, rest, _ = strings.Cut(rest, "/")
			}
		}
		candidates = best(candidates, func(i int) int { return e.fit(roots[i]) })
		if len(candidates) == 1 {
			claims[candidates[0]] = append(claims[candidates[0]], at)
		}
	}
	matched := map[int]int{}
	for i, claimants := range claims {
		if claimants = best(claimants, func(at int) int { return estimates[at].fit(roots[i]) }); len(claimants) == 1 {
			matched[i] = claimants[0]
		}
	}
	return matched
}

// dirOf is an estimate's directory from the repository's top. It may lie outside.
func (s Source) dirOf(e estimate) string {
	slashed := func(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }
	dir := slashed(e.fromTop)
	if e.fromTop == "" {
		dir = fspath.Relative(s.Top, fspath.Absolute(s.WorkDir, filepath.FromSlash(slashed(e.path))))
	}
	if e.ofPlan {
		return path.Dir(dir)
	}
	// Some versions give the directory that was searched, and the module's way from there.
	if module := slashed(e.module); filepath.IsLocal(module) && !strings.HasSuffix("/"+dir, "/"+module) {
		return path.Join(dir, module)
	}
	return dir
}

// fit says how well an estimate suits a root in its directory. It is 0 if it is of another workspace or environment.
func (e estimate) fit(root report.Root) int {
	fit := 1
	switch {
	case e.workspace == root.Workspace && root.Workspace != "default":
		fit += 4
	case e.workspace != "" && e.workspace != "default":
		return 0
	case root.Workspace == "default":
		fit++
	case e.names(root.Workspace):
		fit += 2
	case e.workspace == "default":
		return 0
	}
	// Infracost knows var files only by the name that it, or its user, gives the project.
	if root.Environment != "" && e.names(root.Environment) {
		fit += 2
	}
	return fit
}

// names reports whether the project's name has some words, whatever stands between them.
func (e estimate) names(name string) bool {
	words := func(text string) string {
		between := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), between), " ") + " "
	}
	return strings.Contains(words(e.name), words(name))
}

// best keeps the items with the highest score above 0.
func best(items []int, score func(int) int) []int {
	highest := 1
	for _, item := range items {
		highest = max(highest, score(item))
	}
	return slices.DeleteFunc(slices.Clone(items), func(item int) bool { return score(item) != highest })
}
