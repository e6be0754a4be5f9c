package report

import (
	"fmt"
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

// A selection is some benchmarks that were measured for the same reasons.
type selection []*Benchmark

func (r Report) selections() []selection {
	var all []selection
	places := map[string]int{}
	for _, b := range r.pick(func(b *Benchmark) bool { return len(b.Reasons) > 0 }) {
		key := fmt.Sprintf("%q %t", b.Reasons, b.Edited)
		place, seen := places[key]
		if !seen {
			place, places[key], all = len(all), len(all), append(all, nil)
		}
		all[place] = append(all[place], b)
	}
	return all
}

func (s selection) phrase(names names) phrase {
	return join(rowNames(s, names), text(": selected by "), selectedBy(s[0].Reasons, s[0].Edited))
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

// coverage says in a line what was not measured, and what no benchmark covers.
func (r Report) coverage() (line phrase) {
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

// unmeasured is true for an unaffected row that has no score from a first look either.
func (b *Benchmark) unmeasured() bool { return b.Verdict == compare.Unaffected && b.FirstLook == nil }
