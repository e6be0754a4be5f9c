package git_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jmhgate/jmhgate/internal/git"
	"github.com/jmhgate/jmhgate/internal/git/gittest"
)

var encodedToken = base64.StdEncoding.EncodeToString([]byte("x-access-token:" + gittest.WriteToken))

func open(t *testing.T, o git.Options) *git.Repository {
	t.Helper()
	repo, err := git.Open(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	return repo
}

func dataBranch(t *testing.T, host *gittest.Host, token string) *git.Ref {
	t.Helper()
	branch, err := open(t, git.Options{Dir: t.TempDir(), URL: host.URL, Token: token}).Ref(t.Context(), "data")
	if err != nil {
		t.Fatal(err)
	}
	return branch
}

func add(t *testing.T, branch *git.Ref, path string) error {
	_, err := branch.Add(t.Context(), map[string][]byte{path: []byte("in " + path)}, "Add")
	return err
}

// contents returns every file below dir, by path.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func expectNoToken(t *testing.T, dir string) {
	t.Helper()
	for path, content := range contents(t, dir) {
		for _, token := range []string{gittest.WriteToken, gittest.ReadToken} {
			if strings.Contains(content, token) || strings.Contains(content, base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))) {
				t.Errorf("%s holds the token", path)
			}
		}
	}
}

func TestAncestryFromAShallowCheckoutLeavesItAlone(t *testing.T) {
	t.Parallel()
	host := gittest.NewHost(t)
	first, second := host.Commit("first"), host.Commit("second")
	gittest.Git(t, host.Work, "checkout", "-b", "feature", first)
	feature := host.Commit("feature")
	merge := host.TestMerge(second, feature)
	dir, temp := host.Checkout(merge), t.TempDir()
	before := contents(t, dir)

	repo := open(t, git.Options{Dir: dir, Token: gittest.WriteToken, TempDir: temp})
	parents, err1 := repo.Parents(t.Context(), repo.Head())
	line, err2 := repo.FirstParents(t.Context(), merge)
	remoteParents, err3 := repo.Parents(t.Context(), feature)
	base, err4 := repo.MergeBase(t.Context(), second, feature)
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		t.Fatal(err)
	}
	want := [][]string{{second, feature}, {merge, second, first}, {first}, {first}}
	if diff := cmp.Diff(want, [][]string{parents, line, remoteParents, {base}}); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(before, contents(t, dir)); diff != "" {
		t.Errorf("the checkout changed:\n%s", diff)
	}
	expectNoToken(t, temp)
	if repo.Close(); len(contents(t, temp)) > 0 {
		t.Error("Close left scratch files")
	}
}

func TestTheCheckoutsOwnCredentialsServe(t *testing.T) {
	t.Parallel()
	host := gittest.NewHost(t)
	commit := host.Commit("first")
	for name, setting := range map[string][2]string{
		"header":  {"http." + host.ServerURL + "/.extraheader", "Authorization: Basic " + encodedToken},
		"address": {"remote.origin.url", strings.Replace(host.URL, "://", "://me:"+gittest.WriteToken+"@", 1)},
	} {
		dir := host.Checkout(commit)
		gittest.Git(t, dir, "config", setting[0], setting[1])
		repo := open(t, git.Options{Dir: dir})
		branch, err := repo.Ref(t.Context(), "data")
		if err == nil {
			err = add(t, branch, "runs/"+name)
		}
		if err != nil || repo.Origin(t.Context()) != host.URL {
			t.Errorf("%s: origin %q, error %v", name, repo.Origin(t.Context()), err)
		}
	}
}

func TestBranchReadsWhatWasAdded(t *testing.T) {
	t.Parallel()
	host := gittest.NewHost(t)
	writer := dataBranch(t, host, gittest.WriteToken)
	if _, err := writer.List("runs"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("listing a missing branch: %v", err)
	}
	if err := errors.Join(add(t, writer, "runs/a"), add(t, writer, "runs/b c"), add(t, writer, "other/d")); err != nil {
		t.Fatal(err)
	}
	if added, err := writer.Add(t.Context(), map[string][]byte{"runs/a": []byte("changed")}, "Add"); added != 0 || err != nil {
		t.Errorf("adding a file again: %d, %v", added, err)
	}

	reader := dataBranch(t, host, gittest.ReadToken)
	paths, _ := reader.List("runs")
	slices.Sort(paths)
	var got []string
	err := reader.Read(t.Context(), paths, func(_ string, content io.Reader) error {
		start, err := io.ReadAll(io.LimitReader(content, 9))
		got = append(got, string(start))
		return err
	})
	if want := []string{"in runs/a", "in runs/b"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("read %q, %v; want %q", got, err, want)
	}
	if err := add(t, reader, "runs/e"); !errors.Is(err, git.ErrDenied) {
		t.Errorf("a push with a read-only token: %v", err)
	}
}

func TestTwelveWritersAllLand(t *testing.T) {
	t.Parallel()
	host := gittest.NewHost(t) // it refuses forced pushes
	var branches []*git.Ref
	for range 12 {
		branches = append(branches, dataBranch(t, host, gittest.WriteToken))
	}
	var writers sync.WaitGroup
	for i, branch := range branches {
		writers.Go(func() {
			if err := add(t, branch, fmt.Sprint("runs/", i)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if files := strings.Fields(gittest.Git(t, host.Bare, "ls-tree", "-r", "--name-only", "data")); len(files) != 12 {
		t.Errorf("the branch has %v", files)
	}
}

func TestOutagesAndLostRepliesAddOneCommit(t *testing.T) {
	t.Parallel()
	host := gittest.NewHost(t)
	var requests atomic.Int32
	host.Intercept = func(w http.ResponseWriter, r *http.Request, backend http.Handler) {
		switch {
		case requests.Add(1) == 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case strings.HasSuffix(r.URL.Path, "/git-receive-pack"):
			backend.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		default:
			backend.ServeHTTP(w, r)
		}
	}
	if err := add(t, dataBranch(t, host, gittest.WriteToken), "runs/a"); err != nil {
		t.Fatal(err)
	}
	if commits := gittest.Git(t, host.Bare, "rev-list", "--count", "data"); commits != "1" {
		t.Errorf("the branch has %s commits", commits)
	}
}

func TestARefusedFetchIsNotAMissingBranch(t *testing.T) {
	t.Parallel()
	host := gittest.NewHost(t)
	_, err := open(t, git.Options{Dir: t.TempDir(), URL: host.URL, Token: "expired"}).Ref(t.Context(), "data")
	if !errors.Is(err, git.ErrDenied) || strings.Contains(err.Error(), "expired") {
		t.Errorf("got %v", err)
	}
}

func TestAnotherUsersCheckoutIsReadOnlyOnTrust(t *testing.T) {
	host := gittest.NewHost(t)
	commit := host.Commit("first")
	dir := host.Checkout(commit)
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	if _, err := git.Open(t.Context(), git.Options{Dir: dir}); err == nil {
		t.Skip("this git does not check who owns a checkout")
	}
	if head := open(t, git.Options{Dir: dir, Trusted: true}).Head(); head != commit {
		t.Errorf("the head is %q, want %s", head, commit)
	}
}

func TestTheCodesBranchIsNoStore(t *testing.T) {
	t.Parallel()
	host := gittest.NewHost(t)
	repo := open(t, git.Options{Dir: host.Checkout(host.Commit("first")), URL: host.URL, Token: gittest.WriteToken})
	if _, err := repo.Ref(t.Context(), "main"); err == nil || !strings.Contains(err.Error(), "holds your code") {
		t.Errorf("got %v", err)
	}
}

func TestARepositoryWithNoCommitHasARootAndNoHead(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	gittest.Git(t, dir, "init")
	if repo := open(t, git.Options{Dir: dir}); filepath.Base(repo.Root()) != filepath.Base(dir) || repo.Head() != "" {
		t.Errorf("root %q, head %q", repo.Root(), repo.Head())
	}
}
