package store

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jmhgate/jmhgate/internal/git"
	"github.com/jmhgate/jmhgate/internal/git/gittest"
)

func TestLinesAreThoseOfTheBranchesWithRunsOfTheirOwn(t *testing.T) {
	host := gittest.NewHost(t)
	first, second, third := host.Commit("first"), host.Commit("second"), host.Commit("third")
	gittest.Git(t, host.Work, "checkout", "-b", "stale", second)
	host.Commit("never measured")
	gittest.Git(t, host.Work, "checkout", "-b", "release", first)
	release := host.Commit("release")
	s := openWith(t, t.TempDir(), git.Options{Dir: host.Checkout(third), Token: gittest.ReadToken},
		nth(1, "", "aaaaaaa"), nth(2, "", first), nth(3, "", second), nth(4, "", release), nth(5, "", third), nth(6, "", ""))

	lines, err := s.Lines(t.Context(), DefaultSuite)
	if err != nil {
		t.Fatal(err)
	}
	var got [][]string
	for _, line := range lines {
		var commits []string
		for _, entry := range line {
			commits = append(commits, entry.Commit)
		}
		got = append(got, commits)
	}
	// The oldest run is of a commit that git no longer knows, so history takes it for an ancestor's.
	want := [][]string{{"aaaaaaa", first, second, third}, {"aaaaaaa", first, release}, {"aaaaaaa", ""}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
