package bytecode

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	manifestName   = "META-INF/MANIFEST.MF"
	versionsPrefix = "META-INF/versions/"
	// firstVersioned is the first release of Java that reads multi-release jars.
	firstVersioned = 9
)

// addJar adds a jar, and then the entries that its manifest names.
func (p *Path) addJar(place string, size int64) error {
	in, err := os.Open(place)
	if err != nil {
		return err
	}
	p.jars = append(p.jars, in)
	jar, err := openJar(in, size, maxDirectory)
	if err != nil {
		return fmt.Errorf("%s: %w", place, err)
	}
	if len(jar.File) > maxEntries {
		return fmt.Errorf("%s: the jar is past the limit of %d entries", place, maxEntries)
	}
	files := make(map[string]*file, len(jar.File))
	for _, entry := range jar.File {
		name := entry.Name
		if strings.EqualFold(name, manifestName) {
			name = manifestName
		}
		if !strings.HasSuffix(name, "/") {
			files[name] = &file{place: place, entry: entry}
		}
	}
	var main manifestSection
	if f := files[manifestName]; f != nil {
		data, err := f.read(maxResource)
		if err != nil {
			return err
		}
		main = parseManifest(data)[0]
	}
	if strings.EqualFold(main["multi-release"], "true") {
		files = forRelease(files, p.release)
	}
	p.addFiles(files)
	for link := range strings.FieldsSeq(main["class-path"]) {
		if entry, local := linkedEntry(place, link); local {
			if err := p.addEntry(entry); err != nil {
				return err
			}
		}
	}
	return nil
}

// forRelease returns the files of a multi-release jar as one release sees them.
func forRelease(files map[string]*file, release int) map[string]*file {
	visible, versions := make(map[string]*file, len(files)), map[string]int{}
	for name, f := range files {
		name, version := splitRelease(name)
		if version > 0 && (release < firstVersioned || version > release || strings.HasPrefix(name, "META-INF/")) {
			continue
		}
		if version >= versions[name] {
			visible[name] = f
			if version > 0 {
				versions[name] = version
			}
		}
	}
	return visible
}

// linkedEntry resolves a URL in a manifest's Class-Path against the jar.
func linkedEntry(jar, link string) (entry string, local bool) {
	entry = link
	if address, err := url.Parse(link); err == nil {
		if address.Scheme != "" && address.Scheme != "file" {
			return "", false
		}
		entry = address.Path + address.Opaque
	}
	if rest := strings.TrimPrefix(entry, "/"); filepath.VolumeName(rest) != "" {
		entry = rest
	}
	if entry = filepath.FromSlash(entry); filepath.IsAbs(entry) {
		return entry, true
	}
	return filepath.Join(filepath.Dir(jar), entry), true
}

// manifestSection holds attributes by their names in lower case.
type manifestSection map[string]string

var unfold = strings.NewReplacer("\r\n ", "", "\n ", "", "\r ", "", "\r\n", "\n", "\r", "\n")

// parseManifest returns the main section, and then the others.
func parseManifest(data []byte) []manifestSection {
	var sections []manifestSection
	for text := range strings.SplitSeq(unfold.Replace(string(data)), "\n\n") {
		section := manifestSection{}
		for line := range strings.Lines(text) {
			if name, value, found := strings.Cut(line, ":"); found {
				section[strings.ToLower(name)] = strings.TrimSpace(value)
			}
		}
		sections = append(sections, section)
	}
	return sections
}

// inertAttribute matches the attributes that describe a build, those for OSGi
// and the module path, and those whose effect is already in the index.
var inertAttribute = regexp.MustCompile(`^(x-)?(` +
	`(buil[dt]|created|bnd|git|scm|bundle|implementation|specification|compile|maven|gradle|originally)(-.*)?|` +
	`(manifest|ant|archiver)-version|.*-digest|(export|import|private|dynamicimport)-package|(require|provide)-capability|` +
	`tool|timestamp|revision|commit|automatic-module-name|name|main-class|class-path|multi-release)$`)

// manifestMeaning lists the attributes that a program or the JVM may act on.
func manifestMeaning(data []byte) string {
	var lines []string
	for _, section := range parseManifest(data) {
		for name, value := range section {
			if !inertAttribute.MatchString(name) {
				lines = append(lines, section["name"]+" "+name+": "+value)
			}
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
