package github

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"github.com/jmhgate/jmhgate/internal/review"
)

// newPull takes a pull request from a reply or from the payload of an event.
func newPull(p *gh.PullRequest) review.Pull {
	pull := review.Pull{Number: p.GetNumber(), Head: p.GetHead().GetSHA(), Base: p.GetBase().GetRef()}
	// The head's repository is null once a fork has been deleted.
	pull.Fork = p.GetHead().GetRepo().GetID() != p.GetBase().GetRepo().GetID()
	for _, label := range p.Labels {
		pull.Labels = append(pull.Labels, label.GetName())
	}
	return pull
}

// Pull returns a pull request as it is now.
func (c *Client) Pull(ctx context.Context, number int) (review.Pull, error) {
	pull, _, err := c.api.PullRequests.Get(ctx, c.owner, c.name, number)
	if err != nil {
		return review.Pull{}, explain(err, fmt.Sprintf("read pull request %d", number), readPulls)
	}
	return newPull(pull), nil
}

// Head is a branch at one commit, in this repository or a fork of it.
type Head struct {
	RepositoryID          int64
	Owner, Branch, Commit string
}

// PullsAt returns the open pull requests whose head is exactly this one.
func (c *Client) PullsAt(ctx context.Context, head Head) ([]review.Pull, error) {
	candidates, err := list(func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
		options := gh.PullRequestListOptions{State: "open", Head: head.Owner + ":" + head.Branch, ListOptions: page}
		return c.api.PullRequests.List(ctx, c.owner, c.name, &options)
	})
	if err != nil {
		return nil, explain(err, "list pull requests", readPulls)
	}
	var pulls []review.Pull
	for _, pull := range candidates {
		if h := pull.GetHead(); h.GetSHA() == head.Commit && h.GetRef() == head.Branch && h.GetRepo().GetID() == head.RepositoryID {
			pulls = append(pulls, newPull(pull))
		}
	}
	return pulls, nil
}

// Labelled returns the last time that a label was added to a pull request, or
// the zero Labelling if it never was.
func (c *Client) Labelled(ctx context.Context, number int, label string) (review.Labelling, error) {
	events, err := list(func(page gh.ListOptions) ([]*gh.IssueEvent, *gh.Response, error) {
		return c.api.Issues.ListIssueEvents(ctx, c.owner, c.name, number, &page)
	})
	if err != nil {
		return review.Labelling{}, explain(err, fmt.Sprintf("read the events of pull request %d", number), readPulls)
	}
	var last review.Labelling
	for _, event := range events {
		added := event.GetEvent() == "labeled" && strings.EqualFold(event.GetLabel().GetName(), label)
		if added && !event.GetCreatedAt().Before(last.Time) {
			last = review.Labelling{ID: event.GetID(), Time: event.GetCreatedAt().Time}
		}
	}
	return last, nil
}

// maxListedFiles is where GitHub cuts off the files of a pull request.
const maxListedFiles = 3000

// Changes reports whether a pull request adds, edits, renames or removes a file.
func (c *Client) Changes(ctx context.Context, number int, path string) (bool, error) {
	files, err := list(func(page gh.ListOptions) ([]*gh.CommitFile, *gh.Response, error) {
		return c.api.PullRequests.ListFiles(ctx, c.owner, c.name, number, &page)
	})
	if err != nil {
		return false, explain(err, fmt.Sprintf("list the files of pull request %d", number), readPulls)
	}
	for _, file := range files {
		if file.GetFilename() == path || file.GetPreviousFilename() == path {
			return true, nil
		}
	}
	if len(files) >= maxListedFiles {
		return false, fmt.Errorf("GitHub lists only the first %d files of a pull request", maxListedFiles)
	}
	return false, nil
}

var queueRef = regexp.MustCompile(`^(?:refs/heads/)?gh-readonly-queue/.+/pr-([0-9]{1,9})-[0-9a-f]+$`)

// queuedPull returns the number of the pull request for which a merge queue
// made a branch, or 0. No payload has that number anywhere else.
func queuedPull(ref string) int {
	match := queueRef.FindStringSubmatch(ref)
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(match[1])
	return number
}

// PullsOf returns the numbers of the pull requests that brought these commits
// to a branch or to its merge queue, each once.
func (c *Client) PullsOf(ctx context.Context, branch string, commits []string) ([]int, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	// GitHub ties a queue's commit to no pull request until it has landed.
	refs, err := list(func(page gh.ListOptions) ([]*gh.Reference, *gh.Response, error) {
		options := gh.ReferenceListOptions{Ref: "heads/gh-readonly-queue/" + branch + "/pr-", ListOptions: page}
		return c.api.Git.ListMatchingRefs(ctx, c.owner, c.name, &options)
	})
	if err != nil {
		return nil, explain(err, "list the branches of the merge queue", readContents)
	}
	queued := make(map[string]int)
	for _, ref := range refs {
		queued[ref.GetObject().GetSHA()] = queuedPull(ref.GetRef())
	}
	var numbers []int
	for _, commit := range commits {
		if number := queued[commit]; number != 0 {
			numbers = append(numbers, number)
			continue
		}
		pulls, _, err := c.api.PullRequests.ListPullRequestsWithCommit(ctx, c.owner, c.name, commit, nil)
		if err != nil {
			return nil, explain(err, "find the pull request of commit "+commit, readPulls)
		}
		for _, pull := range pulls {
			if pull.MergedAt != nil {
				numbers = append(numbers, pull.GetNumber())
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers), nil
}
