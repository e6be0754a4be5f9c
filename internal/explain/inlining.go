package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jmhgate/jmhgate/profile"
)

// inlining finds a method that base compiled into its callers and head calls.
// Methods with the simple name of a megamorphic call are that call's doing.
func (c *change) inlining(dispatched string) []finding {
	for _, code := range c.head.reached {
		e := c.editOfCode(code)
		if limit, words := c.crossed(e); limit == hugeLimit && c.ratio >= pastNoise {
			text := fmt.Sprintf(c.say("%s, past %s, so it runs in the interpreter.", "%s, below %s, so it can now be compiled."), c.grew(e), words)
			return []finding{{kind: profile.CauseInlining, at: entry(code), text: text, share: 1, basis: presumed}}
		}
	}
	for _, p := range c.timed {
		onItsOwn := func(s spot) string { return stable(s.compiled) }
		base, head := p.base.sharesBy(onItsOwn), p.head.sharesBy(onItsOwn)
		for _, method := range heaviestFirst(head) {
			if head[method] < visible {
				break
			}
			owner := profile.OwnerOf(method)
			if owner == profile.Harness || owner == profile.Native || simpleName(method) == dispatched ||
				method == benchmarkMethod(c.head.Result.Name) || manyTimes*base[method] > head[method] || !p.supported(base[method], head[method], 1) {
				continue
			}
			if f, ok := c.lostInlining(p, method, head[method]); ok {
				return []finding{f}
			}
		}
	}
	return nil
}

func (c *change) grew(e *edit) string {
	return fmt.Sprintf(c.say("%[1]s grew from %[2]s to %[3]s bytes of bytecode", "%[1]s shrank from %[3]s to %[2]s bytes of bytecode"),
		quote(e.head.Method), grouped(float64(e.base.Size)), grouped(float64(e.head.Size)))
}

// lostInlining judges a method that has machine code of its own only in head.
func (c *change) lostInlining(p pair, method string, share float64) (finding, bool) {
	e := c.editOf(method)
	limit, words := c.crossed(e)
	inlined := func(s spot) bool {
		return slices.ContainsFunc(s.frames, func(f profile.Frame) bool { return f.Inlined && f.Method == method })
	}
	wasInlined := slices.ContainsFunc(p.base.spots, inlined)
	// A call that base never makes is new, and did not lose anything.
	if !wasInlined && !c.base.Code.empty() && !c.base.mayRun(method) && !c.base.callsAny(simpleName(method)) {
		return finding{}, false
	}
	// A call costs little beside a long loop, and then its caller gets no samples.
	callers := p.head.share(func(s spot) bool { return isJava(s.compiled) && !s.through(method) })
	brief := callers >= notable && !e.addsLoop()
	reachesBCI := highestBCI(p.head, method)
	hot := limitsOf(c.head.Result.Setup.Flags).hot
	outgrew := e == nil && c.head.Code.empty() && reachesBCI >= hot && highestBCI(p.base, method) < hot && isUsers(method)

	alone := fmt.Sprintf(c.say("is no longer inlined: it takes %s of samples on its own.", "is now inlined: it took %s of base's samples on its own."), percent(share))
	f := finding{kind: profile.CauseInlining, at: hottestLine(nil, method), basis: presumed, samples: p.head.samples}
	switch {
	case limit == hotLimit || limit == coldLimit && wasInlined && brief:
		f.text = fmt.Sprintf("%s, %s %s, and %s", c.grew(e), c.say("past", "below"), words, alone)
	case wasInlined && outgrew:
		f.text = fmt.Sprintf("%s %s more than %d bytes of bytecode, past the %d-byte limit for inlining a hot call, and %s", quote(method), c.say("has", "had"), reachesBCI, hot, alone)
	case wasInlined && brief && (e != nil || c.ratio >= pastNoise) && (isUsers(method) || c.ratio < pastDoubt) && (p.kind == profile.Asm || share >= substantial):
		f.text = quote(method) + " " + alone
	case brief && c.ratio >= pastNoise && isUsers(method) && callsTo(p.head, method) >= visible && callsTo(p.base, method) == 0:
		// Inlined code often goes without frames, so base need not show the method at all.
		f.text = fmt.Sprintf(c.say("%s is called and not inlined: the call, which base's assembly does not show, takes %s of samples and the method %s.",
			"The assembly no longer shows a call to %s: the call took %s of base's samples and the method %s."), quote(method), percent(callsTo(p.head, method)), percent(share))
	default:
		return f, false
	}
	// The caller pays too: it must save its registers, and cannot optimise across the call.
	f.share = c.explainedBy(p, func(s spot) bool { return s.through(method) || brief && isJava(s.compiled) && c.nextTo(s, method) })
	// Without a limit to blame, the JIT may have chosen so because the method now does more.
	if limit == noLimit && !outgrew && c.ratio > pastDoubt*manyTimes {
		return f, false
	}
	// Most of this time is in other compiled methods, so the call itself is not the cause.
	if p.head.share(func(s spot) bool { return s.through(method) }) >= pastDoubt*share && limit != hotLimit {
		return f, false
	}
	if f.at = c.withLine(f.at); f.at.Line == 0 {
		f.at.Line = lowestLine(p.head, method)
	}
	return f, true
}

// nextTo reports whether a spot is in a method whose code or samples show a call to another.
func (c *change) nextTo(s spot, target string) bool {
	method := s.frames[0].Method
	calls, known := c.callers[[2]string{method, target}]
	if !known {
		_, calls = c.head.call(method, func(callee string) bool { return simpleName(callee) == simpleName(target) })
		calls = calls || slices.ContainsFunc(c.head.asm.spots, func(other spot) bool {
			return other.frames[0].Method == method && strings.HasSuffix(other.bytecode, " "+simpleName(target))
		})
		c.callers[[2]string{method, target}] = calls
	}
	return calls
}

// callsTo is the share of the call instructions that name a method.
func callsTo(a activity, method string) float64 {
	return a.share(func(s spot) bool { return s.class == call && strings.HasSuffix(s.bytecode, " "+simpleName(method)) })
}

func highestBCI(a activity, method string) (bci int) {
	for _, s := range a.spots {
		for _, f := range s.frames {
			if f.Method == method {
				bci = max(bci, f.BCI)
			}
		}
	}
	return bci
}

func lowestLine(a activity, method string) (line int) {
	for _, s := range a.spots {
		for _, f := range s.frames {
			if f.Method == method && f.Line > 0 && (line == 0 || f.Line < line) {
				line = f.Line
			}
		}
	}
	return line
}
