// Package install finds an engine that fits a root, and downloads one if there is none.
package install

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// Request describes the engine that a root needs.
type Request struct {
	// Tool is "terraform", "tofu", a path, or empty to choose from the root's files.
	Tool string
	// Version is the user's wish: a version, a prefix of one, a constraint or "latest".
	Version string
	// EitherKind accepts the other engine from PATH, if it is the one that has the version.
	EitherKind bool
	// PreferOpenTofu decides for OpenTofu where both engines are installed and nothing else decides.
	PreferOpenTofu bool
	// Dir is the root. Version files are looked for from there up to Top.
	Dir, Top string
	// ModuleDir is where the configuration is, if not in Dir, as for a Terragrunt unit with a local source.
	ModuleDir string
	Mirror    config.Mirror
	CacheDir  string
	Env       []string
	Progress  func(line string)
}

// Find returns the first engine that fits: on PATH, in the cache, or downloaded.
func Find(ctx context.Context, r Request) (engine.Engine, error) {
	kind := engine.Kind(r.Tool)
	switch kind {
	case "":
		if _, err := r.enginePin(); err != nil {
			return engine.Engine{}, err
		}
		kind = r.GuessKind()
	case engine.Terraform, engine.OpenTofu:
	default:
		return r.named(ctx)
	}
	wanted, err := r.requirement(kind)
	if err != nil {
		return engine.Engine{}, err
	}
	candidates := r.installed(kind)
	if r.EitherKind {
		candidates = slices.Concat(candidates, r.installed(engine.Terraform), r.installed(engine.OpenTofu))
	}
	for _, path := range candidates {
		// A version manager's shim fails when its version is not installed, so go on.
		if found, err := engine.Identify(ctx, path, r.Dir, r.Env); err == nil && wanted.fits(found.Version) {
			return found, nil
		}
	}
	if err := ctx.Err(); err != nil {
		return engine.Engine{}, err
	}
	path, err := r.fetch(ctx, kind, wanted)
	if err != nil {
		return engine.Engine{}, err
	}
	return engine.Identify(ctx, path, r.Dir, r.Env)
}

// named uses the program that the user pointed at. Only their own --tool-version can contradict that.
func (r Request) named(ctx context.Context) (engine.Engine, error) {
	path, err := exec.LookPath(r.Tool)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return engine.Engine{}, fail.New("The engine "+prose.Code(r.Tool)+" was not found.",
			"Set `--tool` to `terraform`, `tofu` or the path of one.")
	}
	found, err := engine.Identify(ctx, path, r.Dir, r.Env)
	if err != nil {
		return found, err
	}
	wanted := baseRequirement()
	if err := wanted.add(r.Version, "tool-version"); err != nil {
		return found, err
	}
	if !wanted.fits(found.Version) {
		return found, fail.New(prose.Code(r.Tool)+" is "+found.String()+", which does not fit "+wanted.String()+".",
			"Set `--tool` to "+prose.Code(string(found.Kind))+" to have a fitting version downloaded.")
	}
	return found, nil
}

// GuessKind chooses an engine from the root's files, and then from PATH.
func (r Request) GuessKind() engine.Kind {
	signs := source.FindOpenTofuSigns(r.moduleDir())
	if signs.Decisive() {
		return engine.OpenTofu
	}
	pin, _ := r.enginePin() // Find reports a file that cannot be read
	switch pin.Tool {
	case pinName(engine.OpenTofu):
		return engine.OpenTofu
	case pinName(engine.Terraform):
		return engine.Terraform
	}
	lockFile, _ := os.ReadFile(filepath.Join(r.Dir, source.LockFileName)) // it is optional
	if strings.Contains(string(lockFile), `"tofu init"`) {
		return engine.OpenTofu
	}
	if signs.Hints && !strings.Contains(string(lockFile), `"terraform init"`) {
		return engine.OpenTofu
	}
	if len(r.installed(engine.OpenTofu)) > 0 && (r.PreferOpenTofu || len(r.installed(engine.Terraform)) == 0) {
		return engine.OpenTofu
	}
	return engine.Terraform
}

func (r Request) moduleDir() string { return cmp.Or(r.ModuleDir, r.Dir) }

func (r Request) enginePin() (Pin, error) {
	return FindPin(r.Dir, r.Top, pinName(engine.OpenTofu), pinName(engine.Terraform))
}

// pinName is what version managers call an engine.
func pinName(kind engine.Kind) string { return strings.ToLower(kind.Title()) }

func (r Request) requirement(kind engine.Kind) (*requirement, error) {
	wanted := baseRequirement()
	wish, from := r.Version, "tool-version"
	if wish == "" {
		pin, err := FindPin(r.Dir, r.Top, pinName(kind))
		if err != nil {
			return nil, err
		}
		wish, from = pin.Version, pin.File
	}
	if err := wanted.add(wish, from); err != nil {
		return nil, err
	}
	for _, module := range source.Load(r.moduleDir(), Dialect(kind)).Tree() {
		for _, constraint := range module.RequiredVersions {
			wanted.addConstraint(constraint, "required_version")
		}
	}
	if kind == engine.OpenTofu {
		switch signs := source.FindOpenTofuSigns(r.moduleDir()); {
		case signs.OwnFiles:
			wanted.addConstraint(">= 1.8", "*.tofu") // an older one would leave them out
		case signs.Encryption:
			wanted.addConstraint(">= 1.7", "encryption")
		}
	}
	return wanted, nil
}

// Dialect says which files an engine reads.
func Dialect(kind engine.Kind) source.Dialect {
	return kind == engine.OpenTofu
}

func (r Request) installed(kind engine.Kind) []string { return onPath(string(kind), r.Env) }
