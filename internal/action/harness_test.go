package action

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/jmhgate/jmhgate/internal/git/gittest"
	"github.com/jmhgate/jmhgate/internal/github"
	"github.com/jmhgate/jmhgate/internal/github/githubtest"
	"github.com/jmhgate/jmhgate/report"
)

// env holds a job's variables. A key in lower case is an input.
type env map[string]string

func (e env) with(more env) env {
	all := env{}
	maps.Copy(all, e)
	maps.Copy(all, more)
	return all
}

type object = map[string]any

// project is a repository on a fake GitHub.
type project struct {
	*testing.T
	api *githubtest.Server
	// host is nil for tests that bring their own baseline and need no git.
	host *gittest.Host
	env  env
	runs int
}

// newProject returns a project whose baseline is steady, from the same job.
func newProject(t *testing.T) *project {
	p := &project{T: t, api: githubtest.New(t)}
	p.env = env{
		"GITHUB_API_URL": p.api.APIURL, "GITHUB_GRAPHQL_URL": p.api.GraphQLURL, "GITHUB_SERVER_URL": "http://127.0.0.1:1",
		"GITHUB_REPOSITORY": githubtest.Repository, "GITHUB_WORKSPACE": t.TempDir(),
		"token": githubtest.WorkflowToken, "machine": "test machine", "baseline": p.results(steady), "same-job": "true",
	}
	return p
}

// newStoredProject returns a project whose baseline is the store on a real git server.
func newStoredProject(t *testing.T) *project {
	p := newProject(t)
	p.host = gittest.NewHost(t)
	p.env = p.env.with(env{"GITHUB_SERVER_URL": p.host.ServerURL, "baseline": "", "same-job": ""})
	return p
}

// scores are in ns/op, by benchmark.
type scores map[string]float64

var (
	steady = scores{"parse": 100, "print": 100}
	slow   = scores{"parse": 200, "print": 100}
)

// results writes JMH's JSON, with five forks within 1% of each score.
func (p *project) results(all scores) string {
	var results []object
	for _, name := range slices.Sorted(maps.Keys(all)) {
		results = append(results, result("a.Bench."+name, nil, all[name]))
	}
	return p.writeJSON(results)
}

func result(name string, params map[string]string, score float64) object {
	var forks [][]float64
	for _, f := range []float64{0.99, 0.995, 1, 1.005, 1.01} {
		// Iterations that vary would mark a second use of these results as a cached build.
		forks = append(forks, []float64{score * f, score * f, score * f})
	}
	return object{
		"jmhVersion": "1.37", "jdkVersion": "21.0.4", "benchmark": name, "mode": "avgt", "threads": 1, "forks": 5, "params": params,
		"primaryMetric": object{"score": score, "scoreError": score / 100, "scoreUnit": "ns/op", "rawData": forks},
	}
}

// crash writes a console log in which a benchmark throws.
func (p *project) crash(name string) string {
	return p.write(filepath.Join(p.TempDir(), "jmh.log"), `# JMH version: 1.37
# VM version: JDK 21.0.4, OpenJDK 64-Bit Server VM, 21.0.4+7
# Threads: 1 thread, will synchronize iterations
# Benchmark mode: Average time, time/op
# Benchmark: a.Bench.`+name+`

# Run progress: 0.00% complete, ETA 00:00:01
# Fork: 1 of 1
# Warmup Iteration   1: <failure>

java.lang.IllegalStateException: broken
	at a.Bench.`+name+`(Bench.java:1)

# Run complete. Total time: 00:00:01
`)
}

func (p *project) writeJSON(value any) string {
	data, err := json.Marshal(value)
	p.must(err)
	return p.write(filepath.Join(p.TempDir(), "file.json"), string(data))
}

func (p *project) write(path, content string) string {
	p.must(os.MkdirAll(filepath.Dir(path), 0o755))
	p.must(os.WriteFile(path, []byte(content), 0o644))
	return path
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// event returns the variables of a new workflow run, with commit checked out if there is a git server.
func (p *project) event(name, ref, commit string, payload object) env {
	p.runs++
	if name != github.OnSchedule {
		payload["repository"] = object{"id": githubtest.RepositoryID, "default_branch": "main"}
	}
	e := env{
		"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": p.writeJSON(payload), "GITHUB_REF": ref, "GITHUB_SHA": commit,
		"GITHUB_RUN_ID": fmt.Sprint(p.runs), "GITHUB_RUN_ATTEMPT": "1",
	}
	if p.host != nil {
		e["GITHUB_WORKSPACE"] = p.host.Checkout(commit)
	}
	return e
}

func (p *project) push(commit string) env {
	return p.event(github.OnPush, "refs/heads/main", commit, object{})
}

// record commits to main and runs the Action on that push.
func (p *project) record(all scores) string {
	p.Helper()
	commit := p.host.Commit(fmt.Sprint("Commit ", p.runs))
	p.run(p.push(commit), all).want(passed, "Recorded")
	return commit
}

// storedRuns counts the files on the data branch.
func (p *project) storedRuns() int {
	if gittest.Git(p, p.host.Bare, "branch", "--list", "jmhgate-data") == "" {
		return 0
	}
	return len(strings.Fields(gittest.Git(p, p.host.Bare, "ls-tree", "-r", "--name-only", "jmhgate-data", "runs")))
}

// proposal is a push to a pull request. Without a git server, its commits are made up.
type proposal struct {
	githubtest.Pull
	// base is what the payload names, merge what the run is for, and labels those of the payload.
	base, merge string
	labels      []string
	action      string
}

const pullNumber = 7

func (p *project) propose(pr proposal) env {
	if pr.Number == 0 {
		pr.Number = pullNumber
	}
	if pr.Head == "" {
		pr.Head = fmt.Sprintf("a%039d", p.runs)
	}
	if pr.merge == "" {
		pr.merge = fmt.Sprintf("b%039d", p.runs)
	}
	pr.Branch = "topic"
	pushed := p.api.SetPull(pr.Pull)
	var labels []object
	for _, name := range pr.labels {
		labels = append(labels, object{"name": name})
	}
	return p.event(github.OnPullRequest, fmt.Sprintf("refs/pull/%d/merge", pr.Number), pr.merge, object{
		"action": pr.action, "label": object{"name": accepted},
		"pull_request": object{
			"number": pr.Number, "updated_at": pushed, "labels": labels,
			"head": object{"sha": pr.Head, "repo": object{"id": max(pr.HeadRepositoryID, githubtest.RepositoryID)}},
			"base": object{"sha": pr.base, "ref": "main", "repo": object{"id": githubtest.RepositoryID}},
		},
	})
}

// branchOff makes a commit on top of another, beside main.
func (p *project) branchOff(parent string) string {
	p.runs++
	commit := gittest.Git(p, p.host.Bare, "commit-tree", parent+"^{tree}", "-p", parent, "-m", fmt.Sprint("Change ", p.runs))
	gittest.Git(p, p.host.Bare, "update-ref", "refs/heads/side-"+commit, commit)
	return commit
}

// proposeOn opens or updates a pull request that is one commit ahead of base.
func (p *project) proposeOn(base string) env {
	head := p.branchOff(base)
	return p.propose(proposal{Pull: githubtest.Pull{Head: head}, base: base, merge: p.host.TestMerge(base, head)})
}

func rerun(e env) env { return e.with(env{"GITHUB_RUN_ATTEMPT": "2"}) }

// outcome is all that a run of the Action left behind.
type outcome struct {
	*testing.T
	status       int
	log, summary string
	outputs      map[string]string
}

var outputPattern = regexp.MustCompile(`(?m)^([\w-]+)<<\w+\r?\n(.*?)\r?\n\w+\r?\n`)

// run runs the Action on these scores, or on the results that e names.
func (p *project) run(e env, all scores) outcome {
	p.Helper()
	temp := p.TempDir()
	e = p.env.with(e).with(env{
		"RUNNER_TEMP": temp, "GITHUB_OUTPUT": filepath.Join(temp, "output"), "GITHUB_STEP_SUMMARY": filepath.Join(temp, "summary"),
	})
	if all != nil {
		e["results"] = p.results(all)
	}
	getenv := func(name string) string {
		if input, ok := strings.CutPrefix(name, "INPUT_"); ok {
			name = strings.ToLower(input)
		}
		return e[name]
	}
	var log strings.Builder
	retry := github.Retry{Timeout: time.Minute, Retries: 1, MaxWait: time.Second}
	o := outcome{T: p.T, status: execute(p.Context(), getenv, &log, &log, retry), outputs: map[string]string{}}
	summary, _ := os.ReadFile(e["GITHUB_STEP_SUMMARY"])
	outputs, _ := os.ReadFile(e["GITHUB_OUTPUT"])
	o.log, o.summary = log.String(), string(summary)
	for _, match := range outputPattern.FindAllStringSubmatch(string(outputs), -1) {
		o.outputs[match[1]] = match[2]
	}
	if stray := outputPattern.ReplaceAll(outputs, nil); len(stray) > 0 {
		p.Errorf("the outputs hold %q", stray)
	}
	if token := e["token"]; token != "" && strings.Contains(o.log+o.summary+string(outputs), token) {
		p.Errorf("the token leaked:\n%s", o.log)
	}
	return o
}

// want checks the exit status, and that the log holds each text.
func (o outcome) want(status int, texts ...string) outcome {
	o.Helper()
	if o.status != status {
		o.Fatalf("exit status %d, want %d:\n%.4000s", o.status, status, o.log)
	}
	wantText(o.T, "the log", o.log, texts...)
	return o
}

func wantText(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%.4000s", what, part, text)
		}
	}
}

func (o outcome) file(output string) string {
	o.Helper()
	data, err := os.ReadFile(o.outputs[output])
	if err != nil {
		o.Fatalf("%s: %v\n%s", output, err, o.log)
	}
	return string(data)
}

func (o outcome) report() report.Report {
	o.Helper()
	r, err := report.Read(strings.NewReader(o.file("report-json")))
	if err != nil {
		o.Fatal(err)
	}
	return r
}

func (o outcome) annotations(l level) []string {
	return regexp.MustCompile(`(?m)^::`+string(l)+` .*`).FindAllString(o.log, -1)
}

// wantComment checks that the pull request has one comment, which holds each text.
func (p *project) wantComment(texts ...string) githubtest.Comment {
	p.Helper()
	comments := p.api.Comments(pullNumber)
	if len(comments) != 1 {
		p.Fatalf("%d comments, want 1: %.2000v", len(comments), comments)
	}
	wantText(p.T, "the comment", comments[0].Body, texts...)
	return comments[0]
}

func (p *project) wantNoComment() {
	p.Helper()
	if comments := p.api.Comments(pullNumber); len(comments) > 0 {
		p.Errorf("there is a comment: %v", comments)
	}
}

// outage fails an operation for more attempts than one run makes.
func (p *project) outage(operation githubtest.Operation) {
	p.api.Fail(operation, githubtest.Fault{Status: 503}, githubtest.Fault{Status: 503})
}
