package build

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// snapshot is the files of one revision, those of its submodules included.
// All paths are from the checkout's root, with slashes.
type snapshot struct {
	commit string
	dirty  bool
	trees  []*tree
	files  map[string]file
	// jmhSources are the source files that mention JMH.
	jmhSources []string
	// literals are the strings in the benchmarks' sources.
	literals map[string]bool
}

// tree is one repository's part of a snapshot.
type tree struct {
	repo    repository
	id, dir string
}

type file struct {
	mode, id string
	tree     *tree
}

const submoduleMode = "160000"

func (s *snapshot) String() string {
	if s.dirty {
		return "the working tree"
	}
	return fmt.Sprintf("commit %.7s", s.commit)
}

func (s *snapshot) has(name string) bool {
	_, ok := s.files[name]
	return ok
}

func (s *snapshot) paths() []string { return slices.Sorted(maps.Keys(s.files)) }

// digest sums up the names and contents of the wanted files.
func (s *snapshot) digest(wanted func(name string) bool) string {
	sum := sha256.New()
	for _, name := range s.paths() {
		if wanted(name) {
			fmt.Fprintf(sum, "%s %s %s\x00", s.files[name].mode, s.files[name].id, name)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// changed lists the files that differ between two snapshots, in order.
func changed(base, head *snapshot) []string {
	names := slices.Concat(base.paths(), head.paths())
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		was, is := base.files[name], head.files[name]
		return was.id == is.id && was.mode == is.mode
	})
}

func (b *Builder) snapshot(ctx context.Context, rev string) (*snapshot, error) {
	if s := b.snapshots[rev]; s != nil {
		return s, nil
	}
	commit, err := b.Resolve(ctx, rev)
	if err != nil {
		return nil, err
	}
	if rev != WorkingTree && rev != commit {
		return b.snapshot(ctx, commit)
	}
	s := &snapshot{commit: commit, files: map[string]file{}, literals: map[string]bool{}}
	if rev == WorkingTree {
		err = b.addWorkingTree(ctx, s, b.repo, ".")
	} else {
		err = b.addCommit(ctx, s, b.repo, ".", commit)
	}
	if err == nil {
		err = s.readBenchmarks(ctx)
	}
	if err != nil {
		return nil, err
	}
	b.snapshots[rev] = s
	return s, nil
}

// add records a tree's files, and returns the paths of its submodules that the user has checked out.
func (b *Builder) add(ctx context.Context, s *snapshot, t *tree) (submodules []string, err error) {
	entries, err := t.repo.records(ctx, "ls-tree", "-r", "-z", t.id)
	s.trees = append(s.trees, t)
	for _, entry := range entries {
		about, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(about)
		name = path.Join(t.dir, name)
		if fields[0] == submoduleMode && exists(filepath.Join(b.repo.dir, name, ".git")) {
			submodules = append(submodules, name)
		}
		s.files[name] = file{mode: fields[0], id: fields[2], tree: t}
	}
	return submodules, err
}

func (b *Builder) addCommit(ctx context.Context, s *snapshot, repo repository, dir, commit string) error {
	submodules, err := b.add(ctx, s, &tree{repo, commit, dir})
	if err != nil {
		return err
	}
	for _, name := range submodules {
		inner, pinned := b.repo.in(filepath.Join(b.repo.dir, name)), s.files[name].id
		if err := inner.obtain(ctx, pinned); err != nil {
			return fmt.Errorf("%s needs commit %s of the submodule %s, which is not in the checkout: fetch it there (%w)", s, pinned, name, err)
		}
		delete(s.files, name)
		if err := b.addCommit(ctx, s, inner, name, pinned); err != nil {
			return err
		}
	}
	return nil
}

// obtain fetches a commit if it is missing, as a submodule's other commits are in a shallow checkout.
func (r repository) obtain(ctx context.Context, commit string) error {
	if _, err := r.commit(ctx, commit); !refused(err) {
		return err
	}
	args := []string{"fetch", "--quiet", "--no-tags", "--no-auto-gc", "--no-write-fetch-head"}
	if r.shallow(ctx) {
		args = append(args, "--depth=1")
	}
	return r.run(ctx, append(args, "origin", commit)...)
}

func (b *Builder) addWorkingTree(ctx context.Context, s *snapshot, repo repository, dir string) error {
	committed, err := repo.line(ctx, "rev-parse", "HEAD^{tree}")
	if err != nil {
		return err
	}
	if repo, err = repo.overlay(ctx, b.cache.scratch); err != nil {
		return err
	}
	if err := repo.run(ctx, "-c", "core.safecrlf=false", "add", "--all"); err != nil {
		return err
	}
	id, err := repo.line(ctx, "write-tree")
	if err != nil {
		return err
	}
	s.dirty = s.dirty || id != committed
	submodules, err := b.add(ctx, s, &tree{repo, id, dir})
	if err != nil {
		return err
	}
	for _, name := range submodules {
		delete(s.files, name)
		if err := b.addWorkingTree(ctx, s, b.repo.in(filepath.Join(b.repo.dir, name)), name); err != nil {
			return err
		}
	}
	return nil
}

// overlay returns a view of the repository whose index and new objects go below scratch.
func (r repository) overlay(ctx context.Context, scratch string) (repository, error) {
	objects, err := r.gitPath(ctx, "objects")
	if err != nil {
		return r, err
	}
	index, err := r.gitPath(ctx, "index")
	if err != nil {
		return r, err
	}
	dir, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return r, err
	}
	ownIndex := filepath.Join(dir, "index")
	// Git needs the index's own time to notice a file that was edited just after it was staged.
	info, err := os.Stat(index)
	if err == nil {
		err = errors.Join(copyFile(index, ownIndex), os.Chtimes(ownIndex, info.ModTime(), info.ModTime()))
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return r.with("GIT_INDEX_FILE="+ownIndex, "GIT_OBJECT_DIRECTORY="+dir, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+strconv.Quote(objects)), err
}

// read returns the contents of files, in the order of names. A file that the snapshot lacks is empty.
func (s *snapshot) read(ctx context.Context, names []string) ([]string, error) {
	contents := make([]string, len(names))
	for _, t := range s.trees {
		var request strings.Builder
		var places []int
		for i, name := range names {
			if f := s.files[name]; f.tree == t && f.mode != submoduleMode {
				request.WriteString(f.id + "\n")
				places = append(places, i)
			}
		}
		if places == nil {
			continue
		}
		rest, err := t.repo.output(ctx, request.String(), "cat-file", "--batch=%(objectsize)")
		if err != nil {
			return nil, err
		}
		for _, i := range places {
			header, body, _ := strings.Cut(rest, "\n")
			size, err := strconv.Atoi(header)
			if err != nil {
				return nil, fmt.Errorf("git cannot read %s of %s: %s", names[i], s, header)
			}
			contents[i], rest = body[:size], body[size+1:]
		}
	}
	return contents, nil
}
