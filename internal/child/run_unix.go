//go:build !windows

package child

import (
	"context"
	"os/exec"
	"syscall"
)

// Run runs cmd to its end, and then kills whatever it started.
//
// The processes share a group with a shell that waits on a pipe from jmhgate.
// The pipe closes however jmhgate ends, and the shell then kills the group.
func Run(cmd *exec.Cmd) error {
	guard := exec.CommandContext(context.Background(), "/bin/sh", "-c", "read -r _; kill -KILL 0")
	guard.Env, guard.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	pipe, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		return err
	}
	defer func() {
		pipe.Close()
		_ = guard.Wait() // it dies of its own signal
	}()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	cmd.Cancel = func() error { return syscall.Kill(-guard.Process.Pid, syscall.SIGKILL) }
	return cmd.Run()
}
