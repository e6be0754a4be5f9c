package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jmhgate/jmhgate/jmh"
)

// mostNamed is how many benchmarks a warning names before it counts the rest.
const mostNamed = 3

// warnings groups what many benchmarks have in common into one sentence.
type warnings struct {
	sentences []string
	groups    []*group
	byText    map[[2]string]*group
}

// A group is the sentence: before, the benchmarks, after.
type group struct {
	before, after string
	named         []string
	count         int
}

// say adds a sentence about the whole run.
func (w *warnings) say(format string, args ...any) {
	w.sentences = append(w.sentences, fmt.Sprintf(format, args...))
}

// add notes that a sentence applies to one more benchmark.
func (w *warnings) add(id jmh.ID, before, after string) {
	g := w.byText[[2]string{before, after}]
	if g == nil {
		if w.byText == nil {
			w.byText = map[[2]string]*group{}
		}
		g = &group{before: before, after: after}
		w.byText[[2]string{before, after}], w.groups = g, append(w.groups, g)
	}
	if g.count++; len(g.named) < mostNamed {
		if name := id.Short().String(); !slices.Contains(g.named, name) {
			g.named = append(g.named, name)
		}
	}
}

func (w *warnings) list() []string {
	list := slices.Clone(w.sentences)
	for _, g := range w.groups {
		names := g.named
		if rest := g.count - len(names); rest > 0 {
			names = append(names, fmt.Sprintf("%d more", rest))
		}
		subject := names[len(names)-1]
		if len(names) > 1 {
			subject = strings.Join(names[:len(names)-1], ", ") + " and " + subject
		}
		list = append(list, g.before+subject+g.after)
	}
	return list
}
