package git_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/internal/git"
	"github.com/jmhgate/jmhgate/internal/git/gittest"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func commitFile(t *testing.T, host *gittest.Host, content string) string {
	t.Helper()
	write(t, filepath.Join(host.Work, "file"), content)
	return host.Commit(content)
}

func TestFetchIntoCheckoutAddsObjectsOnly(t *testing.T) {
	t.Parallel()
	for name, options := range map[string][]string{
		"shallow": {"--depth=1"}, "full": nil, "blobless": {"--filter=blob:none"}, "shallow and treeless": {"--depth=1", "--filter=tree:0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			host, dir := gittest.NewHost(t), t.TempDir()
			older := commitFile(t, host, "older")
			commitFile(t, host, "cloned")
			gittest.Git(t, dir, append([]string{"clone", "file://" + host.Bare, "."}, options...)...)
			gittest.Git(t, dir, "remote", "set-url", "origin", host.URL)
			newer := commitFile(t, host, "newer")
			state := func() string {
				return gittest.Git(t, dir, "for-each-ref") + gittest.Git(t, dir, "rev-parse", "HEAD", "--is-shallow-repository") + gittest.Git(t, dir, "config", "--local", "--list")
			}
			before := state()

			repo := open(t, git.Options{Dir: dir, Token: gittest.ReadToken})
			for commit, want := range map[string]string{older: "older", newer: "newer"} {
				if err := repo.FetchIntoCheckout(t.Context(), commit); err != nil {
					t.Fatal(err)
				}
				// This git has no token, so it cannot fetch the file by itself.
				if got := gittest.Git(t, dir, "show", commit+":file"); got != want {
					t.Errorf("the file holds %q, want %q", got, want)
				}
			}
			if after := state(); after != before {
				t.Errorf("before:\n%s\nafter:\n%s", before, after)
			}
			expectNoToken(t, dir)
			if err := open(t, git.Options{Dir: dir}).FetchIntoCheckout(t.Context(), older); err != nil {
				t.Errorf("a commit that is present needs no token: %v", err)
			}
		})
	}
}

func TestFetchIntoCheckoutFollowsSubmodules(t *testing.T) {
	t.Parallel()
	host, other := gittest.NewHost(t), gittest.NewHost(t)
	// The repository is its own submodule, which puts both on one server.
	oldInner, newInner := commitFile(t, host, "old inner"), commitFile(t, host, "new inner")
	pointAt := func(inner string) string {
		gittest.Git(t, host.Work, "update-index", "--add", "--cacheinfo", "160000,"+inner+",lib", "--cacheinfo", "160000,"+inner+",unused")
		gittest.Git(t, host.Work, "commit", "--message", "Point at "+inner)
		gittest.Git(t, host.Work, "push", host.Bare, "HEAD")
		return gittest.Git(t, host.Work, "rev-parse", "HEAD")
	}
	base := pointAt(oldInner)
	dir := host.Checkout(pointAt(newInner))
	lib := filepath.Join(dir, "lib")
	if err := os.Remove(lib); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(host.Checkout(newInner), lib); err != nil {
		t.Fatal(err)
	}
	repo := open(t, git.Options{Dir: dir, Token: gittest.ReadToken})

	other.Intercept = func(http.ResponseWriter, *http.Request, http.Handler) { t.Error("another server got the token") }
	gittest.Git(t, lib, "remote", "set-url", "origin", other.URL)
	if err := repo.FetchIntoCheckout(t.Context(), base); err == nil || !strings.Contains(err.Error(), "submodule lib") {
		t.Errorf("got %v", err)
	}

	gittest.Git(t, lib, "remote", "set-url", "origin", host.URL)
	if err := repo.FetchIntoCheckout(t.Context(), base); err != nil {
		t.Fatal(err)
	}
	if got := gittest.Git(t, lib, "show", oldInner+":file"); got != "old inner" {
		t.Errorf("the submodule's file holds %q", got)
	}
}

func TestPersistsCredentials(t *testing.T) {
	t.Parallel()
	host := gittest.NewHost(t)
	commit := host.Commit("first")
	key, header := "http."+host.ServerURL+"/.extraheader", "AUTHORIZATION: basic "+encodedToken
	file := filepath.Join(t.TempDir(), "git-credentials-1b9d.config")
	gittest.Git(t, host.Work, "config", "--file", file, key, header)
	for name, c := range map[string]struct {
		key, value string
		want       bool
	}{
		"v4 and v5":         {key, header, true},
		"v6":                {"includeIf.gitdir:**/.git.path", file, true},
		"v6 in a container": {"includeIf.gitdir:/elsewhere/.git.path", file, true},
		"v6, file removed":  {"includeIf.gitdir:**/.git.path", file + ".gone", false},
		"ssh key":           {"core.sshCommand", `"ssh" -i "$RUNNER_TEMP/key"`, true},
		"in the address":    {"remote.origin.url", strings.Replace(host.URL, "://", "://me:secret@", 1), true},
		"another header":    {key, "X-Trace: 1", false},
	} {
		dir := host.Checkout(commit)
		gittest.Git(t, dir, "config", c.key, c.value)
		if got := open(t, git.Options{Dir: dir}).PersistsCredentials(t.Context()); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
