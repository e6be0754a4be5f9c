package build

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func writeFile(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(name, []byte(content), 0o666)
}

func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(to, string(content))
}

// filesIn lists the files below dir that have a suffix, as paths from dir with slashes.
func filesIn(dir, suffix string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(name, suffix) {
			names = append(names, name)
		}
		return nil
	})
	return names
}

// below reports whether name is dir or lies in it. Both are paths from the checkout's root.
func below(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// upwards lists dir and the directories above it, up to the checkout's root.
func upwards(dir string) []string {
	if dir == "." {
		return []string{dir}
	}
	return append([]string{dir}, upwards(path.Dir(dir))...)
}

// relative is the way from dir to name. Both are paths from the checkout's root.
func relative(dir, name string) string {
	way, _ := filepath.Rel(dir, name)
	return filepath.ToSlash(way)
}
