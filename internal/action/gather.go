package action

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/jmhgate/jmhgate/internal/explain"
	"github.com/jmhgate/jmhgate/internal/gate"
	"github.com/jmhgate/jmhgate/internal/read/runfile"
	"github.com/jmhgate/jmhgate/internal/store"
	"github.com/jmhgate/jmhgate/jmh"
)

// gather sets head, and writes it to the run file.
func (b *benchmarkJob) gather(ctx context.Context) error {
	run, err := b.readOrMeasure(ctx)
	if err != nil {
		return err
	}
	if err := b.checkCommit(ctx, run.Commit); err != nil {
		return err
	}
	b.head = gate.Label(run, b.request.Labels)
	if b.head.Suite != store.DefaultSuite {
		b.name = b.head.Suite
	}
	return b.writeOutput("run-file", "run-"+rand.Text()[:8]+".json", func(w io.Writer) error {
		return runfile.Write(w, explain.Condense(b.head))
	})
}

// checkCommit keeps the run file of another commit, as from a cache, from letting a merge through.
func (b *benchmarkJob) checkCommit(ctx context.Context, measured string) error {
	head := b.event.Run.Pull.Head
	if !b.event.Gates() || slices.Contains([]string{"", b.event.Commit, b.repo.Head(), head}, measured) {
		return nil
	}
	// A checkout of refs/pull/N/merge may get a later merge than the event's.
	parents, err := b.repo.Parents(ctx, measured)
	if len(parents) == 2 && parents[1] == head {
		return nil
	}
	return errors.Join(fmt.Errorf("the run file is of commit %.7s, and this run is for %.7s: "+
		"measure the event's commit, and take the run file from this workflow run", measured, b.event.Commit), err)
}

func (b *benchmarkJob) readOrMeasure(ctx context.Context) (run jmh.Run, err error) {
	if b.measures() {
		if b.getenv(outcomeVariable) != "" {
			return b.measured()
		}
		if err = b.refuseToken(); err == nil {
			b.request.Measuring.Out, err = b.outputDir()
		}
	}
	if err != nil {
		return run, err
	}
	return b.request.Head(ctx)
}

// handOver ends a job that only measures. Failures and warnings travel in the run file.
func (b *benchmarkJob) handOver() error {
	if b.head.Interrupted {
		return errors.New("the run was interrupted")
	}
	b.runner.logf("Wrote the run file. Results: %d. Failures: %d. Profiles: %d.", len(b.head.Results), len(b.head.Failures), len(b.head.Profiles))
	return nil
}
