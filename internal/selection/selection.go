// Package selection decides which benchmarks a change can reach.
//
// It compares the two class paths by meaning, and holds what differs against a
// probe of each benchmark. Leaving out a benchmark that the change slows would
// be a false pass, so whatever cannot be traced selects.
package selection

import (
	"context"
	"fmt"
	"slices"

	"github.com/jmhgate/jmhgate/internal/bytecode"
	"github.com/jmhgate/jmhgate/internal/jvm"
	"github.com/jmhgate/jmhgate/internal/plain"
	"github.com/jmhgate/jmhgate/profile"
)

// Pair is one benchmark on both sides. Base is nil for a new one.
type Pair struct{ Base, Head *jvm.Target }

// Choice is what the change means for one benchmark.
type Choice struct {
	// Reasons name what selects the benchmark. It is unaffected if there are none.
	Reasons []string
	// Edited is true when the benchmark's own code or settings changed.
	Edited bool
	// Likelihood orders the selected benchmarks: it is higher where changed code
	// makes up more of what runs, and 0 when nothing could be traced.
	Likelihood float64
	// Classes are the changed classes that it reaches.
	Classes []string
	// Reached holds every changed method or class that it reaches, where Reasons
	// names only the first few. It is nil if the benchmark may reach anything.
	Reached map[string]bool
}

// Selector holds one change. Its zero value keeps no probes and says nothing.
type Selector struct {
	// DataFiles are the changed files of a checkout that a benchmark might read.
	DataFiles []string
	// Cache is the directory in which probes are kept.
	Cache    string
	Progress *plain.Progress

	differences map[[2]*jvm.Module]bytecode.Difference
}

// Difference returns what differs between the class paths of a pair.
func (s *Selector) Difference(p Pair) (bytecode.Difference, error) {
	key := [2]*jvm.Module{p.Base.Module, p.Head.Module}
	if d, known := s.differences[key]; known {
		return d, nil
	}
	d, err := bytecode.Diff(p.Base.Module.Code, p.Head.Module.Code)
	if err != nil {
		return d, fmt.Errorf("cannot compare %s with %s: %w", p.Base.Module.Name, p.Head.Module.Name, err)
	}
	if s.differences == nil {
		s.differences = map[[2]*jvm.Module]bytecode.Difference{}
	}
	s.differences[key] = d
	return d, nil
}

// Choose returns a Choice for each pair, and the changed code that none reaches.
// It probes only where that can leave a benchmark out. When ctx ends, those that
// are not probed yet are selected.
func (s *Selector) Choose(ctx context.Context, pairs []Pair) (choices []Choice, unreached []string, err error) {
	return s.choose(ctx, pairs, false)
}

// Trace is Choose, but also probes the benchmarks that are selected anyway, to
// learn their Likelihood and Classes.
func (s *Selector) Trace(ctx context.Context, pairs []Pair) (choices []Choice, unreached []string, err error) {
	return s.choose(ctx, pairs, true)
}

func (s *Selector) choose(ctx context.Context, pairs []Pair, probeAll bool) ([]Choice, []string, error) {
	choices, differences := make([]Choice, len(pairs)), make([]bytecode.Difference, len(pairs))
	probes := make([][]*probe, len(pairs))
	for i, p := range pairs {
		if p.Base == nil {
			choices[i].Reasons = []string{"the benchmark is new"}
			continue
		}
		d, err := s.Difference(p)
		if err != nil {
			return nil, nil, err
		}
		differences[i], choices[i] = d, s.untraced(p, d)
		if len(d.Classes) == 0 || len(choices[i].Reasons) > 0 && !probeAll {
			continue
		}
		probes[i] = []*probe{{target: p.Base}}
		// Base cannot load a new class, but head may find it by name or by scanning.
		if slices.ContainsFunc(d.Classes, func(c bytecode.ClassChange) bool { return c.Added }) {
			probes[i] = append(probes[i], &probe{target: p.Head, head: true})
		}
	}
	s.runProbes(ctx, slices.Concat(probes...))

	var seen coverage
	for i, p := range pairs {
		choices[i].trace(p, differences[i], probes[i])
		seen.add(differences[i], choices[i].Reached)
	}
	return choices, seen.unreached(), nil
}

// untraced selects a benchmark for whatever changed that no probe would see.
func (s *Selector) untraced(p Pair, d bytecode.Difference) (c Choice) {
	if c.Edited = p.Base.Settings() != p.Head.Settings(); c.Edited {
		c.Reasons = append(c.Reasons, "its JMH settings")
	}
	if slices.ContainsFunc(d.Classes, func(c bytecode.ClassChange) bool { return inJMH(c.Name) }) {
		c.Reasons = append(c.Reasons, "JMH itself")
	}
	// Code from outside the class path can differ only if the sides run in different directories.
	if reason := p.Head.Untraceable(); reason != "" && (len(d.Classes) > 0 || p.Base.Module.Dir != p.Head.Module.Dir) {
		c.Reasons = append(c.Reasons, reason)
	}
	c.Reasons = slices.Concat(c.Reasons, first(d.Resources), first(s.DataFiles))
	return c
}

func isHarness(class string) bool { return profile.OwnerOf(class+"::") == profile.Harness }

// mostReasons keeps a plan small when a dependency's upgrade changes hundreds of things.
const mostReasons = 20

func first(reasons []string) []string { return reasons[:min(len(reasons), mostReasons)] }
