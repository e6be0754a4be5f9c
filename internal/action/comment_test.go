package action

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/internal/github/githubtest"
)

func TestStaleRunLeavesTheCommentAlone(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	older := p.propose(proposal{})
	head := proposal{Pull: githubtest.Pull{Head: strings.Repeat("c", 40)}}
	first, second := p.propose(head), p.propose(head)
	p.run(rerun(second), slow).want(gateFailed)

	for _, stale := range []env{rerun(older), rerun(first), second} {
		p.run(stale, steady).want(passed, "newer commit or run")
		p.run(stale.with(env{"results": "missing.json"}), nil).want(couldNotRun, "newer commit or run")
		p.wantComment("regressed")
	}
	p.run(rerun(second), steady).want(passed)
	p.wantComment("No regressions")
}

func TestCommentModes(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.run(p.propose(proposal{}).with(env{"comment": "never"}), steady).want(passed)
	if p.api.Calls() != 1 {
		t.Errorf("a clean run without a comment made %d calls, and needs only the list of changed files", p.api.Calls())
	}
	p.run(p.propose(proposal{}).with(env{"comment": "never"}), slow).want(gateFailed)

	p.env["comment"] = "changes"
	p.run(p.propose(proposal{}), steady).want(passed)
	p.wantNoComment()
	p.run(p.propose(proposal{}), slow).want(gateFailed)
	p.wantComment("regressed")
	p.run(p.propose(proposal{}), steady).want(passed)
	p.wantComment("No regressions")

	p.api.DeleteComments(pullNumber)
	p.run(p.propose(proposal{}), scores{"parse": 50, "print": 100}).want(passed)
	p.wantComment("1 improved")
}

func TestBrokenRunWithdrawsAPass(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for want, e := range map[string]env{
		"empty.json":           {"results": p.write(filepath.Join(t.TempDir(), "empty.json"), "")},
		"sometimes":            {"results": "x", "comment": "sometimes"},
		"***.json":             {"results": githubtest.WorkflowToken + ".json"},
		"cannot read the stor": {"results": p.results(steady), "baseline": "", "same-job": "", "store": "git:bad..name"},
		"the paired run broke": {"baseline": "", "same-job": "", "base-jar": "a", "head-jar": "b", "JMHGATE_MEASURE_OUTCOME": "failure"},
	} {
		p.run(p.propose(proposal{}), steady).want(passed)
		if broken := p.run(p.propose(proposal{}).with(e), nil).want(couldNotRun); broken.outputs["verdict"] != "" {
			t.Errorf("outputs: %v", broken.outputs)
		}
		if body := p.wantComment("No verdict", want).Body; strings.Contains(body, "No regressions") {
			t.Errorf("the pass still stands:\n%s", body)
		}
	}
}

func TestReadOnlyTokenStillGates(t *testing.T) {
	t.Parallel()
	for remedy, pull := range map[string]githubtest.Pull{
		"workflow_run recipe":         fork,
		"add `pull-requests: write` ": {}, // as for Dependabot
	} {
		p := newProject(t)
		o := p.run(p.propose(proposal{Pull: pull}).with(env{"token": githubtest.ReadOnlyToken}), slow).want(gateFailed, remedy)
		if len(o.annotations(levelNotice)) != 1 || len(o.annotations(levelError)) != 1 || len(o.annotations(levelWarning)) != 0 {
			t.Errorf("annotations:\n%s", o.log)
		}
		wantText(t, "the summary", o.summary, "regressed")
		p.wantNoComment()
	}
}

func TestOutageNeverChangesTheVerdict(t *testing.T) {
	t.Parallel()
	for _, operation := range []githubtest.Operation{githubtest.GetPull, githubtest.ListComments, githubtest.CreateComment} {
		p := newProject(t)
		for status, all := range map[int]scores{passed: steady, gateFailed: slow} {
			pull := p.propose(proposal{})
			p.outage(operation)
			if o := p.run(pull, all).want(status, "::warning title=jmhgate::The comment was not updated", "503"); o.summary == "" {
				t.Error("there is no summary")
			}
		}
	}
}

func TestLostReplyPostsOneComment(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.api.Fail(githubtest.CreateComment, githubtest.Fault{Applied: true})
	p.run(p.propose(proposal{}), slow).want(gateFailed, "is up to date")
	p.wantComment("regressed")
}

func TestChangeOfThePolicyIsAnnounced(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.env["comment"] = "changes"
	workspace := p.env["GITHUB_WORKSPACE"]
	p.write(filepath.Join(workspace, ".github", "jmhgate.yml"), "threshold: 500%\n")
	custom := p.write(filepath.Join(workspace, "ci", "rules.yml"), "threshold: 500%\n")
	changing := func(file string) env {
		return p.propose(proposal{Pull: githubtest.Pull{Files: []string{"A.java", file}}})
	}

	p.run(changing("ci/rules.yml"), slow).want(passed)
	p.wantNoComment()
	p.run(changing(".github/jmhgate.yml"), slow).want(passed)
	p.wantComment("changes the policy in `.github/jmhgate.yml`")
	for _, config := range []string{"./ci/rules.yml", custom} {
		p.run(changing("ci/rules.yml").with(env{"config": config}), slow).want(passed)
		p.wantComment("changes the policy in `ci/rules.yml`")
	}
	p.outage(githubtest.ListFiles)
	p.run(changing("B.java"), slow).want(passed)
	p.wantComment("could not be checked")
}

func TestAnEditedPolicyIsNamedWithoutAComment(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	pull := p.propose(proposal{Pull: githubtest.Pull{Files: []string{".github/jmhgate.yml"}}})
	o := p.run(pull.with(env{"comment": "never"}), steady).want(passed)
	wantText(t, "the summary", o.summary, "changes the policy")
}
