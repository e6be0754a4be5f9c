package gate

import (
	"context"
	"errors"
	"slices"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/series"
	"github.com/jmhgate/jmhgate/internal/store"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/report"
)

// Check judges head against the stored runs of base and its first-parent
// ancestors. An empty base is the commit that is checked out.
func Check(ctx context.Context, head jmh.Run, st *store.Store, base string, policy compare.Policy) (Judgement, error) {
	lineage, err := st.Lineage(ctx, head.Suite, base)
	if err != nil {
		return Judgement{}, err
	}
	past := &pastRuns{head: &head, builder: series.NewBuilder(policy)}
	if err := past.read(ctx, st, lineage.Entries); err != nil {
		return Judgement{}, err
	}
	profiled, err := st.Read(ctx, profiledBases(past.profiled, head))
	if err != nil {
		return Judgement{}, err
	}

	judged := head
	if len(past.used) > 0 && head.Commit == "" && base == "" && lineage.Behind(past.used[0]) == 0 {
		// Head is of the commit that is checked out, so a stored copy of it is no cached build.
		judged.Commit = past.used[0].Commit
	}
	j := newJudgement(report.NoBaseline, compare.Stored(past.builder.Set(), judged, policy), head, st.Warnings())
	for _, stored := range profiled {
		j.bases = append(j.bases, stored.Run)
	}
	if len(past.used) > 0 {
		j.Baseline.Kind, j.Baseline.Commit, j.Baseline.Behind = report.Stored, past.used[0].Commit, lineage.Behind(past.used[0])
		for _, row := range j.Rows {
			if row.Metric == compare.Primary && row.Base != nil && row.P.Known() {
				j.Baseline.Runs = max(j.Baseline.Runs, len(row.Base.Points))
			}
		}
	}
	return j, nil
}

// pastRuns reduces the stored runs that a check uses, one at a time.
type pastRuns struct {
	head    *jmh.Run
	window  series.Window
	builder *series.Builder
	// used are newest first.
	used []store.Entry
	// profiled are the runs whose profiles may explain head, oldest first.
	profiled []store.Stored
}

var errEnough = errors.New("enough runs were read")

// read takes the entries, which are oldest first, from the newest back.
func (p *pastRuns) read(ctx context.Context, st *store.Store, entries []store.Entry) error {
	entries = slices.Clone(entries[max(len(entries)-series.MostRuns, 0):])
	slices.Reverse(entries)
	// The newest runs are nearly always enough, and a remote store fetches all that it is asked for.
	err := st.EachScores(ctx, entries[:min(len(entries), series.Depth)], p.add)
	if err == nil && len(entries) > series.Depth {
		// Starting with a run that is known to be sound keeps a damaged one from being an error.
		err = st.EachScores(ctx, append(p.used[:1:1], entries[series.Depth:]...), p.add)
	}
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

func (p *pastRuns) add(stored store.Stored) error {
	if len(p.used) > 0 && stored.Entry == p.used[0] {
		return nil
	}
	if p.window.Takes(&stored.Run) {
		p.builder.Add(&stored.Run)
		p.used = append(p.used, stored.Entry)
		if with := append([]store.Stored{stored}, p.profiled...); slices.Contains(profiledBases(with, *p.head), stored.Entry) {
			p.profiled = with
		}
	}
	if p.window.Enough(p.head) {
		return errEnough
	}
	return nil
}
