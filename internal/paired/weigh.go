package paired

import (
	"context"
	"fmt"
	"math"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/jvm"
	"github.com/jmhgate/jmhgate/internal/noise"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/stats"
)

// Question asks how much of a known change lies between two versions of a benchmark.
type Question struct {
	Base, Head *jvm.Target
	// Whole is the row that judged the whole change, against the same Base.
	Whole compare.Row
	// Boundary is the share, from 0 to 1, that the answer must be clearly above or below.
	Boundary float64
	MaxPairs int
}

// Answer is the share of the whole change that was found. It may lie outside 0 to 1.
type Answer struct {
	Share float64
	Pairs int
	// Clear is false if the pairs ran out with the boundary still within the noise.
	Clear bool
}

// weighingTail is the chance, at each look, of calling the wrong side of the boundary clear.
const weighingTail = 0.02

// Weigh measures pairs until it is clear on which side of the boundary the share lies.
// A version that gives no score is a jvm.Failure.
func Weigh(ctx context.Context, q Question, o Options) (Answer, error) {
	b := newBenchmark(Benchmark{Planned: jmh.Planned{ID: q.Head.ID}, Base: q.Base, Head: q.Head}, q.MaxPairs)
	s := scheduler{lab: &jmhLab{Options: o}, seed: seedOf(o.Dir), progress: &progress{}}
	return s.weigh(ctx, b, q)
}

func (s scheduler) weigh(ctx context.Context, b *benchmark, q Question) (answer Answer, err error) {
	var shares []float64
	for !answer.Clear && len(shares) < q.MaxPairs {
		if err := s.addPair(ctx, b); err != nil {
			return answer, err
		}
		if failure := b.sides[base].failure + b.sides[head].failure; failure != "" {
			return answer, jvm.Failure(failure)
		}
		pair := len(shares)
		share, err := shareOf(q.Whole, &b.sides[base].forks[pair], &b.sides[head].forks[pair])
		if err != nil {
			return answer, err
		}
		shares = append(shares, share)
		found := stats.Mean(shares)
		answer = Answer{found.Size, len(shares), len(shares) >= 2 && math.Abs(found.Size-q.Boundary) > found.Margin(weighingTail)}
	}
	return answer, nil
}

// shareOf returns how much of the whole change one pair of forks shows.
func shareOf(whole compare.Row, before, after *jmh.Result) (float64, error) {
	var share jmh.Number
	if whole.Metric == compare.Primary {
		converted, _ := before.Primary.Convert(after.Primary.Unit)
		ratio := math.Pow(float64(after.Primary.Score/converted.Score), float64(noise.DirectionOf(after)))
		share = jmh.Number(ratio-1) / (whole.Change.Ratio - 1)
	} else {
		// JMH leaves out a metric that is zero.
		share = (after.Secondary[whole.Metric].Score - before.Secondary[whole.Metric].Score) / (whole.Head.Score - whole.Base.Score)
	}
	if !share.Known() {
		return 0, jvm.Failure(fmt.Sprintf("Its %s scores cannot be compared.", whole.Metric))
	}
	return float64(share), nil
}
