package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// directory keeps a store's files on disk.
type directory string

func (d directory) List(dir string) ([]string, error) {
	root := os.DirFS(string(d))
	if _, err := fs.Stat(root, "."); err != nil {
		return nil, err
	}
	var paths []string
	err := fs.WalkDir(root, dir, func(path string, entry fs.DirEntry, err error) error {
		if path == dir && errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err == nil && entry.Type().IsRegular() {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

func (d directory) Read(_ context.Context, paths []string, visit func(string, io.Reader) error) error {
	for _, path := range paths {
		file, err := os.Open(d.locate(path))
		if err != nil {
			return err
		}
		if err := errors.Join(visit(path, file), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (d directory) Add(_ context.Context, contents map[string][]byte, _ string) (int, error) {
	added := 0
	for path, content := range contents {
		if _, err := os.Lstat(d.locate(path)); err == nil {
			continue
		}
		if err := writeWhole(d.locate(path), content); err != nil {
			return added, err
		}
		added++
	}
	return added, nil
}

func (d directory) Remove(_ context.Context, paths []string, _ string) error {
	for _, path := range paths {
		if err := os.Remove(d.locate(path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (d directory) locate(path string) string {
	return filepath.Join(string(d), filepath.FromSlash(path))
}

// writeWhole makes the file appear complete or not at all, even if the process is killed.
func writeWhole(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Chmod(0o644), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
