package build

import (
	"archive/zip"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const benchmarkList = "META-INF/BenchmarkList"

// complete makes a module's class path ready to run, and reports whether it has benchmarks.
func (w *workspace) complete(ctx context.Context, p project, m *compiled) (listed bool, err error) {
	var classPath []string
	for _, entry := range m.ClassPath {
		// Tools name directories that they never made, and Maven names dependencies that are only a POM.
		if exists(entry) && !strings.HasSuffix(entry, ".pom") && !slices.Contains(classPath, entry) {
			classPath = slices.Concat(classPath, versionedDirs(ctx, entry), []string{entry})
		}
	}
	m.ClassPath = classPath
	if !m.generated && lacksList(m.outputs) {
		if err := w.generate(ctx, p, m); err != nil {
			return false, err
		}
	}
	// Forks run in the module's directory. A path from there is the same on both sides, and outlasts the workspace.
	toRoot := strings.NewReplacer(w.root, filepath.FromSlash(relative(m.Name, ".")))
	for i, word := range m.JMHArgs {
		m.JMHArgs[i] = toRoot.Replace(word)
	}
	return slices.ContainsFunc(m.outputs, hasList), nil
}

var featureRelease = regexp.MustCompile(`version "(\d+)`)

// versionedDirs returns the parts of a multi-release output that this JDK would
// prefer, newest first. The JVM looks for them in a jar, but not in a directory.
func versionedDirs(ctx context.Context, output string) (dirs []string) {
	versions := filepath.Join(output, "META-INF", "versions")
	if !exists(versions) {
		return nil
	}
	match := featureRelease.FindStringSubmatch(javaVersion(ctx))
	if match == nil {
		return nil
	}
	for release, _ := strconv.Atoi(match[1]); release >= 9; release-- {
		if dir := filepath.Join(versions, strconv.Itoa(release)); exists(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// readEntry reads a file of a class directory or a jar. It returns "" if there is none.
func readEntry(entry, name string) string {
	files := os.DirFS(entry)
	if jar, err := zip.OpenReader(entry); err == nil {
		defer jar.Close()
		files = jar
	}
	content, _ := fs.ReadFile(files, name)
	return string(content)
}

func hasList(entry string) bool { return strings.TrimSpace(readEntry(entry, benchmarkList)) != "" }
