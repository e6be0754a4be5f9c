package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/jmhgate/jmhgate/internal/gate"
	"github.com/jmhgate/jmhgate/internal/git"
	"github.com/jmhgate/jmhgate/internal/store"
)

func newCheck() *cobra.Command {
	var (
		source  storeFlag
		flags   measureFlags
		base    string
		confirm bool
	)
	cmd := &cobra.Command{
		Use:   "check PATH... --store STORE",
		Short: "Judge results against the stored history",
		Long: `Judge results against the stored runs of the base commit and its first-parent
ancestors. Outside a git checkout, the history is every run in the order recorded.
The store is only read. To do both, check first and then record.

With --confirm, build the base and the working tree, and measure the doubtful
benchmarks again in pairs. That verdict then stands.

The run files of "jmhgate run" hold their own baseline and need no store.`,
		Example: `  jmhgate check results.json perfasm.log --store git:refs/jmhgate/data
  jmhgate check results.json --store .jmhgate --base origin/main --confirm`,
		Args: withUsage(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, paths []string) error {
			for _, name := range []string{"budget", "max-forks", "select", "profilers", "proof"} {
				if cmd.Flags().Changed(name) && !confirm {
					return usageError(cmd, errors.New("--"+name+" is for the second look: add --confirm"))
				}
			}
			request, err := flags.request(cmd, nil)
			if err != nil {
				return err
			}
			ctx, stop := interruptible(cmd)
			defer stop()
			repo, err := git.Open(ctx, git.Options{})
			if err != nil {
				return err
			}
			defer repo.Close()
			request.Results, request.Confirm, request.Labels.Commit = paths, confirm, repo.Head()
			request.Sides.Base, request.Sides.OwnFiles = base, append(request.Sides.OwnFiles, source.location)
			request.Store = func(ctx context.Context) (*store.Store, string, error) {
				if source.location == "" {
					return nil, "", usageError(cmd, errNoStore)
				}
				st, err := store.Open(ctx, source.location, repo)
				return st, base, err
			}
			judgement, err := gate.Run(ctx, request)
			if err != nil {
				return err
			}
			return flags.output.conclude(cmd, judgement.Report())
		},
	}
	source.register(cmd)
	cmd.Flags().StringVar(&base, "base", "", "the newest `commit` whose runs count (default: HEAD), and the base of a second look (default: the merge base)")
	cmd.Flags().BoolVar(&confirm, "confirm", false, "measure the doubtful benchmarks again, paired against the base")
	registerSuite(cmd, &flags.labels)
	flags.register(cmd)
	flags.registerSelect(cmd)
	flags.registerCauses(cmd)
	return cmd
}
