package terragrunt

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/tf/estimate"
	"github.com/plangate/plangate/pkg/internal/tf/reads"
)

// call answers for Terragrunt's own functions, and for those that read files.
func (c *config) call(call estimate.Call) (estimate.Value, bool) {
	if path, isPath := c.pathFunction(call); isPath {
		return estimate.Text(filepath.ToSlash(path)), true
	}
	// In an included file, a relative path starts at that file for some functions and at the unit for others.
	dirs := slices.Compact([]string{c.dir, filepath.Dir(c.path)})
	switch call.Name {
	case "find_in_parent_folders":
		return c.findAbove(call), true
	case "read_terragrunt_config":
		return c.readConfig(dirs, call), true
	case "read_tfvars_file":
		return estimate.Apply("jsonencode", c.ValuesIn(dirs, call.Arg(0), call.At)), true
	case "sops_decrypt_file":
		c.Open(dirs, call.Arg(0), call.At)
		return estimate.Unknown, true
	case "mark_as_read":
		c.Open(dirs, call.Arg(0), call.At)
		return call.Arg(0), true
	case "run_cmd", "mark_glob_as_read":
		c.Doubt(call.At, "runs a program")
		return estimate.Unknown, true
	case "get_env":
		return c.getenv(call), true
	case "get_terraform_commands_that_need_vars", "get_terraform_commands_that_need_locking":
		return estimate.Of(cty.TupleVal([]cty.Value{cty.StringVal("plan")})), true // the only one that matters here
	case "get_aws_account_id", "get_aws_account_alias", "get_platform", "get_terraform_command":
		return estimate.Text(estimate.Confined), true
	}
	if c.files == nil {
		c.files = c.Functions(dirs, c.call)
	}
	return c.files(call)
}

func (c *config) pathFunction(call estimate.Call) (path string, isPath bool) {
	switch call.Name {
	case "get_terragrunt_dir":
		return c.dir, true
	case "get_original_terragrunt_dir":
		return c.unit.Dir, true
	case "get_parent_terragrunt_dir":
		return c.parent(call), true
	case "path_relative_to_include":
		return fspath.Relative(c.parent(call), c.dir), true
	case "path_relative_from_include":
		return fspath.Relative(c.dir, c.parent(call)), true
	case "get_repo_root":
		return c.Top, true
	case "get_path_to_repo_root":
		return fspath.Relative(c.dir, c.Top), true
	case "get_path_from_repo_root":
		return fspath.Relative(c.Top, c.dir), true
	}
	return "", false
}

// parent is an included file's own directory. In the file that includes, it is that of the include
// which the call names.
func (c *config) parent(call estimate.Call) string {
	if len(c.includes) == 0 {
		return filepath.Dir(c.path)
	}
	label, _ := call.Arg(0).ExactText()
	at := slices.IndexFunc(c.includes, func(included *config) bool { return included.label == label })
	return filepath.Dir(c.includes[max(at, 0)].path)
}

func (c *config) getenv(call estimate.Call) estimate.Value {
	name, exact := call.Arg(0).ExactText()
	switch value := environ.Get(c.env, name); {
	case exact && (value != "" || slices.Contains(c.env, name+"=")): // the default is only for one that is not set
		return estimate.Text(value)
	case exact && len(call.Args) > 1:
		return call.Arg(1)
	}
	return estimate.Unknown
}

func (c *config) findAbove(call estimate.Call) estimate.Value {
	names := []string{ConfigName}
	if len(call.Args) > 0 {
		names = call.Arg(0).Patterns()
	}
	var found []estimate.Value
	for _, name := range names {
		if strings.ContainsAny(name, estimate.Wildcards) {
			// Whether a file exists matters even if it is never read.
			anywhere := estimate.Text(estimate.Anything + name)
			c.Open([]string{c.dir}, anywhere, call.At)
			found = append(found, anywhere, call.Arg(1))
		} else if path := c.nearest(name); path != "" {
			found = append(found, estimate.Text(filepath.ToSlash(path)))
		} else {
			found = append(found, call.Arg(1))
		}
	}
	return estimate.Either(found...)
}

// nearest notes every place that it tries: a file added to or deleted from one changes the result.
func (c *config) nearest(name string) string {
	for dir := c.dir; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		path := filepath.Join(dir, name)
		entry, exists := filetree.Stat(c.Tree, path)
		if !entry.Dir {
			c.Add(reads.Read{Path: path})
		}
		if exists {
			return path
		}
	}
	return ""
}

func (c *config) readConfig(dirs []string, call estimate.Call) estimate.Value {
	var found []estimate.Value
	for _, pattern := range call.Arg(0).Patterns() {
		// A directory stands for its unit's file.
		if entry, _ := filetree.Stat(c.Tree, fspath.Absolute(c.dir, pattern)); entry.Dir {
			pattern += "/" + ConfigName
		}
		paths, known := c.Open(dirs, estimate.Text(pattern), call.At)
		if !known {
			c.Doubt(call.At, "reads a configuration that is not known")
			return estimate.Unknown
		}
		paths = slices.DeleteFunc(paths, func(path string) bool {
			_, exists := filetree.Stat(c.Tree, path)
			return !exists
		})
		for _, path := range paths {
			found = append(found, c.load(path).merged())
		}
		if len(paths) == 0 || strings.ContainsAny(pattern, estimate.Wildcards) {
			found = append(found, call.Arg(1))
		}
	}
	return estimate.Either(found...)
}
