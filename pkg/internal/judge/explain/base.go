package explain

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/changeset"
	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

// WasCreateFirst reports whether an object that is deleted had create_before_destroy. A plan does not say.
func (e *Explanation) WasCreateFirst(r *plan.Resource) bool {
	if e.tracer.Attribute(r.Address, "lifecycle.create_before_destroy").Set {
		return true
	}
	where := e.Locate(r)
	if !where.AtBase {
		return false
	}
	steps := address.Parse(r.Address)
	dir := filepath.Dir(filepath.Join(e.in.Top, where.File))
	return e.base.Load(dir).CreatesFirst(steps[max(len(steps)-2, 0):].Block())
}

// locateDeleted finds a block that a module no longer has in the base commit.
func (e *Explanation) locateDeleted(dir string, block address.Address) Location {
	if e.base == nil {
		return Location{}
	}
	before := e.base.Load(dir)
	if blocks := before.Blocks(block.Block()); len(blocks) > 0 {
		return Location{Place: e.place(blocks[0].DefRange), AtBase: true, Sure: true}
	}
	return Location{Untouched: !e.in.Changes.Partial && !before.Doubtful && dir == e.in.Module.Dir}
}

// ProvidersChanged reports whether the pull request changes the root's lock file or a version constraint in it.
func (e *Explanation) ProvidersChanged() bool {
	return e.providersChanged()
}

func (e *Explanation) compareProviders() bool {
	if e.in.Changes == nil || e.in.Module == nil {
		return false
	}
	return slices.ContainsFunc(e.in.Changes.Files, func(file *changeset.File) bool {
		name := path.Base(file.Path)
		if path.Dir(file.Path) != e.relative(e.in.Module.Dir) || !source.IsConfiguration(name) && name != source.LockFileName {
			return false
		}
		before, after := e.assigned(file, "version")
		return name == source.LockFileName || lacksAny(before, after)
	})
}

// touchesUnseen covers changes that leave no line on the value's path: a removed assignment, or a file that a function reads.
func (e *Explanation) touchesUnseen(s trace.Source) bool {
	if e.in.Changes == nil {
		return false
	}
	switch s.Kind {
	case trace.Resource:
		upstream := e.resources[s.Name]
		return upstream != nil && upstream.Action != report.Keep
	case trace.File:
		return slices.ContainsFunc(e.in.Changes.Files, func(file *changeset.File) bool {
			return !isHCL(file) && path.Ext(file.Path) != ".md" && path.Base(file.Path) != source.LockFileName
		})
	case trace.Variable:
		if _, done := e.unassigned[s.Name]; !done {
			e.unassigned[s.Name] = slices.ContainsFunc(e.in.Changes.Files, func(file *changeset.File) bool { return e.unassigns(file, s.Name) })
		}
		return e.unassigned[s.Name]
	}
	return false
}

// isHCL is true for configuration and for var files.
func isHCL(file *changeset.File) bool {
	name := path.Base(file.Path)
	return strings.Contains(name, ".tf") || strings.Contains(name, ".tofu")
}

// unassigns reports whether a file gave a variable a value that it no longer gives.
func (e *Explanation) unassigns(file *changeset.File, variable string) bool {
	switch {
	case file.Added:
		return false
	case strings.HasPrefix(file.Path, ".github/"):
		// A workflow can set a variable in many ways, so it is enough that it named it.
		text, _ := e.in.Changes.BaseIn(e.in.Top).ReadFile(filepath.Join(e.in.Top, file.OldPath))
		return regexp.MustCompile(`(?m)(^|[\s"_])` + regexp.QuoteMeta(variable) + `"?\s*[=:]`).Match(text)
	case isHCL(file):
		before, after := e.assigned(file, variable)
		return lacksAny(after, before)
	}
	return false
}

func (e *Explanation) assigned(file *changeset.File, name string) (before, after []string) {
	before = source.Assigned(e.in.Changes.BaseIn(e.in.Top), filepath.Join(e.in.Top, file.OldPath), name)
	after = source.Assigned(filetree.Disk, filepath.Join(e.in.Top, file.Path), name)
	return before, after
}

// lacksAny reports whether a list is short of any of the wanted values, each counted as often as it is wanted.
func lacksAny(list, wanted []string) bool {
	for _, value := range wanted {
		at := slices.Index(list, value)
		if at < 0 {
			return true
		}
		list = slices.Delete(list, at, at+1)
	}
	return false
}
