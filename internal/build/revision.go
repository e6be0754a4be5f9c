package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Resolve returns the full id of the commit that rev names. For [WorkingTree] that is HEAD.
func (b *Builder) Resolve(ctx context.Context, rev string) (commit string, err error) {
	commit, err = b.repo.commit(ctx, cmp.Or(rev, "HEAD"))
	if !refused(err) {
		return commit, err
	}
	if rev == WorkingTree {
		return "", errors.New("this checkout has no commit yet")
	}
	// A clone has no local branch for most of origin's.
	if commit, err = b.repo.commit(ctx, "refs/remotes/origin/"+rev); refused(err) {
		return "", fmt.Errorf("%q is not a commit in this checkout%s", rev, b.shallowHint(ctx))
	}
	return commit, err
}

// defaultBranches lists the usual names in groups. The first group with a branch decides.
var defaultBranches = [][]string{
	{"upstream/HEAD", "origin/HEAD"},
	{"upstream/main", "origin/main"},
	{"upstream/master", "origin/master"},
	{"main"}, {"master"}, {"origin/trunk"}, {"trunk"}, {"origin/develop"}, {"develop"},
}

// DefaultBase returns the merge base of head with the default branch. In a
// fork, where origin's branch often lags behind upstream's, it is the newer of the two.
func (b *Builder) DefaultBase(ctx context.Context, head string) (commit string, err error) {
	if head, err = b.Resolve(ctx, head); err != nil {
		return "", err
	}
	for _, group := range defaultBranches {
		var names, tips []string
		for _, name := range group {
			if tip, err := b.repo.commit(ctx, name); err == nil {
				names, tips = append(names, name), append(tips, tip)
			}
		}
		if tips == nil {
			continue
		}
		if commit, err = b.repo.line(ctx, append([]string{"merge-base", head}, tips...)...); refused(err) {
			return "", fmt.Errorf("%.7s has no commit in common with %s%s: name the base with --base", head, strings.Join(names, " or "), b.shallowHint(ctx))
		}
		return commit, err
	}
	return "", cmp.Or(ctx.Err(), errors.New("this checkout has no default branch, such as origin/HEAD, main or master: name the base with --base"))
}

// Dirty reports whether the checkout has uncommitted changes or untracked files.
func (b *Builder) Dirty(ctx context.Context) (bool, error) {
	s, err := b.snapshot(ctx, WorkingTree)
	return err == nil && s.dirty, err
}

// FirstParents lists the commits from good to bad, both included, along bad's first parents.
func (b *Builder) FirstParents(ctx context.Context, good, bad string) ([]string, error) {
	first, err := b.Resolve(ctx, good)
	if err != nil {
		return nil, err
	}
	last, err := b.Resolve(ctx, bad)
	if err != nil {
		return nil, err
	}
	listed, err := b.repo.line(ctx, "rev-list", "--first-parent", last, "--not", first+"^@", "--")
	if err != nil {
		return nil, err
	}
	commits := strings.Fields(listed)
	slices.Reverse(commits)
	if len(commits) == 0 || commits[0] != first {
		return nil, fmt.Errorf("%s is not a first-parent ancestor of %s%s: choose the good commit from `git log --first-parent %[2]s`", good, cmp.Or(bad, "HEAD"), b.shallowHint(ctx))
	}
	return commits, nil
}

func (b *Builder) shallowHint(ctx context.Context) string {
	if b.repo.shallow(ctx) {
		return " (the checkout is shallow, and `git fetch --unshallow` fetches the rest)"
	}
	return ""
}
