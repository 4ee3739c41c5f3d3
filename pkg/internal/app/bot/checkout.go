package bot

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/changeset"
	"github.com/plangate/plangate/pkg/internal/github"
	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/run/git"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
)

// findCheckout allows for a repository that was checked out into a subdirectory.
func (b *bot) findCheckout() error {
	dirs := b.inputs.Dirs
	if _, err := os.Stat(filepath.Join(b.workDir, ".git")); err != nil && len(dirs) == 0 {
		dirs, _ = filepath.Glob(filepath.Join(b.workDir, "*", ".git")) // the pattern is valid
	}
	top, err := git.Top(b.workDir, dirs)
	b.repo = git.Repo{Top: top, Env: b.engineEnv}
	return err
}

// checkout is what the use cases work on. Its code must be the subject's.
func (b *bot) checkout(ctx context.Context) (*checkout.Checkout, error) {
	if err := b.checkCheckout(ctx); err != nil {
		return nil, err
	}
	settings, err := b.settings(ctx)
	return &checkout.Checkout{
		Repository: targets.Repository{WorkDir: b.workDir, Top: b.repo.Top, Settings: settings, Env: b.engineEnv, Git: b.repo.Facts(ctx)},
		Choice:     b.inputs.Choice, Group: b.runner.Group, Secrets: b.secrets, Untrusted: b.untrusted, Stdin: io.MultiReader(), Progress: b.progress,
		BaseFiles: b.baseFiles(ctx),
	}, err
}

func (b *bot) settings(ctx context.Context) (*config.Settings, error) {
	source := config.Source{Top: b.repo.Top}
	if b.inputs.config != "" {
		source.File = fspath.Absolute(b.workDir, b.inputs.config)
	}
	if b.base != (github.Branch{}) {
		source.Base = func(path string) ([]byte, error) { return b.readFromBase(ctx, path) }
	}
	return config.Load(source)
}

// readFromBase asks GitHub, as the checkout is usually shallow, and the checkout if GitHub gives nothing.
func (b *bot) readFromBase(ctx context.Context, path string) ([]byte, error) {
	data, err := b.client.ReadFile(ctx, cmp.Or(b.base.Ref, b.base.SHA), path)
	if err == nil {
		return data, nil
	}
	if data, gitErr := b.repo.ReadFile(ctx, b.base.SHA, path); gitErr == nil || errors.Is(gitErr, fs.ErrNotExist) {
		return data, gitErr
	}
	return nil, err
}

// readBefore gives a file as it was where the checkout left the base branch. What that branch has changed since
// would look like edits of the pull request.
func (b *bot) readBefore(ctx context.Context, missed *changeset.Set, path string) ([]byte, error) {
	if missed.Base != "" && len(missed.Files) > 0 {
		if data, err := b.client.ReadFile(ctx, missed.Base, path); err == nil {
			return data, nil
		}
	}
	return b.readFromBase(ctx, path)
}

// changes asks GitHub, and else the checkout. If neither can tell, the list is partial and every root is planned.
func (b *bot) changes(ctx context.Context) *changeset.Set {
	if b.commit == "" {
		return nil
	}
	set, why := &changeset.Set{}, "The changed files could not be listed"
	if b.number == 0 {
		// A merge group is compared with the branch, as its plan has all that is queued before it too.
		if compared, err := b.client.Compare(ctx, b.base.Ref, b.commit); err == nil && len(compared.Files) > 0 {
			set, why = compared, "GitHub lists only the first 300 changed files"
		}
	} else {
		listed, err := b.client.Changes(ctx, b.number, github.AllPages)
		// The list is of the pull request as it is now.
		if pull, pullErr := b.client.PullRequest(ctx, b.number); err == nil && pullErr == nil && pull.Head.SHA == b.commit {
			if len(listed.Files) == 0 {
				return nil // no pull request is meant to be empty, so this proves nothing
			}
			set, why = listed, "GitHub lists only the first 3,000 changed files"
		}
	}
	if len(set.Files) > 0 {
		set.Base = b.base.SHA
		set.ReadBase = func(path string) ([]byte, error) { return b.readBefore(ctx, set.Missed(), path) }
		merged := b.mergeCommit(ctx)
		if merged != "" {
			set.FitTo(b.repo.Top)
		}
		set.Missed = sync.OnceValue(func() *changeset.Set {
			missed, _ := b.client.Compare(ctx, cmp.Or(merged, b.commit), b.base.Ref) // it only adds to the advice
			return missed
		})
		if !set.Partial {
			return set
		}
	}
	if local, err := b.repo.Changes(ctx, b.base.SHA); err == nil {
		return local
	}
	set.Partial = true
	set.Doubt = why + ", and the checkout lacks the base commit. So every root is planned."
	return set
}

// checkCheckout refuses to plan other code than the pull request's, which would turn its status green unseen.
func (b *bot) checkCheckout(ctx context.Context) error {
	if b.number == 0 || b.untrusted || b.inputs.PlanFile != "" {
		return nil
	}
	head, err := b.repo.Resolve(ctx, "HEAD")
	if err == nil {
		if parents, _ := b.repo.Parents(ctx, head); head == b.commit || slices.Contains(parents, b.commit) {
			return nil
		}
	}
	// These events check out the pull request unless told otherwise, so only the base itself is refused.
	if slices.Contains(unprivileged, b.event.name) {
		baseTip, _ := b.repo.Resolve(ctx, "refs/remotes/origin/"+b.base.Ref)
		if err != nil || head == b.runner.Getenv("GITHUB_SHA") || head != b.base.SHA && head != baseTip {
			return nil //nolint:nilerr // without git, checkout downloads the event's own commit
		}
	}
	return fail.New("The checkout is not this pull request's code, so a plan of it would prove nothing.",
		"Give `actions/checkout` the pull request's head commit, or `refs/pull/NUMBER/merge`, as its `ref`.")
}

// configName is the settings file that the workflow names: from the repository's top, unless it lies outside.
func (b *bot) configName() string {
	if b.inputs.config == "" {
		return ""
	}
	file := fspath.Absolute(b.workDir, b.inputs.config)
	if top := cmp.Or(b.repo.Top, b.workDir); fspath.Within(top, file) {
		return fspath.Relative(top, file)
	}
	return file
}
