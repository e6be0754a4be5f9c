package compare

import (
	"math"

	"github.com/jmhgate/jmhgate/internal/noise"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/stats"
)

// The noise to assume between jobs, beyond that of the forks. Each is worth
// about nine runs of history.
var (
	// jobNoise holds on one CPU model.
	jobNoise = stats.Variance{Value: square(0.04), DF: 6}
	// ownNoise is the part of it that the rest of the suite does not share.
	ownNoise = stats.Variance{Value: square(0.01), DF: 6}
	// hostNoise is the part that it does.
	hostNoise = stats.Variance{Value: jobNoise.Value - ownNoise.Value, DF: 6}
	// importedNoise holds when any run may have had another CPU.
	importedNoise = stats.Variance{Value: square(0.15), DF: 6}
)

// Runs stray far more often than normal noise would, however many there are,
// and most of all when one fork is all they have. Capping the degrees of freedom
// keeps the tails heavy.
const mostDF, mostDFPerFork = 10, 5

// storedDrift is how far a machine's speed may wander, with its image and its
// neighbours, in a way that successive runs share and so do not show.
const storedDrift = 0.01

// History judges head against the stored runs of its base commit and that
// commit's ancestors, oldest first. A benchmark's time is held against the runs
// on the same machine, JDK release and JVM tuning, with the noise that they show
// from job to job. With no runs, the outcome is at best Unverified.
func History(runs []jmh.Run, head jmh.Run, p Policy) Comparison {
	return judge(runs, head, p, method{sameSetup: true, test: func(subjects []*subject) []finding {
		return testHistory(subjects, runs)
	}})
}

// SeparateJobs judges head against a base that another job measured.
// One run cannot show the noise between jobs, so 4% is assumed.
func SeparateJobs(base, head jmh.Run, p Policy) Comparison {
	runs := []jmh.Run{base}
	return judge(runs, head, p, method{sameSetup: true, test: func(subjects []*subject) []finding {
		findings := testHistory(subjects, runs)
		for i := range findings {
			findings[i].base = nil // show its forks, not a history of one
		}
		return findings
	}})
}

func testHistory(subjects []*subject, runs []jmh.Run) []finding {
	records := make([]record, len(subjects))
	for i, s := range subjects {
		records[i] = newRecord(s)
	}
	hosts := findHosts(records)
	gaps := findGaps(records, runs)
	findings := make([]finding, len(subjects))
	for i, s := range subjects {
		r := &records[i]
		if r.own == nil {
			findings[i] = otherMachine(s)
			continue
		}
		f := r.test(hosts)
		if gap := gaps[i]; gap.size > 0 && f.effect.Size > 0 {
			for look := &f; look != nil; look = look.second {
				look.slack += (1 + stepSpread) * gap.size
			}
			if gap.size > f.effect.Size/2 {
				f.doubt = Doubt{Code: BaseMayDiffer, Detail: gap.machine}
			}
		}
		findings[i] = f
	}
	return findings
}

// test holds head against what its own lane predicts.
func (r *record) test(hosts hosts) finding {
	head, newest := r.head.sample.Point(), r.own.readings[len(r.own.readings)-1].sample
	lanes, job := r.lanes, jobNoise
	host, shared := hosts.expected[r.own.lane]
	if shared = shared && len(r.own.points) >= leastHostRuns; shared {
		lanes, job = hosts.without(lanes), ownNoise
	} else {
		host = expectedHost{}
	}
	own := expect(lanes, r.own.lane, job)

	heavyTailed := func(v stats.Variance) stats.Variance {
		return stats.Variance{Value: v.Value, DF: min(v.DF, mostDF, mostDFPerFork*float64(r.head.sample.Forks))}
	}
	variance := stats.Variance{Value: own.Variance(head) + own.LevelVariance, DF: own.Run.DF}
	f := finding{
		effect: stats.Effect{Size: head.Cost - own.Level - host.Level, Variance: heavyTailed(variance.Plus(host.variance))},
		slack:  own.slack + host.slack, drift: storedDrift, forks: r.head.sample.Forks,
		base: r.baseline(own.Level+host.Level, stats.Variance{Value: own.LevelVariance + host.LevelVariance, DF: own.Run.DF}),
	}
	// Only head's forks can be added to, and they leave the history's noise as it is.
	f.forkShare = min(head.Variance, own.Variance(head)) / f.effect.Variance.Value
	f.allowFor(newest, r.head.sample)
	f.assumed = f.assumed && len(r.own.points) < 3
	if r.own.imported {
		// One run in twenty on a slow CPU hardly shows in a variance.
		for _, p := range r.own.points[max(len(r.own.points)-noise.Window, 0):] {
			f.slack = max(f.slack, p.Cost-own.Level)
		}
		f.doubt = Doubt{Code: Imported}
	}
	if shared {
		f.second = besideSuite(f.effect.Size, host.shift, heavyTailed(variance))
		f.second.slack = own.slack
	}
	return f
}

// besideSuite looks at the part of a change that the rest of the suite does
// not share, which is free of the host's luck. The suite can only ever lessen a
// change: a benchmark is not slower because all the others got faster.
func besideSuite(size, suiteShift float64, variance stats.Variance) *finding {
	look := &finding{effect: stats.Effect{Size: size, Variance: variance}}
	if size*suiteShift > 0 {
		look.effect.Size -= suiteShift
		if math.Abs(suiteShift) >= 0.01 {
			look.remark = Doubt{Code: BesideSuite, Change: math.Expm1(suiteShift)}
		}
	}
	return look
}

// baseline returns the expected score, with the newest comparable runs as its points.
func (r *record) baseline(level float64, variance stats.Variance) *Estimate {
	score := func(cost float64) jmh.Number { return jmh.Number(math.Exp(float64(r.direction) * cost)) }
	readings := r.own.readings[max(len(r.own.readings)-noise.Window, 0):]
	newest := readings[len(readings)-1]
	e := Estimate{Score: score(level), Low: jmh.Unknown(), High: jmh.Unknown(), JMHError: jmh.Unknown()}
	if len(readings) == 1 && math.Abs(level-newest.sample.Cost) < 1e-9 {
		e = Summarise(newest.metric)
	} else if len(readings) > 1 {
		margin := stats.Effect{Variance: variance}.Margin(intervalTail)
		a, b := score(level-margin), score(level+margin)
		e.Low, e.High = min(a, b), max(a, b)
	}
	e.Forks, e.Runs, e.Points = len(newest.metric.Forks), len(readings), make([]float64, len(readings))
	for i, past := range readings {
		e.Points[i] = float64(past.metric.Score)
	}
	return &e
}
