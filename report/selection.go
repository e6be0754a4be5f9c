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
func changedCode(changes []string) phrase {
	return fewOf(len(changes), func(i int) phrase { return changeName(changes[i]) })
}

func changeName(change string) phrase {
	// A reason with blanks is a phrase, such as "its JMH settings".
	if strings.Contains(change, " ") {
		return text(clip(change, maxName))
	}
	return code(shortMethod(change))
}

// selection says in a line what was not measured, and what no benchmark covers.
func (r Report) selection() (line phrase) {
	switch t := r.tally(); {
	case t.unaffected > 0 && t.total == 0:
		line = text("Nothing needed measuring. ")
	case t.unaffected == 1:
		line = text("The change does not reach the other benchmark, so it was not measured. ")
	case t.unaffected > 1:
		line = textf("The change does not reach the other %s, so they were not measured. ", count(t.unaffected, "benchmark"))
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
