package bytecode

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jmhgate/jmhgate/profile"
)

type entry struct {
	path string
	data []byte
}

// sized is a class whose method has size bytes, by which a test knows it.
func sized(prefix, class string, size int) entry {
	return entry{prefix + class + ".class", assemble(class, make([]byte, size))}
}

func pack(t testing.TB, entries ...entry) []byte {
	t.Helper()
	var jar bytes.Buffer
	w := zip.NewWriter(&jar)
	for _, e := range entries {
		out, err := w.Create(e.path)
		if err == nil {
			_, err = out.Write(e.data)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return jar.Bytes()
}

func readJar(data []byte) ([]profile.Code, error) {
	return ReadJar(bytes.NewReader(data), int64(len(data)), "x.jar")
}

func TestJarChoosesClasses(t *testing.T) {
	classes := []entry{
		sized("META-INF/versions/9/", "a/B", 9),
		sized("META-INF/versions/21/", "a/B", 21),
		sized("", "a/B", 8),
		sized("META-INF/versions/11/", "a/Only", 11),
		sized("", "a/A", 1),
		sized("", "a/jmh_generated/A_run_jmhTest", 1),
		sized("", "org/openjdk/jmh/Main", 1),
		sized("", "joptsimple/OptionParser", 1),
		sized("", "org/apache/commons/math3/Field", 1),
		{"__MACOSX/a/._A.class", []byte("not a class")},
		{"a/notes.txt", []byte("not a class")},
	}
	for manifest, want := range map[string][]string{
		"Manifest-Version: 1.0\r\n":                        {"a.A::run 1", "a.B::run 8"},
		"Manifest-Version: 1.0\r\nMulti-Release: true\r\n": {"a.A::run 1", "a.B::run 21", "a.Only::run 11"},
	} {
		jar := pack(t, append(classes, entry{"META-INF/MANIFEST.MF", []byte(manifest)})...)
		methods, err := readJar(jar)
		var got []string
		for _, code := range methods {
			got = append(got, fmt.Sprint(code.Method, " ", code.Size))
		}
		if diff := cmp.Diff(want, got); diff != "" || err != nil || !SniffJar(jar) || Sniff(jar) {
			t.Errorf("with %q: %v\n%s", manifest, err, diff)
		}
	}
}

// claiming returns a jar of empty entries that each claim to unpack to size bytes.
func claiming(t *testing.T, entries int, size uint64) []byte {
	t.Helper()
	var jar bytes.Buffer
	w := zip.NewWriter(&jar)
	for i := range entries {
		if _, err := w.CreateRaw(&zip.FileHeader{Name: fmt.Sprint("a/B", i, ".class"), UncompressedSize64: size}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return jar.Bytes()
}

func TestDamagedJars(t *testing.T) {
	whole := pack(t, sized("", "a/B", 1))
	for want, data := range map[string][]byte{
		"x.jar: the jar is damaged or truncated":         whole[:len(whole)-10],
		`x.jar: entry "a/C.class": not a class file`:     pack(t, sized("", "a/B", 1), entry{"a/C.class", nil}),
		"unpacked classes are past the limit of 1 GiB":   claiming(t, 100, maxClass),
		"x.jar: the unpacked classes are past the limit": claiming(t, 2, 1<<63),
	} {
		if _, err := readJar(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if _, err := ReadJar(bytes.NewReader(whole), maxJar+1, "x.jar"); err == nil || !strings.Contains(err.Error(), "2 GiB") {
		t.Errorf("got %v for a vast jar", err)
	}
	long := claiming(t, 1000, 0)
	if _, err := openJar(bytes.NewReader(long), int64(len(long)), 10_000); !errors.Is(err, errDirectory) {
		t.Errorf("got %v, want %v", err, errDirectory)
	}
	if _, err := chooseClasses(&zip.Reader{File: make([]*zip.File, maxEntries+1)}); err == nil {
		t.Error("took too many entries")
	}
}

func FuzzReadJar(f *testing.F) {
	f.Add(pack(f, sized("", "a/B", 2), sized("META-INF/versions/9/", "a/B", 3), entry{"META-INF/MANIFEST.MF", []byte("Multi-Release: true")}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if methods, err := readJar(data); err != nil && (methods != nil || !strings.HasPrefix(err.Error(), "x.jar: ")) {
			t.Errorf("got %v with %v", err, methods)
		}
	})
}

func BenchmarkReadJar(b *testing.B) {
	class := contents(b, samplePath)
	var entries []entry
	for i := range 1000 {
		entries = append(entries, entry{fmt.Sprint("demo/Sample", i, ".class"), class})
	}
	jar := pack(b, entries...)
	b.SetBytes(int64(len(entries) * len(class)))
	for b.Loop() {
		if _, err := readJar(jar); err != nil {
			b.Fatal(err)
		}
	}
}
