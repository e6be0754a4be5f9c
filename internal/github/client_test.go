package github

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jmhgate/jmhgate/internal/github/githubtest"
	"github.com/jmhgate/jmhgate/internal/review"
)

var quickRetry = Retry{Timeout: time.Minute, Retries: 3, Backoff: time.Millisecond, LimitBackoff: time.Millisecond, MaxWait: 2 * time.Second}

func connect(t *testing.T, server *githubtest.Server, token string) *Client {
	t.Helper()
	client, err := New(Config{APIURL: server.APIURL, GraphQLURL: server.GraphQLURL, Repository: githubtest.Repository, Token: token, Retry: quickRetry})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// open returns a server with pull request 7, and a client with the workflow's token.
func open(t *testing.T) (*githubtest.Server, *Client) {
	t.Helper()
	server := githubtest.New(t)
	server.SetPull(githubtest.Pull{Number: 7, Branch: "topic", Head: "aaa"})
	return server, connect(t, server, githubtest.WorkflowToken)
}

func TestNewHasNoDefaultServer(t *testing.T) {
	if _, err := New(Config{Repository: "a/b"}); err == nil {
		t.Error("an empty API address was accepted")
	}
	if _, err := New(Config{APIURL: "http://127.0.0.1:1", Repository: "a"}); err == nil {
		t.Error("a repository without an owner was accepted")
	}
}

func TestErrorsNameTheRemedy(t *testing.T) {
	server, client := open(t)
	server.Fail(githubtest.GetPull, githubtest.Fault{Status: http.StatusForbidden})
	if _, err := client.Pull(t.Context(), 7); !errors.Is(err, review.ErrForbidden) || !strings.Contains(err.Error(), "pull-requests: read") {
		t.Errorf("403: %v", err)
	}
	if _, err := connect(t, server, "expired").Pull(t.Context(), 7); err == nil || !strings.Contains(err.Error(), "expired") {
		t.Errorf("401: %v", err)
	}
	if calls := server.Calls(); calls != 2 {
		t.Errorf("two refusals took %d calls", calls)
	}
}

func TestPullsAtMatchesRepositoryAndCommit(t *testing.T) {
	server, client := open(t)
	server.SetPull(githubtest.Pull{Number: 8, HeadOwner: "fork", HeadRepositoryID: 50, Branch: "topic", Head: "aaa"})
	server.SetPull(githubtest.Pull{Number: 9, HeadOwner: "fork", HeadRepositoryID: 51, Branch: "topic", Head: "aaa"})
	server.SetPull(githubtest.Pull{Number: 10, HeadOwner: "fork", HeadRepositoryID: 50, Branch: "topic", Head: "bbb", Base: "release"})
	pulls, err := client.PullsAt(t.Context(), Head{RepositoryID: 50, Owner: "fork", Branch: "topic", Commit: "aaa"})
	if diff := cmp.Diff([]review.Pull{{Number: 8, Head: "aaa", Base: "main", Fork: true}}, pulls); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestLabelledFindsTheLastAdditionAcrossPages(t *testing.T) {
	server, client := open(t)
	server.Label(7, "Perf-Accepted")
	for range 55 {
		server.Label(7, "other")
		server.Unlabel(7, "other")
	}
	server.Unlabel(7, "Perf-Accepted")
	want := server.Label(7, "Perf-Accepted")
	server.Label(7, "other")

	got, err := client.Labelled(t.Context(), 7, "perf-accepted")
	if err != nil || !got.Time.Equal(want) || got.ID == 0 {
		t.Errorf("got %v, %v; want the labelling at %v", got, err, want)
	}
	if pull, _ := client.Pull(t.Context(), 7); !pull.HasLabel("perf-accepted") || pull.HasLabel("perf") {
		t.Errorf("labels: %v", pull.Labels)
	}
}

func TestChanges(t *testing.T) {
	server, client := open(t)
	files := make([]string, 3100)
	for i := range files {
		files[i] = fmt.Sprint("file", i)
	}
	server.SetPull(githubtest.Pull{Number: 7, Files: files[:150], Renamed: map[string]string{"file3": "old"}})
	for path, want := range map[string]bool{"file149": true, "old": true, "file150": false} {
		if got, err := client.Changes(t.Context(), 7, path); got != want || err != nil {
			t.Errorf("%s: got %v, %v", path, got, err)
		}
	}
	server.SetPull(githubtest.Pull{Number: 7, Files: files})
	if _, err := client.Changes(t.Context(), 7, "file3050"); err == nil {
		t.Error("a listing that GitHub cut off was taken as complete")
	}
}

func TestQueuedPull(t *testing.T) {
	for ref, want := range map[string]int{
		"refs/heads/gh-readonly-queue/main/pr-104-929f8209":        104,
		"refs/heads/gh-readonly-queue/release/pr-1-a/pr-22-929f82": 22,
		"refs/heads/topic/pr-3-929f82":                             0,
	} {
		if got := queuedPull(ref); got != want {
			t.Errorf("%s: got %d, want %d", ref, got, want)
		}
	}
}

func TestPullsOfFindsQueuedAndMergedPulls(t *testing.T) {
	server, client := open(t)
	server.SetPull(githubtest.Pull{Number: 3, MergedAs: "landed"})
	ahead, behind := strings.Repeat("1", 40), strings.Repeat("2", 40)
	server.SetRef("refs/heads/gh-readonly-queue/main/pr-5-abc", ahead)
	server.SetRef("refs/heads/gh-readonly-queue/main/pr-6-def", behind)
	got, err := client.PullsOf(t.Context(), "main", []string{ahead, "landed", "aaa"})
	if err != nil || !slices.Equal(got, []int{3, 5}) {
		t.Errorf("got %v, %v", got, err)
	}
}
