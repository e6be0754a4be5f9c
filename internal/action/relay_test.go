package action

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/internal/github"
	"github.com/jmhgate/jmhgate/internal/github/githubtest"
)

var fork = githubtest.Pull{HeadOwner: "visitor", HeadRepositoryID: 50, Head: strings.Repeat("f", 40)}

// forkRun runs a fork's pull request, and returns its report's path.
func (p *project) forkRun(e env, all scores, status int) string {
	p.Helper()
	return p.run(e.with(env{"token": githubtest.ReadOnlyToken}), all).want(status).outputs["report-json"]
}

// relay runs the Action on the completion of the fork's run, as changed by more.
func (p *project) relay(report string, more object) outcome {
	p.Helper()
	run := object{
		"id": p.runs, "run_attempt": 1, "event": github.OnPullRequest, "head_sha": fork.Head, "head_branch": "topic",
		"head_repository": object{"id": fork.HeadRepositoryID, "owner": object{"login": fork.HeadOwner}},
	}
	for key, value := range more {
		run[key] = value
	}
	e := p.event(github.OnWorkflowRun, "refs/heads/main", strings.Repeat("d", 40), object{"workflow_run": run})
	return p.run(e.with(env{"results": report, "baseline": "", "same-job": ""}), nil)
}

func TestRelayCommentsForAForkAndCarriesItsAcceptance(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	changing := fork
	changing.Files = []string{".github/jmhgate.yml"}
	pull := p.propose(proposal{Pull: changing})
	p.relay(filepath.Dir(p.forkRun(pull, slow, gateFailed)), nil).want(passed)
	if body := p.wantComment("regressed", "its author controls").Body; strings.Count(body, "changes the policy") != 1 {
		t.Errorf("the policy is not announced once:\n%s", body)
	}

	p.api.Label(pullNumber, accepted)
	p.relay(p.forkRun(rerun(pull), slow, passed), nil).want(passed)
	p.wantComment("(accepted)")
	p.forkRun(p.propose(proposal{Pull: fork, labels: []string{accepted}}), scores{"parse": 400, "print": 100}, gateFailed)
}

func TestRelayFindsThePullRequestItself(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	report := p.forkRun(p.propose(proposal{Pull: fork}), slow, gateFailed)
	p.api.SetPull(githubtest.Pull{Number: 8, Branch: "topic", Head: fork.Head})
	for _, other := range []object{
		{"event": github.OnPush},
		{"head_sha": strings.Repeat("e", 40)},
		{"head_repository": object{"id": 51, "owner": object{"login": fork.HeadOwner}}},
	} {
		p.relay(report, other).want(passed, "nothing to post")
		p.wantNoComment()
	}

	release := fork
	release.Number, release.Branch, release.Base = 9, "topic", "release"
	p.api.SetPull(release)
	p.relay(report, object{"pull_requests": []object{{"number": 8}}}).want(passed)
	p.wantComment("regressed")
	if others := len(p.api.Comments(8)) + len(p.api.Comments(9)); others > 0 {
		t.Errorf("%d comments on other pull requests", others)
	}
	p.relay(report, object{"id": 0}).want(passed, "newer commit or run")
}

func TestRelayTakesNoNameOrLinkFromTheReport(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.propose(proposal{Pull: fork})
	p.relay(p.writeJSON(object{
		"schema": 1, "verdict": "fail", "suite": "forged", "repository": "https://forged.invalid/a/b", "acceptLabel": "forged",
		"commit": strings.Repeat("1", 40), "number": 8, "baseline": object{"kind": "stored", "branch": "forged", "commit": strings.Repeat("2", 40)},
		"benchmarks": []object{{"name": "a.B.c", "metric": "primary", "verdict": "missing", "blocks": true}},
		"notices":    []string{hostile},
	}), nil).want(passed).wantNoCommands()
	body := p.wantComment("<!-- jmhgate:default -->", "`perf-accepted`").Body
	if strings.Contains(body, "forged") {
		t.Errorf("the comment trusts the report:\n%s", body)
	}
	wantInert(t, body)
}

func TestRelayWithoutAGoodReportWithdrawsThePass(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	good := p.forkRun(p.propose(proposal{Pull: fork}), steady, passed)
	p.relay(good, nil).want(passed)
	broken := p.propose(proposal{Pull: fork}).with(env{"token": githubtest.ReadOnlyToken, "results": "missing.json"})
	if o := p.run(broken, nil).want(couldNotRun); len(o.annotations(levelWarning)) > 0 {
		t.Errorf("a fork is told to get a permission that it cannot have:\n%s", o.log)
	}
	bad := map[string]string{
		"did not upload":    filepath.Join(t.TempDir(), "report.json"),
		"not a JSON report": p.write(filepath.Join(t.TempDir(), "report.json"), "### ✅ All is well"),
		"unknown verdict":   p.writeJSON(object{"schema": 1, "verdict": hostile}),
	}
	if link := filepath.Join(t.TempDir(), "report.json"); os.Symlink(good, link) == nil {
		bad["not a regular file"] = link
	}
	for want, report := range bad {
		p.relay(good, nil).want(passed)
		p.relay(report, nil).want(couldNotRun, want).wantNoCommands()
		p.wantComment("No verdict")
	}

	p.env["token"] = githubtest.ReadOnlyToken
	p.relay(good, nil).want(couldNotRun, "pull-requests: write")
	p.env["mode"] = "measure"
	p.relay(good, nil).want(couldNotRun, "only posts")
}

func TestForgedReportHidesNoAcceptance(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	pull := p.propose(proposal{Pull: fork})
	honest := p.run(pull.with(env{"token": githubtest.ReadOnlyToken}), slow).file("report-json")
	forged := strings.Replace(honest, `"verdict": "regression"`, `"verdict": "unchanged"`, 1)
	p.relay(p.write(filepath.Join(t.TempDir(), "report.json"), forged), nil).want(passed)
	p.api.Label(pullNumber, accepted)
	p.forkRun(rerun(pull), slow, gateFailed)
}
