package doctor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/session"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/run/install"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/filetree"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// An examination gathers the checks of one target.
type examination struct {
	checkout *checkout.Checkout
	session  *session.Session
	checks   []Check
	// configured is the module that the engine sees, with what Terragrunt generates.
	configured *source.Module
}

func (e *examination) add(checks ...Check) { e.checks = append(e.checks, checks...) }

func examine(ctx context.Context, c *checkout.Checkout, s *session.Session) []Check {
	request, err := s.EngineRequest()
	if err == nil {
		_, err = s.FindEngine(ctx, request)
	}
	if err != nil {
		skipped := Setup.Result(Unknown, "Without an engine, nothing else was checked.", "")
		return append(Engine.From(Fail, s.Problems(err)), skipped)
	}
	if err := s.Start(ctx); err != nil {
		return Setup.From(Unknown, s.Problems(err))
	}
	e := &examination{checkout: c, session: s, configured: s.Module}
	platform := e.checkEngine(ctx, request)
	if err := e.checkRoot(ctx, platform); err != nil {
		e.add(Setup.From(Unknown, s.Problems(err))...)
	}
	if err := s.Close(); err != nil {
		err = fail.Wrap(err, "The temporary copy could not be removed.", "Remove it from `TMPDIR`.")
		e.add(Setup.From(Warn, s.Problems(err))...)
	}
	return e.checks
}

// checkEngine returns the platform that the engine installs providers for.
func (e *examination) checkEngine(ctx context.Context, request install.Request) string {
	tool := string(e.session.Tool)
	e.add(Engine.Result(OK, e.session.Run.String()+" fits this root.", ""))
	if e.checkout.Choice.ToolVersion == "" && (request.Tool == "" || request.Tool == tool) {
		e.checkPath(ctx, tool)
	}
	platform, err := e.session.Run.Platform(ctx)
	if err != nil {
		err = fail.Wrap(err, "The engine did not say what it is built for.", "")
		e.add(Architecture.From(Unknown, e.session.Problems(err))...)
		return machine()
	}
	e.add(enginePlatform(platform))
	return platform
}

// checkPath looks at the first engine on PATH. plangate looks further for one that fits; the user's commands do not.
func (e *examination) checkPath(ctx context.Context, tool string) {
	path, found := install.Program(tool, e.session.Env)
	if !found || path == e.session.Run.Path {
		return
	}
	subject := "The " + prose.Code(tool) + " on PATH"
	fix := "Put " + e.session.Run.String() + " first on PATH for your own commands."
	own, err := engine.Identify(ctx, path, e.session.Dir, e.session.Env)
	if err != nil {
		e.add(Engine.Result(Warn, subject+" does not run.", fix))
	} else if !own.Version.Equal(e.session.Run.Version) {
		e.add(Engine.Result(Warn, subject+" is "+own.String()+", which does not fit this root.", fix))
	}
}

var (
	wrongEngine   = regexp.MustCompile(`(?i)Unsupported \w+ Core version|Incompatible module`)
	wrongPlatform = regexp.MustCompile(`(?i)Incompatible provider version|` +
		`available for your current platform|is not available for \w+_\w+`)
	networkFault  = regexp.MustCompile(`(?i)failed to retrieve|could not (connect|query)|dial tcp`)
	wrongLockFile = regexp.MustCompile(`(?i)checksum|locked provider|dependency lock file|\.terraform\.lock\.hcl`)
)

// checkRoot installs providers and modules apart from the backend, so that a fault in one hides none in the other.
func (e *examination) checkRoot(ctx context.Context, platform string) error {
	installErr := e.session.InitProviders(ctx)
	workDir := e.session.Run.Dir
	if e.session.Unit != nil {
		if err := e.session.FindWorkingDir(ctx); err != nil {
			return errors.Join(installErr, err)
		}
		workDir = e.session.WorkDir()
		e.configured = source.Load(workDir, install.Dialect(e.session.Tool))
		if installErr != nil && !source.IsModule(filetree.Disk, workDir) {
			return installErr
		}
	}
	local := localInstall{
		installPaths: installPaths{LockFile: filepath.Join(e.session.Dir, source.LockFileName), DataDir: e.session.UserDataDir()},
		Fresh:        installPaths{LockFile: filepath.Join(workDir, source.LockFileName), DataDir: e.session.DataDir},
		Module:       e.configured,
		Tool:         string(e.session.Tool),
		Platform:     platform,
	}
	if installErr == nil {
		e.add(local.hashes()...)
	} else {
		e.addInstallFailure(installErr)
	}
	if e.hasDataDir() {
		e.add(slices.Concat(local.providerPlatforms(), local.installed())...)
	}
	return e.checkBackend(ctx, installErr == nil)
}

// Terragrunt keeps a unit's .terraform in its cache, and initialises it again by itself.
func (e *examination) hasDataDir() bool {
	_, err := os.Stat(e.session.UserDataDir())
	return err == nil && e.session.Unit == nil
}

func (e *examination) addInstallFailure(err error) {
	for _, problem := range e.session.Problems(err) {
		check := Check{ID: LockFile, Status: Fail, Problem: problem}
		text := strings.Join(strings.Fields(problem.Summary+" "+problem.Detail+" "+problem.File), " ")
		switch {
		case wrongEngine.MatchString(text):
			check.ID = Engine
		case wrongPlatform.MatchString(text):
			check.ID = Architecture
		case !wrongLockFile.MatchString(text) || networkFault.MatchString(text):
			check.ID, check.Status = Setup, Unknown
		}
		e.add(check)
	}
	if !anyFailed(e.checks, LockFile) {
		e.add(LockFile.Result(Unknown,
			"The providers could not be installed, so their checksums were not checked.", ""))
	}
}
