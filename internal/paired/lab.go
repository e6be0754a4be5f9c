package paired

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"regexp"
	"time"

	"github.com/jmhgate/jmhgate/internal/jvm"
	"github.com/jmhgate/jmhgate/jmh"
)

// jmhLab is the lab that runs JMH. It keeps each fork in a file of its own.
type jmhLab struct {
	Options
	pairing *jmh.Pairing
}

// seedOf makes a resumed run repeat the order of the one before.
func seedOf(dir string) uint64 {
	sum := sha256.Sum256([]byte(filepath.Base(dir)))
	return binary.BigEndian.Uint64(sum[:])
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_.]`)

// FileName is the same for a benchmark on every run, and valid on every system.
func FileName(id jmh.ID) string {
	const mostCharacters = 60
	short := unsafeInName.ReplaceAllString(id.Short().Name, "_")
	sum := sha256.Sum256([]byte(id.Key()))
	return fmt.Sprintf("%.*s-%x", mostCharacters, short, sum[:6])
}

// forkPath returns where a fork's files go, without an extension.
func (l *jmhLab) forkPath(b *benchmark, pair int, s side) string {
	name := FileName(b.ID)
	if b.lengthened > 0 {
		name += fmt.Sprintf("-warmer%d", b.lengthened)
	}
	return filepath.Join(l.Dir, s.String(), fmt.Sprintf("%s-%02d", name, pair+1))
}

func (l *jmhLab) recall(b *benchmark, pair int, order []side) (forks [2]jmh.Result, ok bool) {
	ok = true
	for _, s := range order {
		var err error
		forks[s], err = b.sides[s].target.Recall(l.forkPath(b, pair, s))
		forks[s], ok = l.label(b, forks[s]), ok && err == nil
	}
	if !ok {
		// An old half must not meet a new one, even if this run is cut short too.
		for _, s := range sides {
			jvm.Forget(l.forkPath(b, pair, s))
		}
	}
	return forks, ok
}

func (l *jmhLab) measure(ctx context.Context, b *benchmark, pair int, s side) (jmh.Result, error) {
	t, start := b.sides[s].target, time.Now()
	result, err := t.Measure(ctx, l.forkPath(b, pair, s), t.Limit(b.longestBase))
	if err != nil {
		return result, err
	}
	if b.forkTime = time.Since(start); s == base {
		b.longestBase = max(b.longestBase, b.forkTime)
	}
	return l.label(b, result), nil
}

// label gives a fork its machine, and the benchmark's present name if base has an older one.
func (l *jmhLab) label(b *benchmark, fork jmh.Result) jmh.Result {
	fork.Name, fork.Params, fork.Machine = b.Name, b.Params, l.Machine
	return fork
}

// warmLonger gives both sides the same longer warm-up, so that they stay comparable.
func (l *jmhLab) warmLonger(b *benchmark) (warmUp time.Duration, ok bool) {
	before, after := b.sides[base].target.Warmer(), b.sides[head].target.Warmer()
	if before == nil || after == nil {
		return 0, false
	}
	b.sides[base].target, b.sides[head].target, b.longestBase = before, after, 0
	return after.WarmUp(), true
}

func (l *jmhLab) explain(ctx context.Context, b *benchmark) {
	if l.Explain == nil {
		return
	}
	run := assemble([]*benchmark{b}, l.pairing)
	l.Explain(ctx, Benchmark{Planned: b.Planned, Base: b.sides[base].target, Head: b.sides[head].target}, &run)
	b.Planned, b.warnings = run.Plan.Benchmarks[0], run.Warnings
	b.sides[base].profiles, b.sides[head].profiles = run.Base.Profiles, run.Profiles
}
