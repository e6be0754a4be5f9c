package action

import (
	"context"
	"errors"
	"slices"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/gate"
	"github.com/jmhgate/jmhgate/internal/github"
	"github.com/jmhgate/jmhgate/report"
)

// observe records and reports a commit that no merge waits for. Only a broken
// benchmark or run fails the step, since a slowdown that has landed is the new baseline.
func (b *benchmarkJob) observe(ctx context.Context) (fails bool, err error) {
	judgement, judgeErr := b.judge(ctx)
	// A history that cannot be judged against is mended by recording, so that goes on regardless.
	recorded, recordErr := b.record(ctx)
	if judgeErr != nil {
		return false, errors.Join(judgeErr, recordErr)
	}
	r := b.reportOf(judgement)
	r.Recorded = recorded
	if !b.records(b.event.Branch(), b.event.DefaultBranch) {
		r.Baseline.Branch = "" // the runs are those of the branch that this one left
	}
	broken := func(row report.Benchmark) bool { return row.Blocks && row.Verdict == compare.Failed }
	fails = b.head.Interrupted || slices.ContainsFunc(r.Benchmarks, broken)
	if r.Blocked && !fails {
		r.Notices = append(r.Notices, "This does not fail the step, because no merge waits for this run.")
	}
	if recorded && r.Verdict == compare.Unverified {
		return fails, b.publish(r) // a first baseline is no cause for a warning
	}
	defer b.annotate(r, fails)
	return fails, errors.Join(b.publish(r), recordErr)
}

// record adds the run to the store if it belongs there, and reports whether it did.
func (b *benchmarkJob) record(ctx context.Context) (bool, error) {
	e := b.event
	switch {
	case b.head.Base != nil || len(b.baseline) > 0:
		b.runner.logf("Not recorded: a run with its own baseline does not use the store.")
	case !slices.Contains([]string{github.OnPush, github.OnSchedule, github.OnWorkflowDispatch}, e.Name):
		b.runner.logf("Not recorded: only push, schedule and workflow_dispatch record.")
	case e.Branch() == "" || !b.records(e.Branch(), e.DefaultBranch):
		b.runner.logf("Not recorded: %s is not among the branches. The input branches sets them, and is the default branch if empty.", e.Ref)
	case b.head.Commit != e.Commit:
		b.runner.warnf("Not recorded: the results are of commit %.7s, and this run is for %.7s of %s. Check out the event's commit.", b.head.Commit, e.Commit, e.Branch())
	case b.history == nil: // judging has said why the store cannot be opened
	default:
		if err := gate.Record(ctx, b.head, b.history); err != nil {
			return false, withPermission(err, "contents: write")
		}
		b.runner.logf("Recorded %.7s in %s.", b.head.Commit, b.store)
		return true, nil
	}
	return false, nil
}
