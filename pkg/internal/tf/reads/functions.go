package reads

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/estimate"
)

// Functions answers the calls that read files, or that depend on where relative paths start.
// A template may call inTemplates, or if that is nil just these.
func (r *Recorder) Functions(dirs []string, inTemplates estimate.Functions) estimate.Functions {
	f := &fileFunctions{Recorder: r, dirs: dirs, inTemplates: inTemplates}
	if inTemplates == nil {
		f.inTemplates = f.call
	}
	return f.call
}

type fileFunctions struct {
	*Recorder
	dirs        []string
	inTemplates estimate.Functions
	// nesting counts the templates that are being rendered.
	nesting int
}

const maxNesting = 8

func (f *fileFunctions) call(call estimate.Call) (estimate.Value, bool) {
	first := call.Arg(0)
	switch name := call.Name; {
	case name == "file":
		return f.Text(f.dirs, first, call.At), true
	case name == "fileset":
		return f.fileSet(first, call.Arg(1), call.At), true
	case name == "fileexists":
		return f.exists(first, call.At), true
	case name == "templatefile":
		return f.render(f.Text(f.dirs, first, call.At), call), true
	case name == "templatestring":
		return f.render(first, call), true
	case name == "jsondecode", name == "yamldecode", name == "csvdecode":
		return f.decode(name, first), true
	case name == "abspath":
		return f.absolute(first), true
	case strings.HasPrefix(name, "file"):
		f.Open(f.dirs, first, call.At) // the hashes, and filebase64
		return estimate.Unknown, true
	case strings.HasPrefix(name, "provider::"):
		// A provider's function may take a path, as its resources do.
		scope := estimate.Scope{Budget: &f.Budget}
		function := name[strings.LastIndex(name, ":")+1:]
		scope.EachText(estimate.List(call.Args...), function, func(key, pattern string) {
			f.mention(f.dirs, argument{key: key, where: call.At}, pattern)
		})
		return estimate.Unknown, true
	}
	return nil, false
}

func (f *fileFunctions) exists(name estimate.Value, where hcl.Range) estimate.Value {
	files, _ := f.Open(f.dirs, name, where)
	if _, exact := name.Exact(); !exact || len(files) != 1 || !fspath.Within(f.Top, files[0]) || f.written[files[0]] != nil {
		return estimate.Text(estimate.Confined)
	}
	_, exists := filetree.Stat(f.Tree, files[0])
	return estimate.Of(cty.BoolVal(exists))
}

func (f *fileFunctions) absolute(name estimate.Value) estimate.Value {
	var paths []string
	for _, pattern := range name.Patterns() {
		fixed, computed := splitAtWildcard(pattern)
		if strings.HasPrefix(pattern, estimate.Anything) {
			return estimate.Unknown
		}
		for _, dir := range f.dirs {
			start := filepath.ToSlash(fspath.Absolute(dir, fixed))
			paths = append(paths, strings.TrimSuffix(start+"/"+computed, "/"))
		}
	}
	return estimate.Texts(paths)
}

// render follows a template, which may read files of its own.
func (f *fileFunctions) render(text estimate.Value, call estimate.Call) estimate.Value {
	f.nesting++
	defer func() { f.nesting-- }()
	scope := estimate.Scope{Lookup: call.Arg(1).Member, Call: f.inTemplates, Budget: &f.Budget}
	var results []estimate.Value
	for _, pattern := range text.Patterns() {
		template := f.template(pattern, call.At)
		if template == nil || strings.ContainsAny(pattern, estimate.Wildcards) || f.nesting > maxNesting {
			f.Doubt(call.At, "renders a template that is not known")
			return estimate.Unknown
		}
		results = append(results, scope.Eval(template))
	}
	return estimate.Either(results...)
}

var globSyntax = regexp.MustCompile(`(\*+|\?|\[.*\]|\{.*\})+`)

func (f *fileFunctions) fileSet(dir, glob estimate.Value, where hcl.Range) estimate.Value {
	var sets []estimate.Value
	for _, start := range dir.Patterns() {
		for _, pattern := range glob.Patterns() {
			sets = append(sets, f.oneFileSet(cmp.Or(start, "."), pattern, where))
		}
	}
	return estimate.Either(sets...)
}

func (f *fileFunctions) oneFileSet(start, glob string, where hcl.Range) estimate.Value {
	rough := globSyntax.ReplaceAllString(glob, estimate.Confined)
	if strings.ContainsAny(start+glob, estimate.Wildcards) || globSyntax.MatchString(start) {
		f.Open(f.dirs, estimate.Text(globSyntax.ReplaceAllString(start, estimate.Confined)+"/"+rough), where)
		return estimate.List(estimate.Text(rough))
	}
	fixed, computed := doublestar.SplitPattern(path.Clean(glob))
	var names []cty.Value
	whole := true
	for _, dir := range f.dirs {
		dir = fspath.Absolute(dir, start)
		read := Read{Path: filepath.Join(dir, fixed), Kind: Glob, Pattern: computed}
		f.Add(read)
		files, all := f.matching(read)
		whole = whole && all
		for _, file := range files {
			names = append(names, cty.StringVal(fspath.Relative(dir, file)))
		}
	}
	switch {
	case !whole:
		return estimate.List(estimate.Text(rough))
	case len(names) == 0:
		return estimate.Of(cty.SetValEmpty(cty.String))
	}
	return estimate.Of(cty.SetVal(names))
}
