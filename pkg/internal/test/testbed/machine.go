package testbed

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Machine is a directory to work in, with an environment that looks at nothing beyond loopback.
type Machine struct {
	T testing.TB
	// Dir is the checkout, Temp is TMPDIR, and Bin is the first directory on PATH.
	Dir, Temp, Bin, Home string
	Env                  []string
}

// NewMachine puts the given programs, and no other engine, on PATH.
func NewMachine(t testing.TB, programs ...string) *Machine {
	t.Helper()
	// t.TempDir is too long for the providers' socket paths.
	base, err := os.MkdirTemp("", "pg")
	Must(t, err)
	t.Cleanup(func() { Must(t, os.RemoveAll(base)) })
	base, err = filepath.EvalSymlinks(base)
	Must(t, err)
	m := &Machine{
		T:    t,
		Dir:  filepath.Join(base, "repo"),
		Temp: filepath.Join(base, "tmp"),
		Bin:  filepath.Join(base, "bin"),
		Home: filepath.Join(base, "home"),
	}
	for _, dir := range []string{m.Dir, m.Temp, m.Bin, m.Home} {
		Must(t, os.Mkdir(dir, 0o755))
	}
	for _, program := range slices.Concat(programs, systemPrograms(t)) {
		Must(t, os.Symlink(program, filepath.Join(m.Bin, filepath.Base(program))))
	}
	m.useProviders("test")
	m.Env = []string{
		"PATH=" + m.Bin, "HOME=" + m.Home, "TMPDIR=" + m.Temp,
		"TF_CLI_CONFIG_FILE=" + filepath.Join(m.Home, "cli.tfrc"), "CHECKPOINT_DISABLE=1",
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy",
		"AWS_REGION=us-east-1", "AWS_DEFAULT_REGION=us-east-1",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
	}
	if _, measuring := t.(*testing.B); !measuring {
		// Engines and providers spend much of their short lives collecting garbage.
		m.Env = append(m.Env, "GOGC=400")
	}
	return m
}

// useProviders has the engines take their providers from one set of scripts/tools.
func (m *Machine) useProviders(set string) {
	const settings = "provider_installation {\n  filesystem_mirror { path = %q }\n}\n"
	WriteFiles(m.T, m.Home, "cli.tfrc", fmt.Sprintf(settings, ProjectPath(".tools", set, "plugins")))
}

// UseArchiveProvider gives the engines that provider instead of the usual ones. It writes files during a plan.
func (m *Machine) UseArchiveProvider() {
	m.T.Helper()
	_, err := os.Stat(ProjectPath(".tools", "archive", "plugins"))
	Need(m.T, "the archive provider (scripts/tools archive)", err == nil)
	m.useProviders("archive")
}

// systemPrograms are those that every machine has. Under -short it has none, and a test that starts one skips.
func systemPrograms(t testing.TB) []string {
	if testing.Short() {
		return nil
	}
	var paths []string
	// The engines end a module's download with `git submodule`, a script that needs the last three.
	for _, name := range []string{"git", "sh", "sleep", "env", "cat", "touch", "basename", "sed", "uname"} {
		path, err := exec.LookPath(name)
		Must(t, err)
		paths = append(paths, path)
	}
	return paths
}

// With returns the machine with more variables.
func (m *Machine) With(variables ...string) *Machine {
	changed := *m
	changed.Env = slices.Concat(m.Env, variables)
	return &changed
}

// In returns the machine in a subdirectory.
func (m *Machine) In(dir string) *Machine {
	changed := *m
	changed.Dir = m.Path(dir)
	return &changed
}

// Path is a path in the checkout.
func (m *Machine) Path(name string) string { return filepath.Join(m.Dir, name) }

// Write is WriteFiles in the checkout.
func (m *Machine) Write(namesAndTexts ...string) {
	m.T.Helper()
	WriteFiles(m.T, m.Dir, namesAndTexts...)
}

// Result is a finished command.
type Result struct {
	Code           int
	Stdout, Stderr string
}

// Output is both streams.
func (r Result) Output() string { return r.Stdout + r.Stderr }

// Process is a command that runs.
type Process struct {
	*exec.Cmd
	t              testing.TB
	stdout, stderr lockedBuffer
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

// Start starts a program, by path or from Bin. It is interrupted when the test ends.
func (m *Machine) Start(program string, args ...string) *Process {
	m.T.Helper()
	SkipIfShort(m.T, "it runs "+filepath.Base(program))
	if !filepath.IsAbs(program) {
		program = filepath.Join(m.Bin, program)
	}
	p := &Process{Cmd: exec.CommandContext(m.T.Context(), program, args...), t: m.T}
	p.Dir = m.Dir
	p.Env = m.Env
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	p.WaitDelay = 5 * time.Second
	p.Cancel = func() error { return p.Process.Signal(os.Interrupt) }
	Must(m.T, p.Start())
	m.T.Cleanup(func() { _ = p.Wait() })
	return p
}

// Output is what the process has printed so far.
func (p *Process) Output() string { return p.stdout.String() + p.stderr.String() }

// Await waits until the process has printed a text.
func (p *Process) Await(text string) {
	p.t.Helper()
	Eventually(p.t, "the output has "+text, func() bool { return strings.Contains(p.Output(), text) })
}

// Finish waits for the process to end.
func (p *Process) Finish() Result {
	p.t.Helper()
	if err := p.Wait(); !errors.As(err, new(*exec.ExitError)) {
		Must(p.t, err)
	}
	return Result{p.ProcessState.ExitCode(), p.stdout.String(), p.stderr.String()}
}

// Expect runs a program and stops the test unless it exits with code.
func (m *Machine) Expect(code int, program string, args ...string) Result {
	m.T.Helper()
	result := m.Start(program, args...).Finish()
	if result.Code != code {
		m.T.Fatalf("%s %s: exit %d, want %d\n%.6000s",
			filepath.Base(program), strings.Join(args, " "), result.Code, code, result.Output())
	}
	return result
}

// Run runs a program that must succeed, and returns its trimmed stdout.
func (m *Machine) Run(program string, args ...string) string {
	m.T.Helper()
	return strings.TrimSpace(m.Expect(0, program, args...).Stdout)
}

// Apply initialises and applies the directory.
func (m *Machine) Apply(engine string, args ...string) {
	m.T.Helper()
	m.Run(engine, "init", "-input=false")
	m.Run(engine, append([]string{"apply", "-auto-approve", "-input=false"}, args...)...)
}

// Commit commits everything, in a new repository if there is none, and returns the commit.
func (m *Machine) Commit() string {
	m.T.Helper()
	m.Run("git", "init", "--quiet", "--initial-branch=main")
	m.Run("git", "add", "--all")
	m.Run("git", "commit", "--quiet", "--allow-empty", "--message=change")
	return m.Run("git", "rev-parse", "HEAD")
}

// Snapshot describes every file below dir, so that two can be compared.
func Snapshot(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(path, dir+"/")
		files[name] = info.Mode().String()
		if info.Mode().IsRegular() {
			files[name] += fmt.Sprintf(" %s %.8x", info.ModTime(), sha256.Sum256([]byte(ReadFile(t, path))))
		}
		return nil
	}))
	return files
}
