package jvm

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/jmhgate/jmhgate/jmh"
)

// timing is how long JMH means to run one fork.
type timing struct {
	warmup, measurement phase
	// timeout is JMH's limit for an iteration, or 0 when the user set none.
	timeout time.Duration
}

type phase struct {
	iterations int
	each       time.Duration
}

func (p phase) total() time.Duration { return time.Duration(p.iterations) * p.each }

func (t timing) declared() time.Duration { return t.warmup.total() + t.measurement.total() }

// Declared returns how long JMH means to warm up and measure in one fork.
func (t *Target) Declared() time.Duration { return t.timing().declared() }

// steadyAfter is a warm-up that is long enough for the JIT. Scores that still
// fall after it do so for another reason.
const steadyAfter = 30 * time.Second

// Warmer returns t with a warm-up twice as long as its whole fork is now. It is
// nil when the user chose the warm-up, or more would not help.
func (t *Target) Warmer() *Target {
	timing := t.timing()
	if len(t.Module.asked.words("wi", "w")) > 0 || t.ID.Mode == jmh.SingleShot || timing.warmup.total() >= steadyAfter {
		return nil
	}
	each := max(timing.warmup.each, time.Millisecond)
	return t.With(Option{"wi", strconv.Itoa(int((2*timing.declared() + each - 1) / each))}, Option{"w", spelled(each)})
}

// WarmUp returns how long JMH means to warm up.
func (t *Target) WarmUp() time.Duration { return t.timing().warmup.total() }

// timing takes each setting from the command line, the annotations or JMH's defaults.
func (t *Target) timing() (found timing) {
	setting := func(option string, field int, standard string) string {
		return cmp.Or(append(t.args.Values(option), t.entry.fields[field], standard)...)
	}
	warmups, iterations, each := "5", "5", "10 s"
	if t.ID.Mode == jmh.SingleShot {
		warmups, iterations, each = "0", "1", ""
	}
	// JMH has checked these numbers by now.
	found.warmup.iterations, _ = strconv.Atoi(setting("wi", fieldWarmups, warmups))
	found.measurement.iterations, _ = strconv.Atoi(setting("i", fieldIterations, iterations))
	found.warmup.each = parseTime(setting("w", fieldWarmupTime, each))
	found.measurement.each = parseTime(setting("r", fieldTime, each))
	found.timeout = parseTime(setting("to", fieldTimeout, ""))
	return found
}

var timeUnits = map[string]time.Duration{
	"ns": time.Nanosecond, "us": time.Microsecond, "ms": time.Millisecond, "": time.Second, "s": time.Second,
	"sec": time.Second, "m": time.Minute, "min": time.Minute, "hr": time.Hour, "day": 24 * time.Hour,
}

// parseTime reads a time as JMH writes it, such as "300 ms". Anything else is 0.
func parseTime(text string) time.Duration {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	unit := strings.TrimLeft(text, "0123456789")
	count, _ := strconv.Atoi(strings.TrimSuffix(text, unit))
	return time.Duration(count) * timeUnits[unit]
}

const (
	jmhTimeout = 10 * time.Minute
	// hungAfter is how many times longer than its base a fork may take.
	hungAfter = 5
)

// StartUp allows for starting and stopping the JVMs. Tests shorten it.
var StartUp = 30 * time.Second

// Limit returns the time after which a fork counts as hung. JMH's own timeout
// only interrupts a thread, which a busy loop never notices. The reference is
// the longest that base took over this benchmark, or 0.
func (t *Target) Limit(reference time.Duration) time.Duration {
	switch t := t.timing(); {
	case t.timeout > 0:
		return StartUp + t.declared() + time.Duration(t.warmup.iterations+t.measurement.iterations)*t.timeout
	case reference > 0:
		return StartUp + hungAfter*max(reference, t.declared())
	default:
		return StartUp + t.declared() + jmhTimeout
	}
}
