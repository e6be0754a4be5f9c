package report

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/jmhgate/jmhgate/compare"
)

const useJSON = "Use JMH's JSON output (-rf json) or another time unit (-tu)."

// fixedSentences has the doubts whose sentence needs no data.
var fixedSentences = map[compare.Reason]string{
	compare.NotMeasured:    "The run ended before it was measured.",
	compare.LeftOut:        "The job that measured this run left it out. Give that job the same policy, and select all benchmarks.",
	compare.ShardLacking:   "The shard that was to measure it is not among the results.",
	compare.NoScore:        "It has no usable score. " + useJSON,
	compare.NoBaseScore:    "The baseline has no usable score in this unit. " + useJSON,
	compare.NoBaseMetric:   "The baseline lacks this metric.",
	compare.NotPaired:      "Its forks do not form pairs of positive scores. Judge the run file of a paired run, apart from other results.",
	compare.Extreme:        "Its values are too extreme to compare.",
	compare.Dropped:        "It was removed, renamed or filtered out, or it crashed: JMH drops a crashed benchmark silently.",
	compare.Removed:        "Base has it but head does not: it was removed or renamed.",
	compare.OnlyProfiled:   "Only the profiled run has it. The run for scores filtered it out, or it crashed there: JMH drops a crashed benchmark silently.",
	compare.ComesAndGoes:   "It has no result. It also comes and goes on the base branch, so it does not block. Look for a crash in JMH's log.",
	compare.JobNoise:       "More forks cannot settle it, because the noise is between jobs.",
	compare.FewDigits:      "The scores were printed with too few digits to settle it. " + useJSON,
	compare.NoRawValues:    "Raw values may settle it: use JMH's JSON output (-rf json) on both sides.",
	compare.Imported:       "The baseline is imported, so its machines are unknown and its noise is wide. Record a run on this machine.",
	compare.TwoLevels:      "The base branch may just have moved to a new level, and head is worse than only one of the two. The next recorded runs will show which is right.",
	compare.Flips:          "The base branch has spiked like this before and come back, as when the JIT compiles some forks differently. More forks (-f 5) would even that out.",
	compare.NoDirection:    "It changed, but neither direction is known to be better.",
	compare.BestIterations: "The means leave doubt, so the change shown is that of each fork's best iteration.",
}

// doubtSentence says what the doubt is and, where it can, how to remove it.
func doubtSentence(d compare.Doubt) string {
	switch d.Code {
	case compare.NoBase:
		return "There is no baseline, because base has no score for it" + because(d.Detail)
	case compare.NotRepeated:
		return "It could not be measured again" + because(d.Detail)
	case compare.FailsInBase:
		return "It fails on the base too, so it does not block" + because(d.Detail)
	case compare.OtherSetup:
		return fmt.Sprintf("The baseline has another setup (%s). Record a baseline with this one.", d.Detail)
	case compare.OtherMachine:
		return fmt.Sprintf("The baseline ran only on other machines, last on %s, and times from different CPUs cannot be compared. Record a baseline on this one.", d.Detail)
	case compare.LikelyRenamed:
		// Quoting every text keeps a param such as 010 as it is.
		if entry, err := yaml.MarshalWithOptions(d.Rename, yaml.JSON()); err == nil && d.Rename != nil {
			return fmt.Sprintf("It looks renamed. To keep its history, add `- %s` under `renamed:` in the policy file.", bytes.TrimSpace(entry))
		}
	case compare.FewForks:
		return fmt.Sprintf("About %d forks (-f %d) would settle it.", d.Forks, d.Forks)
	case compare.Unsteady:
		return fmt.Sprintf("Even %d forks would not settle it. Steady the benchmark, with more warm-up or a quieter machine.", d.Forks)
	case compare.BaseMayDiffer:
		return fmt.Sprintf("The base branch may have become slower since it last ran on this machine: it has since run only on %s. Record the base commit here.",
			cmp.Or(d.Detail, "an unknown machine"))
	case compare.ForksSpent:
		return fmt.Sprintf("It is still in doubt after all %s a side. Allow more (max-forks), or steady it with more warm-up or a quieter machine.", count(d.Forks, "fork"))
	case compare.StoppedEarly:
		return fmt.Sprintf("Measuring stopped after %s a side, before the answer was clear. Give the run more time (budget), and the same threshold as the job that judges it.", count(d.Forks, "fork"))
	case compare.BesideSuite:
		return fmt.Sprintf("The change shown leaves out %+.0f%% that the whole suite shares, which may come from the runner.", 100*d.Change)
	}
	return fixedSentences[d.Code]
}

func because(detail string) string {
	if detail == "" {
		return "."
	}
	return ": " + detail
}

// note returns the row's own note, or else the sentences for its doubts.
func (b *Benchmark) note(against BaselineKind) string {
	if b.Note != "" {
		return b.Note
	}
	sentences := []string{doubtSentence(b.Doubt)}
	switch {
	case b.Unconfirmed.Code != "":
		sentences = append(sentences, "A second look did not settle it, so the first verdict stands.", doubtSentence(b.Unconfirmed))
	case b.Verdict != compare.Inconclusive || b.FirstLook != nil || b.Head == nil || b.Doubt.Code == compare.NoDirection:
	case against == Stored:
		sentences = append(sentences, "`--confirm` (the Action's `confirm` input) would measure again beside the base.")
	case against == SeparateJob, b.Doubt.Code == compare.OtherMachine:
		sentences = append(sentences, "`jmhgate run` measures both sides in one job.")
	}
	return strings.TrimSpace(strings.Join(sentences, " "))
}

// withNotes returns the report with each row's doubts written into its Note.
func (r Report) withNotes() Report {
	shared := true
	for i := range r.Benchmarks {
		if note := r.Benchmarks[i].note(r.Baseline.Kind); note != r.Benchmarks[i].Note {
			if shared {
				r.Benchmarks, shared = slices.Clone(r.Benchmarks), false
			}
			r.Benchmarks[i].Note = note
		}
	}
	return r
}
