package paired

import (
	"context"
	"errors"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/jvm"
	"github.com/jmhgate/jmhgate/internal/noise"
	"github.com/jmhgate/jmhgate/jmh"
)

// lab runs forks for the scheduler.
type lab interface {
	// recall returns a pair that an earlier run finished. Pairs count from 0.
	recall(b *benchmark, pair int, order []side) (forks [2]jmh.Result, ok bool)
	// measure runs one fork. A jvm.Failure is the benchmark's own; any other error ends the run.
	measure(ctx context.Context, b *benchmark, pair int, s side) (jmh.Result, error)
	// warmLonger lengthens the warm-up of the forks to come, if it may.
	warmLonger(b *benchmark) (warmUp time.Duration, ok bool)
	// explain looks for the cause of a proven change.
	explain(ctx context.Context, b *benchmark)
}

// scheduler decides which fork runs next.
type scheduler struct {
	lab     lab
	policy  compare.Policy
	pairing *jmh.Pairing
	seed    uint64
	// timeLeft is nil without a budget.
	timeLeft func() time.Duration
	progress *progress
}

// run settles the benchmarks, all together if there is time.
//
// Under a budget it takes the likeliest first, as many as half the time left
// can settle. One that takes twice the usual pairs waits until the others have had theirs.
func (s scheduler) run(ctx context.Context, benchmarks []*benchmark) error {
	rule := noise.NewStoppingRule(s.pairing.Looks, (1-s.policy.Confidence)/float64(s.pairing.Suite))
	for waiting := likeliestFirst(benchmarks); s.timeLeft != nil; {
		count := max(fitting(waiting, s.timeLeft()/2), 1)
		if count >= len(waiting) && len(waiting) == len(benchmarks) || len(waiting) == 0 {
			break
		}
		if err := s.settle(ctx, waiting[:count], rule, 2*usualPairs); err != nil {
			return err
		}
		waiting = waiting[count:]
	}
	return s.settle(ctx, benchmarks, rule, math.MaxInt)
}

// settle measures in rounds, which give each unsettled benchmark one pair of forks.
// So a burst of noise meets few of any one benchmark's pairs.
func (s scheduler) settle(ctx context.Context, benchmarks []*benchmark, rule noise.StoppingRule, mostPairs int) error {
	shuffler := rand.New(rand.NewPCG(s.seed, 0))
	for open := slices.Clone(benchmarks); len(open) > 0; {
		open = slices.DeleteFunc(open, func(b *benchmark) bool { return b.settled || len(b.sides[head].forks) >= mostPairs })
		shuffler.Shuffle(len(open), func(i, j int) { open[i], open[j] = open[j], open[i] })
		for _, b := range open {
			for again := true; again; again = s.suspect(b) {
				if err := s.step(ctx, b, rule); err != nil {
					return err
				}
			}
		}
	}
	return ctx.Err()
}

// suspectBelow is the p-value at which a benchmark that looks slower skips the queue.
const suspectBelow = 0.05

// suspect is true for a benchmark that is worth its next pair at once, up to the
// first look. So a run that is cut short has proven the regressions that it saw.
func (s scheduler) suspect(b *benchmark) bool {
	if b.settled || len(b.sides[head].forks) == 0 {
		return false
	}
	change, paired := b.change()
	return paired && change.Pairs < s.pairing.Looks[0] && change.Size >= math.Log1p(s.policy.For(b.ID).Threshold) && change.P() < suspectBelow
}

// step gives a benchmark one more pair, and acts on what that shows.
func (s scheduler) step(ctx context.Context, b *benchmark, rule noise.StoppingRule) error {
	if err := s.addPair(ctx, b); err != nil || s.restartIfCold(b) {
		return err
	}
	var changed bool
	b.settled, changed = s.assess(b, rule)
	s.progress.paired(b)
	if b.settled && b.cold() {
		b.warnings = append(b.warnings, stillColdWarning(b))
	}
	// Explaining at once keeps doubtful benchmarks from using up its time.
	if changed {
		s.lab.explain(ctx, b)
	}
	return nil
}

// addPair measures both sides next to each other. Half a pair is never kept.
func (s scheduler) addPair(ctx context.Context, b *benchmark) error {
	pair := len(b.sides[head].forks)
	order := s.order(b, pair)
	forks, recalled := s.lab.recall(b, pair, order)
	for i := 0; !recalled && i < len(order) && b.sides[head].works(); i++ {
		s.progress.running(b, pair, order[i])
		var err error
		forks[order[i]], err = s.lab.measure(ctx, b, pair, order[i])
		if failed, ok := errors.AsType[jvm.Failure](err); ok {
			b.sides[order[i]].failure = string(failed)
		} else if err != nil {
			return err
		}
	}
	for _, side := range order {
		if f := &b.sides[side]; f.works() && b.sides[head].works() {
			f.forks = append(f.forks, forks[side])
		}
	}
	return nil
}

// order says which side goes first. Each two pairs hold both orders, so that
// steady drift cancels. Base opens, because its time tells a hung head from a slow one.
func (s scheduler) order(b *benchmark, pair int) []side {
	if !b.sides[base].works() {
		return []side{head}
	}
	name := fnv.New64a()
	name.Write([]byte(b.Key()))
	swapped := pair >= 2 && rand.New(rand.NewPCG(s.seed^name.Sum64(), uint64(pair/2))).IntN(2) == 1
	if swapped == (pair%2 == 1) {
		return []side{base, head}
	}
	return []side{head, base}
}

// assess says whether a benchmark has been measured enough, and if so whether it changed.
func (s scheduler) assess(b *benchmark, rule noise.StoppingRule) (settled, changed bool) {
	forks, most := len(b.sides[head].forks), slices.Max(s.pairing.Looks)
	change, paired := b.change()
	switch {
	case !paired:
		// With nothing to compare, a few forks give a score and show that head works.
		return !b.sides[head].works() || forks >= min(noise.FewestPairs, most), false
	case !rule.Settled(change, s.policy.For(b.ID).Threshold):
		return false, false
	}
	// The time is clear, but another gated metric may need more forks.
	var regressed, improved, doubtful bool
	for _, row := range compare.Paired(assemble([]*benchmark{b}, s.pairing), s.policy).Rows {
		regressed = regressed || row.Verdict == compare.Regression
		improved = improved || row.Verdict == compare.Improvement
		doubtful = doubtful || row.Verdict == compare.Inconclusive && row.Metric != compare.Primary && row.Change != nil && !row.ReportOnly
	}
	if regressed && !rule.MayProve(forks) {
		return false, false
	}
	settled = regressed || !doubtful || forks >= most
	return settled, settled && (regressed || improved)
}
