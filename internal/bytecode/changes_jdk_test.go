//go:build jdk

package bytecode

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"testing"
)

var update = flag.Bool("update", false, "rewrite "+changesPath)

// TestChangesAreCompiled checks the changes as the JDK at hand compiles them.
func TestChangesAreCompiled(t *testing.T) {
	root := t.TempDir()
	arguments := map[string][]string{}
	for name, c := range changes {
		base, head := c.sources()
		for side, source := range map[string]string{"base": base, "head": head} {
			arguments[side] = append(arguments[side], saved(t, filepath.Join(root, "src", side, name, "A.java"), []byte("package "+name+";"+source)))
		}
	}
	for side, sources := range arguments {
		jdkTool(t, root, "javac", append([]string{"-g", "--release", "17", "-d", side}, sources...)...)
	}
	checkChanges(t, open(t, 17, filepath.Join(root, "base")), open(t, 17, filepath.Join(root, "head")))
	if *update {
		var packed bytes.Buffer
		zipped := gzip.NewWriter(&packed)
		out := tar.NewWriter(zipped)
		if err := errors.Join(os.RemoveAll(filepath.Join(root, "src")), out.AddFS(os.DirFS(root)), out.Close(), zipped.Close()); err != nil {
			t.Fatal(err)
		}
		saved(t, changesPath, packed.Bytes())
	}
}
