//go:build unix

package process

import (
	"context"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/plangate/plangate/pkg/internal/run/aftermath"
	"github.com/plangate/plangate/pkg/internal/support/crash"
)

// stopOrphans stops the program of a plangate that was killed. It reads the output meanwhile,
// because writing to a pipe without a reader would end an engine before it has released a lock.
var stopOrphans = aftermath.Define("engine", func(args []string) {
	const ownGroup = 0
	killAll := func() { _ = syscall.Kill(ownGroup, syscall.SIGKILL) }
	grace, _ := time.ParseDuration(args[0]) // Run wrote it
	time.AfterFunc(grace, killAll)
	_ = syscall.Kill(ownGroup, syscall.SIGINT)
	var reading crash.Group
	for _, descriptor := range []uintptr{3, 4} {
		reading.Go(func() error {
			_, err := io.Copy(io.Discard, os.NewFile(descriptor, "output"))
			return err
		})
	}
	_ = reading.Wait() // a pipe that fails has ended too
	killAll()
})

// Run runs a command in a process group of its own, so that it gets exactly one SIGINT, ours.
// A second one, say from the terminal, would abort its clean stop. Nothing in the group outlives the call.
// If plangate is killed, the group has orphanGrace to stop, and lifeline, if set, stays open until then.
func Run(ctx context.Context, cmd *exec.Cmd, orphanGrace time.Duration, lifeline *os.File) error {
	stdout, err := newOutput(cmd.Stdout)
	if err != nil {
		return err
	}
	defer stdout.close()
	stderr, err := newOutput(cmd.Stderr)
	if err != nil {
		return err
	}
	defer stderr.close()
	watcher, err := stopOrphans.Watch([]string{orphanGrace.String()}, stdout.spare, stderr.spare, lifeline)
	if err != nil {
		return err
	}
	defer watcher.Dismiss()

	cmd.Stdout, cmd.Stderr = stdout.write, stderr.write
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: watcher.Group()}
	cmd.Cancel = func() error { return syscall.Kill(-watcher.Group(), syscall.SIGINT) }
	if err := cmd.Start(); err != nil {
		return err
	}
	stdout.write.Close()
	stderr.write.Close()
	var reading crash.Group
	reading.Go(stdout.forward)
	reading.Go(stderr.forward)

	// A child may keep the pipes open. It gets the same time to finish as its parent.
	limitReading := sync.OnceFunc(func() {
		deadline := time.Now().Add(cmd.WaitDelay)
		_ = stdout.read.SetReadDeadline(deadline) // it fails only once the pipe is closed
		_ = stderr.read.SetReadDeadline(deadline)
	})
	defer context.AfterFunc(ctx, limitReading)()
	err = cmd.Wait()
	limitReading()
	_ = reading.Wait()                                  // only the deadline can fail it, as the writers are in memory
	_ = syscall.Kill(-watcher.Group(), syscall.SIGKILL) // the providers of an engine that was killed
	return err
}

// output is a pipe from the program.
type output struct {
	to          io.Writer
	read, write *os.File
	// spare is the watcher's reading end. Handing over read itself would switch its deadlines off.
	spare *os.File
}

func newOutput(to io.Writer) (*output, error) {
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o := &output{to: to, read: read, write: write}
	raw, _ := read.SyscallConn() // the file is open
	_ = raw.Control(func(descriptor uintptr) {
		var spare int
		if spare, err = unix.FcntlInt(descriptor, unix.F_DUPFD_CLOEXEC, 0); err == nil {
			o.spare = os.NewFile(uintptr(spare), "output")
		}
	})
	if err != nil {
		o.close()
		return nil, err
	}
	return o, nil
}

func (o *output) forward() error {
	_, err := io.Copy(o.to, o.read)
	return err
}

func (o *output) close() {
	o.read.Close()
	o.write.Close()
	o.spare.Close()
}
