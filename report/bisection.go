package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/jmh"
)

// Bisection is a search for the commit that changed a benchmark.
type Bisection struct {
	Schema int `json:"schema"`
	// Culprit is nil when only a range can be told, or the ends do not differ.
	Culprit *string `json:"culprit"`
	// Range holds the commits that may have made the change, oldest first. It is
	// empty when the ends were not shown to differ.
	Range []string `json:"range"`
	Steps []Step   `json:"steps"`
	Good  string   `json:"good"`
	Bad   string   `json:"bad"`
	// Repository is the web address under which commits and files are linked.
	Repository string `json:"repository,omitempty"`
	// Ends judges Bad against Good, and Change is the row of it that was followed.
	Ends   *Report      `json:"ends,omitempty"`
	Change *compare.Row `json:"change,omitempty"`
	// Report judges and explains the commit at which the search ended, against its parent.
	Report   *Report  `json:"report,omitempty"`
	Warnings []string `json:"warnings"`
}

// StepVerdict says on which side of a change a commit lies.
type StepVerdict string

// The verdicts of a step.
const (
	Good    StepVerdict = "good"    // as the first commit
	Bad     StepVerdict = "bad"     // as the last
	Skipped StepVerdict = "skipped" // it cannot be measured
)

// Step is one commit that a search looked at.
type Step struct {
	Commit  string      `json:"commit"`
	Verdict StepVerdict `json:"verdict"`
	// Share is how much of the whole change Pairs pairs of forks found in it.
	Share jmh.Number `json:"share"`
	Pairs int        `json:"pairs"`
	// Unsure is true when the noise left the verdict open.
	Unsure bool `json:"unsure,omitzero"`
	// SameAs is the commit whose verdict it took, because the benchmark runs the same code in both.
	SameAs string `json:"sameAs,omitempty"`
	// Reason says why it was skipped.
	Reason string `json:"reason,omitempty"`
}

// Summary says in a few words what the step found.
func (s Step) Summary() string {
	switch {
	case s.Verdict == Skipped:
		return "skipped, because " + s.Reason
	case s.SameAs != "":
		return fmt.Sprintf("%s, because it runs the same code as %.7s", s.Verdict, s.SameAs)
	case s.Unsure:
		return fmt.Sprintf("unclear, with %.0f%% of the change after %s", 100*s.Share, count(s.Pairs, "pair"))
	}
	return fmt.Sprintf("%s, with %.0f%% of the change after %s", s.Verdict, 100*s.Share, count(s.Pairs, "pair"))
}

// Write renders the bisection.
func (b Bisection) Write(w io.Writer, o Options) error {
	if o.Format == JSON {
		return writeJSON(w, b)
	}
	d := newDocument(o)
	title := b.title()
	d.heading(1, title)
	shown := b.Ends
	if b.Change != nil {
		whole := Benchmark{Row: *b.Change}
		change, _ := whole.change()
		d.paragraph(text("From "), commitName(b.Repository, b.Good), text(" to "), commitName(b.Repository, b.Bad), text(", "),
			whole.label(names{}), text(" became "+change+"."))
		shown = b.Report
	}
	rows := make([]row, len(b.Steps))
	for i, step := range b.Steps {
		rows[i] = row{commitName(b.Repository, step.Commit), text(step.Summary())}
	}
	if len(rows) > 0 {
		d.table([]column{left("Commit"), left("Result")}, rows)
	}
	d.warnings(newBudget(o).sentences(b.Warnings, 0.1))
	if shown != nil {
		r := *shown
		r.Repository, r.Benchmarks = b.Repository, slices.Clone(r.Benchmarks)
		c := newComment(r.prepared(), Options{Format: d.options.Format, Colour: o.Colour, Limit: o.limit() - d.out.Len()})
		c.writeFindings(d)
	}
	return d.writeTo(w, title.String())
}

func (b Bisection) title() phrase {
	switch {
	case b.Culprit != nil && b.Change.Verdict == compare.Improvement:
		return join(commitName(b.Repository, *b.Culprit), text(" made the improvement"))
	case b.Culprit != nil:
		return join(commitName(b.Repository, *b.Culprit), text(" caused the regression"))
	case len(b.Range) > 0:
		return join(textf("The change lies in %s, from ", count(len(b.Range), "commit")),
			commitName(b.Repository, b.Range[0]), text(" to "), commitName(b.Repository, b.Range[len(b.Range)-1]))
	}
	return text("The two commits were not shown to differ")
}
