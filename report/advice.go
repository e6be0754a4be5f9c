package report

import (
	"cmp"

	"github.com/jmhgate/jmhgate/compare"
)

// advice says what the reader can do about the verdict, a paragraph at a time.
func (r Report) advice() []phrase {
	if r.Verdict == compare.Unverified {
		return r.howToVerify()
	}
	label := code(clip(r.AcceptLabel, 100))
	switch {
	case r.AcceptLabel != "" && r.any(func(b *Benchmark) bool { return b.Blocks && b.Verdict != compare.Failed }):
		hint := join(strong("Intended?"), text(" Add the label "), label, text(" and re-run this job."))
		if r.any(func(b *Benchmark) bool { return b.Blocks && b.Verdict == compare.Failed }) {
			hint = join(hint, text(" The label never excuses a benchmark that failed."))
		}
		return []phrase{hint}
	case r.AcceptLabel != "" && r.any(func(b *Benchmark) bool { return b.Accepted }):
		return []phrase{join(text("Accepted with the label "), label, text(". A further slowdown would block again."))}
	case !r.Blocked && r.any(func(b *Benchmark) bool { return b.alarming() && !b.Accepted && !b.ReportOnly && !b.baseAtFault() }):
		return []phrase{sentence("This does not block, because `fail-on` leaves it out.")}
	}
	return nil
}

// A gap is a kind of reason why a benchmark's time went unjudged. Each has its own remedy.
type gap int

const (
	notMeasured gap = iota
	noBaseline
	noScore
	uncertain
	otherGap
)

func (b *Benchmark) gap() gap {
	switch code := b.Doubt.Code; {
	case b.Verdict == compare.Failed || b.Verdict == compare.Missing:
		return noScore
	case b.Change != nil:
		return uncertain
	case code == compare.NotMeasured, code == compare.LeftOut, code == compare.ShardLacking:
		return notMeasured
	case code == compare.NoBase, code == compare.NoBaseScore, code == compare.OtherSetup, code == compare.OtherMachine:
		return noBaseline
	}
	return otherGap
}

// baseAtFault is true for a benchmark that is as broken on the base as in head.
func (b *Benchmark) baseAtFault() bool {
	return b.Doubt.Code == compare.FailsInBase || b.Doubt.Code == compare.ComesAndGoes
}

// gaps sorts the unjudged benchmarks by their kind of reason.
func (r Report) gaps() (gaps [otherGap + 1][]*Benchmark) {
	for _, b := range r.pick(func(b *Benchmark) bool { return b.Unjudged }) {
		gaps[b.gap()] = append(gaps[b.gap()], b)
	}
	return gaps
}

// howToVerify names what kept the run from passing, with a remedy for each reason.
func (r Report) howToVerify() []phrase {
	t, gaps := r.tally(), r.gaps()
	lacksOnlyBaseline := r.Doubt.Code == "" && t.total > 0 && len(gaps[noBaseline]) == t.unjudged
	if r.Recorded && lacksOnlyBaseline {
		return []phrase{text("This run has been recorded, and is the baseline for the next. There is nothing to do.")}
	}
	var advice []phrase
	switch {
	case r.Doubt.Code == compare.NoBase:
		return []phrase{join(notAPass, text("Make base build and run, or choose another base. The warning below says what went wrong."))}
	case r.Doubt.Code == compare.Cached:
		advice = []phrase{text("A cached build probably left these results. Make the benchmark task run every time.")}
	case r.Doubt.Code == compare.Diluted:
		advice = []phrase{text("Remove the result files of earlier runs. The warnings below name the files that were pooled.")}
	case r.Doubt.Code == compare.Incomplete && gaps[notMeasured] == nil:
		advice = []phrase{text("The run ended early or lacks a shard, as the warnings say.")}
	case t.total == 0:
		advice = []phrase{text("The policy ignores every benchmark, or this shard has none.")}
	case t.unjudged == 0:
		advice = []phrase{r.howToGetBaseline()}
	}
	names := r.names()
	for kind, rows := range gaps {
		if len(rows) > 0 {
			advice = append(advice, r.remedy(gap(kind), rows, rowNames(rows, names)))
		}
	}
	if len(advice) == 0 {
		advice = []phrase{text("The warnings say which results are lacking.")}
	}
	advice[0] = join(notAPass, advice[0])
	return advice
}

var notAPass = join(strong("This is not a pass."), text(" "))

// remedy says what is wrong with rows, which are named in who, and what to do about it.
func (r Report) remedy(kind gap, rows []*Benchmark, who phrase) phrase {
	them := "them"
	if len(rows) == 1 {
		them = "it"
	}
	reportOnly := "stop gating on " + them + " with `report-only: true` in a rule of the policy."
	switch kind {
	case notMeasured:
		return join(text("The run did not measure "), who, text(". "+howToMeasure[rows[0].Doubt.Code]))
	case noBaseline:
		return join(text("There is no comparable baseline for "), who, text(". "), r.howToCompare(rows[0]))
	case noScore:
		return join(text("There is no score for "), who, sentence(". Fix "+them+", or "+reportOnly))
	case uncertain:
		return join(text("The measurements cannot rule out a large slowdown of "), who, sentence(". "+r.howToSettle(rows[0], them)+", or "+reportOnly))
	}
	return join(text("The time of "), who, text(" could not be compared. The notes below say why."))
}

var howToMeasure = map[compare.Reason]string{
	compare.NotMeasured:  "Run it again with a larger budget.",
	compare.LeftOut:      "Give the measuring job the same policy, and select all benchmarks.",
	compare.ShardLacking: "Give the run files of all shards to one last job.",
}

const confirmOption = "`--confirm` (the Action's `confirm` input)"

func (r Report) howToSettle(b *Benchmark, them string) string {
	switch paired := r.Baseline.Kind == Paired || b.FirstLook != nil || b.Unconfirmed.Code != ""; {
	case b.Doubt.Code == compare.StoppedEarly || b.Unconfirmed.Code == compare.StoppedEarly:
		return "Give the run a larger `budget`"
	case b.Unconfirmed.Code == compare.NotRepeated:
		return "Mend the second look, which did not measure " + them
	case paired:
		return "Allow more forks with `max-forks`"
	case r.Baseline.Kind == Stored:
		return "Measure " + them + " again beside the base with " + confirmOption
	case b.Doubt.Code == compare.FewDigits || b.Doubt.Code == compare.NoRawValues:
		return "Use JMH's JSON output (`-rf json`)"
	case r.Baseline.Kind == SeparateJob:
		return "Measure both sides in one job with `jmhgate run`"
	}
	return "Measure " + them + " with more forks"
}

// howToCompare is the remedy for a benchmark whose baseline exists but does not fit.
func (r Report) howToCompare(b *Benchmark) phrase {
	switch {
	case b.Doubt.Code == compare.NoBase:
		return text("Base has no score to compare with, so verdicts resume once it has one.")
	case b.Doubt.Code == compare.NoBaseScore:
		return sentence("Measure the baseline again with JMH's JSON output (`-rf json`).")
	case r.Baseline.Kind == Stored:
		return join(text("There will be one once "), r.baseBranch(), sentence(" records a run with this machine, JDK and flags. A paired run, as with "+confirmOption+", needs none."))
	}
	return sentence("Measure both sides with one machine, JDK and set of flags, as `jmhgate run` does.")
}

// howToGetBaseline is the remedy for a run whose benchmarks are all new or report-only.
func (r Report) howToGetBaseline() phrase {
	switch cmp.Or(r.Baseline.Kind, NoBaseline) {
	case NoBaseline:
		return join(text("There is no baseline yet. To get one, let the Action run on a push to "), r.baseBranch(),
			sentence(", or store its results with `jmhgate record`."))
	case Stored:
		return join(text("No stored run has a comparable score for these benchmarks. The next run that "), r.baseBranch(), text(" records will have one."))
	}
	return text("No time could be compared. Measure the same benchmarks on both sides.")
}

func (r Report) baseBranch() phrase {
	if r.Baseline.Branch == "" {
		return text("the base branch")
	}
	return code(clip(r.Baseline.Branch, maxName))
}
