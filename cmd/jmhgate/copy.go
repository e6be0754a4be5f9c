package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jmhgate/jmhgate/internal/git"
	"github.com/jmhgate/jmhgate/internal/store"
)

func newCopy() *cobra.Command {
	var target storeFlag
	cmd := &cobra.Command{
		Use:   "copy SOURCE --store STORE",
		Short: "Copy every run of one store into another",
		Long: `Copy every run of the store SOURCE into STORE, byte for byte.

SOURCE is only read, and STORE keeps the runs that it has. Run it again to copy
what was recorded in the meantime.`,
		Example: `  jmhgate copy git:jmhgate-data --store git:refs/jmhgate/data
  jmhgate copy git:refs/jmhgate/data --store backup/`,
		Args: withUsage(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return target.with(cmd, func(ctx context.Context, st *store.Store, repo *git.Repository) error {
				source, err := store.Open(ctx, args[0], repo)
				if err != nil {
					return err
				}
				runs, err := st.CopyFrom(ctx, source)
				if err == nil {
					say(cmd, fmt.Sprintf("%s now has every run of %s (runs: %d, copied now: %d).", target.location, args[0], runs, st.Added()))
				}
				return err
			})
		},
	}
	target.register(cmd)
	return cmd
}
