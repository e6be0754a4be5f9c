package report

import (
	"io"
	"slices"
	"time"

	"github.com/jmhgate/jmhgate/jmh"
)

// Plan is what a paired run would measure, why, and for how long.
type Plan struct {
	Schema int `json:"schema"`
	// Seconds is the usual time for the selected benchmarks, and SuiteSeconds that
	// for all. Builds, probes and explanations come on top.
	Seconds      float64   `json:"seconds"`
	SuiteSeconds float64   `json:"suiteSeconds"`
	Benchmarks   []Planned `json:"benchmarks"`
	// Unreached names the changed code that no benchmark reaches.
	Unreached []string `json:"unreached"`
	Warnings  []string `json:"warnings"`
}

// Planned is one benchmark of a Plan.
type Planned struct {
	jmh.ID
	Selected bool `json:"selected"`
	// Reasons name the changed methods, classes or files that select it.
	Reasons []string `json:"reasons"`
	// Omitted says why it is not selected.
	Omitted jmh.Omission `json:"omitted,omitempty"`
	// Edited is true when the benchmark's own code or settings changed.
	Edited bool `json:"edited,omitzero"`
	// Seconds is its usual time, if it is measured.
	Seconds float64 `json:"seconds"`
}

var omissionWords = map[jmh.Omission]string{
	jmh.NotReached:  "unaffected",
	jmh.Filtered:    "ignored",
	jmh.OtherShard:  "other shard",
	jmh.OnlyInBase:  "removed",
	jmh.OutOfBudget: "no base",
}

// Write renders the plan.
func (p Plan) Write(w io.Writer, o Options) error {
	if o.Format == JSON {
		return writeJSON(w, p)
	}
	names := newNames(func(yield func(jmh.ID) bool) {
		_ = slices.ContainsFunc(p.Benchmarks, func(b Planned) bool { return !yield(b.ID) })
	})
	var selected, others []row
	for _, b := range p.Benchmarks {
		if b.Selected {
			selected = append(selected, row{text("selected").toned(caution), code(names.of(b.ID)), text(duration(b.Seconds)), selectedBy(b.Reasons, b.Edited)})
		} else {
			others = append(others, row{text(omissionWords[b.Omitted]).toned(muted), code(names.of(b.ID)), nil, nil})
		}
	}
	title := integer(len(selected)) + " of " + count(len(p.Benchmarks), "benchmark") + " selected"
	d := newDocument(o)
	d.heading(1, text(title))
	switch {
	case len(selected) == 0:
		d.paragraph(textf("A run would measure nothing. The whole suite would take about %s.", duration(p.SuiteSeconds)))
	case len(others) == 0:
		d.paragraph(textf("Measuring would take about %s.", duration(p.Seconds)))
	default:
		d.paragraph(textf("Measuring would take about %s, and the whole suite about %s.", duration(p.Seconds), duration(p.SuiteSeconds)))
	}
	d.table(withoutEmptyColumns([]column{left(""), left("Benchmark"), right("Time"), left("Selected by")}, append(selected, others...)))
	if len(p.Unreached) > 0 {
		d.heading(2, text("Changed code that no benchmark reaches"))
		d.paragraph(text("A pass says nothing about this code."))
		items := make([]phrase, len(p.Unreached))
		for i, name := range p.Unreached {
			items[i] = code(clip(name, maxName))
		}
		d.list(items)
	}
	d.warnings(newBudget(o).sentences(p.Warnings, 1))
	return d.writeTo(w, title)
}

// duration writes an estimate no finer than it can be known.
func duration(seconds float64) string {
	switch d := time.Duration(seconds * float64(time.Second)); {
	case d < 2*time.Minute:
		return integer(int(d.Round(time.Second).Seconds())) + " s"
	case d < 2*time.Hour:
		return integer(int(d.Round(time.Minute).Minutes())) + " min"
	default:
		return notation{scale: 1, decimals: 1}.format(d.Hours()) + " h"
	}
}
