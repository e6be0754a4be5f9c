package action

import (
	"fmt"
	"testing"

	"github.com/jmhgate/jmhgate/internal/github"
	"github.com/jmhgate/jmhgate/internal/github/githubtest"
)

// queue is a merge queue into a branch that has one steady run.
type queue struct {
	*project
	base string
}

func newQueue(t *testing.T) queue {
	p := newStoredProject(t)
	p.env["store"] = t.TempDir()
	return queue{p, p.record(steady)}
}

func (q queue) open(pull githubtest.Pull) env {
	pull.Head = q.branchOff(q.base)
	return q.propose(proposal{Pull: pull, base: q.base, merge: q.host.TestMerge(q.base, pull.Head)})
}

func (q queue) enqueue(number int, parent string) env {
	ref, commit := fmt.Sprintf("refs/heads/gh-readonly-queue/main/pr-%d-%s", number, parent), q.branchOff(parent)
	q.api.SetRef(ref, commit)
	return q.event(github.OnMergeGroup, ref, commit, object{
		"merge_group": object{"head_sha": commit, "head_ref": ref, "base_sha": parent, "base_ref": "refs/heads/main"},
	}).with(env{"branches": "**"})
}

func TestQueueAddsUpWhatWasAcceptedSinceTheBaseline(t *testing.T) {
	t.Parallel()
	q := newQueue(t)
	const landed, ahead = 5, 6
	q.run(q.open(githubtest.Pull{}), steady).want(passed)
	clean := q.wantComment()
	q.run(q.enqueue(pullNumber, q.base), slow).want(gateFailed, "A merge queue lets through only")

	q.accept(landed, q.open(githubtest.Pull{Number: landed}), slow)
	q.accept(ahead, q.open(githubtest.Pull{Number: ahead}), scores{"parse": 150, "print": 100})
	tip := q.host.Commit("Merged, and not recorded yet")
	q.api.SetPull(githubtest.Pull{Number: landed, MergedAs: tip})
	first := q.enqueue(ahead, tip)
	q.run(first, scores{"parse": 300, "print": 100}).want(passed, "(accepted)")

	second := q.enqueue(pullNumber, first["GITHUB_SHA"])
	q.run(second, scores{"parse": 300, "print": 100}).want(passed).wantBaseline(q.base, 2)
	q.run(second, scores{"parse": 600, "print": 100}).want(gateFailed)
	q.run(second, scores{"parse": 300, "print": 200}).want(gateFailed)
	q.outage(githubtest.ListRefs)
	q.run(second, slow).want(gateFailed, "Nothing counts as accepted")
	if q.wantComment() != clean {
		t.Error("the queue changed the comment")
	}
}

func TestQueueHoldsALabelToItsComment(t *testing.T) {
	t.Parallel()
	q := newQueue(t)
	// A label that was meant for another suite finds no comment of this one.
	q.run(q.open(githubtest.Pull{}).with(env{"comment": "changes"}), steady).want(passed)
	q.api.Label(pullNumber, accepted)
	group := q.enqueue(pullNumber, q.base)
	q.run(group, slow).want(gateFailed)

	q.accept(pullNumber, q.open(githubtest.Pull{}), slow)
	for _, mode := range []string{"always", "never"} {
		q.run(group.with(env{"comment": mode}), slow).want(passed)
		q.run(group.with(env{"comment": mode}), scores{"parse": 400, "print": 100}).want(gateFailed)
	}
}

func TestQueueTrustsALabelThatCanHaveNoComment(t *testing.T) {
	t.Parallel()
	q := newQueue(t)
	for number, c := range map[int]struct {
		pull githubtest.Pull
		env  env
	}{
		1: {fork, env{"token": githubtest.ReadOnlyToken}},
		2: {env: env{"comment": "never"}},
	} {
		c.pull.Number = number
		q.accept(number, q.open(c.pull).with(c.env), slow)
		group := q.enqueue(number, q.base).with(c.env)
		q.run(group, slow).want(passed, "(accepted)")
		q.run(group.with(env{"results": q.results(scores{"parse": 200}) + "\n" + q.crash("print")}), nil).want(gateFailed)
		q.api.Unlabel(number, accepted)
		q.run(group, slow).want(gateFailed)
	}
}
