package store

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jmhgate/jmhgate/internal/git"
)

// Lines returns the histories that a suite's runs belong to, each oldest first:
// that of the checkout, that of every branch with runs of its own, and one of
// the runs that are on no branch. Every run is in at least one.
func (s *Store) Lines(ctx context.Context, suite string) ([][]Entry, error) {
	entries, err := s.Entries(suite)
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	if s.branches == nil {
		branches, err := s.repo.Branches(ctx)
		if err != nil {
			return nil, err
		}
		s.branches = &branches
	}
	lines := branchLines(entries, *s.branches)
	onBranch := map[Entry]bool{}
	for i, line := range lines {
		for _, entry := range line {
			onBranch[entry] = true
		}
		// History takes a run from before a line's first for one of an earlier ancestor.
		first := slices.MinFunc(line, func(a, b Entry) int { return strings.Compare(a.path, b.path) })
		lines[i] = slices.Concat(entries[:slices.Index(entries, first)], line)
	}
	if others := slices.DeleteFunc(entries, func(e Entry) bool { return onBranch[e] }); len(others) > 0 {
		lines = append(lines, others)
	}
	return lines, nil
}

// branchLines leaves out a branch whose runs are all those of the branch that it left.
// Otherwise every stale branch would hold on to the runs before it.
func branchLines(entries []Entry, branches git.Branches) [][]Entry {
	var lines [][]Entry
	// continued holds the runs that have a later one on some branch.
	ends, continued := map[Entry]bool{}, map[Entry]bool{}
	for _, tip := range branches.Tips {
		var ancestors []string
		for commit := tip; commit != ""; commit = branches.Parent[commit] {
			ancestors = append(ancestors, commit)
		}
		line := along(entries, ancestors).Entries
		if len(line) == 0 || ends[line[len(line)-1]] {
			continue
		}
		for _, entry := range line[:len(line)-1] {
			continued[entry] = true
		}
		ends[line[len(line)-1]], lines = true, append(lines, line)
	}
	if len(lines) == 0 {
		return nil
	}
	inherited := func(line []Entry) bool { return continued[line[len(line)-1]] }
	return append(lines[:1], slices.DeleteFunc(lines[1:], inherited)...)
}

// Size returns the bytes in the entries' files, before git compresses them.
func (s *Store) Size(ctx context.Context, entries []Entry) (size int64, err error) {
	err = s.files.Read(ctx, pathsOf(entries), func(_ string, content io.Reader) error {
		n, err := io.Copy(io.Discard, content)
		size += n
		return err
	})
	if err != nil {
		return 0, s.unreadable(err)
	}
	return size, nil
}

// Remove deletes the entries' runs, and no others. On a git ref it rewrites the
// history, so that the server can free their space.
func (s *Store) Remove(ctx context.Context, entries []Entry) error {
	if err := s.files.Remove(ctx, pathsOf(entries), fmt.Sprintf("Prune %d runs", len(entries))); err != nil {
		return s.unwritable(err)
	}
	return nil
}
