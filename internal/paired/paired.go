// Package paired is the schedule of a paired run: it measures a fork of base and
// a fork of head in turn, until every benchmark's change is clear.
//
// It returns measurements. compare.Paired turns them into verdicts, here or in a later job.
package paired

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/jvm"
	"github.com/jmhgate/jmhgate/internal/noise"
	"github.com/jmhgate/jmhgate/internal/plain"
	"github.com/jmhgate/jmhgate/jmh"
)

// DefaultMaxForks is the most forks a side, unless the user says otherwise.
const DefaultMaxForks = 40

// Benchmark is one entry of a plan, with the means to run it.
type Benchmark struct {
	jmh.Planned
	// Base and Head are nil on a side that lacks the benchmark.
	Base, Head *jvm.Target
	// Likelihood is higher for a benchmark that is likelier to have changed.
	Likelihood float64
}

// Match lines up the targets of both sides, in an order that every shard agrees on.
// A benchmark that the policy says was renamed is planned under its new name.
func Match(base, head []*jvm.Target, policy compare.Policy) []Benchmark {
	byKey := map[string]Benchmark{}
	for _, t := range base {
		id := policy.Rename(t.ID)
		byKey[id.Key()] = Benchmark{Planned: jmh.Planned{ID: id, Omitted: jmh.OnlyInBase}, Base: t}
	}
	for _, t := range head {
		byKey[t.ID.Key()] = Benchmark{Planned: jmh.Planned{ID: t.ID}, Base: byKey[t.ID.Key()].Base, Head: t}
	}
	suite := make([]Benchmark, 0, len(byKey))
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		suite = append(suite, byKey[key])
	}
	return suite
}

const (
	// usualPairs is what a benchmark takes on average.
	usualPairs = 5
	// forkOverhead allows for starting and stopping JMH's two JVMs.
	forkOverhead = time.Second
)

// Estimate returns how long measuring the benchmark usually takes.
func (b Benchmark) Estimate(maxForks int) (total time.Duration) {
	for _, t := range []*jvm.Target{b.Base, b.Head} {
		if t != nil && b.Omitted == "" {
			total += time.Duration(min(usualPairs, maxForks)) * (t.Declared() + forkOverhead)
		}
	}
	return total
}

// Options describe a paired run.
type Options struct {
	// Dir keeps each fork's files, from which a later run resumes. It is absolute,
	// and belongs to these class paths, options, JVM and machine alone.
	Dir string
	// MaxForks limits the forks of each benchmark on each side.
	MaxForks int
	// Tests is the number of benchmarks that share the chance of a false regression.
	Tests    int
	Policy   compare.Policy
	Machine  string
	Progress *plain.Progress
	// Explain is called as soon as a benchmark is proven to have changed, with a
	// run of that benchmark alone. It may add profiles to the run, and fill its plan.
	Explain func(ctx context.Context, b Benchmark, run *jmh.Run)
}

// Run measures the benchmarks that the plan does not omit. It returns head's run,
// with base's and the plan inside it. The deadline of ctx is the budget: when ctx
// ends, Run returns what is known by then, and no error.
func Run(ctx context.Context, suite []Benchmark, o Options) (jmh.Run, error) {
	all := make([]*benchmark, len(suite))
	var wanted []*benchmark
	for i, planned := range suite {
		if all[i] = newBenchmark(planned, o.MaxForks); planned.Omitted == "" {
			wanted = append(wanted, all[i])
		}
	}
	pairing := &jmh.Pairing{Looks: noise.Looks(o.MaxForks), Suite: max(o.Tests, 1)}
	s := scheduler{lab: &jmhLab{o, pairing}, policy: o.Policy, pairing: pairing, seed: seedOf(o.Dir), progress: &progress{Progress: o.Progress, benchmarks: wanted}}
	if deadline, limited := ctx.Deadline(); limited {
		s.timeLeft = func() time.Duration { return time.Until(deadline) }
	}
	s.progress.start(s.timeLeft)
	err := s.run(ctx, wanted)
	o.Progress.Status("")
	if err != nil && ctx.Err() == nil {
		return jmh.Run{}, err
	}
	return assemble(all, pairing), nil
}
