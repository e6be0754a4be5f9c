package bytecode

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jmhgate/jmhgate/profile"
)

const (
	maxJar       = 2 << 30
	maxEntries   = 500_000
	maxDirectory = 128 << 20
	maxUnpacked  = 1 << 30 // of the classes that are read
	maxManifest  = 1 << 20 // that is searched
)

// SniffJar reports whether head is the start of a zip archive, as a jar is.
func SniffJar(head []byte) bool { return bytes.HasPrefix(head, []byte("PK\x03\x04")) }

// ReadJar returns the methods of a jar's classes, ordered by path. It leaves out
// JMH, the two libraries that JMH brings and the code that it generates. Of a
// multi-release jar it takes the newest version of each class.
func ReadJar(r io.ReaderAt, size int64, name string) ([]profile.Code, error) {
	if size > maxJar {
		return nil, fmt.Errorf("%s: the jar is past the limit of %d GiB", name, maxJar>>30)
	}
	jar, err := openJar(r, size, maxDirectory)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	entries, err := chooseClasses(jar)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var methods []profile.Code
	room := maxDecoded
	for _, entry := range entries {
		more, err := readEntry(entry, &room)
		if err != nil {
			return nil, fmt.Errorf("%s: entry %q: %w", name, entry.Name, err)
		}
		methods = append(methods, more...)
	}
	return methods, nil
}

var errDirectory = fmt.Errorf("the jar's list of entries is past the limit of %d MiB", maxDirectory>>20)

// rationed fails once more than left bytes have been read.
type rationed struct {
	io.ReaderAt
	left int64
}

func (r *rationed) ReadAt(p []byte, offset int64) (int, error) {
	if r.left -= int64(len(p)); r.left < 0 {
		return 0, errDirectory
	}
	return r.ReaderAt.ReadAt(p, offset)
}

// openJar rations the list of entries, which archive/zip reads whole before
// the entries can be counted.
func openJar(r io.ReaderAt, size, directorySize int64) (*zip.Reader, error) {
	in := &rationed{r, directorySize}
	jar, err := zip.NewReader(in, size)
	in.left = math.MaxInt64
	switch {
	case errors.Is(err, errDirectory):
		return nil, errDirectory
	case err != nil && !errors.Is(err, zip.ErrInsecurePath): // nothing is unpacked to disk
		return nil, fmt.Errorf("the jar is damaged or truncated: %w", err)
	}
	return jar, nil
}

func readEntry(entry *zip.File, room *int) ([]profile.Code, error) {
	in, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return read(in, room)
}

// chooseClasses returns the entries to read. It can trust their stated sizes,
// because archive/zip fails an entry that unpacks to more.
func chooseClasses(jar *zip.Reader) ([]*zip.File, error) {
	if len(jar.File) > maxEntries {
		return nil, fmt.Errorf("the jar is past the limit of %d entries", maxEntries)
	}
	multiRelease, err := isMultiRelease(jar)
	if err != nil {
		return nil, fmt.Errorf("manifest: %w", err)
	}
	type candidate struct {
		entry   *zip.File
		release int
	}
	chosen := map[string]candidate{}
	for _, entry := range jar.File {
		path, release := splitRelease(entry.Name)
		if !wanted(path) || (release > 0 && !multiRelease) {
			continue
		}
		if best, seen := chosen[path]; !seen || release > best.release {
			chosen[path] = candidate{entry, release}
		}
	}
	var entries []*zip.File
	var unpacked, packed uint64
	for _, path := range slices.Sorted(maps.Keys(chosen)) {
		entry := chosen[path].entry
		// Entries may overlap, so the packed sizes can add up to more than the file.
		unpacked += min(entry.UncompressedSize64, maxUnpacked+1)
		packed += min(entry.CompressedSize64, maxUnpacked+1)
		if max(unpacked, packed) > maxUnpacked {
			return nil, fmt.Errorf("the unpacked classes are past the limit of %d GiB", maxUnpacked>>30)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// splitRelease splits "META-INF/versions/11/a/B.class" into "a/B.class" and 11.
func splitRelease(name string) (path string, release int) {
	if rest, versioned := strings.CutPrefix(name, "META-INF/versions/"); versioned {
		number, path, _ := strings.Cut(rest, "/")
		if release, err := strconv.Atoi(number); err == nil && release > 0 {
			return path, release
		}
	}
	return name, 0
}

func wanted(path string) bool {
	class, isClass := strings.CutSuffix(path, ".class")
	// macOS adds __MACOSX when it zips a folder.
	for _, skipped := range []string{"META-INF/", "__MACOSX/", "joptsimple/", "org/apache/commons/math3/"} {
		if strings.HasPrefix(class, skipped) {
			return false
		}
	}
	return isClass && profile.OwnerOf(dotted(class)+"::") != profile.Harness
}

var multiReleaseAttribute = regexp.MustCompile(`(?im)^Multi-Release: *true\s*$`)

func isMultiRelease(jar *zip.Reader) (bool, error) {
	i := slices.IndexFunc(jar.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, "META-INF/MANIFEST.MF") })
	if i < 0 {
		return false, nil
	}
	in, err := jar.File[i].Open()
	if err != nil {
		return false, err
	}
	defer in.Close()
	manifest, err := io.ReadAll(io.LimitReader(in, maxManifest))
	return multiReleaseAttribute.Match(manifest), err
}
