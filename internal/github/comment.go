package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"github.com/jmhgate/jmhgate/internal/review"
)

// Thread reads a pull request and finds the comment that starts with marker.
// Anyone can post a marker, so the comment must also be by the token's owner.
func (c *Client) Thread(ctx context.Context, number int, marker string) (review.Thread, error) {
	pull, err := c.Pull(ctx, number)
	if err != nil {
		return review.Thread{}, err
	}
	comments, err := list(func(page gh.ListOptions) ([]*gh.IssueComment, *gh.Response, error) {
		return c.api.Issues.ListComments(ctx, c.owner, c.name, number, &gh.IssueListCommentsOptions{ListOptions: page})
	})
	if err != nil {
		return review.Thread{}, explain(err, fmt.Sprintf("list the comments of pull request %d", number), readPulls)
	}
	thread := review.Thread{Pull: pull, Marker: marker}
	for _, comment := range comments {
		text, marked := strings.CutPrefix(comment.GetBody(), marker)
		if !marked {
			continue
		}
		login, err := c.self(ctx)
		switch {
		case err != nil:
			return review.Thread{}, err
		case comment.GetUser().GetLogin() != login:
		case thread.Comment.ID == 0:
			thread.Comment = review.Comment{ID: comment.GetID(), Text: strings.TrimSpace(text), Updated: comment.GetUpdatedAt().Time}
		default:
			thread.Copies = append(thread.Copies, comment.GetID())
		}
	}
	return thread, nil
}

var errThreadMoved = errors.New("the pull request kept changing")

// maxRounds is how often Publish starts again because the thread has changed.
const maxRounds = 3

// Publish makes text the thread's comment, unless superseded says otherwise.
//
// A write that fails may have happened all the same, and a newer run may write
// while this one waits. So the thread is read again before each repeat.
func (c *Client) Publish(ctx context.Context, thread review.Thread, text string, superseded func(review.Thread) bool) error {
	text = strings.TrimSpace(text)
	unmoved := func() error {
		now, err := c.Thread(ctx, thread.Number, thread.Marker)
		if err != nil || (now.Head == thread.Head && now.Comment.ID == thread.Comment.ID && now.Comment.Text == thread.Comment.Text) {
			return err
		}
		thread = now
		return errThreadMoved
	}
	var err error
	for range maxRounds {
		if superseded(thread) {
			return review.ErrSuperseded
		}
		err = c.write(guarded(ctx, unmoved), thread, text)
		if status(err) == http.StatusNotFound && errors.Is(unmoved(), errThreadMoved) {
			continue // somebody deleted the comment
		}
		if !errors.Is(err, errThreadMoved) {
			break
		}
	}
	if err != nil {
		return explain(err, fmt.Sprintf("comment on pull request %d", thread.Number), writePulls)
	}
	for _, id := range thread.Copies {
		if _, err := c.api.Issues.DeleteComment(ctx, c.owner, c.name, id); err != nil && status(err) != http.StatusNotFound {
			return explain(err, "remove a second copy of the comment", writePulls)
		}
	}
	return nil
}

func (c *Client) write(ctx context.Context, thread review.Thread, text string) (err error) {
	comment := &gh.IssueComment{Body: new(thread.Marker + "\n" + text)}
	switch {
	case thread.Comment.ID == 0:
		_, _, err = c.api.Issues.CreateComment(ctx, c.owner, c.name, thread.Number, comment)
	case thread.Comment.Text != text:
		_, _, err = c.api.Issues.EditComment(ctx, c.owner, c.name, thread.Comment.ID, comment)
	}
	return err
}
