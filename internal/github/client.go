// Package github is the part of GitHub that jmhgate needs: the event that started
// a job, and a review.Forge on its API.
//
// Every call has a timeout and rides out short outages and rate limits. The
// package knows nothing about benchmarks.
package github

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"github.com/jmhgate/jmhgate/internal/review"
)

// Config says where a Client calls, and as whom. No address has a default, so
// that a token can never travel to a server that it was not made for.
type Config struct {
	APIURL string
	// GraphQLURL may be empty. It only serves to learn the name of a GitHub App.
	GraphQLURL string
	// Repository is "owner/name".
	Repository string
	Token      string
	Retry      Retry
}

// Client calls the API for one repository. It is not safe for concurrent use.
type Client struct {
	api         *gh.Client
	graphQLURL  string
	owner, name string
	login       string // of the token, once known
}

// New returns a Client. It makes no call.
func New(c Config) (*Client, error) {
	base, err := url.Parse(strings.TrimSuffix(c.APIURL, "/") + "/")
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("%q is not the address of an API", c.APIURL)
	}
	owner, name, _ := strings.Cut(c.Repository, "/")
	if owner == "" || name == "" {
		return nil, fmt.Errorf("%q is not a repository in the form owner/name", c.Repository)
	}
	api := gh.NewClient(&http.Client{Transport: c.Retry.transport()})
	if c.Token != "" {
		api = api.WithAuthToken(c.Token)
	}
	api.BaseURL, api.UserAgent = base, "jmhgate"
	return &Client{api: api, graphQLURL: c.GraphQLURL, owner: owner, name: name}, nil
}

// The permissions that the calls need, as a workflow spells them.
const (
	readContents = "contents: read"
	readPulls    = "pull-requests: read"
	writePulls   = "pull-requests: write"
)

// explain words the failure of a call, with its remedy.
func explain(err error, doing, permission string) error {
	switch status(err) {
	case http.StatusForbidden:
		return fmt.Errorf("cannot %s: %w; add `%s` to the job's permissions (GitHub said: %s)", doing, review.ErrForbidden, permission, message(err))
	case http.StatusUnauthorized:
		return fmt.Errorf("cannot %s: the token is wrong or has expired; a job's token lasts 6 hours at most on hosted runners, so judge long benchmarks in a job of their own", doing)
	case http.StatusNotFound:
		return fmt.Errorf("cannot %s: it does not exist, or the token lacks `%s`: %w", doing, permission, err)
	}
	return fmt.Errorf("cannot %s: %w", doing, err)
}

// status returns the HTTP status with which a call was refused, or 0.
func status(err error) int {
	if refusal, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		return refusal.Response.StatusCode
	}
	return 0
}

func message(err error) string {
	refusal, _ := errors.AsType[*gh.ErrorResponse](err)
	return refusal.Message
}

const (
	pageSize = 100
	// maxPages ends a listing whose links go round in a circle.
	maxPages = 300
)

// list gathers every page of a listing.
func list[T any](page func(gh.ListOptions) ([]T, *gh.Response, error)) ([]T, error) {
	var all []T
	options := gh.ListOptions{PerPage: pageSize}
	for range maxPages {
		items, response, err := page(options)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if response.NextPage == 0 {
			return all, nil
		}
		options.Page = response.NextPage
	}
	return nil, fmt.Errorf("the listing has more than %d pages", maxPages)
}
