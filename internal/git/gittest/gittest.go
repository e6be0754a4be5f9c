// Package gittest serves real git repositories on loopback, for tests.
package gittest

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The tokens that a Host knows. Any other is refused.
const (
	WriteToken = "write-token-7f3a"
	ReadToken  = "read-token-91c2"
)

// Host holds one repository, acme/lib, behind git http-backend.
type Host struct {
	// ServerURL is like GITHUB_SERVER_URL, and URL is the repository's address.
	ServerURL, URL string
	// Bare is the served repository, and Work a clone for making commits in.
	Bare, Work string
	// Intercept, when set, handles each authorised request in place of the backend.
	Intercept func(w http.ResponseWriter, r *http.Request, backend http.Handler)

	t       testing.TB
	backend http.Handler
	format  string
}

// NewHost serves an empty repository whose default branch is main.
func NewHost(t testing.TB) *Host {
	t.Helper()
	return NewHostWithHash(t, "sha1")
}

// NewHostWithHash is NewHost for an object format: sha1 or sha256.
func NewHostWithHash(t testing.TB, hash string) *Host {
	t.Helper()
	program, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	h := &Host{t: t, format: "--object-format=" + hash, Bare: filepath.Join(root, "acme", "lib.git"), Work: t.TempDir()}
	Git(t, root, "init", "--bare", "--initial-branch=main", h.format, h.Bare)
	for _, key := range []string{"uploadpack.allowFilter", "uploadpack.allowAnySHA1InWant", "http.receivepack", "receive.denyNonFastForwards"} {
		Git(t, h.Bare, "config", key, "true")
	}
	Git(t, h.Work, "init", "--initial-branch=main", h.format)
	h.backend = &cgi.Handler{
		Path: program, Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"},
	}
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	h.ServerURL, h.URL = server.URL, server.URL+"/acme/lib"
	return h
}

// ServeHTTP checks the token as GitHub does, and passes the request to git.
func (h *Host) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, token, _ := r.BasicAuth()
	switch {
	case len(r.Header.Values("Authorization")) > 1:
		http.Error(w, "duplicate header", http.StatusBadRequest)
		return
	case token != WriteToken && token != ReadToken:
		http.Error(w, "bad credentials", http.StatusUnauthorized)
		return
	case token == ReadToken && strings.Contains(r.URL.String(), "git-receive-pack"):
		http.Error(w, "Write access to repository not granted.", http.StatusForbidden)
		return
	}
	// CGI cannot take a chunked body.
	body, _ := io.ReadAll(r.Body)
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	if h.Intercept != nil {
		h.Intercept(w, r, h.backend)
		return
	}
	h.backend.ServeHTTP(w, r)
}

// Commit commits all that is in Work to its current branch, publishes that
// branch and returns the commit's id.
func (h *Host) Commit(message string) string {
	h.t.Helper()
	Git(h.t, h.Work, "add", "--all")
	Git(h.t, h.Work, "commit", "--allow-empty", "--message", message)
	Git(h.t, h.Work, "push", h.Bare, "HEAD")
	return Git(h.t, h.Work, "rev-parse", "HEAD")
}

// TestMerge publishes the merge of head into base that GitHub would make for a
// pull request, and returns its id. The merge has the files of head.
func (h *Host) TestMerge(base, head string) string {
	h.t.Helper()
	merge := Git(h.t, h.Bare, "commit-tree", head+"^{tree}", "-p", base, "-p", head, "-m", "Test merge")
	Git(h.t, h.Bare, "update-ref", "refs/pull/"+merge+"/merge", merge)
	return merge
}

// Checkout returns a new depth-1 checkout of commit that holds no credentials.
func (h *Host) Checkout(commit string) string {
	h.t.Helper()
	dir := h.t.TempDir()
	Git(h.t, dir, "init", h.format)
	Git(h.t, dir, "remote", "add", "origin", h.URL)
	Git(h.t, dir, "fetch", "--depth=1", h.Bare, commit)
	Git(h.t, dir, "checkout", "--detach", commit)
	return dir
}

// Git runs git in dir, free of the user's settings, and returns its output.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	return GitWithInput(t, dir, "", args...)
}

// GitWithInput is Git with text for its standard input.
func GitWithInput(t testing.TB, dir, input string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid",
		"-c", "safe.bareRepository=all", "-c", "protocol.file.allow=always", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(input), &stderr
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %v: %v: %s", args, err, &stderr)
	}
	return strings.TrimSpace(string(output))
}
