package read

import (
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/profile"
)

// recording is what one file of a sampling profiler holds.
type recording struct {
	path     string
	profiles []profile.Profile
}

var javaModes = map[jmh.Mode]string{
	jmh.Throughput: "Throughput", jmh.AverageTime: "AverageTime", jmh.SampleTime: "SampleTime", jmh.SingleShot: "SingleShotTime",
}

// tieProfiles labels each recording with the benchmark that its directory is named after.
func (in *inputs) tieProfiles() {
	if len(in.recordings) == 0 {
		return
	}
	ids := map[string]jmh.ID{}
	for _, run := range in.runs {
		for _, r := range run.Results {
			for _, name := range directoryNames(r.ID) {
				ids[name] = r.ID
			}
		}
	}
	for _, rec := range in.recordings {
		directory := filepath.Dir(rec.path)
		if absolute, err := filepath.Abs(directory); err == nil {
			directory = absolute
		}
		id, ok := ids[filepath.Base(directory)]
		if !ok {
			id = guessID(filepath.Base(directory))
		}
		for i := range rec.profiles {
			p := &rec.profiles[i]
			p.Benchmark, p.Mode, p.Params = id.Name, string(id.Mode), id.Params
		}
		in.runs = append(in.runs, jmh.Run{Profiles: rec.profiles})
	}
}

// javaEscapes turns Go's URL encoding into Java's.
var javaEscapes = strings.NewReplacer("%2A", "*", "~", "%7E")

// directoryNames returns what JMH may call a benchmark's directory of profiles:
// values are URL-encoded since 1.24, and async-profiler's have "_" for "%".
func directoryNames(id jmh.ID) []string {
	plain := id.Name + "-" + javaModes[id.Mode]
	encoded := plain
	for _, name := range slices.Sorted(maps.Keys(id.Params)) {
		plain += "-" + name + "-" + id.Params[name]
		encoded += "-" + name + "-" + javaEscapes.Replace(url.QueryEscape(id.Params[name]))
	}
	return []string{plain, encoded, strings.ReplaceAll(encoded, "%", "_")}
}

var directoryName = regexp.MustCompile(`^([^-]+)-(Throughput|AverageTime|SampleTime|SingleShotTime)(?:-(.+))?$`)

// guessID reads a directory's name when no result explains it. Hyphens in a
// value can mislead it, but with params left out the profile would pass for
// that of every other value.
func guessID(directory string) (id jmh.ID) {
	parts := directoryName.FindStringSubmatch(directory)
	if parts == nil {
		return id
	}
	id.Name = parts[1]
	for mode, name := range javaModes {
		if name == parts[2] {
			id.Mode = mode
		}
	}
	if parts[3] == "" {
		return id
	}
	id.Params = map[string]string{}
	words := strings.Split(parts[3], "-")
	if len(words)%2 != 0 {
		name, value, _ := strings.Cut(parts[3], "-")
		words = []string{name, value}
	}
	for pair := range slices.Chunk(words, 2) {
		value, err := url.QueryUnescape(pair[1])
		if err != nil {
			value = pair[1]
		}
		id.Params[pair[0]] = value
	}
	return id
}
