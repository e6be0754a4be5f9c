// Command jmhgate judges JMH results against a baseline, and says why code got slower.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/jmhgate/jmhgate/internal/plain"
)

// version is set by the release build.
var version string

// exitStatus ends a command that has already said why.
type exitStatus int

const (
	passed      exitStatus = 0
	gateFailed  exitStatus = 1
	couldNotRun exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	os.Exit(int(execute(context.Background(), os.Args[1:], os.Stdout, os.Stderr)))
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) exitStatus {
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return passed
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return status
	}
	fmt.Fprintln(stderr, "jmhgate:", plain.Lines(err.Error()))
	return couldNotRun
}

func newRoot() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "jmhgate",
		Short: "Judge JMH results against a baseline, and say why code got slower",
		Long: `jmhgate judges JMH results against a baseline, and says why code got slower.

A path is a file, a glob or a directory. The content decides the format:
JMH's JSON, CSV, tables and console logs, perfasm output, JFR recordings,
collapsed stacks, class files, jars and jmhgate's own run files.

Exit status: 0 passed, 1 the gate failed, 2 bad usage, bad input or could not run.`,
		Version:       cmp.Or(version, builtVersion()),
		SilenceErrors: true,
		SilenceUsage:  true,
		// A step that lost its arguments must not pass.
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.SetOut(cmd.ErrOrStderr())
			return errors.Join(cmd.Help(), couldNotRun)
		},
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		newCompare(),
		newShow(),
		newRecord(),
		newCheck(),
		newRun(),
		newHistory(),
		newImport(),
		newAction(),
	)
	return root
}

func builtVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nUsage: %s\nSee %s --help", err, cmd.UseLine(), cmd.CommandPath())
}

// withUsage adds the command's usage line to the errors of check.
func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return usageError(cmd, err)
		}
		return nil
	}
}

// interruptible returns a context that ends on the first interrupt, for work
// that must stop its child processes and tidy up. A second one kills at once.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
