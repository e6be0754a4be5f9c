package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/jmhgate/jmhgate/internal/gate"
	"github.com/jmhgate/jmhgate/internal/git"
	"github.com/jmhgate/jmhgate/internal/policy"
	"github.com/jmhgate/jmhgate/internal/store"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/report"
)

// benchmarkJob is a job that has results of its own.
type benchmarkJob struct {
	*job
	repo    *git.Repository
	request gate.Request
	head    jmh.Run
	// history is nil when the baseline is not the store.
	history *store.Store
}

// benchmark reads or measures the results and judges them. It reports whether the gate fails.
func (j *job) benchmark(ctx context.Context) (fails bool, err error) {
	b := benchmarkJob{job: j}
	settings, err := policy.Load(policy.Sources{Dir: j.workspace, File: j.config, Threshold: j.threshold, FailOn: j.failOn})
	b.request = gate.Request{Policy: settings, Baseline: j.baseline, SameJob: j.sameJob, Labels: gate.Labels{Machine: j.machine}}
	b.request.Store = func(ctx context.Context) (*store.Store, string, error) {
		base, err := b.baseCommit(ctx)
		return b.history, base, err
	}
	if err != nil {
		return false, err
	}
	options := git.Options{Dir: j.workspace, URL: j.repositoryURL(), TempDir: j.getenv("RUNNER_TEMP"), Trusted: true}
	if options.URL != "" {
		options.Token = j.token
	}
	if b.repo, err = git.Open(ctx, options); err != nil {
		return false, err
	}
	defer b.repo.Close()

	if err := b.gather(ctx); err != nil {
		return false, err
	}
	if j.measureOnly {
		return false, b.handOver()
	}
	if b.head.Base == nil && len(j.baseline) == 0 {
		if b.history, err = store.Open(ctx, j.store, b.repo); err != nil {
			return false, withPermission(err, "contents: read")
		}
	}
	if j.event.gates() {
		return b.guardMerge(ctx)
	}
	return b.observe(ctx)
}

func (b *benchmarkJob) judge(ctx context.Context) (gate.Judgement, error) {
	if b.head.Base != nil && len(b.baseline) > 0 {
		return gate.Judgement{}, errors.New("the results are of a paired run, which holds its own base: remove baseline")
	}
	judgement, err := b.request.Judge(ctx, b.head)
	return judgement, withPermission(err, "contents: read")
}

// reportOf explains a judgement, and ties it to the repository.
func (b *benchmarkJob) reportOf(judgement gate.Judgement) report.Report {
	r := judgement.Report()
	r.Repository, r.Baseline.Branch = b.repositoryURL(), b.event.baseBranch()
	// Without git, actions/checkout leaves the files but no repository.
	locateCauses(os.DirFS(cmp.Or(b.repo.Root(), b.workspace)), r.Benchmarks)
	return r
}

// withPermission adds the remedy to an error of git's that a permission would cure.
func withPermission(err error, permission string) error {
	if errors.Is(err, git.ErrDenied) {
		return fmt.Errorf("%w\nAdd `%s` to the job's permissions", err, permission)
	}
	return err
}
