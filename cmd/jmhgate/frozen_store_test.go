package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/internal/read/runfile"
)

// frozenStore was written by the first release. Its files are never edited.
const frozenStore = "../../testdata/store-v1"

func TestEveryStoredValueSurvivesReading(t *testing.T) {
	paths, _ := filepath.Glob(frozenStore + "/runs/*/*/*.json")
	if len(paths) != 5 {
		t.Fatalf("the store has %d runs, and was made with 5", len(paths))
	}
	for _, path := range paths {
		stored := readFile(t, path)
		run, err := runfile.Read(strings.NewReader(stored), path)
		if err != nil {
			t.Fatal(err)
		}
		var rewritten bytes.Buffer
		if err := runfile.Write(&rewritten, run); err != nil {
			t.Fatal(err)
		}
		kept := leaves(t, rewritten.String())
		for place, want := range leaves(t, stored) {
			if kept[place] != want {
				t.Fatalf("%s: %s was %s and is now %q", path, place, want, kept[place])
			}
		}
	}
}

// leaves maps the path of each scalar in a JSON document to its value.
func leaves(t *testing.T, document string) map[string]string {
	var root any
	if err := json.Unmarshal([]byte(document), &root); err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	var walk func(place string, value any)
	walk = func(place string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, member := range value {
				walk(place+"/"+key, member)
			}
		case []any:
			for i, element := range value {
				walk(fmt.Sprint(place, "/", i), element)
			}
		default:
			found[place] = fmt.Sprint(value)
		}
	}
	walk("", root)
	return found
}

func TestTheFrozenStoreStillJudgesAndExplains(t *testing.T) {
	store, _ := filepath.Abs(frozenStore)
	head, _ := filepath.Abs("../../testdata/ledger/head")
	t.Chdir(t.TempDir()) // its commits are of no checkout

	status, stdout, stderr := call(t, "check", head, "--store", store, "--machine", "Example CPU, 2 cores, linux/amd64")
	if status != gateFailed || strings.Contains(stdout, "skipped") {
		t.Fatalf("status %d:\n%s%s", status, stdout, stderr)
	}
	// The second takes base's bytecode, and the third its assembly.
	wantAll(t, stdout, "5 of 8 benchmarks regressed", "8 → 422 bytes", "no longer vectorised")

	_, stdout, _ = call(t, "history", "--store", store)
	wantAll(t, stdout, "2 runs of 8 benchmarks", "Suite failures", "Suite imported", "Suite jdk 17/jfr")
}

func wantAll(t *testing.T, output string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(output, part) {
			t.Errorf("%q is not in:\n%s", part, output)
		}
	}
}
