package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/render"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func data(name, arguments string) string {
	return "resource \"terraform_data\" \"" + name + "\" {\n" + strings.ReplaceAll(arguments, "; ", "\n") + "\n}\n"
}

func TestNearMisses(t *testing.T) {
	t.Parallel()
	chain := "locals {\n l0 = \"one\"\n"
	for i := range 30 {
		chain += fmt.Sprintf(" l%d = startswith(local.l%[2]d, \"z\") ? upper(local.l%[2]d) : local.l%[2]d\n", i+1, i)
	}
	password := func(name string) string {
		return randomProvider + "resource \"random_password\" \"" + name + "\" { length = 20 }\n"
	}
	for name, c := range map[string]struct {
		// edits are old and new text in turn. Causes are "name+followers".
		before       string
		edits        []string
		causes       string
		says, absent string
	}{
		"a sibling member": {before: data("cfg", `input = { size = "s1", zone = "a" }`) + data("b", `triggers_replace = "${terraform_data.cfg.input.zone}-v1"`),
			edits: []string{"s1", "s2", "v1", "v2"}, causes: "b+0"},
		"a value that is unknown by itself": {before: data("up", `triggers_replace = "v1"`) + data("d", `triggers_replace = "${startswith("a", "z") ? terraform_data.up.id : "none"}-${uuid()}"`),
			edits: []string{"v1", "v2"}, causes: "d+0 up+0"},
		"two reasons in one list": {before: data("up", `triggers_replace = "v1"`) + data("vm", `triggers_replace = [terraform_data.up.id, "ami-v1"]`),
			edits: []string{"v1", "v2"}, causes: "up+0 vm+0"},
		"a long chain of locals": {before: chain + "}\n" + data("a", "triggers_replace = local.l30"), edits: []string{"one", "two"}, causes: "a+0", says: "the edit at `main.tf:2`"},
		"a deleted element": {before: "locals {\n zones = [\n \"a\",\n \"b\",\n ]\n}\n" + data("a", "triggers_replace = local.zones[0]"),
			edits: []string{" \"a\",\n", ""}, causes: "a+0", absent: "changes nothing"},
		"no list": {before: data("a", "count = 2; triggers_replace = 8000 + count.index"), edits: []string{"8000", "8001"}, causes: "a[0]+0 a[1]+0", absent: "index-shift"},
		"swapped sizes": {before: data("a", `count = 2; input = "db-${count.index}"; triggers_replace = ["s", "l"][count.index]`),
			edits: []string{`"s", "l"`, `"l", "s"`}, causes: "a[0]+0 a[1]+0", absent: "index-shift"},
		"another password": {before: password("old"), edits: []string{"old", "new"}, absent: "missing-moved"},
		"a password with the same user": {before: password("old") + data("db", "triggers_replace = random_password.old.result"), edits: []string{"old", "new"},
			causes: "db+0", says: "This block also cures 1 finding"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testbed.Tofu(t) // the providers come with it
			m := testbed.NewMachine(t, testbed.Terraform(t))
			m.Write("main.tf", c.before, ".gitignore", ".terraform*\n*.tfstate*\n")
			m.Apply("terraform")
			m.Commit()
			m.Write("main.tf", strings.NewReplacer(c.edits...).Replace(c.before))
			got, _ := review(m, 0, "--base=HEAD", ".")
			var causes []string
			for _, cause := range got.Roots[0].Causes {
				causes = append(causes, fmt.Sprint(strings.TrimPrefix(cause.Address, "terraform_data."), "+", len(cause.Follows)))
			}
			testbed.Equal(t, "causes", strings.Join(causes, " "), c.causes)
			text := render.Terminal{}.Report(&got, "block")
			if testbed.Contains(t, text, c.says); c.absent != "" {
				testbed.Lacks(t, text, c.absent)
			}
		})
	}
}

func TestKeyedMovesStayOutOfASharedModule(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.Write("main.tf", "module \"a\" {\n source = \"./m\"\n names = [\"x\", \"y\"]\n}\nmodule \"b\" {\n source = \"./m\"\n names = [\"z\", \"w\"]\n}\n",
		"m/main.tf", "variable \"names\" {}\n"+data("q", "count = 2; input = var.names[count.index]"))
	m.Apply("terraform")
	m.Write("m/main.tf", "variable \"names\" {}\n"+data("q", "for_each = toset(var.names); input = each.key"))
	testbed.Contains(t, m.Run(plangate, "fix"), "4 destroys become 0", "Wrote 4 moves to `moved.tf`")
}
