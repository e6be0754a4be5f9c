package action

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/jmhgate/jmhgate/internal/github"
	"github.com/jmhgate/jmhgate/internal/policy"
	"github.com/jmhgate/jmhgate/internal/review"
	"github.com/jmhgate/jmhgate/report"
)

// guardMerge judges a pull request or a merge group, and reports whether it must not merge.
func (b *benchmarkJob) guardMerge(ctx context.Context) (bool, error) {
	judgement, err := b.judge(ctx)
	if err != nil {
		return false, err
	}
	verdict := review.Verdict{
		Comparison: &judgement.Comparison, Baseline: judgement.Baseline,
		Report: func() report.Report { return b.reportOf(judgement) },
		Unrecorded: func(ctx context.Context) ([]string, error) {
			commits, err := b.repo.FirstParents(ctx, b.storedBase)
			return commits[:min(judgement.Baseline.Behind, len(commits))], err
		},
	}
	var r report.Report
	if b.event.Name == github.OnPullRequest {
		r, err = b.reviewer().GuardPull(ctx, b.event.Run, verdict)
		b.excuseComment(err)
	} else if r, err = b.reviewer().GuardQueue(ctx, b.event.Run.Pull.Number, b.event.BaseBranch, verdict); err != nil {
		b.runner.warnf("Nothing counts as accepted: %v", err)
	}
	defer b.annotate(r, r.Blocked)
	return r.Blocked, b.publish(r)
}

func (j *job) reviewer() review.Reviewer {
	r := review.Reviewer{
		Forge: func() (review.Forge, error) { return j.api() },
		Suite: j.name, AcceptLabel: j.acceptLabel, Commenting: j.comment, Logf: j.runner.logf,
	}
	file := cmp.Or(j.config, policy.DefaultFile)
	if relative, err := filepath.Rel(j.workspace, file); err == nil && filepath.IsAbs(file) {
		file = relative
	}
	if filepath.IsLocal(file) {
		r.PolicyFile = filepath.ToSlash(filepath.Clean(file))
	}
	return r
}

// excuseComment says why there is no comment. The verdict never depends on one.
func (j *job) excuseComment(err error) {
	switch {
	case err == nil:
	case !errors.Is(err, review.ErrForbidden):
		j.runner.warnf("The comment was not updated, and the verdict stands: %v", err)
	case j.event.Run.Pull.Fork:
		j.runner.noticef("This job cannot comment, because a pull request from a fork gets a token without `pull-requests: write`. " +
			"The report is in the job summary. The workflow_run recipe in jmhgate's docs/action.md can post it.")
	default:
		j.runner.noticef("The report is only in the job summary, because this job %v", err)
	}
}
