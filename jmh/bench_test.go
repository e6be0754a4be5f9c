package jmh_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/jmh"
)

// fill repeats text, with each "§" replaced by a serial, up to size bytes.
func fill(text string, size int) string {
	var filled strings.Builder
	for i := 0; filled.Len() < size; i++ {
		filled.WriteString(strings.ReplaceAll(text, "§", fmt.Sprint(i)))
	}
	return filled.String()
}

func readAndMerge(b *testing.B, text string) (err error) {
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		var run jmh.Run
		if run, err = jmh.Read(strings.NewReader(text), "in"); err == nil {
			_, err = jmh.Merge(run)
		}
	}
	return err
}

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"run.json", "run.log", "run.csv", "run.txt"} {
		b.Run(name, func(b *testing.B) {
			if err := readAndMerge(b, fill(strings.ReplaceAll(form(b, name), "FormsBench", "Bench§"), 4<<20)); err != nil {
				b.Fatal(err)
			}
		})
	}
}

// BenchmarkHostile shows that time is linear: each input has about the same MB/s at both sizes.
func BenchmarkHostile(b *testing.B) {
	for _, c := range []struct{ name, start, repeated, end string }{
		{"one word", logHeader("a.B.c"), "x", ""},
		{"one flattened line", "", flatten(logSection("a.B.c§")) + " ", ""},
		{"signs", logHeader("a.B.c") + logFork(1) + "Iteration 1: ", "±(99.9%) ", "1.0 ns/op"},
		{"params", logHeader("a.B.c") + "# Parameters: (", "p§ = 1, ", ")"},
		{"forks", logHeader("a.B.c"), "# Fork: 1 of 2\nIteration 1: §.0 ns/op\n", ""},
		{"secondary values", logHeader("a.B.c") + logFork(1, "1.0 ns/op"), "  m§: 1.0 B/op\n", ""},
		{"failures", "", logHeader("a.B.c") + "# Preparing profilers: asm\n" + logFork(1, "§.0 ns/op") + logFork(2, thrown), ""},
		{"headers", "", tableHeader, ""},
		{"columns", "Benchmark", " (p§)", " Mode Cnt Score Error Units\n" + tableRow},
		{"a flattened table", "Benchmark Mode Cnt Score Error Units", " B.c§ avgt 5 1.5 ± 0.5 ns/op", ""},
		{"rows of one benchmark", csvHeader + "\n", "a.B.c,avgt,1,5,§.5,1,ns/op\n", ""},
		{"rows under many titles", "", "Run §:\n" + tableHeader + "B.c avgt 5 §.5 ± 0.5 ns/op\n", ""},
		{"Markdown rows", pipeHeader, "| B.c§ | avgt | 5 | 1.5 | 0.5 | ns/op |\n", ""},
		{"an open quote", csvHeader + "\n\"", "x\n", ""},
		{"JDKs", "", entry("a.B.c", "avgt", `"jdkVersion": "§",`, nanos(1, "[[1]]")), ""},
		{"one long string", array(entryC) + `{"benchmark": "`, "x", `"}`},
		{"members", array(entryC) + "{", `"m§": 1,`, `"z": 1}`},
		{"blanks", "[" + entryC, " ", "]"},
		{"raw values", array(entryC) + `{"primaryMetric": {"rawData": [[`, "1,", "1]]}}"},
	} {
		for _, size := range []int{200_000, 2_000_000} {
			b.Run(fmt.Sprint(c.name, "/", size), func(b *testing.B) {
				_ = readAndMerge(b, c.start+fill(c.repeated, size)+c.end) // a refusal is as good as a reading
			})
		}
	}
}
