package gate

import (
	"context"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/store"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/report"
)

// Window is how many of the newest stored runs a check reads. It leaves about
// twenty for each of the CPU models that one runner label hands out.
const Window = 100

// Check judges head against the stored runs of base and its first-parent
// ancestors. An empty base is the commit that is checked out.
func Check(ctx context.Context, head jmh.Run, st *store.Store, base string, policy compare.Policy) (Judgement, error) {
	lineage, err := st.Lineage(ctx, head.Suite, base)
	if err != nil {
		return Judgement{}, err
	}
	stored, err := st.ReadScores(ctx, lineage.Entries[max(0, len(lineage.Entries)-Window):])
	if err != nil {
		return Judgement{}, err
	}
	profiled, err := st.Read(ctx, profiledBases(stored, head))
	if err != nil {
		return Judgement{}, err
	}

	j := newJudgement(report.NoBaseline, compare.History(runsOf(stored), head, policy), head, st.Warnings())
	j.bases = runsOf(profiled)
	if len(stored) > 0 {
		newest := stored[len(stored)-1].Entry
		j.Baseline.Kind, j.Baseline.Commit, j.Baseline.Behind = report.Stored, newest.Commit, lineage.Behind(newest)
		for _, row := range j.Rows {
			if row.Metric == compare.Primary && row.Base != nil && row.P.Known() {
				j.Baseline.Runs = max(j.Baseline.Runs, len(row.Base.Points))
			}
		}
	}
	return j, nil
}

func runsOf(stored []store.Stored) []jmh.Run {
	runs := make([]jmh.Run, len(stored))
	for i, s := range stored {
		runs[i] = s.Run
	}
	return runs
}
