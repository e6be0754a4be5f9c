//go:build unix

package main

import (
	"syscall"
	"testing"
	"time"

	"github.com/spf13/cobra"
)

// The timeout command signals the process and then its group. Without a handler
// for the second signal, this test's process would die.
func TestASignalThatArrivesTwiceLeavesTimeToReport(t *testing.T) {
	cmd := &cobra.Command{}
	cmd.SetContext(t.Context())
	ctx, stop := interruptible(cmd)
	for range 2 {
		if err := syscall.Kill(syscall.Getpid(), syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		<-ctx.Done()
		stop()
		time.Sleep(50 * time.Millisecond)
	}
}
