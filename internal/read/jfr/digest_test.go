package jfr

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/profile"
)

// digest writes each stack as a line, in an order of its own, for comparing
// with what the JDK's jfr tool prints.
func digest(profiles []profile.Profile) []string {
	var lines []string
	for _, p := range profiles {
		for _, s := range p.Stacks {
			lines = append(lines, fmt.Sprintf("%s: %d %s in %d", digestKey(p.Kind, s), s.Weight, p.Unit, s.Count))
		}
	}
	slices.Sort(lines)
	return lines
}

func digestKey(kind profile.Kind, s profile.Stack) string {
	var frames []string
	for _, f := range s.Frames {
		frame := fmt.Sprintf("%s%s@%d:%d", f.Method, f.Descriptor, f.BCI, f.Line)
		if f.Inlined {
			frame += "*"
		}
		frames = append(frames, frame)
	}
	return fmt.Sprintf("%s %s [%s] [%s]", kind, s.Class, strings.Join(frames, " "), strings.Join(s.RootPath, "; "))
}

func readBytes(data []byte) ([]profile.Profile, error) {
	return Read(bytes.NewReader(data), int64(len(data)), "x.jfr")
}

func mustRead(t testing.TB, data []byte) []profile.Profile {
	t.Helper()
	profiles, err := readBytes(data)
	if err != nil {
		t.Fatal(err)
	}
	return profiles
}

func contents(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
