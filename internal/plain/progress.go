package plain

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// Progress tells the user how long work is going. It is safe for concurrent
// use, and a nil Progress says nothing.
type Progress struct {
	mutex sync.Mutex
	w     io.Writer
	// columns is the terminal's width, or 0 when w is not a terminal.
	columns int
}

// NewProgress returns a Progress that writes to w.
func NewProgress(w io.Writer) *Progress {
	p := &Progress{w: w}
	if file, ok := w.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		p.columns, _, _ = term.GetSize(int(file.Fd()))
	}
	return p
}

// Say writes a line that stays.
func (p *Progress) Say(format string, args ...any) {
	if p != nil {
		p.Status("")
		p.write(Line(fmt.Sprintf(format, args...)) + "\n")
	}
}

// Step writes a line that stays in a log, and that the next one replaces on a terminal.
func (p *Progress) Step(format string, args ...any) {
	if p != nil && p.columns == 0 {
		p.Say(format, args...)
	} else {
		p.Status(format, args...)
	}
}

// Status replaces a terminal's last line, and leaves a log as it is.
func (p *Progress) Status(format string, args ...any) {
	if p != nil && p.columns > 0 {
		p.write("\r\x1b[K" + runewidth.Truncate(Line(fmt.Sprintf(format, args...)), p.columns-1, "…"))
	}
}

func (p *Progress) write(text string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	fmt.Fprint(p.w, text)
}

// Lines writes a message of several lines that stay.
func (p *Progress) Lines(text string) {
	if p != nil {
		p.Status("")
		p.write(Lines(text) + "\n")
	}
}
