package review

import (
	"bytes"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/session"
	"github.com/plangate/plangate/pkg/internal/changeset"
	"github.com/plangate/plangate/pkg/internal/judge/experiment"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
)

const (
	// mostFiles bounds the files that are fetched from the base commit for one root.
	mostFiles = 500
	// mostEdits is more than the trials could halve.
	mostEdits = 2048
)

// rootChange is a pull request's change, as far as it can be undone for one root.
type rootChange struct {
	checkout *checkout.Checkout
	target   targets.Target
	selector *targets.Selector
	// all has the changed files, and read those of them that the root may read.
	all, read []experiment.File
	edits     func() []*experiment.Edit
}

// These say why undoing the files would not give the base commit's plan, in words that fit after a colon.
var (
	errUnlisted  = errors.New("not all changed files are known")
	errElsewhere = errors.New("the pull request changes how the root is planned, or what an earlier step makes for it")
	errLink      = errors.New("the pull request changes a link or a submodule")
	errUnfetched = errors.New("a file of it could not be fetched")
)

// engineFiles are made by the engine, and show as new where git is not told to ignore them.
var engineFiles = regexp.MustCompile(`\.tfstate|(^|/)\.terra(form|grunt-cache)/`)

// givesInputs matches an edit of a workflow that may change what the engine is given.
var givesInputs = regexp.MustCompile(`(?im)^[+-].*(tf_|var|workspace|environment|backend)`)

func changeOf(c *checkout.Checkout, target targets.Target) (*rootChange, error) {
	change := &rootChange{checkout: c, target: target, selector: c.Selector()}
	read, indirect := change.selector.MayRead(target, c.Changes)
	switch {
	case c.Changes.Partial:
		return nil, errUnlisted
	case indirect || target.Left != nil || target.Former != nil || len(target.Settings.Replanned) > 0:
		return nil, errElsewhere
	}
	for _, file := range c.Changes.Files {
		isRead := slices.Contains(read, file.Path) || slices.Contains(read, file.OldPath)
		switch {
		case strings.HasPrefix(file.Path, ".github/") && !file.Added && givesInputs.MatchString(file.Patch()):
			return nil, errElsewhere
		case engineFiles.MatchString(file.Path), !isRead && (file.Added || len(c.Changes.Files) > mostFiles):
			continue
		}
		both, err := change.load(file)
		switch {
		case err != nil && isRead:
			return nil, err
		case err != nil:
			continue // if the base commit reads it, its plan fails
		case isRead:
			change.read = append(change.read, both)
		}
		change.all = append(change.all, both)
	}
	change.edits = sync.OnceValue(func() []*experiment.Edit { return experiment.Edits(change.read, mostEdits) })
	return change, nil
}

func (r *rootChange) load(file *changeset.File) (both experiment.File, err error) {
	c := r.checkout
	both = experiment.File{Path: file.Path, OldPath: file.OldPath}
	info, _ := os.Lstat(c.Absolute(file.Path)) // a deleted file has none
	if file.WasLink || file.Submodule || info != nil && !info.Mode().IsRegular() {
		return both, errLink
	}
	if !file.Deleted {
		if both.After, err = os.ReadFile(c.Absolute(file.Path)); err != nil {
			return both, errUnfetched
		}
	}
	if !file.Added {
		before, err := c.Changes.BaseIn(c.Top).ReadFile(c.Absolute(file.OldPath))
		if err != nil {
			return both, errUnfetched
		}
		both.Before = append([]byte{}, before...) // an empty file is not a missing one
	}
	// A full path would lead a write out of the copy.
	if both.RestoresAProgram() || bytes.Contains(both.Before, []byte(`"`+c.Top+"/")) {
		return both, session.ErrPrograms
	}
	return both, nil
}

// background has the deleted files that the root does not read. An undone edit may read them again.
func (r *rootChange) background() experiment.Files {
	return experiment.Base(slices.DeleteFunc(r.unread(), func(file experiment.File) bool { return file.After != nil }))
}

func (r *rootChange) unread() []experiment.File {
	return slices.DeleteFunc(slices.Clone(r.all), func(file experiment.File) bool {
		return slices.ContainsFunc(r.read, func(read experiment.File) bool { return read.Path == file.Path })
	})
}

// isAllEdits reports whether undoing every edit gives the base commit.
func (r *rootChange) isAllEdits() bool {
	return !slices.ContainsFunc(r.unread(), func(file experiment.File) bool { return file.After != nil })
}

// behind lists the files that the root reads, and that the base branch has changed since the checkout left it.
func (r *rootChange) behind() []string {
	if r.checkout.Changes.Missed == nil {
		return nil
	}
	return r.selector.ReachedBy(r.target, r.checkout.Changes.Missed())
}
