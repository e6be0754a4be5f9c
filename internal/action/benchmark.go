package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/jmhgate/jmhgate/internal/gate"
	"github.com/jmhgate/jmhgate/internal/git"
	"github.com/jmhgate/jmhgate/internal/github"
	"github.com/jmhgate/jmhgate/internal/plain"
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
	// history and storedBase are set once the store has been opened.
	history    *store.Store
	storedBase string
	warnings   []string
}

// benchmark does this step's part of reading or measuring the results and judging
// them. It reports whether the gate fails.
func (j *job) benchmark(ctx context.Context) (fails bool, err error) {
	b := benchmarkJob{job: j}
	options := git.Options{Dir: j.workspace, URL: github.RepositoryURL(j.getenv), TempDir: j.getenv("RUNNER_TEMP"), Trusted: true}
	if options.URL != "" {
		options.Token = j.token
	}
	if b.repo, err = git.Open(ctx, options); err != nil {
		return false, err
	}
	defer b.repo.Close()
	if b.request, err = b.newRequest(); err != nil {
		return false, err
	}
	switch {
	case j.step == prepareStep:
		return false, b.prepare(ctx)
	case j.step == measureStep && j.confirm:
		return false, b.measureAgain(ctx)
	}
	if err := b.gather(ctx); err != nil {
		return false, err
	}
	switch {
	case j.mode == measureMode || j.step == measureStep:
		return false, b.handOver()
	case j.event.Gates():
		return b.guardMerge(ctx)
	}
	return b.observe(ctx)
}

func (b *benchmarkJob) newRequest() (gate.Request, error) {
	settings, err := policy.Load(policy.Sources{Dir: b.workspace, File: b.config, Threshold: b.threshold, FailOn: b.failOn})
	r := gate.Request{
		Policy: settings, Labels: gate.Labels{Suite: b.name, Commit: cmp.Or(b.repo.Head(), b.event.Commit), Machine: b.machine},
		Results: b.results, Baseline: b.baseline, SameJob: b.sameJob, Store: b.openStore,
		Confirm: b.confirm, SecondLook: b.secondLook, Measuring: b.measuring,
		Sides: gate.Sides{
			BaseClassPath: b.baseJar, HeadClassPath: b.headJar,
			Checkout: b.workspace, Trusted: true, Base: b.getenv(baseVariable), Head: b.headRevision, OwnFiles: []string{b.store},
		},
	}
	r.Measuring.Progress = plain.NewProgress(b.runner)
	return r, err
}

func (b *benchmarkJob) openStore(ctx context.Context) (_ *store.Store, _ string, err error) {
	if b.history, err = store.Open(ctx, b.store, b.repo); err == nil {
		b.storedBase, err = b.baseCommit(ctx, b.head.Commit)
	}
	return b.history, b.storedBase, err
}

func (b *benchmarkJob) judge(ctx context.Context) (gate.Judgement, error) {
	if b.head.Base != nil && len(b.baseline) > 0 {
		return gate.Judgement{}, errors.New("the results are of a paired run, which holds its own base: remove baseline")
	}
	judgement, err := b.request.Judge(ctx, b.head)
	judgement.Warnings = append(judgement.Warnings, b.warnings...)
	return judgement, withPermission(err, "contents: read")
}

// reportOf explains a judgement, and ties it to the repository.
func (b *benchmarkJob) reportOf(judgement gate.Judgement) report.Report {
	r := judgement.Report()
	r.Repository, r.Baseline.Branch = github.RepositoryURL(b.getenv), b.event.BaseBranch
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
