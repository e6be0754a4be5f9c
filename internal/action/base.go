package action

import (
	"context"
	"fmt"

	"github.com/jmhgate/jmhgate/internal/github"
)

// baseCommit returns the commit that the measured one is judged against. On an
// event that has no base, that is the measured commit itself.
func (b *benchmarkJob) baseCommit(ctx context.Context, measured string) (string, error) {
	if b.baseRevision != "" {
		return b.repo.Resolve(ctx, b.baseRevision)
	}
	switch b.event.Name {
	case github.OnPullRequest:
		return b.pullBase(ctx, measured), nil
	case github.OnMergeGroup:
		return b.event.BaseCommit, nil
	case github.OnPush:
		// The payload's "before" is no help: it may be nothing, or force-pushed away.
		parents, err := b.repo.Parents(ctx, measured)
		if err != nil {
			return "", err
		}
		if len(parents) > 0 {
			return parents[0], nil
		}
	}
	return measured, nil
}

// pullBase returns the commit of the base branch that the measured code holds.
// Any other would charge the pull request with what others have merged.
func (b *benchmarkJob) pullBase(ctx context.Context, measured string) string {
	// The payload's base can lag behind the test merge, so it is the last resort.
	head, lagging := b.event.Run.Pull.Head, b.event.BaseCommit
	if measured != head {
		parents, _ := b.repo.Parents(ctx, measured) // a fault here meets MergeBase too
		if len(parents) == 2 && (measured == b.event.Commit || parents[1] == head) {
			return parents[0]
		}
	}
	base, err := b.repo.MergeBase(ctx, measured, lagging)
	if err != nil {
		b.warnings = append(b.warnings, "The baseline is the base commit that the event names, which this code may not hold: "+b.runner.inert(err.Error())+".")
		return lagging
	}
	return base
}

// baseToBuild finds the base, and fetches what the checkout lacks of both sides.
func (b *benchmarkJob) baseToBuild(ctx context.Context) (base string, err error) {
	head := b.repo.Head()
	if b.headRevision != "" {
		if head, err = b.repo.Resolve(ctx, b.headRevision); err == nil {
			err = b.repo.FetchIntoCheckout(ctx, head)
		}
	}
	if err == nil {
		base, err = b.baseCommit(ctx, head)
	}
	if err != nil {
		return "", err
	}
	if base == head && b.baseRevision == "" && !b.event.Gates() {
		return "", fmt.Errorf("this %s event has no base to compare with: set the input base to a commit, or run on pull_request", b.event.Name)
	}
	return base, b.repo.FetchIntoCheckout(ctx, base)
}
