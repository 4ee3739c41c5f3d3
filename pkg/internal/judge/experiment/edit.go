// Package experiment finds the edit behind a change, by having edits undone and the root planned again.
// It decides what to try. Its caller runs the engine.
package experiment

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

// File is a changed file. Paths are from the repository's top, and a side that does not exist is nil.
type File struct {
	Path, OldPath string
	Before, After []byte
}

// Files gives the contents that differ from the checkout's, by path. A file that is nil is taken away.
type Files map[string][]byte

// Edit is a part of a change that can be undone by itself.
type Edit struct {
	// Place is its first line in the checkout, or the line that follows what it removes.
	report.Place
	// LastLine is the last line that it covers.
	LastLine int

	file *File
	// whole is set for an edit that stands for all of its file.
	whole bool
	// The edit put the new lines, from the index at on, in place of the old ones. Order is its place in its file.
	at, order int
	old, new  []string
	// block is the header of the top-level HCL block in which it lies.
	block string
	// needs are the edits without which this one cannot be undone.
	needs []*Edit
}

// Edits splits files into their edits, each after those that it needs. It gives none if there are more than most.
func Edits(files []File, most int) (edits []*Edit) {
	for i := range files {
		own := split(&files[i])
		for order, edit := range own {
			edit.order = order
		}
		edits = append(edits, own...)
	}
	if len(edits) > most {
		return nil
	}
	connect(edits)
	size := make(map[*Edit]int, len(edits))
	for _, edit := range edits {
		size[edit] = len(WithNeeds(edit))
	}
	slices.SortStableFunc(edits, func(a, b *Edit) int { return size[a] - size[b] })
	return edits
}

func isHCL(name string) bool {
	return slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl"}, path.Ext(name))
}

// alignment is what `terraform fmt` changes in the neighbours of an edited line.
var alignment = regexp.MustCompile(`^(\s*"?[\w.:/-]+"?) +=`)

func split(file *File) (edits []*Edit) {
	hcl := isHCL(file.Path)
	before, after := linesOf(file.Before), linesOf(file.After)
	hunks := lcs.DiffLines(withoutLayout(before, hcl), withoutLayout(after, hcl))
	// A provider's version and its checksums only work together.
	inOnePiece := path.Base(file.Path) == source.LockFileName || bytes.ContainsRune(file.Before, 0)
	if inOnePiece || file.Path != file.OldPath || file.After == nil || file.Before == nil && !source.IsConfiguration(path.Base(file.Path)) {
		edit := &Edit{Place: report.Place{File: file.Path}, LastLine: len(after), file: file, whole: true, old: before, new: after}
		if len(after) > 0 {
			edit.Line = 1
		}
		if len(hunks) > 0 {
			edit.Line = min(hunks[0].ReplStart+1, len(after))
		}
		return []*Edit{edit}
	}
	for _, hunk := range hunks {
		at := hunk.ReplStart
		for _, part := range parts(before[hunk.Start:hunk.End], after[hunk.ReplStart:hunk.ReplEnd], hcl) {
			edits = append(edits, &Edit{
				Place:    report.Place{File: file.Path, Line: min(at+firstTelling(part.new)+1, len(after))},
				LastLine: at + max(len(part.new), 1),
				file:     file, at: at, old: part.old, new: part.new, block: blockAround(after, at),
			})
			at += len(part.new)
		}
	}
	return edits
}

func linesOf(data []byte) []string {
	return slices.Collect(strings.Lines(string(data)))
}

func withoutLayout(lines []string, hcl bool) []string {
	plain := make([]string, len(lines))
	for i, line := range lines {
		plain[i] = strings.TrimRight(line, "\r\n")
		if hcl {
			plain[i] = alignment.ReplaceAllString(plain[i], "$1 =")
		}
	}
	return plain
}

var telling = regexp.MustCompile(`^\s*[^#\s{}\[\](),]`)

// firstTelling skips the blank lines, comments and brackets with which a diff may start.
func firstTelling(lines []string) int {
	return max(slices.IndexFunc(lines, telling.MatchString), 0)
}

func blockAround(lines []string, at int) string {
	for _, line := range slices.Backward(lines[:at]) {
		if strings.HasPrefix(line, "}") {
			break
		}
		if header, opens := strings.CutSuffix(strings.TrimSpace(line), "{"); opens && line[0] >= 'a' && line[0] <= 'z' {
			return strings.TrimSpace(header)
		}
	}
	return ""
}

// Undo gives the files as they are without some edits.
func Undo(edits []*Edit) Files {
	files := Files{}
	byFile := map[*File][]*Edit{}
	for _, edit := range edits {
		byFile[edit.file] = append(byFile[edit.file], edit)
	}
	for file, own := range byFile {
		if own[0].whole {
			files.restore(file)
			continue
		}
		slices.SortFunc(own, func(a, b *Edit) int { return a.order - b.order })
		lines, next, text := linesOf(file.After), 0, []byte{}
		for _, edit := range own {
			text = appendLines(appendLines(text, lines[next:edit.at]), edit.old)
			next = edit.at + len(edit.new)
		}
		files[file.Path] = appendLines(text, lines[next:])
	}
	return files
}

// appendLines also ends a line that had no ending because it was its file's last.
func appendLines(text []byte, lines []string) []byte {
	for _, line := range lines {
		if len(text) > 0 && text[len(text)-1] != '\n' {
			text = append(text, '\n')
		}
		text = append(text, line...)
	}
	return text
}

// Base gives the files as the base commit has them.
func Base(changed []File) Files {
	files := Files{}
	for i := range changed {
		files.restore(&changed[i])
	}
	return files
}

func (f Files) restore(file *File) {
	if _, restored := f[file.Path]; !restored {
		f[file.Path] = nil // unless another file had this name
	}
	if file.Before != nil {
		f[file.OldPath] = file.Before
	}
}
