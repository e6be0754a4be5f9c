// Package build turns a git revision into the class paths of its benchmarks.
//
// Every revision, the working tree included, is copied out of git and built
// from scratch at the same path. So the user's checkout is only read, stale
// classes cannot be measured, and equal sources give equal class paths.
// Finished builds are kept in the cache directory.
package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/jmhgate/jmhgate/internal/policy"
)

// WorkingTree is the revision that stands for the checkout's files as they
// are now, with uncommitted changes and the untracked files that git does not ignore.
const WorkingTree = ""

// ErrNoBenchmarks marks a revision that has no JMH benchmarks.
var ErrNoBenchmarks = errors.New("no JMH benchmarks")

// Options says what to build, and how.
type Options struct {
	// Dir is any directory of the user's checkout.
	Dir      string
	Settings policy.Build
	// Disregard holds globs of the files that no benchmark reads.
	Disregard []string
	// Trusted lets git read a checkout that another user owns, as in a container job.
	Trusted bool
	// Say receives lines of progress. It may be nil.
	Say func(line string)
}

// Side is a built revision. Its files stay in place until [Builder.Close].
type Side struct {
	// Commit is HEAD for the working tree, and Dirty says whether that differs from it.
	Commit string
	Dirty  bool
	// Modules are those with benchmarks, in order of name.
	Modules []Module
	// Data is a digest of the files that a benchmark might read from the checkout.
	Data string
}

// Module is a part of the project that has benchmarks.
type Module struct {
	// Name is the module's directory below the checkout's root, or "." for the root.
	Name string
	// Dir is this side's own copy of that directory, where its benchmarks run.
	Dir string
	// ClassPath holds absolute paths, with JMH and its list of benchmarks among them.
	ClassPath []string
	// JMHArgs are the build's own filters and settings, as words of JMH's
	// command line. They hold no fork counts and no output options.
	JMHArgs []string
}

// Builder builds the revisions of one checkout. It is not for concurrent use,
// but several Builders and processes may share the cache.
type Builder struct {
	options Options
	repo    repository
	cache   *cache
	// snapshots are by commit. The working tree is read once, so that every answer is about the same files.
	snapshots map[string]*snapshot
	// failures are by cache key. They are never written to the cache, because
	// the cause may be the network or the machine.
	failures map[string]error
}

// Open prepares to build the checkout that holds o.Dir.
func Open(ctx context.Context, o Options) (*Builder, error) {
	if o.Say == nil {
		o.Say = func(string) {}
	}
	o.Settings.Dir = path.Clean(filepath.ToSlash(o.Settings.Dir))
	if !filepath.IsLocal(o.Settings.Dir) {
		return nil, fmt.Errorf("the policy's build.dir is %q, but must be a directory below the checkout's root", o.Settings.Dir)
	}
	repo := repository{dir: o.Dir}
	if o.Trusted {
		repo = repo.trusted()
	}
	root, err := repo.root(ctx)
	if err != nil {
		return nil, err
	}
	kept, err := openCache(ctx)
	if err != nil {
		return nil, err
	}
	return &Builder{options: o, repo: repo.in(root), cache: kept, snapshots: map[string]*snapshot{}, failures: map[string]error{}}, nil
}

// Root returns the top directory of the checkout that holds dir.
func Root(ctx context.Context, dir string) (string, error) { return repository{dir: dir}.root(ctx) }

func (r repository) root(ctx context.Context) (string, error) {
	root, err := r.line(ctx, "rev-parse", "--show-toplevel")
	if refused(err) {
		dir, _ := filepath.Abs(r.dir)
		return "", fmt.Errorf("%s is not in a git checkout, and jmhgate builds both sides from git (%w)", dir, err)
	}
	return filepath.FromSlash(root), err
}

// Close removes temporary files, lets go of the builds and trims the cache.
func (b *Builder) Close() error { return b.cache.close(cacheLimit) }

// Build builds a commit or the [WorkingTree], unless the cache has it.
// If the project does not build, the error is a *[Failure].
func (b *Builder) Build(ctx context.Context, rev string) (Side, error) {
	s, err := b.snapshot(ctx, rev)
	if err != nil {
		return Side{}, err
	}
	if err := s.requireBenchmarks(b.options.Settings.Dir); err != nil && b.options.Settings.Command == "" {
		return Side{}, err
	}
	key := b.key(ctx, s)
	if err := b.failures[key]; err != nil {
		return Side{}, err
	}
	modules, err := b.cache.find(ctx, key)
	switch {
	case err != nil:
	case modules != nil:
		b.options.Say(fmt.Sprintf("Using the cached build of %s", s))
	default:
		modules, err = b.build(ctx, s, key)
	}
	if _, failed := errors.AsType[*Failure](err); failed || errors.Is(err, ErrNoBenchmarks) {
		b.failures[key] = err
	}
	if err != nil {
		return Side{}, err
	}
	data := s.digest(func(file string) bool { return b.isData(s, file) })
	return Side{Commit: s.commit, Dirty: s.dirty, Modules: modules, Data: data}, nil
}

func (b *Builder) build(ctx context.Context, s *snapshot, key string) ([]Module, error) {
	dir, release, err := b.cache.workspace(ctx, filepath.Base(b.repo.dir), b.options.Say)
	if err != nil {
		return nil, err
	}
	defer release()
	// Another process may have built it while this one waited for the workspace.
	if modules, err := b.cache.find(ctx, key); modules != nil || err != nil {
		return modules, err
	}
	start := time.Now()
	scratch, err := os.MkdirTemp(b.cache.scratch, "")
	if err != nil {
		return nil, err
	}
	w := &workspace{root: dir, scratch: scratch, snapshot: s, settings: b.options.Settings, say: b.options.Say}
	if err := w.checkOut(ctx); err != nil {
		return nil, fmt.Errorf("cannot copy %s out of git: %w", s, err)
	}
	modules, err := w.build(ctx)
	if err != nil {
		return nil, err
	}
	b.options.Say(fmt.Sprintf("Built %s in %s", s, time.Since(start).Round(time.Second)))
	return b.cache.keep(ctx, key, dir, modules)
}

func inDir(dir string) string {
	if dir == "." {
		return ""
	}
	return " in " + dir
}
