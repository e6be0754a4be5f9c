package report

import (
	_ "embed"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/profile"
)

//go:embed assets/report.html
var reportSource string

func (p phrase) html() template.HTML { return template.HTML(inlineHTML(p)) }

// fragment returns what write adds to an HTML document.
func fragment(write func(*document)) template.HTML {
	d := newDocument(Options{Format: HTML})
	write(d)
	return d.html()
}

// reportPage is the data of assets/report.html.
type reportPage struct {
	Intro  template.HTML
	Filter filter
	Ticks  []tick
	// Neutral is where the forest plot has no change.
	Neutral fraction
	Entries []entry
	Remark  string
}

// An entry is a row of the table, and what opens below it.
type entry struct {
	Label, Status, Change phrase
	Base, Head            string
	Verdict               compare.Verdict
	Tone                  tone
	// Search is the text that the filter looks in. Rank and Ratio are sort keys.
	Search, Ratio string
	Rank          int
	Forest        *forestPlot
	Forks         *forkPlot

	Findings, Shifts, Code template.HTML
	Listings               []heatListing
	Flame                  *flameGraph
}

func (r Report) writeHTML(w io.Writer) error {
	names, axis := r.names(), newForestAxis(r.Benchmarks)
	data := reportPage{Intro: fragment(r.writeIntro), Ticks: axis.ticks(), Neutral: axis.at(1)}
	counts := map[compare.Verdict]int{}
	for _, b := range r.pick(func(b *Benchmark) bool { return !b.allocatesNothing() }) {
		counts[b.Verdict]++
		data.Entries = append(data.Entries, r.entry(b, names, axis))
	}
	if n := len(r.Benchmarks) - len(data.Entries); n > 0 {
		data.Remark = garbageFreeRemark(n)
	}
	data.Filter = newFilter("verdict", verdictOrder, counts)
	return writeTablePage(w, page{Title: r.Headline()}, reportSource, data)
}

func (r Report) writeIntro(d *document) {
	r.writeVerdict(d)
	everything := newBudget(d.options)
	d.notices(everything.sentences(r.Notices, 1))
	d.warnings(everything.sentences(r.Warnings, 1))
}

func (r Report) entry(b *Benchmark, names names, axis forestAxis) entry {
	base, head := b.scores()
	e := entry{
		Label:    b.label(names),
		Status:   text(b.status()).toned(b.tone()),
		Change:   b.changeCell(b.doubt()),
		Base:     inert(base),
		Head:     inert(head),
		Verdict:  b.Verdict,
		Tone:     b.tone(),
		Search:   inert(b.String()) + " " + b.label(names).String() + " " + inert(b.Metric),
		Rank:     slices.Index(verdictOrder, b.Verdict),
		Forest:   axis.plot(b),
		Forks:    newForkPlot(b),
		Findings: fragment(func(d *document) { r.writeFindings(d, b) }),
		Listings: heatListings(b),
		Flame:    newFlameGraph(b),
	}
	if ratio := b.plottedRatio(); !math.IsNaN(ratio) {
		e.Ratio = strconv.FormatFloat(min(ratio, math.MaxFloat32), 'g', mostDigits, 64)
	}
	if len(b.Evidence.Mix)+len(b.Evidence.Growth) > 0 {
		e.Shifts = fragment(func(d *document) { d.shifts(b.Evidence, ample) })
	}
	e.Code = fragment(func(d *document) { d.remainingEvidence(b, len(e.Listings) > 0) })
	return e
}

func (r Report) writeFindings(d *document, b *Benchmark) {
	if b.needsAttention() {
		r.writeCauses(d, b)
	}
	for _, note := range b.notes() {
		d.paragraph(sentence(note))
	}
	facts := []string{string(b.Mode)}
	if b.Threads > 0 {
		facts = append(facts, count(b.Threads, "thread"))
	}
	if b.Change != nil {
		facts = append(facts, "threshold "+strconv.FormatFloat(100*b.Threshold, 'g', mostDigits, 64)+"%")
	}
	if detects := b.detectableCell(); detects != nil {
		facts = append(facts, "detects "+detects.String())
	}
	if b.Change != nil && b.P.Known() {
		facts = append(facts, "p = "+strconv.FormatFloat(float64(b.P), 'g', 2, 64))
	}
	if trend := b.trendCell(); trend != nil {
		facts = append(facts, "trend "+trend.String())
	}
	d.paragraph(join(code(b.String()), text(" · "+strings.Join(facts, " · "))).toned(muted))
}

// remainingEvidence is what the page has no picture for.
func (d *document) remainingEvidence(b *Benchmark, hasListing bool) {
	if len(b.Evidence.Bytecode) > 0 {
		d.heading(3, text("Bytecode, base → head"))
	}
	for _, diff := range b.Evidence.Bytecode {
		d.fold(bytecodeTitle(diff), func() { d.bytecodeLines(diff, len(diff.Lines)) })
	}
	unlisted := slices.DeleteFunc(slices.Clone(b.Profiles), func(p profile.Profile) bool { return p.Kind == profile.Asm && hasListing })
	if len(unlisted) > 0 {
		d.heading(3, text("Profiles of head"))
	}
	for _, p := range unlisted {
		d.listedProfile(p, text(profileTitle(p.Kind)), false)
	}
}
