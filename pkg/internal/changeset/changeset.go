// Package changeset says which files and lines a pull request changes, and what they were before.
package changeset

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

// Set is a pull request's changes. A nil Set means that they are not known.
type Set struct {
	// Base is the commit that they are measured from.
	Base  string
	Files []*File
	// Partial is set when there may be more files than are listed.
	Partial bool
	// Doubt is a sentence that says why the list is partial or too long, if it is.
	Doubt string
	// ReadBase returns a file as it is at Base. Local is set if that takes no request.
	ReadBase func(path string) ([]byte, error)
	Local    bool
	// Missed, if set, lists what the base branch has changed that the checkout lacks. It gives nil if it cannot tell.
	Missed func() *Set

	indexOnce, baseOnce sync.Once
	byPath              map[string]*File
	base                *Base
}

// File is one changed file. Paths are slash-separated, from the repository's top.
type File struct {
	Path string
	// OldPath differs from Path if the file was moved.
	OldPath        string
	Added, Deleted bool
	// Untracked is set for a file that git has not been told of.
	Untracked bool
	// WasLink and Submodule are set where git says so. GitHub's list does not.
	WasLink, Submodule bool
	// Patch gives the unified diff, or nothing if there is none to be had.
	Patch func() string

	editsOnce sync.Once
	edits     edits
}

func (f *File) edited() edits {
	f.editsOnce.Do(func() { f.edits = editsOf(f.Patch()) })
	return f.edits
}

// File finds a changed file by its present path.
func (s *Set) File(name string) *File {
	if s == nil {
		return nil
	}
	s.indexOnce.Do(func() {
		s.byPath = make(map[string]*File, len(s.Files))
		for _, file := range s.Files {
			s.byPath[file.Path] = file
		}
	})
	return s.byPath[name]
}

// Touches reports whether a changed file was anywhere below a directory.
func (s *Set) Touches(dir string) bool {
	return slices.ContainsFunc(s.Files, func(file *File) bool { return strings.HasPrefix(file.OldPath, dir+"/") })
}

// Adds reports whether a file is new. Where the list is partial, it asks the base commit.
func (s *Set) Adds(name string) bool {
	file := s.File(name)
	if file == nil && s.Partial && s.ReadBase != nil {
		_, err := s.ReadBase(name)
		return errors.Is(err, fs.ErrNotExist)
	}
	return file != nil && file.Added
}

// FirstChange is the first line from first to last that was changed, or 0.
func (s *Set) FirstChange(name string, first, last int) int {
	file := s.File(name)
	if file == nil {
		return 0
	}
	if file.Added {
		return first
	}
	edits := file.edited()
	if len(edits.added)+len(edits.gaps) == 0 && file.OldPath == file.Path {
		return first // too large for a patch
	}
	for _, line := range edits.added {
		if first <= line && line <= last {
			return line
		}
	}
	for _, gap := range edits.gaps {
		if first < gap && gap <= last {
			return first
		}
	}
	return 0
}
