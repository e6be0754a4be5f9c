package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jmhgate/jmhgate/internal/git"
	"github.com/jmhgate/jmhgate/internal/git/gittest"
	"github.com/jmhgate/jmhgate/internal/store"
	"github.com/jmhgate/jmhgate/jmh"
)

const prunedStore = "git:refs/jmhgate/data"

// longHistory enters a checkout whose store has 400 runs of main, with a step at
// the 60th, and 5 runs of a release branch that left main at the 130th.
func longHistory(t *testing.T) (origin string) {
	origin, dir := t.TempDir(), t.TempDir()
	gittest.Git(t, origin, "init", "--bare", "--initial-branch=main")
	gittest.Git(t, dir, "clone", origin, ".")
	t.Chdir(dir)
	var script strings.Builder
	for i := 1; i <= 405; i++ {
		branch, from := "main", ""
		if i > 400 {
			branch = "release"
		}
		if i == 401 {
			from = "from :130\n"
		}
		fmt.Fprintf(&script, "commit refs/heads/%s\nmark :%d\ncommitter t <t@example.invalid> %[2]d +0000\ndata 0\n%s\n", branch, i, from)
	}
	gittest.GitWithInput(t, origin, script.String(), "fast-import", "--quiet")
	gittest.Git(t, dir, "pull", "origin", "main")
	gittest.Git(t, dir, "fetch", "origin")
	commits := strings.Fields(gittest.Git(t, origin, "rev-list", "--reverse", "main") + "\n" + gittest.Git(t, origin, "rev-list", "--reverse", "main..release"))

	random := rand.New(rand.NewPCG(1, 2))
	var runs []jmh.Run
	for i, commit := range commits {
		score := 100 * (1 + 0.01*random.NormFloat64())
		if i >= 60 {
			score *= 1.3
		}
		runs = append(runs, jmh.Run{Commit: commit, Time: time.Date(2026, 1, 1, i, 0, 0, 0, time.UTC), Results: []jmh.Result{{
			ID: jmh.ID{Name: "a.B.c", Mode: jmh.AverageTime}, Machine: "one", Primary: jmh.Metric{Unit: "ns/op", Score: jmh.Number(score), Error: jmh.Unknown()},
		}}})
	}
	repo, err := git.Open(t.Context(), git.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	st, err := store.Open(t.Context(), prunedStore, repo)
	if err == nil {
		_, err = st.Add(t.Context(), runs...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return origin
}

func TestPruneFreesSpaceAndChangesNoAnswer(t *testing.T) {
	origin := longHistory(t)
	head := filepath.Join(t.TempDir(), "head.txt")
	if err := os.WriteFile(head, []byte("a.B.c avgt 5 200.000 ± 1.000 ns/op\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	answers := func() (all string) {
		for _, base := range []string{"main", "origin/release"} {
			status, stdout, stderr := call(t, "check", head, "--store", prunedStore, "--machine", "one", "--base", base, "--format", "json")
			if status != gateFailed {
				t.Fatalf("%s: status %d: %s%s", base, status, stdout, stderr)
			}
			all += stdout
		}
		_, stdout, _ := call(t, "history", "--store", prunedStore, "--format", "json")
		found := leaves(t, stdout)
		const changes = "/suites/0/benchmarks/0/changePoints/"
		if found[changes+"0/at/commit"] != gittest.Git(t, origin, "rev-parse", "main~339") || found[changes+"1/at/commit"] != "" {
			t.Fatalf("history does not show the one step:\n%.2000s", stdout)
		}
		return all
	}
	blobs := func() int {
		gittest.Git(t, origin, "gc", "--prune=now")
		return strings.Count(gittest.Git(t, origin, "cat-file", "--batch-all-objects", "--batch-check"), "blob")
	}
	before := answers()

	_, planned, _ := call(t, "prune", "--store", prunedStore, "--dry-run")
	if left := blobs(); left != 405 {
		t.Fatalf("the dry run left %d runs", left)
	}
	status, done, stderr := call(t, "prune", "--store", prunedStore)
	if status != passed || done != strings.Replace(planned, "Would remove", "Removed", 1) {
		t.Fatalf("status %d: %s\nplanned:\n%s\ndone:\n%s", status, stderr, planned, done)
	}
	// The two checks read 200 runs between them.
	if left := blobs(); left != 405-strings.Count(done, "runs/default/") || left < 200 || left > 240 {
		t.Errorf("%d runs are left after:\n%s", left, done)
	}
	if after := answers(); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}
