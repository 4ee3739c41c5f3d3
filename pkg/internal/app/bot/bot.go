// Package bot is the GitHub Action: it reviews what the event calls for and publishes the result.
package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/cost"
	"github.com/plangate/plangate/pkg/internal/app/merge"
	"github.com/plangate/plangate/pkg/internal/app/problem"
	"github.com/plangate/plangate/pkg/internal/app/review"
	"github.com/plangate/plangate/pkg/internal/app/unlock"
	"github.com/plangate/plangate/pkg/internal/github"
	"github.com/plangate/plangate/pkg/internal/github/actions"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/run/git"
	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/report"
)

type bot struct {
	subject
	runner  actions.Runner
	inputs  inputs
	event   event
	client  *github.Client
	repo    git.Repo
	workDir string
	// engineEnv is the environment without our inputs, but with the credentials for private modules.
	engineEnv []string
	secrets   *secret.Set
}

// Run does the step's work in workDir and returns its exit code.
func Run(ctx context.Context, env []string, workDir string, log io.Writer) (code int) {
	b := &bot{
		runner:    actions.Runner{Getenv: environ.Getter(env), Log: log},
		workDir:   workDir,
		engineEnv: engineEnvironment(env),
		secrets:   secret.FromEnvironment(env),
	}
	defer crash.Handle(func(err error) { code = b.giveUp(ctx, err) })
	var badInput error
	b.inputs, badInput = readInputs(b.runner, workDir)
	credentials := slices.Concat(b.inputs.gitToken, b.inputs.sshKey, b.inputs.knownHosts, b.inputs.registries)
	b.engineEnv = append(b.engineEnv, credentials...)
	b.secrets = secret.FromEnvironment(slices.Concat(env, credentials))
	if b.inputs.command == "ready" {
		return b.ready(ctx, badInput)
	}
	var result *report.Report
	err := crash.Guard(func() (err error) {
		result, err = b.review(ctx, badInput)
		return err
	})
	if err := cmp.Or(ctx.Err(), err); err != nil {
		result = problem.Report(err, b.secrets)
	}
	if result == nil {
		return gate.ExitPass
	}
	result.Commit = b.reviewedCommit()
	result.Config = b.configName()
	if b.checksDrift() {
		return b.publishDrift(ctx, result)
	}
	result, err = b.publish(ctx, result)
	if err != nil {
		return b.failStep(err)
	}
	return gate.ExitCode(result.Verdict, b.inputs.FailOn)
}

// giveUp is for a panic while a result is published. It takes back what may have looked like a pass,
// with steps that do not depend on each other.
func (b *bot) giveUp(ctx context.Context, fault error) int {
	const text = "plangate has a fault, and could not finish"
	setStatus := func(ctx context.Context) error {
		if b.inputs.command == "ready" {
			return b.setReadyStatus(ctx, "error", text, b.runURL())
		}
		return b.setStatus(ctx, "error", marks{job: b.jobMark(&report.Report{})}.after(text), b.runURL())
	}
	unset := crash.Guard(func() error { return evenIfCancelled(ctx, setStatus) })
	unsaid := crash.Guard(func() error {
		return b.runner.SetOutputs([]actions.Output{{Name: "verdict", Value: string(report.Error)}, {Name: "plan-file"}})
	})
	return b.failStep(errors.Join(fault, unset, unsaid))
}

func (b *bot) reviewedCommit() string {
	return cmp.Or(b.commit, b.runner.Getenv("GITHUB_SHA"))
}

// review gives no report for the commands that review nothing themselves.
// It fails on badInput only once it knows which pull request to tell.
func (b *bot) review(ctx context.Context, badInput error) (*report.Report, error) {
	if err := b.connect(); err != nil {
		return nil, err
	}
	switch {
	case b.inputs.command == "install":
		return nil, badInput // by now, the action has done that
	case b.inputs.command == "recheck":
		return nil, cmp.Or(badInput, b.recheck(ctx))
	case b.inputs.command == "" && b.event.name == "issue_comment":
		if badInput != nil {
			return nil, badInput
		}
		return nil, b.handleComment(ctx)
	}
	err := cmp.Or(b.findSubject(ctx), badInput, b.refuseUnmergedDrift())
	if b.inputs.command == "lock-release" || b.inputs.command == "verify" {
		b.number, b.commit = 0, "" // these give no verdict on a pull request
	}
	if err != nil {
		return nil, err
	}
	if b.closed() {
		b.progress("the pull request is closed, so its comment, status and label are left as they are")
	}
	// If this fails, so will the final status, and that is reported.
	_ = b.setStatus(ctx, "pending", marks{job: b.jobMark(nil)}.after("Reviewing the plan"), b.runURL())
	if b.inputs.command == "merge" || (b.checksDrift() && len(b.inputs.reports) > 0) {
		return b.merge(), nil
	}
	if err := b.findCheckout(); err != nil {
		return nil, err
	}
	c, err := b.checkout(ctx)
	if err != nil {
		return nil, err
	}
	c.Changes = b.changes(ctx)
	c.Runs = b.runs()
	b.inputs.Neighbours = b.neighbours
	switch b.inputs.command {
	case "roots":
		return nil, b.writeMatrix(c)
	case "verify":
		return b.verify(ctx, c)
	case "lock-release":
		b.inputs.release.Review = b.inputs.Options
		return unlock.Release(ctx, c, b.inputs.release), nil
	}
	result := review.Run(ctx, c, b.inputs.Options)
	b.placeInHead(ctx, result)
	return result, nil
}

func (b *bot) merge() *report.Report {
	merged := merge.Reports(b.workDir, b.inputs.reports, b.reviewedCommit(), b.inputs.FailOn)
	cost.Source{File: b.inputs.CostFile, WorkDir: b.workDir, Top: b.workDir, Secrets: b.secrets}.AddTo(merged, b.inputs.FailOn)
	// The settings say who may accept, and a report must not choose them.
	if merged.Config != "" && merged.Config != b.configName() && b.commit != "" {
		merged.Errors = append(merged.Errors, report.Problem{
			Summary: "The reports were made with the settings in " + prose.Code(merged.Config) + ", " +
				"which this job does not name.",
			Fix: "Give this step that `config` too.",
		})
		gate.Decide(merged, b.inputs.FailOn)
	}
	return merged
}

func (b *bot) writeMatrix(c *checkout.Checkout) error {
	selection, err := c.Selector().Select()
	if err != nil {
		return err
	}
	for _, target := range selection.Targets {
		b.progress(target.Describe())
	}
	matrix, err := json.Marshal(selection.Matrix(b.inputs.shards))
	return errors.Join(err, b.runner.SetOutputs([]actions.Output{{Name: "matrix", Value: string(matrix)}}))
}

func (b *bot) connect() (err error) {
	if err := b.readEvent(); err != nil {
		return err
	}
	b.client, err = github.New(b.runner.Getenv("GITHUB_API_URL"), b.runner.Getenv("GITHUB_REPOSITORY"), b.inputs.token)
	if err != nil {
		return err
	}
	b.client.Waiting = func(cause error, wait time.Duration) {
		b.progress(fmt.Sprintf("trying GitHub again in %s: %s", wait.Round(time.Second), b.describe(cause)))
	}
	return nil
}

func (b *bot) progress(line string) {
	fmt.Fprintln(b.runner.Log, "plangate: "+line)
}

func (b *bot) describe(err error) string {
	return prose.OneLine(b.secrets.Scrub(err.Error()))
}

func (b *bot) repositoryURL() string {
	return cmp.Or(b.runner.Getenv("GITHUB_SERVER_URL"), "https://github.com") + "/" + b.runner.Getenv("GITHUB_REPOSITORY")
}

func (b *bot) pullURL(number int) string {
	return fmt.Sprint(b.repositoryURL(), "/pull/", number)
}

func (b *bot) runURL() string {
	if id := b.runner.Getenv("GITHUB_RUN_ID"); id != "" {
		return b.repositoryURL() + "/actions/runs/" + id
	}
	return ""
}
