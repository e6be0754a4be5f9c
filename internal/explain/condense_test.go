package explain

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/profile"
)

func bulkyRun() jmh.Run {
	cold := strings.Repeat("0 | inc %edx\n", 2000)
	counts := map[string]float64{}
	for i := range 1000 {
		counts[strings.Repeat("java.util.A::b:1 ", 100)+fmt.Sprint("a.Sum::all:", i)] = 1
	}
	p := assembly(region(stub, cold+"5 | idiv %ecx\n90 | inc %edx\n"+cold+"0 | ret | a.Sum::step:6"))
	return jmh.Run{
		Profiles: []profile.Profile{p, p, p, cpu(counts)},
		Code:     []profile.Code{bench, all, adding, method("a.Sum::unused", 7, "40 nop"), method("a.Other::unused", 7, "1 nop")},
	}
}

func TestCondenseKeepsWhatExplains(t *testing.T) {
	run, paired := bulkyRun(), bulkyRun()
	run.Base = &paired
	small := Condense(run)
	if diff := cmp.Diff(bulkyRun(), paired) + cmp.Diff(run.Profiles, paired.Profiles); diff != "" {
		t.Errorf("the input was changed:\n%s", diff)
	}
	if diff := cmp.Diff(small, Condense(small)) + cmp.Diff(small.Profiles, small.Base.Profiles); diff != "" {
		t.Errorf("condensing again, or the base, differs:\n%s", diff)
	}
	if len(small.Profiles) != 3 || len(small.Profiles[0].Regions[0].Instructions) > keptInstructions {
		t.Errorf("kept %d profiles and %d instructions", len(small.Profiles), len(small.Profiles[0].Regions[0].Instructions))
	}
	if got := named(armPlain, sideOf(small.Profiles[0]), 4); got != "division a.Sum::step:6" {
		t.Errorf("the condensed assembly gives %q", got)
	}
	recorded := small.Profiles[2]
	if deepest := recorded.Stacks[0].Frames; len(recorded.Stacks) != keptStacks || recorded.Total != 1000 || deepest[len(deepest)-1].Method != "a.Sum::all" {
		t.Errorf("kept %d stacks of %d samples, the first %v", len(recorded.Stacks), recorded.Total, deepest)
	}
	sizeOnly := method("a.Sum::unused", 7)
	if diff := cmp.Diff([]profile.Code{bench, all, adding, sizeOnly}, small.Code); diff != "" {
		t.Error(diff)
	}
}

func TestThinningKeepsTheWeightOfEachPartOfTheTree(t *testing.T) {
	counts := map[string]float64{}
	for i := range 3000 {
		counts[fmt.Sprintf("a.Leaf::m%d:1 a.Sum::part%d:1", i, i%10/7)] = float64(1 + i%2)
	}
	kept := sideOf(Condense(jmh.Run{Profiles: []profile.Profile{cpu(counts)}}).Profiles...)
	a := newActivity(kept.Profiles, profile.CPU, Library{})
	// Of every ten stacks, 7, 8 and 9 are below part1: 5 of their 15 samples.
	if share := a.share(func(s spot) bool { return s.through("a.Sum::part1") }); len(a.spots) != keptStacks || a.samples != 4500 || math.Abs(share-1.0/3) > 0.01 {
		t.Errorf("%d stacks of %v samples, with %v below part1", len(a.spots), a.samples, share)
	}
}

func TestBothSidesOfAPairedRunKeepTheSameMethods(t *testing.T) {
	run := Condense(jmh.Run{
		Profiles: checking.Profiles, Code: []profile.Code{bench, checks, adding, check},
		Base: &jmh.Run{Profiles: before.Profiles, Code: []profile.Code{bench, all, adding, check}},
	})
	if diff := cmp.Diff([]profile.Code{bench, check, all, adding}, run.Base.Code); diff != "" {
		t.Error(diff)
	}
}

func TestCondenseCapsTheWholeRun(t *testing.T) {
	var run jmh.Run
	flat := assembly(region(stub, strings.Repeat("0.5 | inc %edx\n", 200)))
	for i := range keptProfiles + 1 {
		flat.Benchmark = fmt.Sprint("a.Bench.run", i)
		run.Profiles = append(run.Profiles, flat)
	}
	small, instructions := Condense(run), 0
	for _, p := range small.Profiles {
		instructions += len(p.Regions[0].Instructions)
	}
	if instructions > fullProfiles*keptInstructions || len(small.Profiles) != keptProfiles || len(small.Warnings) != 1 {
		t.Errorf("kept %d instructions in %d profiles, with warnings %q", instructions, len(small.Profiles), small.Warnings)
	}
}
