package build

import (
	"slices"
	"strings"
	"testing"
)

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error = %v, want %q", err, want)
	}
}

func TestDefaultBase(t *testing.T) {
	c := newCheckout(t, nil)
	first, second, third := c.commit(nil), c.commit(nil), c.commit(nil)
	c.commit(files{"only on main": ""})
	c.git("checkout", "-b", "topic", third)
	c.commit(nil)
	want := func(commit string) {
		t.Helper()
		if got, err := c.open(Options{}).DefaultBase(t.Context(), WorkingTree); got != commit {
			t.Errorf("base = %s (%v), want %s", got, err, commit)
		}
	}
	want(third)
	c.git("branch", "--move", "main", "stable")
	_, err := c.open(Options{}).DefaultBase(t.Context(), WorkingTree)
	wantError(t, err, "--base")
	c.git("update-ref", "refs/remotes/origin/stable", first)
	c.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/stable")
	want(first)
	c.git("update-ref", "refs/remotes/upstream/stable", second)
	c.git("symbolic-ref", "refs/remotes/upstream/HEAD", "refs/remotes/upstream/stable")
	want(second)
}

func TestResolve(t *testing.T) {
	c := newCheckout(t, nil)
	commit := c.commit(nil)
	c.git("tag", "--annotate", "--message=One", "v1")
	c.git("update-ref", "refs/remotes/origin/release", commit)
	b := c.open(Options{})
	for _, rev := range []string{WorkingTree, "main", "v1", "release", commit[:8]} {
		if got, err := b.Resolve(t.Context(), rev); got != commit {
			t.Errorf("%q = %s (%v)", rev, got, err)
		}
	}
	for _, rev := range []string{"mian", "--all", "HEAD^{tree}"} {
		_, err := b.Resolve(t.Context(), rev)
		wantError(t, err, "is not a commit in this checkout")
	}
}

func TestFirstParents(t *testing.T) {
	c := newCheckout(t, nil)
	root, good := c.git("rev-parse", "HEAD"), c.commit(nil)
	c.git("checkout", "-b", "side", root)
	side := c.commit(files{"side": ""})
	c.git("checkout", "main")
	c.git("merge", "--no-edit", "side")
	merge, bad := c.git("rev-parse", "HEAD"), c.commit(nil)
	b := c.open(Options{})
	for _, want := range [][]string{{good, merge, bad}, {root, good, merge, bad}, {bad}} {
		if got, err := b.FirstParents(t.Context(), want[0], "main"); !slices.Equal(got, want) {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
	for _, ends := range [][2]string{{side, bad}, {bad, good}} {
		_, err := b.FirstParents(t.Context(), ends[0], ends[1])
		wantError(t, err, "is not a first-parent ancestor")
	}
}
