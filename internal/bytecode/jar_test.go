package bytecode

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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

// saved writes a file, and returns its place.
func saved(t testing.TB, place string, data []byte) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(place), 0o777), os.WriteFile(place, data, 0o666)); err != nil {
		t.Fatal(err)
	}
	return place
}

func jarOf(t testing.TB, entries ...entry) string {
	t.Helper()
	return saved(t, filepath.Join(t.TempDir(), "x.jar"), pack(t, entries...))
}

func directoryOf(t testing.TB, entries ...entry) string {
	t.Helper()
	root := t.TempDir()
	for _, e := range entries {
		saved(t, filepath.Join(root, e.path), e.data)
	}
	return root
}

func open(t testing.TB, release int, entries ...string) *Path {
	t.Helper()
	p, err := Open(entries, release)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func text(path, content string) entry { return entry{path, []byte(content)} }

// sizes lists the classes of a path, each with the size by which a test knows it.
func sizes(t *testing.T, p *Path) string {
	t.Helper()
	code, damaged := p.CodeFor(nil, p.Classes()...)
	if damaged != nil {
		t.Fatal(damaged)
	}
	var found []string
	for _, method := range code {
		found = append(found, fmt.Sprint(strings.TrimSuffix(method.Method, "::run"), "=", method.Size))
	}
	return strings.Join(found, " ")
}

func TestMultiReleaseJars(t *testing.T) {
	files := []entry{
		sized("META-INF/versions/9/", "a/B", 9), sized("META-INF/versions/21/", "a/B", 21), sized("", "a/B", 8),
		sized("META-INF/versions/11/", "a/Only", 11), text("a/data", "old"), text("META-INF/versions/11/a/data", "new"),
	}
	plain, multi := jarOf(t, files...), jarOf(t, append(files, text("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\r\nMulti-Release: true\r\n"))...)
	for _, test := range []struct {
		jar        string
		release    int
		want, data string
	}{
		{plain, 21, "a.B=8", "old"},
		{multi, 8, "a.B=8", "old"},
		{multi, 9, "a.B=9", "old"},
		{multi, 17, "a.B=9 a.Only=11", "new"},
		{multi, 0, "a.B=21 a.Only=11", "new"},
	} {
		p := open(t, test.release, test.jar)
		data, err := p.Files("a/data")
		if got := sizes(t, p); got != test.want || err != nil || len(data) != 1 || string(data[0]) != test.data {
			t.Errorf("release %d: got %s and %q (%v), want %s and %s", test.release, got, data, err, test.want, test.data)
		}
	}
}

func TestTheFirstEntryWinsAndManifestsAddEntries(t *testing.T) {
	root := t.TempDir()
	saved(t, filepath.Join(root, "my lib", "b.jar"), pack(t, sized("", "a/A", 2), sized("", "a/B", 2), text("s", "2"), text("META-INF/MANIFEST.MF", "Class-Path: ../a.jar\n")))
	first := saved(t, filepath.Join(root, "a.jar"), pack(t, sized("", "a/A", 1), text("s", "1"), text("META-INF/MANIFEST.MF", "Class-Path: gone.jar my%20l\r\n ib/b.jar\r\n")))
	p := open(t, 17, filepath.Join(root, "absent"), first, directoryOf(t, sized("", "a/B", 3), sized("", "a/C", 3), text("s", "3")))
	copies, err := p.Files("s")
	if got := sizes(t, p) + " " + string(bytes.Join(copies, nil)); got != "a.A=1 a.B=2 a.C=3 123" || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := p.Class("a.D"); p.Has("a.D") || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent class gave %v", err)
	}
}

func TestExpand(t *testing.T) {
	root := directoryOf(t, text("lib/b.jar", ""), text("lib/a.JAR", ""), text("lib/c.zip", ""), text("lib/deep/d.jar", ""))
	t.Chdir(root)
	got, err := Expand(strings.Join([]string{"classes", "lib/*", "absent/*", ""}, string(os.PathListSeparator)))
	want := []string{filepath.Join(root, "classes"), filepath.Join(root, "lib", "a.JAR"), filepath.Join(root, "lib", "b.jar"), root}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestLinksAreFollowedButNotInCircles(t *testing.T) {
	root := t.TempDir()
	if errors.Join(os.Symlink(filepath.Join(directoryOf(t, sized("", "a/B", 1)), "a"), filepath.Join(root, "a")), os.Symlink(root, filepath.Join(root, "again"))) != nil {
		t.Skip("no symbolic links here")
	}
	if got := sizes(t, open(t, 17, root)); got != "a.B=1" {
		t.Error(got)
	}
}

func TestEvidenceIsDecodedOnDemand(t *testing.T) {
	// a.Bench calls b.Used. Nothing leads to the damaged c.Unused.
	calls := assemble("a/Bench", []byte{0xB8, 0, 9}, "\x01\x00\x06b/Used", "\x07\x00\x06", "\x0C\x00\x02\x00\x03", "\x0A\x00\x07\x00\x08")
	p := New(17)
	defer p.Close()
	count, err := p.AddFile(jarOf(t, entry{"BOOT-INF/classes/a/Bench.class", calls}, sized("BOOT-INF/classes/", "a/Neighbour", 1),
		sized("", "b/Used", 1), text("c/Unused.class", "damaged"), text("d/Sampled.class", "damaged"), sized("", "org/openjdk/jmh/Main", 1), text("__MACOSX/a/._A.class", "")), true)
	if count != 6 || err != nil {
		t.Fatal(count, err)
	}
	sampled := profile.Profile{Benchmark: "a.Bench.run"}
	sampled.Stacks = []profile.Stack{{Frames: []profile.Frame{{Method: "d.Sampled::m"}, {Method: "org.openjdk.jmh.Main::run"}}}}
	code, damaged := p.CodeFor([]profile.Profile{sampled})
	var got []string
	for _, method := range code {
		got = append(got, method.Method)
	}
	if diff := cmp.Diff([]string{"a.Bench::run", "b.Used::run", "a.Neighbour::run"}, got); diff != "" {
		t.Error(diff)
	}
	if len(damaged) != 1 || !strings.HasSuffix(damaged[0].Error(), `x.jar: entry "d/Sampled.class": not a class file`) {
		t.Errorf("got %v", damaged)
	}
}

func TestDamagedJars(t *testing.T) {
	whole := pack(t, sized("", "a/B", 1))
	if _, err := Open([]string{saved(t, filepath.Join(t.TempDir(), "x.jar"), whole[:len(whole)-10])}, 17); err == nil || !strings.Contains(err.Error(), "x.jar: the jar is damaged or truncated") {
		t.Errorf("got %v", err)
	}
	if _, err := open(t, 17, jarOf(t, entry{"a/B.class", make([]byte, maxClass+1)})).Class("a.B"); err == nil || !strings.Contains(err.Error(), "past the limit of 16 MiB") {
		t.Errorf("got %v", err)
	}
	long := pack(t, slices.Repeat([]entry{text("a/B.class", "")}, 1000)...)
	if _, err := openJar(bytes.NewReader(long), int64(len(long)), 10_000); !errors.Is(err, errDirectory) {
		t.Errorf("got %v, want %v", err, errDirectory)
	}
}

func BenchmarkDiffOfEqualJars(b *testing.B) {
	var entries []entry
	for i := range 60_000 {
		entries = append(entries, sized("", fmt.Sprint("a/B", i), 100))
	}
	base, head := jarOf(b, entries...), jarOf(b, entries...)
	for b.Loop() {
		if d, err := Diff(open(b, 17, base), open(b, 17, head)); err != nil || d.Classes != nil {
			b.Fatal(d, err)
		}
	}
}
