package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

var (
	fencedCode  = regexp.MustCompile("(?s)```.*?```")
	localLink   = regexp.MustCompile(`\]\(([\w./-]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func TestDocsLinkToWhatExists(t *testing.T) {
	t.Parallel()
	for _, page := range manualPages(t) {
		for _, link := range localLink.FindAllStringSubmatch(proseOf(t, page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", filepath.Base(page), link[1])
			} else if anchor != "" && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s links to #%s, which is no heading of %s", filepath.Base(page), anchor, filepath.Base(target))
			}
		}
	}
}

func manualPages(t *testing.T) []string {
	pages, err := filepath.Glob(testbed.ProjectPath("docs", "*.md"))
	testbed.Must(t, err)
	return append(pages, testbed.ProjectPath("README.md"))
}

func proseOf(t *testing.T, page string) string {
	return fencedCode.ReplaceAllString(testbed.ReadFile(t, page), "")
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(t *testing.T, page string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(proseOf(t, page), -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}
