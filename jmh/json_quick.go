package jmh

import (
	"bufio"
	"bytes"
	"unicode/utf8"

	quickjson "github.com/goccy/go-json"
)

// resultEnd closes each result but the last in a file as JMH lays it out.
var resultEnd = []byte("\n    },")

// readQuickly reads results for as long as they are laid out and typed as JMH
// writes them, with a decoder that takes under half the time but cannot stream
// or locate a fault. It reports whether it has left in inside the file's array.
func (r *jsonReader) readQuickly(in *bufio.Reader) (inArray bool) {
	for len(r.results) < maxBenchmarks {
		text, _ := in.Peek(in.Buffered())
		end := bytes.Index(text, resultEnd)
		if end < 0 {
			text, _ = in.Peek(in.Size()) // a failure to read comes up again later
			if end = bytes.Index(text, resultEnd); end < 0 {
				break
			}
		}
		text = text[:end+len(resultEnd)]
		object, opened := bytes.TrimSpace(text[:len(text)-1]), inArray
		if !inArray {
			object, opened = bytes.CutPrefix(object, []byte{'['})
			object = bytes.TrimSpace(object)
		}
		if r.entry.reset(); !opened || !isOrdinary(object) || quickjson.Unmarshal(object, &r.entry) != nil {
			break
		}
		if r.add(1+r.lines.breaks+bytes.Count(text[:len(text)-1-len(object)], []byte{'\n'})) != nil {
			break
		}
		r.lines.breaks += bytes.Count(text, []byte{'\n'})
		_, _ = in.Discard(len(text))
		inArray = true
	}
	return inArray
}

// isOrdinary rules out what the quick decoder would read wrongly: null, which it
// takes for zero, another encoding, and two results that an edit has run together.
func isOrdinary(object []byte) bool {
	return !bytes.Contains(object, []byte("ull")) && utf8.Valid(object) &&
		bytes.Count(object, []byte(`Metric"`)) == 1 && bytes.Count(object, []byte(`benchmark"`)) == 1
}
