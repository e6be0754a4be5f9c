package build

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// longTermJDKs are in order of preference. Most builds run on 21, while 25 needs recent tools.
var longTermJDKs = []int{21, 17, 25, 11, 8}

var (
	pinnedJDK = map[string]*regexp.Regexp{
		".java-version":  regexp.MustCompile(`^\s*(?:[a-z][\w-]*-)?(?:1\.)?(\d+)`),
		".sdkmanrc":      regexp.MustCompile(`(?m)^java=(\d+)`),
		".tool-versions": regexp.MustCompile(`(?m)^java\s+(?:[a-z][\w-]*-)?(\d+)`),
	}
	languageLevel = regexp.MustCompile(`(?:<(?:maven\.compiler\.)?(?:release|source|target)>|<(?:java|jdk)\.version>|JavaLanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_` +
		`|(?:source|target)Compatibility\s*=\s*['"]?|release(?:\.set\(|\s*=\s*))(?:1[._])?(\d\d?)(?:[^\d.]|$)`)
	workflowJDKs   = regexp.MustCompile(`(?m)^[\s-]*(?:java|jdk)(?:[-_]version)?:(.*)`)
	releaseNumber  = regexp.MustCompile(`(?:1\.)?(\d+)[\d.]*`)
	gradleVersion  = regexp.MustCompile(`gradle-(\d+)\.(\d+)`)
	sbtVersion     = regexp.MustCompile(`sbt\.version\s*=\s*(\d+)\.(\d+)`)
	newestForBuild = []struct {
		version           *regexp.Regexp
		major, minor, jdk int
	}{
		// Before this version, the tool runs on no later JDK.
		{gradleVersion, 5, 0, 8}, {gradleVersion, 7, 3, 11}, {gradleVersion, 8, 5, 17}, {gradleVersion, 9, 1, 21},
		{sbtVersion, 1, 6, 11}, {sbtVersion, 1, 9, 17},
	}
)

// chooseJDK takes the JDK that the project pins. Otherwise it takes one that can compile
// the sources and run the build tool, if possible one that the project's workflows use.
func chooseJDK(texts map[string]string) int {
	for _, name := range slices.Sorted(maps.Keys(pinnedJDK)) {
		if pinned := numbers(pinnedJDK[name], texts[name]); pinned != nil {
			return pinned[0]
		}
	}
	oldest, newest := slices.Min(longTermJDKs), slices.Max(longTermJDKs)
	var inUse []int
	for name, text := range texts {
		switch base := path.Base(name); {
		case strings.HasPrefix(name, ".github/"):
			for _, line := range workflowJDKs.FindAllStringSubmatch(text, -1) {
				inUse = append(inUse, numbers(releaseNumber, line[1])...)
			}
		case base == "gradle-wrapper.properties" || base == "build.properties":
			for _, limit := range newestForBuild {
				if version := numbers(limit.version, text); version != nil && slices.Compare(version[:2], []int{limit.major, limit.minor}) < 0 {
					newest = min(newest, limit.jdk)
				}
			}
		default:
			oldest = slices.Max(append(numbers(languageLevel, text), oldest))
		}
	}
	fitting := slices.DeleteFunc(slices.Clone(longTermJDKs), func(jdk int) bool { return jdk < oldest || jdk > newest })
	if len(fitting) == 0 {
		return oldest
	}
	return fitting[max(0, slices.IndexFunc(fitting, func(jdk int) bool { return slices.Contains(inUse, jdk) }))]
}

// numbers returns all the groups of all the matches.
func numbers(pattern *regexp.Regexp, text string) (found []int) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		for _, group := range match[1:] {
			number, _ := strconv.Atoi(group)
			found = append(found, number)
		}
	}
	return found
}
