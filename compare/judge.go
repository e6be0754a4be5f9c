package compare

import (
	"maps"
	"math"
	"slices"

	"github.com/jmhgate/jmhgate/internal/noise"
	"github.com/jmhgate/jmhgate/jmh"
)

// A method is one way of weighing head against its baseline. Everything else,
// from matching to the outcome, is the same for all.
type method struct {
	// test returns a finding for each subject. It gets one metric of the whole
	// suite at once, so that a benchmark can borrow from the others.
	test func(subjects []*subject) []finding
	// sameSetup leaves out past results under another JDK or other flags.
	// Otherwise the difference is taken as deliberate, and earns a warning.
	sameSetup bool
	// level is set for a paired run. It gives the p-value that proves a change,
	// whatever the other rows show.
	level func(*jmh.Result) float64
}

// A reading is one metric of one result.
type reading struct {
	result *jmh.Result
	// run is the index of the baseline run that holds result.
	run int
	// metric is in head's unit.
	metric jmh.Metric
	// sample is set when metric's score is positive.
	sample noise.Sample
}

// A subject is one metric of one benchmark, ready to be tested.
type subject struct {
	label string
	head  reading
	// past is oldest first, and never empty.
	past      []reading
	direction noise.Direction
	// row is the index of the row that gets the verdict.
	row int
}

// newest returns the last past reading, the only one when there is one base run.
func (s *subject) newest() *reading { return &s.past[len(s.past)-1] }

// judgement is a Comparison in the making.
type judgement struct {
	policy   Policy
	method   method
	rows     []Row
	warnings warnings
	// subjects await method.test, by metric label.
	subjects map[string][]*subject
	// tested await their verdicts, which depend on how many there are.
	tested []tested
	// undirected are the rows of metrics with no better direction.
	undirected []int
	// scoredApart is true when head has scores that no profiler disturbed.
	scoredApart bool
	plan        plan
	// loneShard is true when the other shards are not expected.
	loneShard bool
}

// judge compares head with runs, oldest first.
func judge(runs []jmh.Run, head jmh.Run, p Policy, m method) Comparison {
	j := &judgement{policy: p, method: m, subjects: map[string][]*subject{}}
	j.scoredApart = slices.ContainsFunc(head.Results, func(r jmh.Result) bool { return !r.Profiled })
	j.plan, j.loneShard = planOf(&head, p), head.LoneShard
	benchmarks := match(runs, &head, j.plan.Benchmarks, &j.warnings)
	j.rows = make([]Row, 0, len(benchmarks))
	j.tested = make([]tested, 0, len(benchmarks))
	for i := range benchmarks {
		j.add(&benchmarks[i])
	}
	for _, label := range slices.Sorted(maps.Keys(j.subjects)) {
		subjects := j.subjects[label]
		findings := m.test(subjects)
		for i := range findings {
			j.record(subjects[i], &findings[i])
		}
	}
	j.decide()
	j.withdrawVerdicts()
	j.checkRules(benchmarks)
	return j.conclude(head.Interrupted)
}

func (j *judgement) conclude(interrupted bool) Comparison {
	c := Comparison{unnamed: j.plan.unnamed, untrusted: j.plan.NoBase != "", failUnverified: j.policy.FailUnverified}
	lacking := j.plan.unnamed
	var changes []float64
	for i := range j.rows {
		row := &j.rows[i]
		j.policy.apply(row)
		if row.Doubt.Code == ShardLacking {
			lacking++
		}
		if row.Metric == Primary && row.Change != nil {
			changes = append(changes, math.Log(float64(row.Change.Ratio)))
		}
	}
	if len(changes) >= leastHostBenchmarks {
		c.suiteChange = median(changes)
	}
	if lacking > 0 {
		j.warnings.say("The results lack %d of the paired run's %d benchmarks, so the gate fails. Give the run files of all shards to one last job.",
			lacking, len(j.plan.Benchmarks)+j.plan.unnamed)
	}
	if interrupted && j.method.level != nil {
		j.warnings.say("The run was interrupted, so the gate fails. Run it again; on the command line, the same `--out` resumes it.")
	}
	if j.plan.NoBase != "" {
		j.warnings.say("Base could not be measured, so nothing was compared: %s", j.plan.NoBase)
	}
	c.Rows, c.Warnings, c.incomplete = worstFirst(j.rows), j.warnings.list(), interrupted || lacking > 0
	c.setOutcome()
	return c
}

// add makes the rows of one benchmark, and queues those that need a test.
func (j *judgement) add(b *benchmark) {
	t := j.policy.For(b.id)
	if t.Ignore || j.loneShard && b.planned != nil && b.planned.Omitted == jmh.OtherShard {
		return
	}
	row := newRow(b.id, Primary, t)
	if b.head == nil {
		j.rows = append(j.rows, j.withoutScore(row, b))
		return
	}
	if j.scoredApart && b.head.Profiled && len(b.past) > 0 && !b.past[len(b.past)-1].result.Profiled {
		j.rows = append(j.rows, j.withoutScore(row, b))
		return
	}
	past, otherSetup := j.comparable(b)
	j.checkResult(b.head, past)
	row.Unit, row.Head = b.head.Primary.Unit, new(Summarise(b.head.Primary))
	s := &subject{label: Primary, direction: noise.DirectionOf(b.head), row: len(j.rows)}
	s.read(b.head, past, func(r *jmh.Result) (jmh.Metric, bool) { return r.Primary, noise.Usable(r.Primary) })

	switch {
	case len(s.past) > 0 && noise.Usable(b.head.Primary):
		j.subjects[Primary] = append(j.subjects[Primary], s)
	case len(s.past) > 0:
		// A throughput of zero, say, must not slip through as a doubt.
		row.Base = new(Summarise(s.newest().metric))
		row.set(Failed, Doubt{Code: NoScore})
	case len(b.past) == 0 && b.baseFailure != nil:
		row.set(Inconclusive, Doubt{Code: NoBase, Detail: b.baseFailure.Message})
	case len(b.past) == 0 && j.plan.NoBase != "":
		row.set(Inconclusive, Doubt{Code: NoBase, Detail: j.plan.NoBase})
	case len(b.past) == 0:
		row.Verdict = Added
	case len(past) == 0:
		row.set(Inconclusive, Doubt{Code: OtherSetup, Detail: otherSetup})
	default:
		row.set(Inconclusive, Doubt{Code: NoBaseScore})
	}
	if b.failure != nil {
		row.fail(b)
	}
	j.rows = append(j.rows, row)
	j.addSecondary(b.head, past, t)
}

const usableRemedy = "Use JMH's JSON output (-rf json) or another time unit (-tu)."

func newRow(id jmh.ID, metric string, t Treatment) Row {
	return Row{ID: id, Metric: metric, Threshold: t.Threshold, ReportOnly: t.ReportOnly, P: jmh.Unknown(), Detectable: jmh.Unknown()}
}

// fail marks the row of a benchmark that threw or lost its JVM.
func (r *Row) fail(b *benchmark) {
	r.Verdict, r.Note, r.Doubt = Failed, b.failure.Message, Doubt{}
	if b.baseFailure != nil {
		r.Note, r.Doubt = "", Doubt{Code: FailsInBase, Detail: b.failure.Message}
	}
}

// withoutScore completes the row of a benchmark that head has no result for.
func (j *judgement) withoutScore(row Row, b *benchmark) Row {
	if len(b.past) > 0 {
		base := b.past[len(b.past)-1].result.Primary
		row.Unit, row.Base = base.Unit, new(Summarise(base))
	}
	switch {
	case b.failure != nil:
		row.fail(b)
	case b.head != nil:
		row.set(Missing, Doubt{Code: OnlyProfiled})
	case b.planned == nil:
		row.set(Missing, Doubt{Code: Dropped})
	case b.planned.Omitted == jmh.OnlyInBase:
		row.set(Missing, Doubt{Code: Removed})
	case b.planned.Omitted == jmh.NotReached && j.method.level != nil:
		row.Verdict = Unaffected
	case b.planned.Omitted == jmh.NotReached, b.planned.Omitted == jmh.Filtered:
		// The plan's reach holds against its own base, and says nothing of another.
		row.set(Inconclusive, Doubt{Code: LeftOut})
	case b.planned.Omitted == jmh.OtherShard:
		row.set(Inconclusive, Doubt{Code: ShardLacking})
	case j.plan.NoBase != "":
		row.set(Inconclusive, Doubt{Code: NoBase, Detail: j.plan.NoBase})
	default:
		row.set(Inconclusive, Doubt{Code: NotMeasured})
		j.warnings.add(b.id, "The run ended before it measured ", ". Run it again with a larger budget; on the command line, the same `--out` resumes it.")
	}
	return row
}

// comparable returns the past results that head may be held against, and what
// sets the newest of the others apart.
func (j *judgement) comparable(b *benchmark) (past []stored, difference string) {
	if !j.method.sameSetup {
		return b.past, ""
	}
	for _, p := range b.past {
		if d := p.result.Setup.Difference(b.head.Setup); d != "" {
			difference = d
		} else {
			past = append(past, p)
		}
	}
	if len(past) == 0 && difference != "" {
		j.warnings.add(b.id, "The baseline has another setup ("+difference+"), so nothing was judged for ",
			". Verdicts resume once a baseline with this setup is recorded.")
	}
	return past, difference
}

// read fills s with the metric that pick finds in each result, where it can be
// put into head's unit.
func (s *subject) read(head *jmh.Result, past []stored, pick func(*jmh.Result) (jmh.Metric, bool)) {
	s.head.result = head
	s.head.metric, _ = pick(head)
	if noise.Usable(s.head.metric) {
		s.head.sample = noise.NewSample(s.head.metric, head.Form, s.direction)
	}
	s.past = make([]reading, 0, len(past))
	for _, p := range past {
		original, ok := pick(p.result)
		r := reading{result: p.result, run: p.run, metric: original}
		if ok && original.Unit != s.head.metric.Unit {
			r.metric, ok = original.Convert(s.head.metric.Unit)
		}
		if !ok {
			continue
		}
		if noise.Usable(r.metric) {
			r.sample = noise.NewSample(r.metric, p.result.Form, s.direction)
			r.sample.Rounding = noise.Rounding(original, p.result.Form)
		}
		s.past = append(s.past, r)
	}
}
