package explain

import (
	"fmt"

	"github.com/jmhgate/jmhgate/profile"
)

// A gain is a class of work that head does much more of than base.
type gain struct {
	base, head float64
	spots      []spot
}

// gained looks for a gain in one class. Bytecode that brings the class in lowers the bar.
func (c *change) gained(p pair, of class, suspected bool) (gain, bool) {
	g := gain{p.base.share(in(of)), p.head.share(in(of)), p.head.where(in(of))}
	if g.head < 0.05 || !p.supported(g.base, g.head, 1) || c.explains(g.base, g.head) < 0.15 {
		return g, false
	}
	if suspected {
		return g, true
	}
	// Base may have done the same in code that was just too cool to be listed.
	hidden := 0.0
	if p.kind == profile.Asm {
		unseen := p.base.sharesBy(func(s spot) string { return nameIf(s.class == unlisted, stable(s.compiled)) })
		for method, share := range (activity{spots: g.spots}).sharesBy(func(s spot) string { return stable(s.compiled) }) {
			hidden += min(share, unseen[method])
		}
	} else if c.ratio < pastNoise && g.base > 0 {
		return g, false // stacks put the same work on other frames in each fork
	}
	return g, g.head*c.ratio >= 3*(g.base+hidden)
}

func nameIf(wanted bool, name string) string {
	if wanted {
		return name
	}
	return ""
}

// mostlyListed reports whether the assembly shows most of what head does, so that
// what it lacks did not happen.
func (c *change) mostlyListed() bool {
	return len(c.timed) > 0 && c.timed[0].kind == profile.Asm && c.head.asm.share(func(s spot) bool { return s.class != unlisted }) >= 0.7
}

// unconfirmed returns the suspect that head's samples point at, for when there
// is no assembly to confirm or refute it.
func (c *change) unconfirmed(suspects []suspect) (suspect, bool) {
	if c.mostlyListed() || !c.scored || len(c.timed) == 0 {
		return suspect{}, false
	}
	return c.closest(suspects, c.timed[len(c.timed)-1].head.where(func(s spot) bool { return s.has(isUsers) }))
}

// unconfirmedPart is the part of a slowdown that bytecode alone is credited with.
// It leaves room for the hotspot to be named as well.
const unconfirmedPart = 0.4

func quoteOp(op profile.Op) string {
	if target := callee(op); target != "" {
		return quote(target)
	}
	return quote(op.Name)
}

// andTakes adds a method's share to a sentence, when samples landed in it.
func (c *change) andTakes(method string) string {
	share := c.timed[len(c.timed)-1].head.share(func(s spot) bool { return s.through(method) })
	if share < 0.01 {
		return fmt.Sprintf(" on a path that takes %.1f× as long", c.ratio)
	}
	return " and takes " + percent(share) + " of samples"
}
