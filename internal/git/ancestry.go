package git

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ancestryDepth bounds how many commits back history is followed.
const ancestryDepth = 2000

// Parents returns the parents of a commit, given by its full id. It works in a
// shallow checkout, and asks the remote about a commit that is not there.
func (r *Repository) Parents(ctx context.Context, commit string) ([]string, error) {
	repo := r.checkout
	if !r.holds(ctx, commit) {
		var err error
		if repo, err = r.fetchCommits(ctx, 1, commit); err != nil {
			return nil, err
		}
	}
	// The raw object lists its parents even where a shallow clone hides them.
	object, err := repo.output(ctx, "cat-file", "commit", commit)
	header, _, _ := strings.Cut(object, "\n\n")
	var parents []string
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, parent)
		}
	}
	return parents, err
}

// FirstParents returns a commit, given by its full id, and its first-parent
// ancestors, newest first. What a shallow checkout lacks comes from the remote.
func (r *Repository) FirstParents(ctx context.Context, commit string) ([]string, error) {
	var line []string
	if r.holds(ctx, commit) {
		var err error
		if line, err = firstParents(ctx, r.checkout, commit, ancestryDepth); err != nil || len(line) == ancestryDepth {
			return line, err
		}
		hidden, err := r.Parents(ctx, line[len(line)-1])
		if err != nil || len(hidden) == 0 {
			return line, err
		}
		commit = hidden[0]
	}
	depth := ancestryDepth - len(line)
	scratch, err := r.fetchCommits(ctx, depth, commit)
	if errors.Is(err, errNoOrigin) {
		return append(line, commit), nil
	}
	if err != nil {
		return nil, err
	}
	older, err := firstParents(ctx, scratch, commit, depth)
	return append(line, older...), err
}

// MergeBase returns the best common ancestor of two commits that the remote has.
func (r *Repository) MergeBase(ctx context.Context, a, b string) (string, error) {
	scratch, err := r.fetchCommits(ctx, ancestryDepth, a, b)
	if err != nil {
		return "", err
	}
	base, err := scratch.output(ctx, "merge-base", a, b)
	if err != nil {
		return "", fmt.Errorf("%.7s and %.7s have no common ancestor within %d commits: rebase the branch", a, b, ancestryDepth)
	}
	return base, nil
}

func firstParents(ctx context.Context, repo runner, commit string, depth int) ([]string, error) {
	listed, err := repo.output(ctx, "rev-list", "--first-parent", "--max-count="+strconv.Itoa(depth), commit, "--")
	return strings.Fields(listed), err
}

func (r *Repository) holds(ctx context.Context, commit string) bool {
	return r.checkout.dir != "" && commitID.MatchString(commit) && r.checkout.holds(ctx, commit)
}

func (r runner) holds(ctx context.Context, commit string) bool {
	// Unlike cat-file, this never makes a partial clone fetch into the checkout.
	// For an absent commit, git 2.45 and later succeed and list nothing.
	listed, err := r.output(ctx, "rev-list", "--missing=allow-any", "--no-walk", commit, "--")
	return err == nil && listed != ""
}

// fetchCommits returns a scratch repository with the commits and their
// ancestors, but none of their files.
func (r *Repository) fetchCommits(ctx context.Context, depth int, commits ...string) (runner, error) {
	for _, commit := range commits {
		if !commitID.MatchString(commit) {
			return runner{}, fmt.Errorf("%q is not a full commit id", commit)
		}
	}
	scratch, err := r.newScratch(ctx, hashOf(commits[0]))
	if err == nil {
		err = scratch.fetch(ctx, "origin", commits, "--depth="+strconv.Itoa(depth), "--filter=tree:0")
	}
	if err != nil {
		return runner{}, fmt.Errorf("fetching the history of %.7s: %w", commits[0], err)
	}
	return scratch, nil
}
