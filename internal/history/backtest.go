package history

import (
	"context"
	"slices"
	"strings"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/series"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/report"
)

func backtest(ctx context.Context, runs []jmh.Run, suite report.HistorySuite, policy compare.Policy) (*report.Backtest, error) {
	trials := trialsOf(runs)
	b, err := replay(ctx, runs, trials, policy)
	if err != nil {
		return nil, err
	}
	benchmarks := make(map[string]*report.HistoryBenchmark, len(suite.Benchmarks))
	for i := range suite.Benchmarks {
		benchmark := &suite.Benchmarks[i]
		benchmarks[benchmark.Key()+benchmark.Metric] = benchmark
	}
	for i := range b.Blocked {
		run := &b.Blocked[i]
		run.Lasting = slices.ContainsFunc(run.Rows, func(row compare.Row) bool {
			return worsensAt(benchmarks[row.Key()+row.Metric], run.Index)
		})
	}
	b.Noisiest = noisiest(suite.Benchmarks, b.Blocked, policy)
	b.BlockedWithRules, b.FalseWithRules = len(b.Blocked), b.False
	rules := rulesFor(b.Noisiest)
	if len(rules) == 0 {
		return b, nil
	}
	policy.Rules = slices.Concat(policy.Rules, rules)
	calmer, err := replay(ctx, runs, trials, policy)
	if err != nil {
		return nil, err
	}
	b.Rules, b.BlockedWithRules, b.FalseWithRules = asYAML(rules), len(calmer.Blocked), calmer.False
	return b, nil
}

func worsensAt(b *report.HistoryBenchmark, run int) bool {
	return b != nil && slices.ContainsFunc(b.ChangePoints, func(c report.HistoryChange) bool {
		return (c.Ratio > 1 || c.Bytes > 0) && c.From.Index < run && run <= c.To.Index
	})
}

// A trial is one measurement of the suite, which starts at runs[index].
type trial struct {
	index int
	head  jmh.Run
}

// trialsOf joins the shards of a commit, which share no benchmark: each alone
// would be missing the others'. The first trial has no past, so it is left out.
func trialsOf(runs []jmh.Run) []trial {
	var trials []trial
	for i, run := range runs {
		if last := len(trials) - 1; last >= 0 && sameCommit(run, trials[last].head) && disjoint(run, trials[last].head) {
			head := &trials[last].head
			head.Results, head.Failures = slices.Concat(head.Results, run.Results), slices.Concat(head.Failures, run.Failures)
			continue
		}
		trials = append(trials, trial{i, run})
	}
	return trials[min(1, len(trials)):]
}

// sameCommit allows for an abbreviated id.
func sameCommit(a, b jmh.Run) bool {
	return a.Commit != "" && b.Commit != "" && (strings.HasPrefix(a.Commit, b.Commit) || strings.HasPrefix(b.Commit, a.Commit))
}

func disjoint(a, b jmh.Run) bool {
	keys := make(map[string]bool, len(a.Results))
	for i := range a.Results {
		keys[a.Results[i].Key()] = true
	}
	return !slices.ContainsFunc(b.Results, func(r jmh.Result) bool { return keys[r.Key()] })
}

// knownAt returns what a check of runs[index] would have read. An old commit
// that was measured again later comes before it in the list, but was not known.
func knownAt(runs []jmh.Run, index int) []jmh.Run {
	var known []jmh.Run
	for i := index - 1; i >= 0 && len(known) < series.Depth; i-- {
		if !runs[i].Time.After(runs[index].Time) {
			known = append(known, runs[i])
		}
	}
	slices.Reverse(known)
	return known
}

func replay(ctx context.Context, runs []jmh.Run, trials []trial, policy compare.Policy) (*report.Backtest, error) {
	type verdict struct {
		report.BacktestRun
		blocked, unverified bool
	}
	verdicts := make([]verdict, len(trials))
	err := inParallel(ctx, len(trials), func(i int) {
		head, known := trials[i].head, knownAt(runs, trials[i].index)
		c := compare.History(known, head, policy)
		v := verdict{blocked: c.Blocked, unverified: c.Outcome == compare.Unverified}
		v.HistoryRun = report.HistoryRun{Index: trials[i].index, Commit: head.Commit, Time: head.Time}
		v.Repeat = len(known) > 0 && sameCommit(head, known[len(known)-1])
		for _, row := range c.Rows {
			if row.Blocks {
				v.Rows = append(v.Rows, row)
			}
		}
		verdicts[i] = v
	})
	b := &report.Backtest{Judged: len(trials)}
	for _, v := range verdicts {
		if v.blocked {
			b.Blocked = append(b.Blocked, v.BacktestRun)
		}
		if v.blocked && v.Repeat {
			b.False++
		}
		if v.Repeat {
			b.Repeats++
		}
		if v.unverified {
			b.Unverified++
		}
	}
	return b, err
}
