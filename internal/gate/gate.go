// Package gate is the pipeline, and its only driver:
//
//	build ─▶ plan ─▶ measure, or read results ─▶ judge ─▶ confirm ─▶ explain ─▶ prove ─▶ report
//
// The command line and the Action each make a Request and publish the answer.
// This package alone chooses the steps.
package gate

import (
	"context"
	"errors"
	"sync"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/policy"
	"github.com/jmhgate/jmhgate/internal/store"
	"github.com/jmhgate/jmhgate/jmh"
)

// Request says what to judge, and against what.
type Request struct {
	Policy policy.Settings
	Labels Labels

	// Results are the paths of head's files. Without any, both Sides are measured.
	Results []string
	// Baseline holds the paths of the results to judge against in place of the store.
	Baseline []string
	// SameJob says that this machine measured Baseline just before or after Results.
	SameJob bool
	// Elsewhere says that the files may come from any machine, so they get no Labels.
	Elsewhere bool
	// Store opens the store. It is called only when the baseline lies there, and
	// also returns the newest commit whose runs count, or "" for the checkout's.
	Store func(context.Context) (st *store.Store, base string, err error)

	// Confirm asks for a second look at the doubtful benchmarks, paired between the Sides.
	Confirm bool
	// SecondLook, if set, is asked for the second look in place of measuring one.
	SecondLook func(context.Context, []jmh.Result) (jmh.Run, error)

	Sides     Sides
	Measuring Measuring
}

// Run reads or measures head, and judges it.
func Run(ctx context.Context, r Request) (Judgement, error) {
	baseline := r.readBaseline()
	head, err := r.Head(ctx)
	if err != nil {
		_, baseErr := baseline()
		return Judgement{}, errors.Join(baseErr, err)
	}
	return r.judge(ctx, head, baseline)
}

// Head is the first half of Run, for a caller that keeps or hands on the run.
func (r Request) Head(ctx context.Context) (run jmh.Run, err error) {
	if len(r.Results) > 0 {
		run, err = Load(r.Results)
	} else {
		run, err = r.measure(ctx)
	}
	if err != nil || r.Elsewhere {
		return run, err
	}
	// A run that was built from git names no commit only if it measured uncommitted changes.
	if run.Base != nil && run.Base.Commit != "" {
		r.Labels.Commit = ""
	}
	return Label(run, r.Labels), nil
}

// Judge is the second half of Run.
func (r Request) Judge(ctx context.Context, head jmh.Run) (Judgement, error) {
	return r.judge(ctx, head, r.readBaseline())
}

// readBaseline starts to read the baseline's files, so that head's can be read meanwhile.
func (r Request) readBaseline() func() (jmh.Run, error) {
	read := sync.OnceValues(func() (jmh.Run, error) {
		if len(r.Baseline) == 0 {
			return jmh.Run{}, nil
		}
		return Load(r.Baseline)
	})
	go read() //nolint:errcheck // the caller gets the same error
	return read
}

func (r Request) judge(ctx context.Context, head jmh.Run, baseline func() (jmh.Run, error)) (j Judgement, err error) {
	switch {
	case len(r.Baseline) > 0:
		j, err = r.judgeFiles(head, baseline)
	case head.Base != nil:
		return judgePaired(head, r.Policy.Policy), nil
	default:
		j, err = r.judgeStored(ctx, head)
	}
	if err == nil && r.Confirm {
		r.confirm(ctx, &j)
	}
	return j, err
}

func (r Request) judgeFiles(head jmh.Run, baseline func() (jmh.Run, error)) (Judgement, error) {
	base, err := baseline()
	if err != nil {
		return Judgement{}, err
	}
	if r.SameJob && !r.Elsewhere {
		base = Label(base, Labels{Machine: r.Labels.Machine})
	}
	return judgeAgainst(base, head, !r.SameJob, r.Policy.Policy), nil
}

func (r Request) judgeStored(ctx context.Context, head jmh.Run) (Judgement, error) {
	st, base, err := r.Store(ctx)
	if err != nil {
		return Judgement{}, err
	}
	return Check(ctx, head, st, base, r.Policy.Policy)
}

// changedRow returns the row of a benchmark's time if that has the verdict, or else any other that has.
func changedRow(rows []compare.Row, verdict compare.Verdict) (found compare.Row, ok bool) {
	for _, row := range rows {
		if row.Verdict == verdict && (!ok || row.Metric == compare.Primary) {
			found, ok = row, true
		}
	}
	return found, ok
}
