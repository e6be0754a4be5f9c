package report

import (
	"html/template"
	"io"
	"strings"
)

// A document is written once, block by block, and comes out as terminal text,
// Markdown or simple HTML:
//
//	d := newDocument(options)
//	d.heading(1, text("Title"))
//	d.paragraph(text("About "), code(name))
//	d.table([]column{left("Name"), right("Score")}, []row{{code(name), text(number(score))}})
//	d.fold(text("More"), func() { d.codeBlock("", lines) })
//	return d.writeTo(w, "Title")
type document struct {
	markup
	options Options
	out     *strings.Builder
}

// markup writes the blocks of a document in one format.
type markup interface {
	// heading takes a level from 1, the title, to 4.
	heading(level int, parts ...phrase)
	paragraph(parts ...phrase)
	// aside is a paragraph in small print.
	aside(parts ...phrase)
	list(items []phrase)
	table(columns []column, rows []row)
	// codeBlock colours lines by their first character when language is "diff".
	codeBlock(language string, lines []string)
	// fold hides what body writes behind summary, where the format can.
	fold(summary phrase, body func())
}

type column struct {
	title string
	right bool
	// noWrap keeps the title on one line in Markdown.
	noWrap bool
}

func left(title string) column  { return column{title: title} }
func right(title string) column { return column{title: title, right: true} }

// A row has one cell for each column. A nil cell is empty.
type row []phrase

func newDocument(o Options) *document {
	if o.Format == "" {
		o.Format = Text
	}
	d := &document{options: o, out: new(strings.Builder)}
	switch o.Format {
	case Markdown:
		d.markup = markdown{d.out}
	case HTML:
		d.markup = hypertext{d.out}
	default:
		d.markup = terminal{d.out, o.Colour}
	}
	return d
}

func (d *document) is(format Format) bool { return d.options.Format == format }

// html returns what an HTML document holds so far, for use in a template.
func (d *document) html() template.HTML { return template.HTML(d.out.String()) }

// writeTo writes the finished document. Only HTML uses the title.
func (d *document) writeTo(w io.Writer, title string) error {
	body := strings.TrimRight(d.out.String(), "\n") + "\n"
	switch d.options.Format {
	case HTML:
		return page{Title: title, Body: d.html()}.writeTo(w)
	case Markdown:
		body = withinLimit(body, d.options.limit())
	case Text:
	default:
		return unknownFormat(d.options.Format)
	}
	_, err := io.WriteString(w, body)
	return err
}

// withoutEmptyColumns drops each column in which no row has a cell.
func withoutEmptyColumns(columns []column, rows []row) ([]column, []row) {
	var kept []column
	narrow := make([]row, len(rows))
	for c := range columns {
		used := false
		for _, cells := range rows {
			used = used || len(cells[c]) > 0
		}
		if !used {
			continue
		}
		kept = append(kept, columns[c])
		for r, cells := range rows {
			narrow[r] = append(narrow[r], cells[c])
		}
	}
	return kept, narrow
}

func diffTone(language, line string) tone {
	switch {
	case language != "diff":
		return ""
	case strings.HasPrefix(line, "+"):
		return good
	case strings.HasPrefix(line, "-"):
		return bad
	case strings.HasPrefix(line, "@@"):
		return muted
	}
	return ""
}
