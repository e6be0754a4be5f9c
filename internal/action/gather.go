package action

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/jmhgate/jmhgate/internal/explain"
	"github.com/jmhgate/jmhgate/internal/gate"
	"github.com/jmhgate/jmhgate/internal/plain"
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
	b.head = gate.Label(run, gate.Labels{Suite: b.name, Commit: cmp.Or(run.Commit, b.repo.Head(), b.event.commit), Machine: b.machine})
	if b.head.Suite != store.DefaultSuite {
		b.name = b.head.Suite
	}
	return b.writeOutput("run-file", "run-"+rand.Text()[:8]+".json", func(w io.Writer) error {
		return runfile.Write(w, explain.Condense(b.head))
	})
}

// checkCommit keeps the run file of another commit, as from a cache, from letting a merge through.
func (b *benchmarkJob) checkCommit(ctx context.Context, measured string) error {
	head := b.event.PullRequest.GetHead().GetSHA()
	if !b.event.gates() || slices.Contains([]string{"", b.event.commit, b.repo.Head(), head}, measured) {
		return nil
	}
	// A checkout of refs/pull/N/merge may get a later merge than the event's.
	parents, err := b.repo.Parents(ctx, measured)
	if len(parents) == 2 && parents[1] == head {
		return nil
	}
	return errors.Join(fmt.Errorf("the run file is of commit %.7s, and this run is for %.7s: "+
		"measure the event's commit, and take the run file from this workflow run", measured, b.event.commit), err)
}

func (b *benchmarkJob) readOrMeasure(ctx context.Context) (jmh.Run, error) {
	// action.yml passes on what became of its step that measures.
	outcome, measured := b.getenv("JMHGATE_MEASURE_OUTCOME"), b.getenv("JMHGATE_MEASURE_FILE")
	switch {
	case !b.paired():
		return gate.Load(b.results)
	case measured != "":
		return gate.Load([]string{measured})
	case outcome != "":
		return jmh.Run{}, errors.New("the paired run broke before it had any results: the error is further up in this step's log")
	case b.token != "" || b.getenv("GITHUB_TOKEN") != "" || b.getenv("GH_TOKEN") != "":
		return jmh.Run{}, errors.New("a benchmark could read this step's token: measure with mode measure in a step " +
			"that has no token, and give its run-file to the next as results, as action.yml does")
	}
	dir, err := b.outputDir()
	if err != nil {
		return jmh.Run{}, err
	}
	b.request.Sides = gate.Sides{BaseClassPath: b.baseJar, HeadClassPath: b.headJar}
	b.request.Measuring = gate.Measuring{JMHArgs: b.jmhArgs, Out: dir, MaxForks: b.maxForks, Budget: b.budget, Shard: b.shard, Progress: plain.NewProgress(b.runner)}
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
