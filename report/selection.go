package report

import (
	"strings"

	"github.com/jmhgate/jmhgate/compare"
)

// selectedBy lists the first few reasons for measuring a benchmark.
func selectedBy(reasons []string, edited bool) phrase {
	list := changedCode(reasons)
	if edited {
		return join(list, text(" (the benchmark itself changed)"))
	}
	return list
}

// changedCode names the first few changed methods, classes or files, and counts the rest.
func changedCode(changes []string) (list phrase) {
	const most = 3
	for i, change := range first(changes, most) {
		if i > 0 {
			list = join(list, text(", "))
		}
		// A reason with blanks is a phrase, such as "its JMH settings".
		if strings.Contains(change, " ") {
			list = join(list, text(clip(change, maxName)))
		} else {
			list = join(list, code(shortMethod(change)))
		}
	}
	if rest := len(changes) - most; rest > 0 {
		list = join(list, textf(" and %s more", integer(rest)))
	}
	return list
}

// selection says in a line what was not measured, and what no benchmark covers.
func (r Report) selection() (line phrase) {
	unaffected := len(r.pick(func(b *Benchmark) bool { return b.primary() && b.unmeasured() }))
	switch {
	case unaffected == 1:
		line = text("The change cannot reach 1 benchmark, so it was not measured. ")
	case unaffected > 1:
		line = textf("The change cannot reach %s, so they were not measured. ", count(unaffected, "benchmark"))
	}
	if len(r.Unreached) > 0 {
		line = join(line, text("No benchmark reaches the changes to "), changedCode(r.Unreached), text(", so this verdict says nothing about them."))
	}
	return line
}

// unmeasured is true for a row that has nothing to show but its name.
func (b *Benchmark) unmeasured() bool { return b.Verdict == compare.Unaffected && b.FirstLook == nil }

// firstLook says what the stored baseline had made of a row that a paired run then decided.
func (b *Benchmark) firstLook() phrase {
	if b.FirstLook == nil {
		return nil
	}
	earlier := Benchmark{Row: compare.Row{Metric: b.Metric, Unit: b.Unit, Base: b.FirstLook.Base, Head: b.FirstLook.Head, Change: b.FirstLook.Change}}
	if change, _ := earlier.change(); change != "" {
		return text(change).unbroken()
	}
	return text("no baseline")
}
