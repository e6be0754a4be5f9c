package jmh_test

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/jmhgate/jmhgate/jmh"
)

// Each target starts from the inputs of one parser's tests.

func FuzzJSON(f *testing.F) {
	laidOut := entry("a.B.c", "avgt", `"params": {"n": "1"}, "x": [{"y": "z"}],`, nanos(2, "[[1, 3], [2]]"))
	f.Add(`[{"jmhVersion": "1.37",` + strings.TrimSuffix(laidOut[1:], "}") + "\n    }," + entryD + "]")
	fuzz(f, jsonReadings, jsonRefusals)
}

func FuzzCSV(f *testing.F)   { fuzz(f, csvReadings, csvRefusals) }
func FuzzTable(f *testing.F) { fuzz(f, tableReadings, tableRefusals) }

func FuzzLog(f *testing.F) {
	f.Add(logSection("a.B.c") + perfasmSection(twoInstructions))
	f.Add(replacing(`(?m)^`, "2025-03-04T10:11:12Z \x1b[0m[info] ")(changed()))
	fuzz(f, logReadings, logRefusals)
}

func FuzzFlattenedLog(f *testing.F) {
	f.Add(flatten(logSection("a.B.c") + perfasmSection(twoInstructions)))
	var flat []reading
	for _, c := range slices.Concat(logReadings, tableReadings) {
		flat = append(flat, reading{text: flatten(c.text)})
	}
	fuzz(f, flat, nil)
}

func fuzz(f *testing.F, readings []reading, refusals []refusal) {
	for _, c := range readings {
		f.Add(c.text)
	}
	for _, c := range refusals {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		run, err := jmh.Read(strings.NewReader(text), "in")
		if err != nil {
			if located, ok := errors.AsType[*jmh.SyntaxError](err); !ok || located.Line < 0 || located.Line > len(text)+1 {
				t.Fatalf("the error %v has no place in the input", err)
			}
			return
		}
		once, err := jmh.Merge(run)
		for _, r := range slices.Concat(run.Results, once.Results) {
			checkResult(t, r)
		}
		stored := marshal(t, once)
		if err != nil {
			return
		}
		twice, _ := jmh.Merge(run, run)
		if again := marshal(t, twice); again != stored {
			t.Fatalf("a copy changed the run from\n%s\nto\n%s", stored, again)
		}
		if partners, _ := jmh.Match(ids(once), ids(twice)); slices.Contains(partners, -1) {
			t.Fatalf("a run does not match itself: %v", partners)
		}
	})
}

func marshal(t *testing.T, run jmh.Run) string {
	text, err := json.Marshal(run)
	if err != nil {
		t.Fatalf("the run cannot be stored: %v", err)
	}
	return string(text)
}

// checkResult holds a result to what the fields of Result and Metric promise.
func checkResult(t *testing.T, r jmh.Result) {
	modes := []jmh.Mode{jmh.Throughput, jmh.AverageTime, jmh.SampleTime, jmh.SingleShot}
	if r.Name == "" || !utf8.ValidString(r.String()) || !slices.Contains(modes, r.Mode) || r.Threads < 0 || r.Primary.Unit == "" {
		t.Fatalf("bad identity or unit: %+v", r)
	}
	for _, m := range append(slices.Collect(maps.Values(r.Secondary)), r.Primary) {
		bad := m.Count < 0 || m.Error < 0 || math.IsInf(float64(m.Score), 0) || !utf8.ValidString(m.Unit)
		for _, fork := range m.Forks {
			bad = bad || len(fork) == 0 || slices.ContainsFunc(fork, func(v float64) bool { return !jmh.Number(v).Known() })
		}
		if bad {
			t.Fatalf("bad metric: %+v", m)
		}
	}
}
