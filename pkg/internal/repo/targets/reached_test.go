package targets_test

import (
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// Each repository has a root in env/p that reads config/a.yaml in some way, and never config/b.yaml.
var exactReads = map[string]files{
	"a literal":    root(`file("../../config/a.yaml")`, ""),
	"a local":      root(`file("${local.top}/config/a.yaml")`, `locals { top = "../.." }`),
	"abspath":      root(`file("${local.top}/config/a.yaml")`, `locals { top = abspath("../..") }`),
	"path.cwd":     root(`filemd5("${dirname(dirname(path.cwd))}/config/a.yaml")`, ""),
	"join":         root(`file(join("/", [path.module, "..", "..", "config", "a.yaml"]))`, ""),
	"replace":      root(`file(replace("../../config/b.yaml", "b.y", "a.y"))`, ""),
	"a default":    root(`file(var.v)`, `variable "v" { default = "../../config/a.yaml" }`),
	"a condition":  root(`file(var.v ? "../../config/a.yaml" : "../../config/b.yaml")`, `variable "v" { default = true }`),
	"fileexists":   root(`fileexists("../../config/a.yaml")`, ""),
	"a glob":       root(`fileset("../..", "config/a*.yaml")`, ""),
	"a loop":       root(`[for name in ["a"] : file("../../config/${name}.yaml")]`, ""),
	"try":          root(`file(try(local.x.path, "../../config/b.yaml"))`, `locals { x = { path = "../../config/a.yaml" } }`),
	"an optional":  root(`file(var.v.path)`, "variable \"v\" {\n type = object({ path = optional(string, \"../../config/a.yaml\") })\n default = {}\n}"),
	"a set":        root(`[for k, _ in var.v : file("../../config/${k}.yaml")]`, "variable \"v\" {\n type = set(string)\n default = [\"a\"]\n}"),
	"for_each":     root(`1`, "resource \"x_y\" \"z\" {\n for_each = { a = x_y.other.id }\n body = file(\"../../config/${each.key}.yaml\")\n}"),
	"a provider's": root(`1`, `data "local_file" "f" { filename = "${path.root}/../../config/a.yaml" }`),
	"any argument": root(`1`, `resource "x_y" "z" { schema = "../../config/a.yaml" }`),
	"an import":    root(`1`, "import {\n to = x_y.z\n id = file(\"../../config/a.yaml\")\n}"),
	"a dynamic block": root(`1`,
		"resource \"x_y\" \"z\" {\n dynamic \"part\" {\n for_each = [\"a\"]\n content { body = file(\"../../config/${part.value}.yaml\") }\n }\n}"),
	"a var file": root(`file(var.v)`, `variable "v" { default = "../../config/b.yaml" }`).
		With(files{"env/p/terraform.tfvars": `v = "../../config/a.yaml"`}),
	"the settings' vars": root(`file("../../config/${var.v}.yaml")`, input).
		With(files{".plangate.yml": "roots: [{dir: env/p, vars: {v: a}}]"}),
	"a data file": root(`file(yamldecode(file("index.yaml")).f)`, "").With(files{"env/p/index.yaml": "f: ../../config/a.yaml"}),
	"a template":  root(`templatefile("t.tftpl", { n = "a" })`, "").With(files{"env/p/t.tftpl": `${file("../../config/${n}.yaml")}`}),
	"JSON":        {"env/p/b.tf": bare, "env/p/main.tf.json": `{"locals": {"d": "../../config", "x": "${file(\"${local.d}/a.yaml\")}"}}`},
	"links":       root(`file("x/a.yaml")`, "").With(files{"env/p/x": "->../../one", "one/a.yaml": "->../two.yaml", "two.yaml": "->config/a.yaml"}),
	"a deep link": root(`fileset("cfg", "**/*.yaml")`, "").With(files{"env/p/cfg/x/y.yaml": "->../../../../config/a.yaml"}),
	"an input":    root(`1`, "module \"m\" {\n source = \"../../modules/m\"\n v = \"a\"\n}").With(module(`file("../../config/${var.v}.yaml")`)),
	"path.module": root(`1`, "module \"m\" {\n source = \"../../modules/m\"\n v = 1\n}").With(module(`file("${path.module}/../../config/a.yaml")`)),
	"a flattened list": root(`1`, "module \"m\" {\n source = \"../../modules/m\"\n v = flatten([x_y.z.id == 1 ? [\"a\"] : [\"c\"]])\n}").
		With(files{"modules/m/main.tf": "variable \"v\" { type = list(string) }\nlocals { x = [for n in var.v : file(\"../../config/${n}.yaml\")] }"}),
	"an output":    root(`file(module.m.o)`, "module \"m\" {\n source = \"../../modules/m\"\n v = \"a\"\n}").With(module(`"../../config/${var.v}.yaml"`)),
	"a download's": root(`1`, "module \"m\" {\n source = \"a/b/c\"\n rules = \"../../config/a.yaml\"\n}"),

	"a unit's input":    localUnit(`inputs = { v = get_repo_root() }`).With(module(`file("${var.v}/config/a.yaml")`)),
	"a unit's function": localUnit(`inputs = { v = file(find_in_parent_folders("config/a.yaml")) }`).With(module(`var.v`)),
	"a unit's var file": localUnit("").With(module(`file(var.v)`)).With(files{
		"env/e.tfvars": `v = "../../config/a.yaml"`,
		"root.hcl": `terraform {
  extra_arguments "v" {
    commands           = get_terraform_commands_that_need_vars()
    required_var_files = [find_in_parent_folders("e.tfvars")]
  }
}`,
	}),
	"a unit overrides its include": localUnit(`inputs = { v = "${get_repo_root()}/config/a.yaml" }`).With(module(`file(var.v)`)).
		With(files{"root.hcl": `inputs = { v = "${get_repo_root()}/config/b.yaml" }`}),
	"another configuration": localUnit("locals { e = read_terragrunt_config(find_in_parent_folders(\"e.hcl\")) }\n" +
		`inputs = { v = "${get_repo_root()}/config/${local.e.locals.name}.yaml" }`).
		With(module(`file(var.v)`)).With(files{"env/e.hcl": `locals { name = "a" }`}),
	"generated code": localUnit("generate \"g\" {\n path = \"g.tf\"\n contents = \"locals { x = file(\\\"${get_repo_root()}/config/a.yaml\\\") }\"\n}").
		With(module(`1`)),
}

func root(expression, more string) files {
	return files{"env/p/main.tf": using(expression) + more + "\n"}
}

func module(expression string) files {
	return files{"modules/m/main.tf": input + "output \"o\" {\n value = " + expression + "\n}\n"}
}

func localUnit(more string) files {
	return files{"root.hcl": "", "env/p/terragrunt.hcl": "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n" +
		"terraform { source = \"../../modules/m\" }\n" + more + "\n"}
}

var dataFiles = files{"config/a.yaml": "size: 1", "config/b.yaml": "size: 1", "README.md": "", "app.py": ""}

func TestPathsThatAreKnownReachExactly(t *testing.T) {
	for name, repository := range exactReads {
		t.Run(name, func(t *testing.T) {
			repository = repository.With(dataFiles)
			reached := choose(t, repository, files{"config/a.yaml": "size: 0"})
			testbed.Equal(t, "after the file that is read", summarise(reached), "env/p")
			testbed.Equal(t, "notices", reached.Notices, nil)
			others := files{"config/b.yaml": "size: 0", "README.md": "x", "env/p/README.md": "x", "app.py": "x"}
			testbed.Equal(t, "after other files", summarise(choose(t, repository, others)), "")
		})
	}
}

func TestPathThatIsNotKnownHasTheRootPlanned(t *testing.T) {
	for name, c := range map[string]struct {
		repository files
		why        string
	}{
		"a remote value":      {root(`file(data.x_y.z.path)`, ""), "`env/p/main.tf:5` reads a path that is not known"},
		"an unknown function": {root(`file("${base64decode("Li4=")}.yaml")`, ""), "reads a path that is not known"},
		"a provider's path":   {root(`1`, `data "archive_file" "a" { source_dir = x_y.z.id }`), "reads a path that is not known"},
		"a template":          {root(`templatefile("${x_y.z.id}.tftpl", {})`, ""), "renders a template that is not known"},
		"a program":           {root(`1`, `data "external" "a" { program = ["sh", "a.sh"] }`), "`env/p/main.tf:7` runs a program"},
		"a computed source":   {root(`1`, `module "m" { source = "../${var.v}" }`), "computes a module's source"},
		"a broken file":       {root(`1`, `locals {`), "`env/p/main.tf` could not be parsed"},
		"run_cmd":             {localUnit(`inputs = { v = run_cmd("sh", "a.sh") }`).With(module(`1`)), "runs a program"},
		"a unit's dependency": {localUnit(`inputs = { v = dependency.a.outputs.path }`).With(module(`file(var.v)`)), "`modules/m/main.tf:3` reads"},
	} {
		t.Run(name, func(t *testing.T) {
			repository := c.repository.With(dataFiles)
			reached := choose(t, repository, files{"config/b.yaml": "size: 0"})
			testbed.Equal(t, "targets", summarise(reached), "env/p")
			testbed.Contains(t, strings.Join(reached.Notices, " "), c.why)
			if name != "a remote value" && name != "a unit's dependency" {
				testbed.Equal(t, "after a README", summarise(choose(t, repository, files{"README.md": "x"})), "")
			}
			ignoring := repository.With(files{".plangate.yml": "ignore: [config]"})
			testbed.Equal(t, "when it is ignored", summarise(choose(t, ignoring, files{"config/b.yaml": "size: 0"})), "")
		})
	}
}

func TestWhatElseReachesARoot(t *testing.T) {
	byWorkspace := root(`file("cfg/${terraform.workspace}.yaml")`, "").With(files{"env/p/cfg/a.yaml": ""})
	download := root(`1`, `module "m" { source = "a/b/c" }`)
	watching := func(pattern string) files {
		return root(`1`, "").With(files{
			".plangate.yml": "roots: [{dir: env/p, watch: ['" + pattern + "']}]", "lib/now": "->../v1", "v1/src/a.py": "", "v2/src/a.py": "",
		})
	}
	retargeted := files{"lib/now": "->../v2"}
	generating := func(condition string) files {
		return root(condition+` ? file("../../a") : ""`, "").
			With(files{"env/p/terragrunt.hcl": "generate \"g\" {\n path = \"g.json\"\n contents = \"1\"\n}"})
	}
	check(t, map[string]layout{
		"a link on the way to what is watched": {watching("lib/now/src/**"), retargeted, "env/p"},
		"a link among what is watched":         {watching("lib/*/src/*.py"), retargeted, "env/p"},
		"not a link beside what is watched":    {watching("lib/*.py"), retargeted, ""},
		"a generated file exists":              {generating(`fileexists("g.json")`), files{"a": ""}, "env/p"},
		"a generated file is in a set":         {generating(`length(fileset(".", "*.json")) > 0`), files{"a": ""}, "env/p"},
		"not in a set that it does not fit":    {generating(`length(fileset(".", "*.yaml")) > 0`), files{"a": ""}, ""},
		"any workspace's file":                 {byWorkspace, files{"env/p/cfg/prod.yaml": ""}, "env/p"},
		"not another ending":                   {byWorkspace, files{"env/p/cfg/prod.txt": "", "other.yaml": ""}, ""},
		"a download's own files":               {download, files{"env/p/teams.yaml": ""}, "env/p"},
		"not those of other roots":             {download.With(files{"env/p/q/main.tf": bare}), files{"env/p/q/a.yaml": "", "b.yaml": ""}, ""},
		"a link that is retargeted":            {root(`file("x/a")`, "").With(files{"env/p/x": "->../../y", "y": "->one"}), files{"y": "->two"}, "env/p"},
		"a link that leads up":                 {root(`file("up/up/a")`, "").With(files{"env/p/up": "->."}), files{"env/p/a": ""}, "env/p"},
		"up from behind a link": {
			root(`1`, `data "local_file" "f" { filename = "x/../a" }`).With(files{"env/p/x": "->../../one/two", "one/two/b": ""}),
			files{"one/a": ""}, "env/p",
		},
		"only the environment that names a file": {
			twoEnvironments.With(files{"app/main.tf": using(`file(var.v)`) + input, "app/envs/dev.tfvars": `v = "a"`, "app/envs/prod.tfvars": `v = "b"`}),
			files{"app/a": ""}, "app [dev]",
		},
		"a nearer parent file": {localUnit("").With(module(`1`)), files{"env/root.hcl": ""}, "env/p"},
		"either source": {
			files{"u/terragrunt.hcl": `terraform { source = dependency.a.outputs.b ? "../a" : "../b" }`, "a/main.tf": app, "b/main.tf": app},
			files{"b/main.tf": other}, "u",
		},
		"a unit in test with a backend": {
			files{"root.hcl": remoteState, "test/u/terragrunt.hcl": included + unit, "z/main.tf": bare},
			files{"test/u/terragrunt.hcl": included + unit + "#"}, "test/u",
		},
		"a unit in tests with a backend": {
			files{"root.hcl": remoteState, "tests/terragrunt.hcl": included + unit, "z/main.tf": bare},
			files{"tests/terragrunt.hcl": included + unit + "#"}, "tests",
		},
		"a file that is only written": {root(`1`, `resource "local_file" "f" { filename = x_y.z.id }`), files{"a.py": ""}, ""},
		"an unknown value in generated code": {
			localUnit("generate \"p\" {\n path = \"p.tf\"\n contents = \"locals {\\n t = ${jsonencode([get_aws_account_id()])}\\n}\"\n}").With(module(`1`)),
			files{"a.py": ""}, "",
		},
		"a stray var file beside a broken root": {root(`1`, `locals {`), files{"v/a.tfvars": "a = 1"}, "v is not planned"},
		"a fixture unit":                        {files{"test/u/terragrunt.hcl": unit, "z/main.tf": bare}, files{"test/u/terragrunt.hcl": unit + "#"}, ""},
		"an ignored root":                       {files{".plangate.yml": "ignore: [t/**]", "t/main.tf": bare, "z/main.tf": bare}, files{"t/main.tf": bare + app}, ""},
		"ignored by the same change":            {files{"t/main.tf": bare}, files{".plangate.yml": "ignore: [t/**]", "t/main.tf": bare + app}, "t"},
	})
}
