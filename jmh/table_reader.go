package jmh

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
)

// place is a line of an input.
type place struct {
	file string
	line int
}

func (p place) error(err error) *SyntaxError { return &SyntaxError{p.file, p.line, err} }

func (p place) locate(row Result, form Form) Result {
	row.Form, row.File, row.Line = form, p.file, p.line
	return row
}

// tableReader picks a table's rows out of the lines around them.
type tableReader struct {
	header tableHeader
	// pipes is the header of a pipe table, or nil.
	pipes *csvHeader
	rows  rowSet
	// adjacent is true until a line that is neither blank nor a row follows the header.
	adjacent bool
	// foreign is true below a header of jmhgate's own, whose rows look like JMH's.
	foreign bool
	// held is the start of a line that a terminal may have wrapped.
	held   string
	heldAt place
	// fault is the first line that should have been a row, and heldFault is what
	// the held line will be unless the next ones complete it.
	fault, heldFault *SyntaxError
}

func (t *tableReader) hasHeader() bool { return t.header.width > 0 || t.pipes != nil }

// opensTable returns the reader of a new table if line is a header, or completes one.
func (t *tableReader) opensTable(line string) (tableReader, bool) {
	header, ok := parseTableHeader(line)
	if !ok && opensTableHeader(t.held) {
		header, ok = parseTableHeader(t.held + line)
	}
	if ok {
		return tableReader{header: header, adjacent: true}, true
	}
	if pipes, ok := parsePipeHeader(strings.TrimSpace(line)); ok {
		return tableReader{pipes: new(pipes)}, true
	}
	return tableReader{}, false
}

// maxWrapped bounds the text that is joined from wrapped lines.
const maxWrapped = 2000

// line reports whether text was a row or completed one.
func (t *tableReader) line(text string, at place, above *captions) bool {
	if t.foreign {
		return false
	}
	if t.pipes != nil && t.pipeLine(text, at, above) {
		return true
	}
	err := t.addRow(text, "", at, above)
	// Every row is as wide as the header, which proves that no blank was lost at the join.
	joined := t.held + text
	if err != nil && t.held != "" && javaLength(joined) == t.header.width && t.addRow(joined, "", t.heldAt, above) == nil {
		t.held, t.heldFault, t.adjacent = "", nil, true
		return true
	}
	if err == nil || t.addEditedRow(text, at, above) {
		t.release()
		t.adjacent = true
		return true
	}
	wrapped := t.held != "" && len(joined) < maxWrapped && (opensTableHeader(t.held) || javaLength(joined) < t.header.width)
	if wrapped && !opensTableHeader(text) {
		t.held = joined
	} else {
		t.release()
		if len(text) < maxWrapped && (t.header.width > 0 || opensTableHeader(text)) {
			t.held, t.heldAt = text, at
		}
	}
	if t.shouldBeRow(text, err) {
		if t.heldFault == nil {
			t.heldFault = at.error(err)
		}
	} else if scoreAt(text) != nil {
		t.rows.skip(at)
	}
	t.adjacent = false
	return false
}

var (
	// rowScore is the end of a row, from its mode to its unit. Bars or commas may separate the cells.
	rowScore = regexp.MustCompile(`(?i)\b(?:thrpt|avgt|sample|ss)["\s|│,;]+[^a-z]*\d[^a-z]*(?:ops/[a-zµ]+|[a-zµ]+/op)\b`)
	// bareRow is a name and a score, as in a row that has lost its mode.
	bareRow = regexp.MustCompile(`^\W*[\w$]+(?:\.[\w$]+)+\s.*\d\s+(?:ops/\w+|\w+/op)\s*$`)
)

func scoreAt(text string) []int {
	if len(text) > maxWrapped || !strings.Contains(text, "/op") && !strings.Contains(text, "ops/") {
		return nil
	}
	return rowScore.FindStringIndex(text)
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

var rowDecoration = strings.NewReplacer("**", "  ", "`", " ", "|", " ", "│", " ")

// addEditedRow reads a row with a mark before it or, inside a table, a note after it.
func (t *tableReader) addEditedRow(text string, at place, above *captions) bool {
	if score := scoreAt(text); score != nil && (t.adjacent || !strings.ContainsFunc(text[score[1]:], isLetterOrDigit)) && scoreAt(text[score[1]:]) == nil {
		text = text[:score[1]]
	} else if start, _ := findMode(text); start < 0 {
		return false
	}
	row := strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' && r != '$' })
	before := text[:len(text)-len(row)]
	if strings.ContainsAny(before, "*`|│") {
		row = rowDecoration.Replace(row)
	}
	if name, _, _ := strings.Cut(row, " "); !strings.Contains(name, ".") {
		return false
	}
	// The mark may have pushed the row to the right, or stand in its margin.
	return t.addRow(row, diffMark(before), at, above) == nil ||
		t.addRow(strings.Repeat(" ", javaLength(before))+row, diffMark(before), at, above) == nil
}

// diffMark returns the mark with which a diff says which side a line is of, or "".
func diffMark(before string) string {
	if mark := strings.TrimSpace(before); len(mark) == 1 && strings.ContainsAny(mark, "+-<>") {
		return mark
	}
	return ""
}

func (t *tableReader) shouldBeRow(text string, err error) bool {
	if errors.Is(err, errNoRow) {
		return t.adjacent && (scoreAt(text) != nil || len(text) < maxWrapped && bareRow.MatchString(text))
	}
	words := strings.Fields(text)
	return t.adjacent || isSpeed(words[len(words)-1]) && (t.header.width > 0 || strings.Contains(words[0], "."))
}

// release gives up on completing the held line.
func (t *tableReader) release() {
	if t.fault == nil {
		t.fault = t.heldFault
	}
	t.held, t.heldFault = "", nil
}

func (t *tableReader) addRow(text, mark string, at place, above *captions) error {
	row, decimalMark, err := t.header.parseRow(text)
	if err != nil {
		return err
	}
	if t.header.width == 0 && !strings.Contains(row.Name, ".") {
		return errNoRow
	}
	return t.rows.add(at.locate(row, FormTable), decimalMark, above.of(mark, nil))
}
