package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/plangate/plangate/pkg/internal/app/doctor"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

var (
	realOutput = regexp.MustCompile(`(?s)<!-- real output: (\S+) -->\n.*?<!-- end -->`)
	codeBlock  = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")
	// These commands need GitHub itself.
	onGitHub = regexp.MustCompile(`^(gh|git push) `)
)

// showOutputs holds the blocks of a page to the outputs that one run of the product gave, by name.
func showOutputs(t *testing.T, page string, outputs map[string]string) {
	text := testbed.ReadFile(t, page)
	want := realOutput.ReplaceAllStringFunc(text, func(block string) string {
		name := realOutput.FindStringSubmatch(block)[1]
		if outputs[name] == "" {
			t.Fatalf("there is no output named %s", name)
		}
		return "<!-- real output: " + name + " -->\n" + outputs[name] + "<!-- end -->"
	})
	if *update {
		testbed.Must(t, os.WriteFile(page, []byte(want), 0o644))
	} else {
		testbed.Equal(t, filepath.Base(page)+", which -update rewrites", text, want)
	}
}

func fenced(language, text string) string {
	return "```" + language + "\n" + strings.TrimSpace(text) + "\n```\n"
}

// asQuote is a comment as its reader sees it, without the hidden lines and the addresses of the fake.
func asQuote(comment string) string {
	comment = regexp.MustCompile(`(?m)^<!--.*-->$`).ReplaceAllString(comment, "")
	comment = regexp.MustCompile(`\[([^\]]*)\]\(https://github\.example[^)]*\)`).ReplaceAllString(comment, "$1")
	var quote strings.Builder
	for line := range strings.Lines(strings.TrimSpace(comment)) {
		quote.WriteString(strings.TrimSpace("> "+line) + "\n")
	}
	return quote.String()
}

// writtenWorkflow is a workflow that init wrote. A build of a tag names that tag, where the docs name main.
func writtenWorkflow(m *testbed.Machine, path string) string {
	version := strings.TrimPrefix(m.Run(plangate, "version"), "plangate version ")
	return fenced("yaml", "# "+path+"\n"+strings.ReplaceAll(testbed.ReadFile(m.T, m.Path(path)), "@"+version, "@main"))
}

// followSection saves the files of one numbered section and runs its commands. It returns the last command's result.
func followSection(m *testbed.Machine, page, number string) (last testbed.Result) {
	_, section, _ := strings.Cut(realOutput.ReplaceAllString(page, ""), "\n## "+number+". ")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, block := range codeBlock.FindAllStringSubmatch(section, -1) {
		language, text := block[1], block[2]
		if language != "sh" {
			path, _, _ := strings.Cut(strings.TrimPrefix(text, "# "), "\n")
			m.Write(path, text)
			continue
		}
		for command := range strings.Lines(text) {
			if onGitHub.MatchString(command) {
				continue
			}
			code := 0
			if strings.HasPrefix(command, "plangate review") {
				code = 2
			}
			if result := m.Expect(code, "sh", "-c", command); !strings.HasPrefix(command, "git ") {
				last = result
			}
		}
	}
	return last
}

// runApplyWorkflow does the steps of the page's own workflow, and returns what the last one printed.
func runApplyWorkflow(j *job) (output string) {
	var workflow struct {
		Jobs map[string]struct {
			Steps []struct {
				ID, Run   string
				With, Env map[string]string
			}
		}
	}
	testbed.Must(j.T, yaml.Unmarshal([]byte(testbed.ReadFile(j.T, j.Path(".github/workflows/apply.yml"))), &workflow))
	for _, step := range workflow.Jobs["apply"].Steps {
		if step.ID == "verify" {
			var inputs []string
			for name, value := range step.With {
				inputs = append(inputs, name+"="+value)
			}
			j.step(0, inputs...)
		} else if step.Run != "" {
			variables := []string{"GITHUB_WORKSPACE=" + j.Dir}
			for name, value := range step.Env {
				value = strings.ReplaceAll(value, "${{ steps.verify.outputs.plan-file }}", j.outputs()["plan-file"])
				variables = append(variables, name+"="+value)
			}
			output = j.With(variables...).Run("sh", "-ec", step.Run)
		}
	}
	return output
}

func TestDocsWalkThroughGivesWhatItSays(t *testing.T) {
	t.Parallel()
	path := testbed.ProjectPath("docs", "walkthrough.md")
	page := testbed.ReadFile(t, path)
	j := newJob(t, testbed.Terraform(t), plangate)
	g := j.github
	g.Permissions = map[string]string{g.Author: "admin"}
	applied := regexp.MustCompile(`Apply complete!.*\.`).FindString
	standing := func() string {
		status := g.Statuses[len(g.Statuses)-1]
		description, _, _ := strings.Cut(status.Description, " [")
		return "| Label | Status `" + status.Context + "` | The status's description begins |\n|---|---|---|\n" +
			"| `" + strings.Join(g.Labels, " ") + "` | " + status.State + " | " + description + " |\n"
	}
	headline := regexp.MustCompile(`### .*`).FindString
	pushToMain := func(commit string) string {
		j.event, j.payload = "push", testbed.Object{"ref": "refs/heads/main", "after": commit}
		defer func() { j.event, j.payload = "pull_request", nil }()
		return applied(runApplyWorkflow(j))
	}
	shown := map[string]string{}

	j.Run("git", "init", "--initial-branch=main")
	shown["first-apply"] = fenced("text", applied(followSection(j.Machine, page, "2").Stdout))
	shown["init"] = fenced("text", followSection(j.Machine, page, "3").Output())
	for _, workflow := range []string{reviewWorkflow, commandsWorkflow} {
		shown[filepath.Base(workflow)] = writtenWorkflow(j.Machine, workflow)
	}
	j.Run(testbed.Tool(t, "lint", "actionlint"))
	if checks := doctor.CheckWorkflows(j.Dir); len(checks) != 1 || checks[0].Status != doctor.OK {
		t.Errorf("doctor found %+v", checks)
	}
	base := j.Run("git", "rev-parse", "HEAD")
	g.BaseFiles[".plangate.yml"] = testbed.ReadFile(t, j.Path(".plangate.yml"))
	testbed.Contains(t, pushToMain(base), "0 added, 0 changed, 0 destroyed")
	j.Run("git", "checkout", "--", ".")

	shown["terminal"] = fenced("text", followSection(j.Machine, page, "4").Stdout)
	g.Open(j.Machine, base, j.Run("git", "rev-parse", "HEAD"))
	j.step(2)
	// The state's random IDs make each run's commits differ.
	shown["blocked"] = asQuote(strings.ReplaceAll(j.summaryComment(), g.Head[:7], "1a2b3c4"))
	shown["blocked-status"] = standing()

	command := "/plangate accept " + j.outputs()["risk-id"] + " The data is copied"
	shown["accept"] = fenced("sh", `gh pr comment --body "`+command+`"`)
	testbed.Equal(t, "the reaction", j.say(g.Author, command), "+1")
	testbed.Equal(t, "reruns", g.Reruns, []string{"41 rerun-failed-jobs"})
	j.step(0)
	shown["accepted"], shown["accepted-status"] = asQuote(headline(j.summaryComment())), standing()
	acceptance := regexp.MustCompile(`(.*Accepted by .* on )[\d :-]+( UTC.*)`).FindStringSubmatch(j.summaryComment())
	shown["accepted-by"] = asQuote(acceptance[1] + "2026-05-04 09:30" + acceptance[2])

	g.MergedAs = j.Commit()
	shown["second-apply"] = fenced("text", pushToMain(g.MergedAs))
	testbed.Lacks(t, j.summary(), "lock was not read")
	testbed.Contains(t, j.summary(), "| free |")
	shown["verified"] = asQuote(headline(j.summary()))
	showOutputs(t, path, shown)
}
