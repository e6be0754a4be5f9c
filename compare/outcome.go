package compare

import (
	"cmp"
	"math"
	"slices"
)

func (j *judgement) conclude(interrupted bool) Comparison {
	for i := range j.rows {
		row := &j.rows[i]
		row.Blocks = !row.ReportOnly && slices.Contains(j.policy.FailOn, row.Verdict)
	}
	c := Comparison{Rows: worstFirst(j.rows), Warnings: j.warnings.list()}
	c.unverified = interrupted || !slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Metric == Primary && r.Change != nil })
	c.failUnverified = interrupted || j.policy.FailUnverified
	c.setOutcome()
	return c
}

// Accept lifts the block from each row that covers selects, as when somebody
// has declared a slowdown intended. A benchmark that failed is never excused.
func (c *Comparison) Accept(covers func(Row) bool) {
	for i := range c.Rows {
		if row := &c.Rows[i]; row.Blocks && row.Verdict != Failed && covers(*row) {
			row.Blocks, row.Accepted = false, true
		}
	}
	c.setOutcome()
}

func (c *Comparison) setOutcome() {
	switch {
	case slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Blocks }):
		c.Outcome, c.Blocked = Fail, true
	case c.unverified:
		c.Outcome, c.Blocked = Unverified, c.failUnverified
	default:
		c.Outcome, c.Blocked = Pass, false
	}
}

var verdictOrder = []Verdict{Failed, Regression, Missing, Inconclusive, Improvement, Added, Unchanged, Unaffected}

// worstFirst orders rows by whether they block, then by verdict, then by the
// size of the change. It sorts small keys, because rows are large.
func worstFirst(rows []Row) []Row {
	type key struct {
		rank, index int
		size        float64
	}
	keys := make([]key, len(rows))
	for i := range rows {
		row := &rows[i]
		k := key{rank: slices.Index(verdictOrder, row.Verdict), index: i}
		if !row.Blocks {
			k.rank += len(verdictOrder)
		}
		switch {
		case row.Change == nil:
		case !row.Change.Ratio.Known() && row.Verdict != Unchanged:
			k.size = math.Inf(1) // from nothing to something
		case !row.Change.Ratio.Known():
			k.size = 1
		case row.Verdict == Improvement:
			k.size = -float64(row.Change.Ratio)
		default:
			k.size = float64(row.Change.Ratio)
		}
		keys[i] = k
	}
	slices.SortFunc(keys, func(a, b key) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(b.size, a.size), cmp.Compare(a.index, b.index))
	})
	sorted := make([]Row, len(rows))
	for i, k := range keys {
		sorted[i] = rows[k.index]
	}
	return sorted
}
