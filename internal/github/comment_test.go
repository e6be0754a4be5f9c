package github

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/internal/github/githubtest"
	"github.com/jmhgate/jmhgate/internal/review"
)

const marker = "<!-- marker -->"

// publish comments on pull request 7 as a run of its first head.
func publish(t *testing.T, client *Client, text string) error {
	t.Helper()
	thread, err := client.Thread(t.Context(), 7, marker)
	if err != nil {
		return err
	}
	return client.Publish(t.Context(), thread, text, func(now review.Thread) bool { return now.Head != "aaa" })
}

func wantComments(t *testing.T, server *githubtest.Server, author string, texts ...string) {
	t.Helper()
	var got []string
	for _, comment := range server.Comments(7) {
		if comment.Author == author {
			got = append(got, strings.TrimPrefix(comment.Body, marker+"\n"))
		}
	}
	if !slices.Equal(got, texts) {
		t.Errorf("comments by %s: got %q, want %q", author, got, texts)
	}
}

func TestCommentIsFoundByMarkerAndAuthorAcrossPages(t *testing.T) {
	for token, author := range map[string]string{
		githubtest.WorkflowToken: githubtest.ActionsBot,
		githubtest.AppToken:      githubtest.App,
		githubtest.PersonalToken: githubtest.User,
	} {
		t.Run(author, func(t *testing.T) {
			server, _ := open(t)
			server.Post(7, "other[bot]", marker+"\nforged")
			server.Post(7, author, "quoting "+marker)
			for range 120 {
				server.Post(7, "visitor", "chat")
			}
			for _, text := range []string{"first", "second", "second\n"} {
				if err := publish(t, connect(t, server, token), text); err != nil {
					t.Fatal(err)
				}
			}
			wantComments(t, server, author, "quoting "+marker, "second")
			wantComments(t, server, "other[bot]", "forged")
			if edits := server.Calls(githubtest.UpdateComment); edits != 1 {
				t.Errorf("%d edits, want 1", edits)
			}
		})
	}
}

func TestWithoutGraphQLTheAuthorIsTheActionsBot(t *testing.T) {
	for _, path := range []string{"", "/missing"} {
		server, client := open(t)
		client.graphQLURL = ""
		if path != "" {
			client.graphQLURL = server.GraphQLURL + path
		}
		server.Post(7, githubtest.ActionsBot, marker+"\nold")
		if err := publish(t, client, "new"); err != nil {
			t.Fatal(err)
		}
		wantComments(t, server, githubtest.ActionsBot, "new")
	}
}

func TestOutageOfTheUserCallPostsNoSecondComment(t *testing.T) {
	server, _ := open(t)
	server.Post(7, githubtest.User, marker+"\nold")
	server.Fail(githubtest.GetUser, slices.Repeat([]githubtest.Fault{{Status: http.StatusBadGateway}}, 4)...)
	if err := publish(t, connect(t, server, githubtest.PersonalToken), "new"); err == nil {
		t.Error("no error")
	}
	wantComments(t, server, githubtest.User, "old")
}

func TestFailedCreateLeavesOneComment(t *testing.T) {
	for name, fault := range map[string]githubtest.Fault{
		"reply lost":       {Applied: true},
		"502 after effect": {Applied: true, Status: http.StatusBadGateway},
		"502 before":       {Status: http.StatusBadGateway},
		"rate limit":       {Status: http.StatusTooManyRequests},
	} {
		t.Run(name, func(t *testing.T) {
			server, client := open(t)
			server.Fail(githubtest.CreateComment, fault)
			if err := publish(t, client, "text"); err != nil {
				t.Error(err)
			}
			wantComments(t, server, githubtest.ActionsBot, "text")
			if deleted := server.Calls(githubtest.DeleteComment); deleted != 0 {
				t.Errorf("%d copies were posted", deleted)
			}
		})
	}
}

func TestPushDuringAWaitEndsTheWrite(t *testing.T) {
	server, client := open(t)
	server.Post(7, githubtest.ActionsBot, marker+"\nold")
	server.Fail(githubtest.UpdateComment, githubtest.Fault{Status: http.StatusTooManyRequests, Meanwhile: func() {
		server.SetPull(githubtest.Pull{Number: 7, Head: "bbb"})
	}})
	if err := publish(t, client, "stale"); !errors.Is(err, review.ErrSuperseded) {
		t.Errorf("got %v", err)
	}
	wantComments(t, server, githubtest.ActionsBot, "old")
}

func TestDeletedCommentIsPostedAgain(t *testing.T) {
	server, client := open(t)
	server.Post(7, githubtest.ActionsBot, marker+"\nold")
	server.Fail(githubtest.UpdateComment, githubtest.Fault{Status: http.StatusNotFound, Meanwhile: func() { server.DeleteComments(7) }})
	if err := publish(t, client, "new"); err != nil {
		t.Error(err)
	}
	wantComments(t, server, githubtest.ActionsBot, "new")
}

func TestCopiesAreRemoved(t *testing.T) {
	server, client := open(t)
	server.Post(7, githubtest.ActionsBot, marker+"\none")
	server.Post(7, githubtest.ActionsBot, marker+"\ntwo")
	if err := publish(t, client, "new"); err != nil {
		t.Error(err)
	}
	wantComments(t, server, githubtest.ActionsBot, "new")
}

func TestReadOnlyTokenNamesThePermission(t *testing.T) {
	server, _ := open(t)
	err := publish(t, connect(t, server, githubtest.ReadOnlyToken), "text")
	if !errors.Is(err, review.ErrForbidden) || !strings.Contains(err.Error(), "pull-requests: write") {
		t.Errorf("got %v", err)
	}
}
