package roots

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// Layout is what a root's var files and backend files say about its plans. Paths start at the root.
type Layout struct {
	Environments []Environment
	// Spare are the var files without a backend file, which usually stand for workspaces.
	Spare []VarFile
	// Common and CommonBackendFile are named after no environment, and so are meant for several.
	Common            []VarFile
	CommonBackendFile string
}

// Environment is a backend file, and the var file that belongs to it if there is one.
type Environment struct {
	Name, VarFile, BackendFile string
}

// VarFile is one that the engine does not load by itself.
type VarFile struct {
	Path string
	// names are what the parts of its path say besides its kind and its root.
	names []string
	// shared is set for a file outside the roots that several could load. Only a backend file of its
	// name shows that one does.
	shared bool
}

// Name is the environment's or the workspace's that the file is for.
func (v VarFile) Name() string {
	if len(v.names) == 0 {
		return ""
	}
	return v.names[len(v.names)-1]
}

var (
	varFileName     = regexp.MustCompile(`\.tfvars(\.json)?$`)
	backendFileName = regexp.MustCompile(`(?i)\.tfbackend$|backend.*\.(hcl|conf|config|cfg|tfvars)$`)
	// fillerWords are what a file's name has besides the environment.
	fillerWords = strings.Fields(`terraform tofu tfvars json tfbackend backend backends hcl conf config configs cfg auto
		var vars variables values inputs s3 gcs azurerm local workspace workspaces`)
	commonNames = []string{"common", "global", "globals", "shared", "base", "defaults"}
)

// Layout pairs the files of a directory that serves several environments, such as envs/prod.tfvars
// and envs/prod.tfbackend.
// Files that lie outside the root are only known once Discover has run.
func (f *Finder) Layout(root *Root) (layout Layout) {
	var varFiles, backendFiles []VarFile
	for _, file := range slices.Concat(f.ownSettings(root), f.outside[root.Dir]) {
		if f.IsBackendFile(path.Join(root.Dir, file.Path)) {
			backendFiles = append(backendFiles, file)
		} else if IsVarFile(file.Path) {
			varFiles = append(varFiles, file)
		}
	}
	if root.Unit == nil && root.Module.Backend != "" {
		layout.addEnvironments(backendFiles, varFiles)
	}
	for _, file := range varFiles {
		paired := slices.ContainsFunc(layout.Environments, func(e Environment) bool { return e.VarFile == file.Path })
		switch {
		case paired, file.shared:
		case isCommonName(file.Name()) && len(varFiles) > 1 && root.Unit == nil:
			layout.Common = append(layout.Common, file)
		default:
			layout.Spare = append(layout.Spare, file)
		}
	}
	return layout
}

// isCommonName is true for what a var file is called that is loaded before each environment's own.
func isCommonName(name string) bool {
	return slices.Contains(commonNames, name)
}

// Beneath gives a var file after the common ones that are meant for it: those in no other environment's directory.
func Beneath(common []VarFile, file string) (files []string) {
	names := pathNames(file)
	isAnothers := func(dir string) bool { return !slices.Contains(names, dir) }
	for _, each := range common {
		if dirs := each.names[:len(each.names)-1]; !slices.ContainsFunc(dirs, isAnothers) {
			files = append(files, each.Path)
		}
	}
	// The one that is meant for fewer comes later, and so wins.
	slices.SortStableFunc(files, func(a, b string) int { return len(pathNames(a)) - len(pathNames(b)) })
	return append(files, file)
}

func (l *Layout) addEnvironments(backendFiles, varFiles []VarFile) {
	uses := map[string]int{}
	for _, file := range backendFiles {
		uses[file.Name()]++
	}
	for _, file := range backendFiles {
		environment := Environment{Name: file.Name(), VarFile: partner(file, varFiles), BackendFile: file.Path}
		switch {
		case file.Name() == "" && uses[""] == 1:
			l.CommonBackendFile = file.Path
			continue
		case file.Name() == "":
			continue
		case uses[file.Name()] > 1:
			environment.Name = file.FullName()
		}
		l.Environments = append(l.Environments, environment)
	}
}

// partner finds the only var file with a backend file's whole path, or else with its name, or else
// with the start of that.
func partner(backendFile VarFile, varFiles []VarFile) string {
	name := backendFile.Name()
	return only(varFiles,
		func(file VarFile) bool { return slices.Equal(file.names, backendFile.names) },
		func(file VarFile) bool { return file.Name() == name },
		func(file VarFile) bool {
			other := file.Name()
			bothUsual := environmentDir.MatchString(name) && environmentDir.MatchString(other)
			return bothUsual && !strings.ContainsAny(name+other, "-_") && other[:2] == name[:2]
		})
}

// VarFileOf finds the only one of some var files that is named after a workspace or an environment, or gives "".
func VarFileOf(files []VarFile, workspace string) string {
	name := strings.Join(pathNames(workspace), "-")
	return only(files,
		func(file VarFile) bool { return file.Stem() == workspace },
		func(file VarFile) bool { return name != "" && file.FullName() == name },
		func(file VarFile) bool { return name != "" && file.Name() == name })
}

// FullName also has what its directories say, as in eu-prod.
func (v VarFile) FullName() string {
	return strings.Join(v.names, "-")
}

// Stem is the file's name without its extension.
func (v VarFile) Stem() string {
	return varFileName.ReplaceAllString(path.Base(v.Path), "")
}

// only gives the path of the one file that passes a test, trying each test in turn.
func only(files []VarFile, tests ...func(VarFile) bool) string {
	for _, fits := range tests {
		if fitting := slices.DeleteFunc(slices.Clone(files), func(file VarFile) bool { return !fits(file) }); len(fitting) == 1 {
			return fitting[0].Path
		}
	}
	return ""
}

// ownSettings lists the files in a root that may be var files or backend files, and that the engine
// does not load by itself.
func (f *Finder) ownSettings(root *Root) (files []VarFile) {
	for _, file := range f.looseFiles(root.Dir, ".", looseDepth) {
		loadedAnyway := !strings.Contains(file, "/") && source.IsAutoVarFile(file)
		if MayBeSetting(file) && !loadedAnyway && !f.IsExample(path.Join(root.Dir, file), root.Dir) {
			files = append(files, VarFile{Path: file, names: pathNames(file)})
		}
	}
	return files
}

const looseDepth = 4

// looseFiles lists the files in a root and in its subdirectories that hold no configuration of their own.
func (f *Finder) looseFiles(root, below string, depth int) []string {
	var files []string
	for _, entry := range f.list(f.absolute(path.Join(root, below))) {
		name := path.Join(below, entry.Name)
		switch {
		case below != "." && IsConfiguration(entry.Name):
			return nil
		case !entry.Dir:
			files = append(files, name)
		case depth > 1 && !skipped(entry.Name):
			files = append(files, f.looseFiles(root, name, depth-1)...)
		}
	}
	return files
}

// pathNames gives what each part of a path says besides the kind of file.
func pathNames(file string) (names []string) {
	for part := range strings.SplitSeq(file, "/") {
		words := strings.FieldsFunc(part, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
		words = slices.DeleteFunc(words, func(word string) bool {
			return slices.Contains(fillerWords, word) || environmentsDir.MatchString(word) && word != "live" && word != "stage"
		})
		if len(words) > 0 {
			names = append(names, strings.Join(words, "-"))
		}
	}
	return names
}

// EnvironmentName is what a file's name says besides its kind, or else its directory's name.
func EnvironmentName(file string) string {
	return VarFile{names: pathNames(file)}.Name()
}
