package git_test

import (
	"errors"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jmhgate/jmhgate/internal/git"
	"github.com/jmhgate/jmhgate/internal/git/gittest"
)

const dataRef = "refs/jmhgate/data"

func openRef(t *testing.T, host *gittest.Host, name string) *git.Ref {
	t.Helper()
	ref, err := open(t, git.Options{Dir: t.TempDir(), URL: host.URL, Token: gittest.WriteToken}).Ref(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return ref
}

func expectFiles(t *testing.T, host *gittest.Host, ref, want string) {
	t.Helper()
	if got := strings.Fields(gittest.Git(t, host.Bare, "ls-tree", "-r", "--name-only", ref)); strings.Join(got, " ") != want {
		t.Errorf("%s has %q, want %q", ref, got, want)
	}
}

func TestAFullRefIsNotCloned(t *testing.T) {
	t.Parallel()
	host := gittest.NewHost(t)
	host.Commit("first")
	if err := errors.Join(add(t, openRef(t, host, dataRef), "runs/a"), add(t, openRef(t, host, dataRef), "runs/b")); err != nil {
		t.Fatal(err)
	}
	expectFiles(t, host, dataRef, "runs/a runs/b")
	clone := t.TempDir()
	gittest.Git(t, clone, "clone", "file://"+host.Bare, ".")
	if objects := gittest.Git(t, clone, "cat-file", "--batch-all-objects", "--batch-check"); strings.Contains(objects, "blob") {
		t.Errorf("the clone has:\n%s", objects)
	}
}

// The first release took every name for that of a branch.
func TestABranchThatIsNamedLikeAFullRefKeepsItsFiles(t *testing.T) {
	t.Parallel()
	host := gittest.NewHost(t)
	if err := errors.Join(add(t, openRef(t, host, "refs/heads/"+dataRef), "runs/a"), add(t, openRef(t, host, dataRef), "runs/b")); err != nil {
		t.Fatal(err)
	}
	if paths, err := openRef(t, host, dataRef).List("runs"); len(paths) != 2 || err != nil {
		t.Errorf("listed %q, %v", paths, err)
	}
}

func TestTheRemoteDecidesTheHashAlgorithm(t *testing.T) {
	for hash, other := range map[string]string{"sha1": "sha256", "sha256": "sha1"} {
		t.Setenv("GIT_DEFAULT_HASH", other)
		host := gittest.NewHostWithHash(t, hash)
		first, second := host.Commit("first"), host.Commit("second")
		// With no checkout, the first writer learns the algorithm from its push and the second from its fetch.
		if err := errors.Join(add(t, openRef(t, host, "data"), "runs/a"), add(t, openRef(t, host, "data"), "runs/b")); err != nil {
			t.Fatalf("%s: %v", hash, err)
		}
		expectFiles(t, host, "data", "runs/a runs/b")
		line, err := open(t, git.Options{Dir: host.Checkout(second), Token: gittest.ReadToken}).FirstParents(t.Context(), second)
		if err != nil || len(line) != 2 || line[1] != first {
			t.Errorf("%s: ancestors %q, %v", hash, line, err)
		}
	}
}

func TestAnOutageOfFourTriesIsRiddenOut(t *testing.T) {
	t.Parallel()
	for _, service := range []string{"git-upload-pack", "git-receive-pack"} {
		t.Run(service, func(t *testing.T) {
			t.Parallel()
			host := gittest.NewHost(t)
			var tries atomic.Int32
			host.Intercept = func(w http.ResponseWriter, r *http.Request, backend http.Handler) {
				if r.URL.Query().Get("service") == service && tries.Add(1) <= 4 {
					w.WriteHeader(http.StatusBadGateway)
					return
				}
				backend.ServeHTTP(w, r)
			}
			if err := add(t, openRef(t, host, "data"), "runs/a"); err != nil {
				t.Fatal(err)
			}
			expectFiles(t, host, "data", "runs/a")
		})
	}
}

func TestRemoveFreesTheFilesAndKeepsWhatIsAddedMeanwhile(t *testing.T) {
	t.Parallel()
	host := gittest.NewHost(t)
	writer := openRef(t, host, dataRef)
	if err := errors.Join(add(t, writer, "runs/old/a"), add(t, writer, "runs/b"), add(t, writer, "README")); err != nil {
		t.Fatal(err)
	}
	removed := gittest.Git(t, host.Bare, "rev-parse", dataRef+":runs/old/a")
	pruner := openRef(t, host, dataRef)
	if err := add(t, writer, "runs/before"); err != nil {
		t.Fatal(err)
	}
	// Another writer's push lands after the lease was checked, and before the pack arrives.
	late := gittest.Git(t, host.Bare, "rev-parse", dataRef)
	if err := add(t, writer, "runs/during"); err != nil {
		t.Fatal(err)
	}
	latest := gittest.Git(t, host.Bare, "rev-parse", dataRef)
	gittest.Git(t, host.Bare, "update-ref", dataRef, late)
	var once sync.Once
	host.Intercept = func(w http.ResponseWriter, r *http.Request, backend http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/git-receive-pack") {
			once.Do(func() { gittest.Git(t, host.Bare, "update-ref", dataRef, latest) })
		}
		backend.ServeHTTP(w, r)
	}
	if err := pruner.Remove(t.Context(), []string{"runs/old/a"}, "Prune"); err != nil {
		t.Fatal(err)
	}
	// This writer still knows the tip from before the rewrite.
	if err := add(t, writer, "runs/later"); err != nil {
		t.Fatal(err)
	}
	expectFiles(t, host, dataRef, "README runs/b runs/before runs/during runs/later")
	gittest.Git(t, host.Bare, "gc", "--prune=now")
	if objects := gittest.Git(t, host.Bare, "cat-file", "--batch-all-objects", "--batch-check"); strings.Contains(objects, removed) {
		t.Error("the server still has the removed file")
	}
}

func TestRemoveFromAProtectedBranchChangesNothing(t *testing.T) {
	t.Parallel()
	host := gittest.NewHost(t) // it refuses forced pushes to branches
	ref := openRef(t, host, "data")
	if err := errors.Join(add(t, ref, "runs/a"), add(t, ref, "runs/b")); err != nil {
		t.Fatal(err)
	}
	if err := ref.Remove(t.Context(), []string{"runs/a"}, "Prune"); err == nil || !strings.Contains(err.Error(), "non-fast-forward") {
		t.Errorf("got %v", err)
	}
	expectFiles(t, host, "data", "runs/a runs/b")
}
