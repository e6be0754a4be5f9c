package build

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// The cache directory holds:
//
//	builds/KEY-RANDOM/  a built tree, its manifest, and a lock that every user of it shares
//	builds/tmp-RANDOM/  one Builder's temporary files, with such a lock and no manifest
//	work/NAME/          where a checkout of that name is being built, with work/NAME.lock
//	probes/             small files that the probes keep
//
// builds/lock is held to add, take up or remove a directory in builds.
const (
	manifestFile = "build.json"
	lockFile     = "lock"
	treeDir      = "tree"
	lockPoll     = 50 * time.Millisecond
)

// CacheDir is where builds and probes are kept: JMHGATE_CACHE if that is set,
// and otherwise jmhgate in the user's cache directory.
func CacheDir() (string, error) {
	if dir := os.Getenv("JMHGATE_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("set JMHGATE_CACHE to a directory for builds: %w", err)
	}
	return filepath.Join(dir, "jmhgate"), nil
}

type cache struct {
	dir, scratch string
	held         []*flock.Flock
}

// manifest describes a kept build. Paths inside its tree are relative, so that the tree can move.
type manifest struct {
	Modules []Module
	// Outside has the size of each jar outside the tree.
	Outside map[string]int64
}

func openCache(ctx context.Context) (*cache, error) {
	dir, err := CacheDir()
	if err != nil {
		return nil, err
	}
	for _, part := range []string{"builds", "work", "probes"} {
		// A cache inside the checkout must not count as the user's untracked files.
		if ignore := filepath.Join(dir, part, ".gitignore"); !exists(ignore) {
			if err := writeFile(ignore, "*\n"); err != nil {
				return nil, fmt.Errorf("set JMHGATE_CACHE to a directory that can be written: %w", err)
			}
		}
	}
	// Build tools print real paths, and those must be recognised as the workspace's.
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	c := &cache{dir: dir}
	c.scratch, err = c.create(ctx, "tmp")
	return c, err
}

func (c *cache) locked(ctx context.Context, do func() error) error {
	lock := flock.New(filepath.Join(c.dir, "builds", lockFile))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return err
	}
	defer lock.Close()
	return do()
}

// hold keeps an entry from being removed until the cache is closed.
func (c *cache) hold(entry string) error {
	lock := flock.New(filepath.Join(entry, lockFile))
	c.held = append(c.held, lock)
	return lock.RLock()
}

func (c *cache) create(ctx context.Context, key string) (entry string, err error) {
	err = c.locked(ctx, func() error {
		if entry, err = os.MkdirTemp(filepath.Join(c.dir, "builds"), key+"-"); err != nil {
			return err
		}
		return c.hold(entry)
	})
	return entry, err
}

// find returns the modules of a kept build that is still whole, or nil.
func (c *cache) find(ctx context.Context, key string) (modules []Module, err error) {
	err = c.locked(ctx, func() error {
		for _, entry := range c.list("builds") {
			if !strings.HasPrefix(filepath.Base(entry), key+"-") {
				continue
			}
			if modules = load(entry); modules != nil {
				return errors.Join(c.hold(entry), os.Chtimes(filepath.Join(entry, manifestFile), time.Time{}, time.Now()))
			}
		}
		return nil
	})
	return modules, err
}

// list returns the directories in a part of the cache.
func (c *cache) list(part string) (dirs []string) {
	entries, _ := os.ReadDir(filepath.Join(c.dir, part))
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, filepath.Join(c.dir, part, entry.Name()))
		}
	}
	return dirs
}

func load(entry string) []Module {
	var m manifest
	if content, err := os.ReadFile(filepath.Join(entry, manifestFile)); err != nil || json.Unmarshal(content, &m) != nil {
		return nil
	}
	for jar, size := range m.Outside {
		if info, err := os.Stat(jar); err != nil || info.Size() != size {
			return nil
		}
	}
	for i := range m.Modules {
		module := &m.Modules[i]
		module.Dir = filepath.Join(entry, treeDir, module.Name)
		for j, item := range module.ClassPath {
			if !filepath.IsAbs(item) {
				module.ClassPath[j] = filepath.Join(entry, treeDir, item)
			}
			if !exists(module.ClassPath[j]) {
				return nil
			}
		}
	}
	return m.Modules
}

// keep moves a built tree into the cache, and returns its modules as they are there.
func (c *cache) keep(ctx context.Context, key, root string, modules []Module) ([]Module, error) {
	m := manifest{Outside: map[string]int64{}}
	for _, module := range modules {
		module.ClassPath = slices.Clone(module.ClassPath)
		for i, item := range module.ClassPath {
			if inside, err := filepath.Rel(root, item); err == nil && filepath.IsLocal(inside) {
				module.ClassPath[i] = inside
			} else if info, err := os.Stat(item); err == nil && !info.IsDir() {
				m.Outside[item] = info.Size()
			}
		}
		m.Modules = append(m.Modules, module)
	}
	content, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	entry, err := c.create(ctx, key)
	if err != nil {
		return nil, err
	}
	if err := os.Rename(root, filepath.Join(entry, treeDir)); err != nil {
		return nil, err
	}
	if err := writeFile(filepath.Join(entry, manifestFile), string(content)); err != nil {
		return nil, err
	}
	if modules = load(entry); modules == nil {
		return nil, fmt.Errorf("a part of the class path went missing when the build moved to %s", entry)
	}
	return modules, nil
}

// workspace waits for the empty directory in which checkouts of this name are
// built. It keeps the name, from which Gradle and sbt derive the project's.
func (c *cache) workspace(ctx context.Context, name string, say func(string)) (dir string, release func(), err error) {
	dir = filepath.Join(c.dir, "work", name)
	lock := flock.New(dir + ".lock")
	free, err := lock.TryLock()
	if err == nil && !free {
		say("Waiting for another jmhgate to finish its build")
		_, err = lock.TryLockContext(ctx, lockPoll)
	}
	if err != nil {
		return "", nil, err
	}
	release = func() {
		_ = removeAll(dir) // trimming tries again, and reports
		lock.Close()
	}
	if err = errors.Join(removeAll(dir), os.Mkdir(dir, 0o777)); err != nil {
		release()
	}
	return dir, release, err
}

// removeAll also removes the directories that a build made read-only.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o777)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
