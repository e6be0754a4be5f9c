package report

import (
	"math"
	"strings"
)

// commentLimit is below GitHub's limit of 65,536, whether that counts bytes or characters.
const commentLimit = 65_000

func (o Options) limit() int {
	switch {
	case o.Format != Markdown:
		return math.MaxInt
	case o.Limit <= 0:
		return commentLimit
	}
	return o.Limit
}

// A budget shares out the bytes of a Markdown view. Callers ask for the most
// important parts first, so the least important are dropped. Other views have no limit.
type budget struct {
	options Options
	left    int
}

// frameBytes is kept back for table headers, folds and the note on what was left out.
const frameBytes = 1500

func newBudget(o Options) *budget { return &budget{o, o.limit() - frameBytes} }

func (b *budget) unlimited() bool { return b.options.Format != Markdown }

// size returns the bytes that write adds to a document.
func (b *budget) size(write func(*document)) int {
	if b.unlimited() {
		return 0
	}
	d := newDocument(b.options)
	write(d)
	return d.out.Len()
}

// spend deducts the size of a part that is never dropped.
func (b *budget) spend(write func(*document)) { b.left -= b.size(write) }

// take returns how many of n items fit in share of the bytes that are left, and deducts their size.
func (b *budget) take(n int, share float64, size func(i int) int) int {
	if b.unlimited() {
		return n
	}
	room := float64(b.left) * share
	for i := range n {
		cost := size(i)
		if room -= float64(cost); room < 0 {
			return i
		}
		b.left -= cost
	}
	return n
}

// blocks is take for items that are whole blocks.
func (b *budget) blocks(n int, share float64, write func(d *document, i int)) int {
	return b.take(n, share, func(i int) int { return b.size(func(d *document) { write(d, i) }) })
}

// rows is take for the rows of a table. It stops building rows once one does not fit.
func (b *budget) rows(n int, share float64, build func(i int) row) []row {
	var rows []row
	if b.unlimited() {
		for i := range n {
			rows = append(rows, build(i))
		}
		return rows
	}
	fitting := b.take(n, share, func(i int) int {
		rows = append(rows, build(i))
		return len(markdownRow(rows[i]))
	})
	return rows[:fitting]
}

// phrases is take for the items of a list.
func (b *budget) phrases(n int, share float64, item func(i int) phrase) []phrase {
	items := make([]phrase, b.blocks(n, share, func(d *document, i int) { d.list([]phrase{item(i)}) }))
	for i := range items {
		items[i] = item(i)
	}
	return items
}

func (b *budget) sentences(all []string, share float64) []phrase {
	return b.phrases(len(all), share, func(i int) phrase { return sentence(all[i]) })
}

// withinLimit is the last resort for Markdown that no budget could fit. It cuts
// between blocks outside any fold or fence, because a cut inside a code span would
// let its text be read as Markdown.
func withinLimit(body string, limit int) string {
	if len(body) <= limit {
		return body
	}
	const note = "<sub>Shortened to fit. The JSON and HTML reports hold everything.</sub>\n"
	if limit < len(note) {
		return ""
	}
	end, offset, folds, fence := 0, 0, 0, ""
	for line := range strings.Lines(body) {
		if offset += len(line); offset+len(note) > limit {
			break
		}
		language := strings.TrimLeft(line, "`")
		ticks := line[:len(line)-len(language)]
		switch {
		case fence != "":
			if line == fence+"\n" {
				fence = ""
			}
		case len(ticks) >= 3 && !strings.Contains(language, "`"):
			fence = ticks
		case strings.HasPrefix(line, "<details>"):
			folds++
		case line == "</details>\n":
			folds--
		case line == "\n" && folds == 0:
			end = offset
		}
	}
	return body[:end] + note
}

// omissions list what a budget dropped.
type omissions []string

func (o *omissions) add(n int, lead, noun string) {
	if n > 0 {
		*o = append(*o, lead+count(n, noun))
	}
}

func (d *document) leftOut(dropped omissions) {
	if len(dropped) > 0 {
		d.aside(textf("Shortened to fit: left out %s. The JSON and HTML reports hold everything.", enumerate(dropped)))
	}
}

// enumerate writes "a, b and c".
func enumerate(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}
