package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/jmhgate/jmhgate/internal/gate"
	"github.com/jmhgate/jmhgate/internal/plain"
)

// measureFlags are those of every command that runs JMH.
type measureFlags struct {
	measuring gate.Measuring
	labels    gate.Labels
	proof     bool
	rules     policyFlags
	output    outputFlags
}

func (f *measureFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&f.measuring.MaxForks, "max-forks", gate.DefaultMaxForks, "the most forks, as a `number` for each side of each benchmark")
	flags.DurationVar(&f.measuring.Budget, "budget", 0, "stop after this `time`, such as 30m or 1h30m (default: no limit)")
	registerMachine(cmd, &f.labels)
	f.rules.register(cmd)
	f.output.register(cmd)
}

func (f *measureFlags) registerOut(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.measuring.Out, "out", "", "keep each fork's results, and the run file of a run, in this `directory`")
}

func (f *measureFlags) registerCauses(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.measuring.Profilers, "profilers", "auto", "the profilers that explain a change: auto, none, or a comma `list` of jfr and perfasm")
	cmd.Flags().BoolVar(&f.proof, "proof", true, "prove the cause of a regression by reverting classes; --proof=false saves the time")
}

func (f *measureFlags) registerSelect(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.measuring.Select, "select", "", "`which` benchmarks to measure: changed or all (default: changed, but all for run BASE HEAD)")
}

func (f *measureFlags) request(cmd *cobra.Command, jmhArgs []string) (gate.Request, error) {
	if f.measuring.MaxForks < 1 {
		return gate.Request{}, errors.New("--max-forks must be at least 1")
	}
	settings, err := f.rules.settings(cmd.Context())
	if err != nil {
		return gate.Request{}, err
	}
	r := gate.Request{Policy: settings, Labels: f.labels, Measuring: f.measuring}
	r.Measuring.JMHArgs, r.Measuring.NoProof, r.Measuring.Progress = jmhArgs, !f.proof, plain.NewProgress(cmd.ErrOrStderr())
	if f.output.path == "" {
		return r, nil
	}
	// A wrong path should not come to light after an hour of measuring.
	r.Sides.OwnFiles = []string{f.output.path}
	return r, os.WriteFile(f.output.path, nil, 0o666)
}

// sidesFlags are those of the commands that take both sides as run does.
type sidesFlags struct {
	measureFlags
	base, head string
}

func (f *sidesFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.base, "base", "", "the `commit` to build as base (default: the merge base with the default branch)")
	flags.StringVar(&f.head, "head", "", "the `commit` to build as head (default: the working tree, with its uncommitted changes)")
	flags.StringVar(&f.measuring.Shard, "shard", "", "measure only part `I/N` of the suite, such as 2/4")
	f.registerSelect(cmd)
	f.measureFlags.register(cmd)
}

func (f *sidesFlags) request(cmd *cobra.Command, args []string) (gate.Request, error) {
	sides := beforeDash(cmd, args)
	if len(sides) > 0 && f.base+f.head != "" {
		return gate.Request{}, usageError(cmd, errors.New("give either two class paths, or --base and --head"))
	}
	r, err := f.measureFlags.request(cmd, args[len(sides):])
	if r.Sides.Base, r.Sides.Head = f.base, f.head; len(sides) > 0 {
		r.Sides.BaseClassPath, r.Sides.HeadClassPath = sides[0], sides[1]
	}
	return r, err
}

// withRequest returns a command's body, which does its work under a context that an interrupt ends.
func (f *sidesFlags) withRequest(work func(context.Context, *cobra.Command, gate.Request) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		request, err := f.request(cmd, args)
		if err != nil {
			return err
		}
		ctx, stop := interruptible(cmd)
		defer stop()
		return work(ctx, cmd, request)
	}
}

func beforeDash(cmd *cobra.Command, args []string) []string {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash]
	}
	return args
}

func noneOrTwoSides(cmd *cobra.Command, args []string) error {
	if sides := beforeDash(cmd, args); len(sides) != 0 && (len(sides) != 2 || sides[0] == "" || sides[1] == "") {
		return errors.New(`name two jars or class paths, or none to build from git, and put JMH's patterns and options after "--"`)
	}
	return nil
}
