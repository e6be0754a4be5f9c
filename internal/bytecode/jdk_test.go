//go:build jdk

package bytecode

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var module = flag.String("module", "java.base", "the JDK's module to compare with javap")

func jdkTool(t *testing.T, directory, name string, args ...string) string {
	t.Helper()
	if home := os.Getenv("JAVA_HOME"); home != "" {
		name = filepath.Join(home, "bin", name)
	}
	command := exec.CommandContext(t.Context(), name, args...)
	command.Dir = directory
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%.1000s", name, err, out)
	}
	return string(out)
}

func TestJDKClassesMatchJavap(t *testing.T) {
	directory := t.TempDir()
	home := regexp.MustCompile(`java\.home = (.*\S)`).FindStringSubmatch(jdkTool(t, directory, "java", "-XshowSettings:properties", "-version"))[1]
	jdkTool(t, directory, "jimage", "extract", "--include", "regex:/"+*module+"/.*class", filepath.Join(home, "lib", "modules"))
	directory = filepath.Join(directory, *module)
	var paths []string
	err := fs.WalkDir(os.DirFS(directory), ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".class") && path != "module-info.class" {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d classes: %v", len(paths), err)
	}
	methods, ops := 0, 0
	for batch := range slices.Chunk(paths, 1000) {
		options := []string{"-J-Dfile.encoding=UTF-8", "-J-Dstdout.encoding=UTF-8", "-c", "-l", "-p", "-s"}
		printed := parseJavap(jdkTool(t, directory, "javap", append(options, batch...)...))
		if len(printed) != len(batch) {
			t.Fatalf("javap printed %d of %d classes", len(printed), len(batch))
		}
		for i, path := range batch {
			got, err := decode(contents(t, filepath.Join(directory, path)))
			if err != nil {
				t.Fatal(err)
			}
			if _, err := readMeaning(contents(t, filepath.Join(directory, path))); err != nil {
				t.Errorf("%s: %v", path, err)
			}
			matchJavap(t, strings.TrimSuffix(path, ".class"), got, printed[i])
			for _, code := range got {
				methods, ops = methods+1, ops+len(code.Ops)
			}
		}
	}
	t.Logf("%d classes, %d methods, %d instructions", len(paths), methods, ops)
}
